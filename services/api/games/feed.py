"""The feed of all events, in pages or live, and the cursors of those who follow it."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from functools import partial
from typing import Annotated, Literal, TypeVar

from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field, create_model
from pydantic_core import to_json

from scorelog.domain.errors import Malformed, Unreadable
from scorelog.domain.messages import Value, parse
from scorelog.services.api.games.events import StoredEvent, fields_of
from scorelog.services.api.games.filters import ignored_in, require_kind
from scorelog.services.api.http.bodies import json_body, json_reply
from scorelog.services.api.http.schemas import Game, Limit, Page, takes
from scorelog.services.api.serving.changes import ANYTHING, next_change
from scorelog.services.api.serving.live import GIVES_EVENTS, live_reply, riding_out_outages
from scorelog.services.api.serving.service import Service, service_of
from scorelog.services.base.streams import id_of
from scorelog.services.store import feed
from scorelog.services.store.documents import with_warnings
from scorelog.services.store.feed import Cursor, Filter, Reading, any_of
from scorelog.services.store.followers import Follower

T = TypeVar("T")

LIVE_PAGE = 100
LOOK_SECONDS = 1
"""A fold announces each append. With no worker running, a follower finds it this much later."""
REST_SECONDS = 0.01
_PARAMETERS = ("cursor", "limit", "kind", "game", "with")

router = APIRouter(tags=["events"])

Kind = Annotated[
    list[str] | None,
    Query(description="Any of these kinds. `player`, `competition` and `membership` are too."),
]
GameId = Annotated[
    list[str] | None, Query(description="Any of these games, which need not exist yet.")
]
With = Annotated[Literal["game"] | None, Query(alias="with", description="Adds `view`.")]


class FeedEvent(StoredEvent):
    game: str
    cursor: str = Field(description="Resumes the feed after this event.")
    kind: str = "unknown"
    view: Game | None = Field(default=None, description="The game at this version or later.")


# Generated clients know the schema by this name.
FeedPage = create_model(
    "Page_FeedEvent_",
    __base__=Page[FeedEvent],
    reached=(str, Field(description="The cursor up to which the feed was looked through.")),
)


class FollowerCursor(Value):
    cursor: str


@router.get("/feed", response_model=FeedPage)
async def read_feed(
    request: Request,
    cursor: str | None = None,
    limit: Limit = 100,
    kind: Kind = None,
    game: GameId = None,
    added: With = None,
) -> Response:
    """List events in the order of storing. `next` is null only on an empty last page."""
    service = service_of(request)
    after, warnings = Cursor.parse(cursor), ignored_in(request, _PARAMETERS)
    try:
        await _in_the_pool(service, after.require_not_ahead, service.backend.store)
    except Malformed as ahead:
        warnings.append(str(ahead))
    store, filter = service.backend.store, _filter(service, kind, game)
    reading = await _in_the_pool(service, feed.read_feed, store, after, limit, filter)
    items = await _items(service, reading, bool(added))
    more = None if reading.at_end else reading.reached
    following = reading.entries[-1].cursor if reading.entries else more
    rest = to_json({"next": following and str(following), "reached": str(reading.reached)})
    return json_reply(with_warnings(b'{"items":[%s],%s' % (b",".join(items), rest[1:]), warnings))


@router.get("/feed/live", **GIVES_EVENTS)
async def follow_feed(
    request: Request,
    cursor: str | None = None,
    kind: Kind = None,
    game: GameId = None,
    added: With = None,
    last_event_id: Annotated[str | None, Header()] = None,
) -> Response:
    """Send the feed as server-sent events, with none skipped. Each has its cursor as its id."""
    service = service_of(request)
    after, filter = Cursor.parse(last_event_id or cursor), _filter(service, kind, game)
    with riding_out_outages():
        await _in_the_pool(service, after.require_not_ahead, service.backend.store)
    return live_reply(service, _events(service, after, filter, bool(added)))


@router.get("/followers")
def list_followers(request: Request) -> Page[Follower]:
    return Page(items=service_of(request).backend.followers.all(), next=None)


@router.get("/followers/{name}")
def read_follower(request: Request, name: str) -> Follower:
    return service_of(request).backend.followers.one(name)


@router.put(
    "/followers/{name}",
    openapi_extra=takes(
        "FollowerMove", {"to the start": {"cursor": "0-0.0"}}, model=FollowerCursor
    ),
)
async def move_follower(request: Request, name: str) -> FollowerCursor:
    """Keep the cursor of the last event that this follower has dealt with."""
    service = service_of(request)
    service.access.require(request)
    move = parse(FollowerCursor, await json_body(request))
    await run_in_threadpool(service.backend.followers.move, name, Cursor.parse(move.cursor))
    return move


@router.delete("/followers/{name}")
def forget_follower(request: Request, name: str) -> Follower:
    service_of(request).access.require(request)
    return service_of(request).backend.followers.forget(name)


async def _in_the_pool(service: Service, work: Callable[..., T], *args: object) -> T:
    call = partial(work, *args)
    return await service.following.run(None, str(id(call)), call, patient=True)


def _filter(service: Service, kinds: list[str] | None, games: list[str] | None) -> Filter:
    for kind in any_of(kinds):
        require_kind(kind, service.backend.plugins.kinds)
    return Filter(any_of(kinds), any_of(games))


async def _items(service: Service, reading: Reading, with_views: bool) -> list[bytes]:
    versions = {entry.stream: entry.record.version for entry in reading.entries if with_views}
    found = await asyncio.gather(*(_view(service, *needed) for needed in versions.items()))
    views = dict(zip(versions, found, strict=True))
    if len(reading.entries) <= LIVE_PAGE:
        return _as_json(reading, views)
    return await _in_the_pool(service, _as_json, reading, views)


def _as_json(reading: Reading, views: dict[str, bytes]) -> list[bytes]:
    items = []
    for cursor, stream, kind, record in reading.entries:
        place = {"game": id_of(stream), "kind": kind, "cursor": str(cursor)}
        item = to_json(fields_of(record) | place)
        items.append(b'%s,"view":%s}' % (item[:-1], views[stream]) if views else item)
    return items


async def _view(service: Service, stream: str, version: int) -> bytes:
    """Return a game's view at that version or later, or else where the game is stuck."""
    try:
        return (await service.shown(stream, version)).document
    except Unreadable:
        return (await service.shown(stream)).document


async def _events(
    service: Service, after: Cursor, filter: Filter, with_views: bool
) -> AsyncGenerator[bytes, None]:
    """Yield the feed a page at a time, each read only once the last has been sent."""
    store = service.backend.store
    with service.changes.watching(ANYTHING) as changed:
        while not service.changes.closed:
            reading = await _in_the_pool(service, feed.read_feed, store, after, LIVE_PAGE, filter)
            items, after = await _items(service, reading, with_views), reading.reached
            sent = zip(reading.entries, items, strict=True)
            yield b"".join(
                [
                    *(b"id: %s\ndata: %s\n\n" % (str(e.cursor).encode(), item) for e, item in sent),
                    b": reached %s\n\n" % str(after).encode(),
                ]
            )
            if reading.at_end:
                await asyncio.sleep(REST_SECONDS)
                await next_change(changed, LOOK_SECONDS)
