"""What a page or a program needs to play a kind of game that it does not know."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from scorelog.domain.game import Game
from scorelog.domain.players import Player
from scorelog.services.api.games.routes import stream_of_game
from scorelog.services.api.http.schemas import Page
from scorelog.services.api.serving.service import service_of

router = APIRouter(tags=["games"])


class Kind(BaseModel):
    kind: str
    opening: dict[str, Any] = Field(description="The JSON Schema of the body that opens one.")
    commands: dict[str, dict[str, Any]] = Field(
        description="By type, their JSON Schemas. Every game takes undo, void and rename too."
    )

    @classmethod
    def of(cls, game: Game[Any]) -> "Kind":
        commands = {type: model.model_json_schema() for type, model in game.own_commands.items()}
        return cls(kind=game.kind, opening=game.opening.model_json_schema(), commands=commands)


class GameStanding(BaseModel):
    version: int
    players: list[Player]
    won: list[Player]
    title: str | None
    turn: int | None = Field(description="The seat to move, if it is played in turns.")


@router.get("/kinds")
def list_kinds(
    request: Request, brief: Annotated[bool, Query(description="Leave the schemas empty.")] = False
) -> Page[Kind]:
    games = service_of(request).backend.plugins.games.values()
    kinds = [Kind(kind=it.kind, opening={}, commands={}) if brief else Kind.of(it) for it in games]
    return Page(items=kinds, next=None)


@router.get("/games/{id}/kind")
def read_kind(request: Request, id: str) -> Kind:
    """Read one game's kind, for which a key to that game is enough."""
    return Kind.of(service_of(request).latest(stream_of_game(id)).game)


@router.get("/games/{id}/standing")
def read_standing(request: Request, id: str) -> GameStanding:
    """Read who plays and who has won, in one form for every kind of game."""
    at = service_of(request).latest(stream_of_game(id))
    standing, turn = at.game.standing(at.state), at.game.turn and at.game.turn(at.state)
    return GameStanding(
        version=at.version,
        players=standing.players,
        won=standing.won,
        title=standing.title,
        turn=turn,
    )
