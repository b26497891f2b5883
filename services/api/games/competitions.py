"""Competitions: making one, organising it, playing its fixtures, and following it."""

import asyncio
import json
from collections.abc import AsyncGenerator, Callable
from typing import Annotated, TypeVar

from fastapi import APIRouter, Query, Request, Response
from pydantic_core import from_json, to_json

from scorelog.domain.competition.commands import CompetitionCommand
from scorelog.domain.competition.results import tag_of
from scorelog.domain.competition.view import CompetitionView
from scorelog.domain.corrections import Rename, Undo, Void
from scorelog.domain.players import name_key
from scorelog.services.api.games.events import After, StoredEvent, events_of
from scorelog.services.api.http.bodies import download, json_body, json_reply, page_reply
from scorelog.services.api.http.schemas import (
    IDEMPOTENCY_KEY,
    Limit,
    OpenedGame,
    Page,
    Version,
    gives_a_file,
    takes,
)
from scorelog.services.api.records.projections import served_slot
from scorelog.services.api.serving.callers import member_calling
from scorelog.services.api.serving.changes import next_change
from scorelog.services.api.serving.live import (
    GIVES_EVENTS,
    KEEP_ALIVE_SECONDS,
    live_reply,
    riding_out_outages,
)
from scorelog.services.api.serving.service import Service, service_of
from scorelog.services.backup.export import receipt
from scorelog.services.base.pacing import paced
from scorelog.services.base.streams import Category, id_of
from scorelog.services.competitions.organising import NewCompetition, NextLeague, Organiser
from scorelog.services.competitions.playing import PlayOptions, play_fixture
from scorelog.services.competitions.reading import Current, tag_in

T = TypeVar("T")

RATINGS = "ratings"
"""The projection by which entrants are ordered. Its keys are kinds of game."""
REST_SECONDS = 0.02

router = APIRouter(prefix="/competitions", tags=["competitions"])

Fresh = Annotated[bool, Query(description="A competition always holds all that is stored.")]
_COMMAND = CompetitionCommand | Undo | Void | Rename
_PLANS: dict[str, object] = {
    "boxes": {
        "name": "January boxes",
        "kind": "tennis",
        "groups": {"Box 1": ["Ann", "Bea", "Cy"], "Box 2": ["Di", "Ed", "Flo"]},
        "points": {"win": 3, "by_score": {"2-1": [3, 1]}},
        "order": ["points", "meeting", "sets", "games"],
    },
    "a cup": {"name": "Cup", "kind": "tennis", "knockout": {"entrants": ["Ann", "Bea", "Cy"]}},
}


@router.post(
    "",
    status_code=201,
    response_model=CompetitionView,
    openapi_extra=takes("CompetitionRequest", _PLANS, IDEMPOTENCY_KEY, model=NewCompetition),
)
async def create_competition(request: Request) -> Response:
    body, key = await _from_the_host(request)
    knockout = body.get("knockout") if isinstance(body, dict) else None
    is_ranked = isinstance(knockout, dict) and knockout.get("by_rating")
    slot = await served_slot(request, RATINGS, fresh=True) if is_ranked else None

    def ratings(kind: str) -> dict[str, float]:
        rows = json.loads((slot and slot.shown(kind)) or "[]")
        by_name = {name_key(row["player"]): row["rating"] for row in rows}
        names = service_of(request).backend.players.directory().names().items()
        return by_name | {id: by_name[name] for name, ids in names if name in by_name for id in ids}

    return await _organise(request, "", lambda it: it.create(body, key, ratings), status=201)


@router.get("", response_model=Page[CompetitionView])
async def list_competitions(
    request: Request,
    cursor: str | None = None,
    limit: Limit = 50,
    name: Annotated[str | None, Query(description="Its whole name, in any case.")] = None,
    player: Annotated[str | None, Query(description="Theirs, with only their fixtures.")] = None,
    game: Annotated[str | None, Query(description="The one that this game is played in.")] = None,
    or_replaced: Annotated[bool, Query(description="Also those left to their stand-in.")] = False,
    finished: bool | None = None,
    waiting: Annotated[
        bool, Query(description="With only their unconfirmed and disputed results.")
    ] = False,
    voided: Annotated[bool, Query(description="The voided ones, in place of the others.")] = False,
    brief: Annotated[bool, Query(description="Leave out entrants, tables and fixtures.")] = False,
    fresh: Fresh = False,
) -> Response:
    """List competitions, newest first."""
    backend = service_of(request).backend

    def read() -> Response:
        found: dict[str, bytes] = {}
        for at in paced(backend.competitions.all()):
            place = f"{at.opened_at}_{id_of(at.stream)}"
            is_named = name is None or name_key(name) == name_key(at.state.name)
            has_game = game is None or tag_in(game) == tag_in(at.stream)
            if is_named and has_game and at.voided == voided and (not cursor or place < cursor):
                now = backend.competitions.read(id_of(at.stream))
                shown = _for(now, player, or_replaced)
                shown = _with_what_waits(shown) if shown and waiting else shown
                if shown and finished in (None, now.view.finished):
                    if len(found) == limit:
                        return page_reply(found.values(), next(reversed(found)))
                    empty = dict.fromkeys(("entrants", "groups", "fixtures") * brief, ())
                    found[place] = to_json(shown.model_dump() | empty)
        return page_reply(found.values(), None)

    return await service_of(request).reading.run(request, "/competitions", read)


