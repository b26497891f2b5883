"""Opening games, commanding them, and reading their projections."""

import re
from collections.abc import AsyncGenerator, Callable
from datetime import datetime
from typing import Annotated, TypeVar

from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import ConfigDict, Field
from pydantic_core import from_json, to_json

from scorelog.domain.errors import Malformed, NotFound
from scorelog.domain.game import Fact
from scorelog.domain.players import warnings_about
from scorelog.services.api.games.filters import filters_in, ignored_in, names_in
from scorelog.services.api.http.access import for_seat, only_for_seat
from scorelog.services.api.http.bodies import json_body, json_reply, page_reply
from scorelog.services.api.http.schemas import (
    IDEMPOTENCY_KEY,
    Game,
    OpenedGame,
    Page,
    Version,
    takes,
)
from scorelog.services.api.serving.callers import author_in
from scorelog.services.api.serving.live import (
    GIVES_EVENTS,
    KEEP_ALIVE_SECONDS,
    live_reply,
    riding_out_outages,
)
from scorelog.services.api.serving.service import Service, service_of
from scorelog.services.base import limits
from scorelog.services.base.streams import ID_PATTERN, Category, no_such_stream
from scorelog.services.commands import requests
from scorelog.services.projections.views.finding import Filters
from scorelog.services.store.documents import document
from scorelog.services.store.folding import Checkpoint, facts_of, fold_to, fold_until

T = TypeVar("T")

router = APIRouter(tags=["games"])

_FROM_ONE_LIST = {"kind", "finished", "player", "voided", "casual"}
"""The filters that take little time. A search by any other waits its turn in the pool."""
_UNDO: dict[str, object] = {"undo": {"type": "undo"}}


def stream_of_game(game_id: str) -> str:
    if not re.fullmatch(ID_PATTERN, game_id):
        raise no_such_stream(game_id[:80], Category.GAME)
    return game_id


def _time(text: str) -> datetime:
    try:
        # The + of an offset arrives as a space unless it was escaped.
        return datetime.fromisoformat(re.sub(r"(:\d\d(?:\.\d+)?) (\d\d:?\d\d)$", r"\1+\2", text))
    except ValueError:
        detail = f'"{text:.80}" is not a time. Write it like 2026-05-23T14:30+02:00.'
        raise Malformed(detail, code="not_a_time", given=text[:80]) from None


async def from_history(request: Request, id: str, kind: str, work: Callable[[list[Fact]], T]) -> T:
    """Hand all the events of a game of one kind to `work`, in the pool for long reads."""
    service, stream = service_of(request), stream_of_game(id)
    store = service.backend.store
    return await service.reading.run(request, stream, lambda: work(facts_of(store, stream, kind)))


@router.get("/games/{id}", response_model=Game)
async def read_game(
    request: Request,
    id: str,
    min_version: Version = None,
    at: Version = None,
    as_of: Annotated[str | None, Query(description="ISO 8601. With no offset it is UTC.")] = None,
) -> Response:
    """Read a game's view. `min_version` waits for it; `at` and `as_of` give it as it stood."""
    service, stream = service_of(request), stream_of_game(id)
    if at is None and as_of is None:
        return json_reply((await service.shown(stream, min_version or 0)).document)
    if at is not None and as_of is not None:
        raise Malformed("Give a version as at or a time as as_of, not both.", code="at_and_as_of")
    if at == 0:
        raise NotFound(
            "There is no version 0: a game's opening is version 1.",
            code="no_such_version",
            game=id,
            version=0,
        )

    def travel() -> bytes:
        store, snapshots = service.backend.store, service.backend.projections.snapshots
        if at:
            return document(fold_to(store, stream, at, snapshots).checkpoint())
        return document(fold_until(store, stream, _time(as_of or ""), snapshots).checkpoint())

    return json_reply(await service.reading.run(request, stream, travel))


@router.post(
    "/games/{id}/commands",
    response_model=Game,
    openapi_extra=takes("Commands", _UNDO, IDEMPOTENCY_KEY),
)
async def submit(request: Request, id: str, expected_version: Version = None) -> Response:
    """Send one command, or a list that is applied all or nothing."""
    author, seat = await author_in(request, id)
    key, body = request.headers.get("idempotency-key"), await json_body(request)
    body = for_seat(body, seat) if seat else body
    wanted = requests.to_submit(stream_of_game(id), body, key, expected_version)
    return json_reply(await service_of(request).write(wanted._replace(author=author), request))


