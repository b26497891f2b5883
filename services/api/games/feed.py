"""The feed of all events, in pages or live, and the cursors of those who follow it."""

import asyncio
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field, create_model
from pydantic_core import to_json

from scorelog.domain.errors import Malformed, Unreadable
from scorelog.domain.messages import Value, parse
from scorelog.services.api.games.events import StoredEvent, fields_of
from scorelog.services.api.games.filters import ignored_in
from scorelog.services.api.games.following import PageRead, filter_for, in_the_pool, pages_live
from scorelog.services.api.http.bodies import json_body, json_reply
from scorelog.services.api.http.schemas import Game, Limit, Page, takes
from scorelog.services.api.serving.live import GIVES_EVENTS, live_reply, riding_out_outages
from scorelog.services.api.serving.service import Service, service_of
from scorelog.services.base.streams import id_of
from scorelog.services.store import feed
from scorelog.services.store.documents import with_warnings
from scorelog.services.store.feed import Cursor, Filter, Reading
from scorelog.services.store.followers import Follower

LIVE_PAGE = 100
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
        await in_the_pool(service, after.require_not_ahead, service.backend.store)
    except Malformed as ahead:
        warnings.append(str(ahead))
    read = await _read(service, filter_for(service, kind, game), bool(added), limit, after)
    return json_reply(with_warnings(read.as_json(), warnings))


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
    after, filter = Cursor.parse(last_event_id or cursor), filter_for(service, kind, game)
    with riding_out_outages():
        await in_the_pool(service, after.require_not_ahead, service.backend.store)
    return live_reply(
        service, pages_live(service, after, partial(_read, service, filter, bool(added), LIVE_PAGE))
    )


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


async def _read(
    service: Service, filter: Filter, with_views: bool, limit: int, after: Cursor
) -> PageRead:
    reading = await in_the_pool(
        service, feed.read_feed, service.backend.store, after, limit, filter
    )
    items = zip(reading.entries, await _items(service, reading, with_views), strict=True)
    return PageRead(
        [(entry.cursor, item) for entry, item in items], reading.reached, reading.at_end
    )


async def _items(service: Service, reading: Reading, with_views: bool) -> list[bytes]:
    versions = {entry.stream: entry.record.version for entry in reading.entries if with_views}
    found = await asyncio.gather(*(_view(service, *needed) for needed in versions.items()))
    views = dict(zip(versions, found, strict=True))
    if len(reading.entries) <= LIVE_PAGE:
        return _as_json(reading, views)
    return await in_the_pool(service, _as_json, reading, views)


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
