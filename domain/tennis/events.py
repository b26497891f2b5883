"""What can happen in a match."""

import datetime
import re
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from scorelog.domain.corrections import Amended
from scorelog.domain.messages import Event, Opened
from scorelog.domain.players import Player
from scorelog.domain.tennis.sides import Side

How = Literal["ace", "double_fault", "winner", "forced_error", "unforced_error"]
Penalty = Literal["warning", "point", "game"]
Forfeit = Literal["retired", "walkover", "defaulted"]
Ending = Forfeit | Literal["abandoned"]
Partner = Annotated[int, Field(strict=True, ge=1, le=2)]
Serve = Annotated[int, Field(strict=True, ge=1, le=2)]


class MatchOpened(Opened):
    schema_version: ClassVar[int] = 2
    sides: tuple[tuple[Player, ...], tuple[Player, ...]]
    format: str
    first_server: Side
    serve_chances: tuple[float, float]
    start_score: str | None = None
    start_points: tuple[str, str] | None = None
    title: str | None = None
    date: datetime.date | None = None
    competition: str | None = None
    group: str | None = None
    round: str | None = None
    simulated: Literal[True] | None = None
    serving_first: tuple[Partner, Partner] | None = None
    deuce_court: tuple[Partner, Partner] | None = None

    @classmethod
    def upgrade(cls, data: dict[str, Any], schema_version: int) -> dict[str, Any]:
        """In schema 1, a simulation shows only by the title that it was given."""
        is_simulation = re.fullmatch(r"Simulation, seed \d+", data.get("title") or "")
        return data | {"simulated": True} if is_simulation else data


class PointWon(Event):
    winner: Side
    how: How | None = None
    serve: Serve | None = None
    """Which serve began the point, where the scorer said so in place of calling a fault."""


class FirstServeMissed(Event):
    pass


class ServerSet(Event):
    """Format 1 has neither `served_first` nor `pairs_swapped`, and folds as it did without them."""

    side: Side
    player: Partner | None = None
    served_first: Side | None = None
    """Inside a tiebreak: the side that opened it, and so receives first in the next set."""
    pairs_swapped: Literal[True] | None = None
    """In both pairs the turn passes to the other partner, so that partners go on alternating."""


class ReceiversSet(Event):
    side: Side
    deuce_court: Partner


class PenaltyGiven(Event):
    side: Side
    penalty: Penalty


class MatchForfeited(Event):
    side: Side
    how: Forfeit


class MatchAbandoned(Event):
    pass


class ScoreCorrected(Event):
    score: str
    points: tuple[str, str]
    server: Side | None = None
    player: Partner | None = None


class ResultRecorded(Event):
    score: str
    ending: Ending | None = None
    """How it was cut short, if it was."""
    winner: Side | None = None
    format: str | None = None
    """The match's format from now on, if the result changes it."""


class MatchAmended(Amended):
    """All of a match's details, as they are from now on."""

    format: str
    date: datetime.date | None = None
    round: str | None = None
    group: str | None = None
    competition: str | None = None
    title: str | None = None


class PlaySuspended(Event):
    pass


class PlayResumed(Event):
    pass


TennisEvent = (
    PointWon
    | FirstServeMissed
    | ServerSet
    | ReceiversSet
    | PenaltyGiven
    | MatchForfeited
    | MatchAbandoned
    | ScoreCorrected
    | ResultRecorded
    | MatchAmended
    | PlaySuspended
    | PlayResumed
)
