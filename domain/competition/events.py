"""What an organiser has decided. Entrants are numbered from 1, in the order of their entry."""

import datetime
from typing import Annotated, Any

from pydantic import Field

from scorelog.domain.competition.commands import PointsRule, Results
from scorelog.domain.messages import Event, Opened, Value
from scorelog.domain.players import Player

Players = tuple[Player, ...]
"""One player, or a pair."""
Key = Annotated[str, Field(pattern="^[0-9a-f]{6}$")]
"""What stands for a late entrant in the ids of their games. It is random, since an undo frees
their number for somebody else, and a hash of their name could not be erased."""


class Qualifier(Value):
    """Whoever ends a group in a certain place."""

    group: str
    place: int


class CompetitionRules(Value):
    kind: str
    game: dict[str, Any]
    counts: dict[str, int]
    legs: int
    points: PointsRule
    order: tuple[str, ...] | None = None
    """None stands for the order of the tour finals."""
    qualifiers: tuple[Qualifier | None, ...] = ()
    """The draw of a knockout that follows groups, from top to bottom, with None for a bye."""
    third_place: bool


class CompetitionOpened(Opened):
    name: str
    rules: CompetitionRules
    entrants: tuple[Players, ...]
    groups: dict[str, tuple[int, ...]]
    draw: tuple[int | None, ...]
    """The entrants of a knockout as the lot has placed them, with None for a bye."""
    seeds: int | None = None
    """How many of the first entrants are seeded. None where no lot was drawn."""


class EntrantEntered(Event):
    players: Players
    key: Key
    group: str | None = None
    line: int | None = None
    """In a knockout, the line of the draw that was a bye, counted from 0."""


class EntrantWithdrew(Event):
    entrant: int
    results: Results


class EntrantReturned(Event):
    entrant: int


class EntrantReplaced(Event):
    entrant: int
    players: Players
    key: Key


class EntrantMoved(Event):
    entrant: int
    group: str


class FixtureScheduled(Event):
    fixture: str
    date: datetime.date | None = None
    time: str | None = None
    court: str | None = None


class WalkoverAwarded(Event):
    fixture: str
    winner: int | None = None


class FixtureReopened(Event):
    fixture: str | None = None


class PointsAdjusted(Event):
    entrant: int
    points: float
    reason: str


class RulesChanged(Event):
    game: dict[str, Any]
    points: PointsRule
    order: tuple[str, ...] = ()


class GroupsClosed(Event):
    pass


CompetitionEvent = (
    EntrantEntered
    | EntrantWithdrew
    | EntrantReturned
    | EntrantReplaced
    | EntrantMoved
    | FixtureScheduled
    | WalkoverAwarded
    | FixtureReopened
    | PointsAdjusted
    | RulesChanged
    | GroupsClosed
)
