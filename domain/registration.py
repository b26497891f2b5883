"""A registered player is an event stream too, folded by the same machinery as a game."""

from collections.abc import Sequence
from typing import Literal, NoReturn

from pydantic import Field

from scorelog.domain.errors import Refused
from scorelog.domain.game import Context, Game, Standing
from scorelog.domain.messages import Command, Opened, Opening, View
from scorelog.domain.players import Name, Skill, printable


class RegisterPlayer(Opening):
    kind: Literal["player"] = "player"
    name: Name = Field(examples=["Ann"])
    gender: Name | None = Field(default=None, examples=["female"])
    skill: Skill = "middle"


class PlayerRegistered(Opened):
    name: str
    gender: str | None = None
    skill: Skill


class Profile(View):
    name: str
    gender: str | None
    skill: Skill


def register(opening: RegisterPlayer, context: Context) -> PlayerRegistered:
    return PlayerRegistered(**opening.model_dump())


def profile(event: PlayerRegistered) -> Profile:
    return Profile(summary=event.name, name=event.name, gender=event.gender, skill=event.skill)


def decide(state: Profile, command: Command, context: Context) -> NoReturn:
    raise Refused("A registered player cannot be changed.", code="player_unchangeable")


def redo(state: Profile, events: Sequence[PlayerRegistered]) -> list[PlayerRegistered]:
    printable(events[0].name + (events[0].gender or ""))
    return [events[0]]


PLAYER = Game(
    opening=RegisterPlayer,
    opened=PlayerRegistered,
    commands=None,
    events=None,
    state=Profile,
    open=register,
    initial=profile,
    decide=decide,
    evolve=lambda state, event: state,
    view=lambda state: state,
    standing=lambda state: Standing(),
    redo=redo,
)
