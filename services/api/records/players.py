"""Registered players and their records."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field
from pydantic_core import from_json

from scorelog.domain.corrections import Undo
from scorelog.domain.directory import Change, Directory
from scorelog.domain.errors import Malformed
from scorelog.domain.messages import Command, Value, parse
from scorelog.domain.players import Name, Skill, is_player_id, warnings_about
from scorelog.domain.registration import ChangePlayer, MergePlayer, PlayerChanges
from scorelog.services.api.http.bodies import json_body
from scorelog.services.api.http.schemas import IDEMPOTENCY_KEY, Limit, Page, Version, takes
from scorelog.services.api.serving.service import service_of
from scorelog.services.backend import Backend
from scorelog.services.base.streams import Category
from scorelog.services.commands import requests
from scorelog.services.projections.views.finding import Filters
from scorelog.services.projections.views.lists import RESULTS, STUCK
from scorelog.services.projections.views.store import entry_for

router = APIRouter(tags=["players"])


class Tally(BaseModel):
    wins: int
    losses: int
    ties: int


class RegisteredPlayer(BaseModel):
    id: str
    name: str
    gender: str | None
    skill: Skill
    record: dict[str, Tally] = Field(description="By kind of game.")
    other_names: list[str] = Field(default=[], description="Earlier and merged names of theirs.")
    last_change: Change | None = Field(default=None, description="What an undo would take back.")
    warnings: list[str] = Field(default=[], description="Such as that the name is shared.")


class Merge(Value):
    other: Name = Field(alias="with", description="A player's id or name, or a misspelt name.")


@router.post("/players/", status_code=201, include_in_schema=False)
@router.post(
    "/players",
    status_code=201,
    openapi_extra=takes(
        "Registration",
        {"a player": {"name": "Ann", "gender": "female", "skill": "strong"}},
        IDEMPOTENCY_KEY,
    ),
)
async def register_player(request: Request) -> RegisteredPlayer:
    service_of(request).access.require(request)
    wanted = requests.to_register(await json_body(request), request.headers.get("idempotency-key"))
    registered = from_json(await service_of(request).write(wanted, request))
    return await read_player(request, registered["id"])


@router.get("/players/", include_in_schema=False)
@router.get("/players")
def list_players(
    request: Request, cursor: str | None = None, limit: Limit = 100
) -> Page[RegisteredPlayer]:
    """List the players, newest first, without those who were merged into another."""
    backend = service_of(request).backend
    directory = backend.players.directory()
    entries = {entry_for(Category.PLAYER.stream(id), at): id for id, at in directory.registered()}
    found = sorted((entry for entry in entries if not cursor or entry < cursor), reverse=True)
    players = _with_records(backend, directory, [entries[entry] for entry in found[:limit]])
    return Page(items=players, next=found[limit - 1] if len(found) > limit else None)


@router.get("/players/{id:path}")
async def read_player(request: Request, id: str) -> RegisteredPlayer:
    """Read a player by id or name. A merged player's id finds the one who remains."""
    backend, directory = service_of(request).backend, await _directory(request)
    id = id if directory.called(id) else id.removesuffix("/")
    [player] = await run_in_threadpool(_with_records, backend, directory, [directory.find(id)])
    return player


@router.patch(
    "/players/{id:path}",
    openapi_extra=takes(
        "PlayerChange", {"a new name": {"name": "Ann Lee"}}, IDEMPOTENCY_KEY, model=PlayerChanges
    ),
)
async def change_player(request: Request, id: str) -> RegisteredPlayer:
    """Change a player. Their games follow, and the old name stays in the events."""
    service_of(request).access.require(request)
    body = await json_body(request)
    command = ChangePlayer(changes=parse(PlayerChanges, body))
    return await _send(request, (await _directory(request)).find(id), command, body)