@router.post(
    "/games",
    status_code=201,
    response_model=OpenedGame,
    openapi_extra=takes("Opening", {}, IDEMPOTENCY_KEY),
)
async def open_game(request: Request) -> Response:
    service = service_of(request)
    service.access.require(request)
    key, body = request.headers.get("idempotency-key"), await json_body(request)
    wanted = requests.to_open(body, key, service.backend.plugins)
    game = from_json(await service.write(wanted, request))
    if name := getattr(wanted.opening, "competition", None):
        game = await run_in_threadpool(service.backend.competitions.with_warning, game, name)
    key = service.access.scorer_key(game["id"])
    return json_reply(to_json(game | {"scorer_key": key} if key else game), 201)


@router.get("/games/{id}/key")
async def read_scorer_key(
    request: Request, id: str, seat: Annotated[int | None, Query(ge=1, le=1_000)] = None
) -> dict[str, str | None]:
    """Read a game's key, for whoever may score it already. It is null if no token is set.

    With `seat`, the key is good only on that seat's turn.
    """
    service, stream = service_of(request), stream_of_game(id)
    if (own := service.access.require_seat(request, id)) and own != seat:
        raise only_for_seat(own)
    if seat:
        _require_seat(await run_in_threadpool(service.latest, stream), seat)
    return {"scorer_key": service.access.scorer_key(stream, seat)}


def _require_seat(at: Checkpoint, seat: int) -> None:
    at.game.turn_in(at.state)
    if seat > (seats := len(at.game.standing(at.state).players)):
        detail = f"There is no seat {seat}: seats are 1 to {seats}."
        raise Malformed(detail, code="no_such_seat", seat=seat, seats=seats)


class GamesWanted(Filters):
    model_config = ConfigDict(extra="ignore")

    by_date: bool = Field(default=False, description="In the order of play, and not of entry.")
    cursor: str | None = None
    limit: int = Field(default=50, ge=1, le=limits.PAGE_ITEMS)


@router.get("/games", response_model=Page[Game], name="list_games")
async def find_games(request: Request, wanted: Annotated[GamesWanted, Query()]) -> Response:
    """List games, newest first. A filter that is repeated means any of its values.

    `from` and `to` go by a game's own date, or else the day on which it was opened.
    """
    service, filters = service_of(request), filters_in(request)
    backend = service.backend

    def read() -> Response:
        streams, more = backend.finder.page(filters, wanted.cursor, wanted.limit, wanted.by_date)
        views = filter(None, backend.projections.shown(streams))
        names = {name for one in filters for name in (one.player, one.opponent) if name}
        warnings = ignored_in(request, names_in(GamesWanted)) + (
            [] if streams else warnings_about(names)
        )
        return page_reply((view.document for view in views), more, warnings)

    searches = set(names_in(Filters)).intersection(request.query_params) - _FROM_ONE_LIST
    if searches or len(filters) > 1 or wanted.by_date:
        return await service.reading.run(request, f"?{request.url.query}", read)
    return await run_in_threadpool(read)


@router.get("/games/{id}/live", **GIVES_EVENTS)
async def follow_game(
    request: Request, id: str, last_event_id: Annotated[int | None, Header()] = None
) -> Response:
    """Send a game as server-sent events. A viewer that falls behind gets the latest."""
    service, stream = service_of(request), stream_of_game(id)
    seen = b""
    with riding_out_outages():
        first = await service.shown(stream)
        seen = first.document if first.version == last_event_id else b""
    return live_reply(service, _events(service, stream, seen))


async def _events(service: Service, stream: str, seen: bytes) -> AsyncGenerator[bytes, None]:
    async for shown in service.follow(stream, KEEP_ALIVE_SECONDS):
        if shown and shown.document != seen:
            seen = shown.document
            yield b"id: %d\ndata: %s\n\n" % (shown.version, seen)
        else:
            yield b":\n\n"
