"""A registered player is an event stream too, folded by the same machinery as a game."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from scorelog.domain.errors import Malformed
from scorelog.domain.game import Context, Game, Standing
from scorelog.domain.messages import Command, Event, Opened, Opening, Value, View
from scorelog.domain.players import Name, Skill, printable


class RegisterPlayer(Opening):
    kind: Literal["player"] = "player"
    name: Name = Field(examples=["Ann"])
    gender: Name | None = Field(default=None, examples=["female"])
    skill: Skill = "middle"


class PlayerChanges(Value):
    """Changes to a player. What is left out stays, and a `gender` of null is taken away."""

    name: Name | None = None
    gender: Name | None = None
    skill: Skill | None = None


class ChangePlayer(Command):
    type: Literal["change"] = "change"
    changes: PlayerChanges


class MergePlayer(Command):
    type: Literal["merge"] = "merge"
    other: str
    """Another registered player's id, or a name that nobody is registered under."""


class PlayerRegistered(Opened):
    name: str
    gender: str | None = None
    skill: Skill


class PlayerChanged(Event):
    name: str
    gender: str | None = None
    skill: Skill


class PlayerMerged(Event):
    other: str


class Profile(View):
    name: str
    gender: str | None
    skill: Skill


def register(opening: RegisterPlayer, context: Context) -> PlayerRegistered:
    return PlayerRegistered(**opening.model_dump())


def profile(event: PlayerRegistered | PlayerChanged) -> Profile:
    return Profile(summary=event.name, name=event.name, gender=event.gender, skill=event.skill)


def decide(state: Profile, command: ChangePlayer | MergePlayer, context: Context) -> list[Event]:
    if isinstance(command, MergePlayer):
        return [PlayerMerged(other=command.other)]
    changes = command.changes
    if not changes.model_fields_set:
        raise Malformed("Give a name, a gender or a skill to change.", code="nothing_to_change")
    gender = changes.gender if "gender" in changes.model_fields_set else state.gender
    name, skill = changes.name or state.name, changes.skill or state.skill
    return [PlayerChanged(name=name, gender=gender, skill=skill)]


def evolve(state: Profile, event: PlayerChanged | PlayerMerged) -> Profile:
    """Apply a player's event. A merge is between players, so only the directory shows it."""
    return profile(event) if isinstance(event, PlayerChanged) else state


def redo(state: Profile, events: Sequence[Any]) -> Sequence[Event]:
    printable("".join(text for _, text in events[0] if text))
    return events[:1]


PLAYER = Game(
    opening=RegisterPlayer,
    opened=PlayerRegistered,
    commands=ChangePlayer | MergePlayer,
    events=PlayerChanged | PlayerMerged,
    state=Profile,
    open=register,
    initial=profile,
    decide=decide,
    evolve=evolve,
    view=lambda state: state,
    standing=lambda state: Standing(),
    redo=redo,
)