@router.post(
    "/players/{id:path}/merge",
    openapi_extra=takes("PlayerMerge", {"a slip": {"with": "Anne"}}, IDEMPOTENCY_KEY, model=Merge),
)
async def merge_player(request: Request, id: str) -> RegisteredPlayer:
    """Give this player the other's games and names. Merging them again does nothing."""
    service_of(request).access.require(request)
    body = await json_body(request)
    given, directory = parse(Merge, body).other, await _directory(request)
    own, called = directory.find(id), directory.called(given)
    if given == own:
        raise Malformed("A player cannot be merged with themselves.", code="merged_with_self")
    others = [other for other in called if other != own]
    if len(others) > 1 or (is_player_id(given) and not called):
        directory.find(given)  # It says which of the two is wrong.
    if called and not others:
        return await read_player(request, own)
    other, finder = others[0] if others else given, service_of(request).backend.finder
    meetings = Filters(player=own, opponent=other, finished=True)
    met, _ = await run_in_threadpool(finder.page, meetings, None, 1)
    played, _ = await run_in_threadpool(finder.page, Filters(player=other), None, 1)
    merged = await _send(request, own, MergePlayer(other=other), body)
    if not (others or played):
        merged.warnings.append(f'No game has the name "{other}". If it is mistyped, undo this.')
    merged.warnings += [
        f'They played each other in "{game}". If they are two, undo this.' for game in met
    ]
    merged.warnings += warnings_about([other])
    return merged


@router.post("/players/{id:path}/undo", openapi_extra={"parameters": [IDEMPOTENCY_KEY]})
async def undo_for_player(
    request: Request, id: str, expected_version: Version = None
) -> RegisteredPlayer:
    """Take back a player's latest change or merge."""
    service_of(request).access.require(request)
    return await _send(
        request, (await _directory(request)).find(id), Undo(), None, expected_version
    )


async def _directory(request: Request) -> Directory:
    return await run_in_threadpool(service_of(request).backend.players.directory)


async def _send(
    request: Request, id: str, command: Command, body: object, expected: int | None = None
) -> RegisteredPlayer:
    wanted = requests.to_change(id, command, body, request.headers.get("idempotency-key"))
    await service_of(request).write(wanted._replace(expected_version=expected), request)
    return await read_player(request, id)


def _with_records(
    backend: Backend, directory: Directory, ids: Sequence[str]
) -> list[RegisteredPlayer]:
    kinds = backend.plugins.games
    records = backend.finder.records([directory.spans_of(id) for id in ids])
    [stuck] = backend.projections.sizes([STUCK])
    lacking = ["Records leave out the stuck games that `scorelog status` lists."] if stuck else []
    players = []
    for player, had in zip(map(_describer(directory), ids), records, strict=True):
        record = {kind: _tally(*[had.get((kind, it), 0) for it in RESULTS]) for kind in kinds}
        warnings = player.warnings + lacking
        players.append(player.model_copy(update={"record": record, "warnings": warnings}))
    return players


@lru_cache(maxsize=1)
def _describer(directory: Directory) -> Callable[[str], RegisteredPlayer]:
    """All but a player's record stays the same for as long as the directory does."""
    return cache(
        lambda id: RegisteredPlayer(
            **directory.profile(id).model_dump(),
            id=id,
            record={},
            other_names=directory.other_names(id),
            last_change=directory.last_change(id),
            warnings=_warnings(directory, id),
        )
    )


@lru_cache(maxsize=1_024)
def _tally(wins: int, losses: int, ties: int) -> Tally:
    return Tally(wins=wins, losses=losses, ties=ties)


def _warnings(directory: Directory, id: str) -> list[str]:
    name = directory.profile(id).name
    others = ", ".join(other for other in directory.called(name) if other != id)
    warning = (
        f'"{name}" is also the name of {others}. A new game counts for either only if it gives '
        "the id. If they are one person, merge them."
    )
    return [warning] * bool(others) + warnings_about([name])
