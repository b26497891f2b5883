"""What an umpire can ask of a match."""

import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from scorelog.domain.errors import Malformed
from scorelog.domain.messages import Command, Opening, Value
from scorelog.domain.players import Name
from scorelog.domain.tennis.events import How, Partner, Penalty, Serve
from scorelog.domain.tennis.formats import DEFAULT_FORMAT, parse_format
from scorelog.domain.tennis.sides import Side

Team = Annotated[
    tuple[Name, ...],
    BeforeValidator(
        lambda team: [team] if isinstance(team, str) else team,
        json_schema_input_type=str | list[str],
    ),
]


def _singles_or_doubles(sides: tuple[Team, ...]) -> tuple[Team, ...]:
    if [len(team) for team in sides] not in ([1, 1], [2, 2]):
        raise Malformed(
            "A match has two sides: a player each, or a list of two each.", code="not_two_sides"
        )
    return sides


FormatCode = Annotated[str, AfterValidator(lambda text: parse_format(text).code)]
Chance = Annotated[float, Field(ge=0.01, le=0.99)]


class StartingScore(Value):
    score: str = Field(default="", max_length=200, examples=["6-4 3-2"])
    points: tuple[str, str] = Field(default=("0", "0"), examples=[["30", "15"]])


class OpenMatch(Opening):
    kind: Literal["tennis"] = "tennis"
    players: Annotated[tuple[Team, ...], AfterValidator(_singles_or_doubles)]
    format: FormatCode = DEFAULT_FORMAT
    first_server: Side = Field(default=1, description="Who serves the first point scored here.")
    serving_first: tuple[Partner, Partner] | None = Field(
        default=None, description="In doubles, the partner of each pair who serves first."
    )
    deuce_court: tuple[Partner, Partner] | None = Field(
        default=None, description="In doubles, the partner of each pair who receives first."
    )
    start: StartingScore | None = Field(default=None, description="Join a match under way.")
    serve_chances: tuple[Chance, Chance] | None = Field(
        default=None, description="Each side's chance of winning a point on its own serve."
    )
    title: Name | None = None
    date: datetime.date | None = None
    competition: Name | None = Field(default=None, description="It has standings under this name.")
    group: Name | None = None
    round: Name | None = Field(default=None, examples=["RR", "QF", "Final"])
    simulated: bool | None = Field(default=None, description="It then counts in no record.")


class ScorePoint(Command):
    type: Literal["point"] = "point"
    winner: Side
    how: How | None = None
    serve: Serve | None = Field(default=None, description="2 stands for a fault and the point.")


class CallFault(Command):
    """A missed serve. The second in a row is a double fault, and loses the point."""

    type: Literal["fault"] = "fault"


class SetServer(Command):
    """Say who serves now, to correct a mistake or to pick a doubles order. The score stays."""

    type: Literal["server"] = "server"
    side: Side
    player: Partner | None = None


class SetReceivers(Command):
    """Say which partner receives in the deuce court: for a new set, or to correct a mistake."""

    type: Literal["receivers"] = "receivers"
    side: Side
    deuce_court: Partner


class Penalize(Command):
    type: Literal["penalty"] = "penalty"
    side: Side = Field(description="The side at fault.")
    penalty: Penalty


class Retire(Command):
    type: Literal["retire"] = "retire"
    side: Side


class GiveWalkover(Command):
    type: Literal["walkover"] = "walkover"
    side: Side = Field(description="The side that does not play.")


class Default(Command):
    type: Literal["default"] = "default"
    side: Side = Field(description="The side that is disqualified.")


class Abandon(Command):
    type: Literal["abandon"] = "abandon"


class CorrectScore(Command):
    """Set the score of a match in play. What was played stays."""

    type: Literal["correct"] = "correct"
    score: str | None = Field(default=None, max_length=200, examples=["6-4 3-2"])
    points: tuple[str, str] = Field(default=("0", "0"), examples=[["30", "15"]])
    server: Side | None = Field(default=None, description="Without it, the same side serves.")
    player: Partner | None = Field(
        default=None, description="Which partner. The order of serving goes on from them."
    )


class RecordResult(Command):
    """Give the match its final score, from side 1's view, or a new one if it is over."""

    type: Literal["result"] = "result"
    score: str = Field(max_length=200, examples=["6-4 3-6 7-5"])
    retired: Side | None = Field(default=None, description="Who retired, defaulted or stayed away.")
    winner: Side | None = Field(default=None, description="It is checked against the score.")
    format: FormatCode | None = Field(default=None, description="If the match's own is wrong.")


class Amend(Command):
    """Change those of a match's details that are given. Null clears one, but for the format."""

    type: Literal["amend"] = "amend"
    date: datetime.date | None = None
    round: Name | None = None
    group: Name | None = None
    competition: Name | None = None
    title: Name | None = None
    format: FormatCode | None = None


class Suspend(Command):
    type: Literal["suspend"] = "suspend"


class Resume(Command):
    type: Literal["resume"] = "resume"


TennisCommand = (
    ScorePoint
    | CallFault
    | SetServer
    | SetReceivers
    | Penalize
    | Retire
    | GiveWalkover
    | Default
    | Abandon
    | CorrectScore
    | RecordResult
    | Amend
    | Suspend
    | Resume
)
