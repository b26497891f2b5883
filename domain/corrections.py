"""The commands that every game takes: undo, void and rename. Each is a new event."""

from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass, replace
from itertools import count
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, Field

from scorelog.domain.errors import Refused, choose_from, in_field
from scorelog.domain.messages import Command, Event, SeatedCommand
from scorelog.domain.players import Name, Player, name_key

T = TypeVar("T")


class Undo(SeatedCommand):
    """Take back the latest command that still stands. With `seat`, only one of that seat's turn."""

    type: Literal["undo"] = "undo"


class Void(Command):
    """Take the game out of every list, record and projection. Only undo can follow."""

    type: Literal["void"] = "void"


class Rename(Command):
    """Mend a name in this game. Earlier events keep the old one."""

    type: Literal["rename"] = "rename"
    old: Name = Field(alias="from", description="A name or an id in this game.")
    new: Name = Field(alias="to", description="A name, or a registered player's id.")
    which: int | None = Field(
        default=None, strict=True, ge=1, description="Among players of that name, which, from 1."
    )


class Undone(Event):
    to: int
    """The version that the game returns to."""


class Voided(Event):
    pass


class Renamed(Event):
    old: str
    """The exact name, or the id."""
    new: Player
    which: int | None = None
    """Which of several players of that name it is, in the order of their places."""

    def applied_to(self, value: T) -> T:
        """Return a state or an opening with the player renamed."""
        places = count(1)

        def mend(player: Player) -> Player:
            is_meant = self.old in (player.id, player.name) and self.which in (None, next(places))
            return self.new if is_meant else player

        return with_players(value, mend)


class Amended(Event):
    """The base of a game's own event that changes its details, such as its date, and is no move."""


class NameErased(Event):
    """The events before it were rewritten, to take a person's name out. Undo passes over it."""

    erasure: int
    """Its number among the store's erasures."""
    at: str


Correction = Undone | Voided | Renamed | NameErased


def rename(
    players: Sequence[Player], old: str, new: Player, can_join: bool, which: int | None = None
) -> Renamed:
    """Decide a rename among a game's players."""
    named = [p for p in players if old in (p.name, p.id)] or [
        p for p in players if name_key(p.name) == name_key(old)
    ]
    if can_join or len(named) == 1 or len({player.name for player in named}) > 1:
        which = None
    with in_field("from"):
        if not named:
            known = [player.name for player in players]
            hint = f" {choose_from(old, known)}" * bool(known)
            raise Refused(f'Nobody in this game is "{old}".{hint}', code="not_in_game", given=old)
        if len(named) > 1 and not can_join and not (which and which <= len(named)):
            detail = f'{len(named)} players in this game are "{old}". Give an id, or say which.'
            raise Refused(detail, code="name_is_shared", given=old)
    others = list(players)
    for player in named[which - 1 : which] if which else named:
        others.remove(player)
    twins = (
        player
        for player in others
        if (player.id == new.id if new.id else name_key(player.name) == name_key(new.name))
    )
    if (twin := next(twins, None)) and not can_join:
        with in_field("to"):
            detail = f'"{twin.name}" has another place in this game already.'
            raise Refused(detail, code="player_repeated", name=twin.name)
    return Renamed(old=old if old == named[0].id else named[0].name, new=twin or new, which=which)


def with_players(value: T, change: Callable[[Player], Player]) -> T:
    """Return a state or an event with every `Player` in it changed."""

    def changed(part: Any) -> Any:
        match part:
            case Player():
                return change(part)
            case BaseModel():
                return part.model_copy(update={name: changed(item) for name, item in part})
            case tuple() if hasattr(part, "_make"):
                return part._make(map(changed, part))
            case tuple() | list() | set() | frozenset():
                return type(part)(map(changed, part))
            case dict():
                return {changed(key): changed(item) for key, item in part.items()}
            case _ if is_dataclass(part) and not isinstance(part, type):
                return replace(
                    part, **{f.name: changed(getattr(part, f.name)) for f in fields(part)}
                )
        return part

    result: T = changed(value)
    return result


def players_in(value: object) -> list[Player]:
    """Return every `Player` in a state or an event, in order."""
    found: list[Player] = []

    def note(player: Player) -> Player:
        found.append(player)
        return player

    with_players(value, note)
    return found