def _for(now: Current, player: str | None, or_replaced: bool) -> CompetitionView | None:
    if not player:
        return now.view
    own = set(now.entrants_called(player))
    berths = {now.situation.state.entrant(number).berth for number in own if or_replaced}
    heirs = {entrant.number for entrant in now.view.entrants if entrant.berth in berths}
    fixtures = [
        it for it in now.view.fixtures if (own if it.game else own | heirs) & {*it.entrants}
    ]
    return now.view.model_copy(update={"fixtures": fixtures}) if own else None


def _with_what_waits(shown: CompetitionView) -> CompetitionView | None:
    fixtures = [it for it in shown.fixtures if it.agreement and it.agreement.status != "confirmed"]
    return shown.model_copy(update={"fixtures": fixtures}) if fixtures else None


@router.get("/{id}", response_model=CompetitionView)
async def read_competition(request: Request, id: str, fresh: Fresh = False) -> Response:
    return json_reply(await _document(service_of(request), request, id))


@router.get("/{id}/live", **GIVES_EVENTS)
async def follow_competition(request: Request, id: str) -> Response:
    """Send a competition as server-sent events, now and whenever it changes."""
    service = service_of(request)
    with riding_out_outages():
        await _document(service, request, id)
    return live_reply(service, _updates(service, id))


async def _updates(service: Service, id: str) -> AsyncGenerator[bytes, None]:
    seen = b""
    with service.changes.watching(tag_of(id)) as changed:
        while not service.changes.closed:
            document = await _document(service, None, id)
            yield b":\n\n" if document == seen else b"data: %s\n\n" % document
            seen = document
            await asyncio.sleep(REST_SECONDS)
            await next_change(changed, KEEP_ALIVE_SECONDS)


async def _document(service: Service, request: Request | None, id: str) -> bytes:
    read = service.backend.competitions.read
    return await service.following.run(request, f"/{id}", lambda: read(id).document, patient=True)


@router.post(
    "/{id}/commands",
    response_model=CompetitionView,
    openapi_extra=takes(
        "CompetitionCommands",
        {"a withdrawal": {"type": "withdraw", "player": "Cy"}, "undo": {"type": "undo"}},
        IDEMPOTENCY_KEY,
        model=_COMMAND | list[_COMMAND],
    ),
)
async def organise(request: Request, id: str, expected_version: Version = None) -> Response:
    """Send one of the organiser's commands, or a list that is applied all or nothing."""
    body, key = await _from_the_host(request)
    return await _organise(request, id, lambda it: it.command(id, body, key, expected_version))


@router.post(
    "/{id}/next",
    status_code=201,
    response_model=CompetitionView,
    openapi_extra=takes(
        "NextLeagueRequest", {"one up": {"name": "February"}}, IDEMPOTENCY_KEY, model=NextLeague
    ),
)
async def create_next_league(request: Request, id: str) -> Response:
    """Make the next league from this one's tables as they stand."""
    body, key = await _from_the_host(request)
    return await _organise(request, id, lambda it: it.create_next(id, body, key), status=201)


@router.post(
    "/{id}/fixtures/{fixture}",
    response_model=OpenedGame,
    openapi_extra=takes("Commands", {"only open it": []}, IDEMPOTENCY_KEY),
)
async def submit_to_fixture(
    request: Request, id: str, fixture: str, how: Annotated[PlayOptions, Query()]
) -> Response:
    """Send a command or a list to a fixture's game, which is opened if need be.

    A member may do so for their own fixtures, and is not given the game's key.
    """
    service = service_of(request)
    if not (member := await member_calling(request)):
        service.access.require(request)
    body, key = await json_body(request), request.headers.get("idempotency-key")
    competitions, writer = service.backend.competitions, service.writer

    def play() -> bytes:
        options = how.model_dump(mode="json")
        written = play_fixture(
            competitions, writer, (id, fixture), body, key, options, member=member
        )
        game, secret = from_json(writer.reply(written)), service.access.scorer_key(written.stream)
        return to_json(game | {"scorer_key": secret} if secret and not member else game)

    return json_reply(await service.writing.run(request, f"/{id}", play, patient=True))


@router.get("/{id}/events", response_model=Page[StoredEvent])
async def list_decisions(
    request: Request, id: str, cursor: After = 0, limit: Limit = 1_000
) -> Response:
    """List the organiser's decisions. Results are in the events of the games."""
    return await events_of(request, Category.COMPETITION.stream(id), cursor, limit)


@router.get("/{id}/receipt", **gives_a_file("application/jsonl"))
def export_competition_receipt(request: Request, id: str) -> Response:
    """Export a competition and its games, as a signed file from which its tables follow."""
    service = service_of(request)
    now = service.backend.competitions.read(id)
    games = sorted(map(str, now.situation.results))
    lines = receipt(service.backend.store, now.at.stream, service.signing_key, games)
    return download(service.reading.stream(request, now.at.stream, lines), f"{id}.jsonl")


async def _from_the_host(request: Request) -> tuple[object, str | None]:
    service_of(request).access.require(request)
    return await json_body(request), request.headers.get("idempotency-key")


async def _organise(
    request: Request, id: str, work: Callable[[Organiser], Current], status: int = 200
) -> Response:
    """Do an organiser's work in the pool, where what concerns one competition takes turns."""
    service = service_of(request)
    organiser = Organiser(service.backend.competitions, service.writer)
    document = await service.writing.run(
        request, f"/{id}", lambda: work(organiser).document, patient=True
    )
    return json_reply(document, status)
