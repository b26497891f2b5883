"""Registered players and their records."""

import asyncio
from collections.abc import Sequence
from itertools import product

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field
from pydantic_core import from_json

from scorelog.domain.players import Skill, is_player_id
from scorelog.services.api.bodies import json_body
from scorelog.services.api.schemas import IDEMPOTENCY_KEY, Limit, Page, takes
from scorelog.services.api.service import service_of
from scorelog.services.backend import Backend
from scorelog.services.commands import requests
from scorelog.services.projections.documents import PLAYERS, RESULTS, record_list
from scorelog.services.store.folding import no_such_player
from scorelog.services.store.keys import PLAYER_PREFIX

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
    record = dict.fromkeys(
        service_of(request).backend.plugins.games, Tally(wins=0, losses=0, ties=0)
    )
    return RegisteredPlayer(**registered["state"], id=registered["id"], record=record)


@router.get("/players")
def list_players(
    request: Request, cursor: str | None = None, limit: Limit = 100
) -> Page[RegisteredPlayer]:
    """Newest first."""
    backend = service_of(request).backend
    views, more = backend.projections.page(PLAYERS, cursor, limit)
    return Page(items=_with_records(backend, [view.document for view in views]), next=more)


@router.get("/players/{id}")
async def read_player(request: Request, id: str) -> RegisteredPlayer:
    if not is_player_id(id):
        raise no_such_player(id[:80])
    service = service_of(request)
    shown = await service.shown(PLAYER_PREFIX + id, min_version=1)
    [player] = await asyncio.to_thread(_with_records, service.backend, [shown.document])
    return player


def _with_records(backend: Backend, documents: Sequence[bytes]) -> list[RegisteredPlayer]:
    kinds, projections = backend.plugins.games, backend.projections
    players = [from_json(document) for document in documents]
    lists = product((player["id"] for player in players), kinds, RESULTS)
    sizes = iter(projections.sizes([record_list(*parts) for parts in lists]))
    return [
        RegisteredPlayer(
            **player["state"],
            id=player["id"],
            record={
                kind: Tally(wins=next(sizes), losses=next(sizes), ties=next(sizes))
                for kind in kinds
            },
        )
        for player in players
    ]
