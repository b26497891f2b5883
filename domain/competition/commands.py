"""What an organiser asks for: a new competition, and changes to one that is under way."""

import datetime
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from scorelog.domain.messages import Command, Opening, Value
from scorelog.domain.players import Name

MOST_ENTRANTS = 1_024
MOST_IN_A_GROUP = 64

Team = Annotated[
    tuple[Name, ...],
    Field(min_length=1, max_length=2),
    BeforeValidator(
        lambda side: [side] if isinstance(side, str) else side,
        json_schema_input_type=str | list[str],
    ),
]
"""A name or a registered player's id, or a list of two for a pair."""
Who = Annotated[
    Annotated[int, Field(strict=True, ge=1)] | Name | tuple[Name, Name],
    Field(description="An entrant's name or number. A pair answers to either partner's name."),
]
Amount = Annotated[float, Field(strict=True, ge=-10_000, le=10_000)]
Score = Annotated[str, Field(pattern=r"^[0-9]{1,4}-[0-9]{1,4}$")]
FixtureId = Annotated[str, Field(max_length=40, examples=["1v2", "r1-4"])]
Results = Literal["stand", "struck"]


class PointsRule(Value):
    """What a result is worth in a table. A pair of amounts has the winner's first."""

    win: Amount = 0
    draw: Amount = 0
    loss: Amount = 0
    by_score: dict[Score, tuple[Amount, Amount]] = Field(
        default={},
        description="By the game's first count, such as sets. It takes the place of win and loss.",
        examples=[{"2-1": [3, 1]}],
    )
    each: dict[str, Amount] = Field(
        default={}, description="Added for each of a count that is won.", examples=[{"sets": 1}]
    )
    unplayed: tuple[Amount, Amount] | None = Field(
        default=None, description="For a walkover. Otherwise it is a straight win against nothing."
    )


class KnockoutPlan(Value):
    """A knockout has one of `entrants`, `draw` and `qualify`."""

    entrants: list[Team] | None = Field(default=None, description="The best comes first.")
    seeds: Annotated[int, Field(strict=True, ge=0)] | None = Field(
        default=None, description="By default a quarter of the draw, and at least two."
    )
    by_rating: bool = Field(default=False, description="Order the entrants by their ratings.")
    draw: list[Team | None] | None = Field(
        default=None, description="A draw made elsewhere, from top to bottom, with null for a bye."
    )
    qualify: Annotated[int, Field(strict=True, ge=1)] | None = Field(
        default=None, description="How many of each group go on to the knockout."
    )
    third_place: bool = False


class CompetitionPlan(Value):
    """A new competition: groups, a knockout, or groups and then a knockout."""

    name: Name
    kind: Annotated[str, Field(max_length=64)] = Field(description="The kind of game it plays.")
    game: dict[str, Any] = Field(default={}, description="Options for each game's opening.")
    groups: dict[Name, list[Team]] = Field(default={})
    legs: Annotated[int, Field(strict=True, ge=1, le=2)] = Field(
        default=1, description="How often each pair of a group meets."
    )
    points: PointsRule | None = Field(
        default=None, description="By default a win is worth 1, and a draw a half."
    )
    order: Annotated[list[Name], Field(min_length=1, max_length=20)] | None = Field(
        default=None, examples=[["points", "meeting", "sets", "games_difference"]]
    )
    knockout: KnockoutPlan | None = None


class OpenCompetition(Opening):
    kind: Literal["competition"] = "competition"
    plan: CompetitionPlan
    counts: dict[str, int] = Field(default={})
    """What its game counts, such as sets, each with how many the winner of a walkover gets."""


class EnterLate(Command):
    """Add an entrant, or bring back one who withdrew or was replaced."""

    type: Literal["enter"] = "enter"
    player: Team
    group: Name | None = Field(default=None, description="By default the last of the smallest.")
    against: Who | None = Field(default=None, description="In a knockout: who loses their bye.")


class WithdrawEntrant(Command):
    type: Literal["withdraw"] = "withdraw"
    player: Who
    results: Results = Field(
        default="stand", description="If they stand, the fixtures that are left are walkovers."
    )


class ReplaceEntrant(Command):
    """Give a stand-in the fixtures that an entrant has still to play."""

    type: Literal["replace"] = "replace"
    player: Who
    stand_in: Team = Field(alias="with")


class MoveEntrant(Command):
    type: Literal["move"] = "move"
    player: Who
    group: Name = Field(description="In a league, a new name makes a new group.")


class ScheduleFixture(Command):
    """Say when and where a fixture is played. What is left out is cleared."""

    type: Literal["schedule"] = "schedule"
    fixture: FixtureId
    date: datetime.date | None = None
    time: Annotated[str, Field(pattern=r"^([01]\d|2[0-3]):[0-5]\d$")] | None = None
    court: Name | None = None


class AwardWalkover(Command):
    type: Literal["walkover"] = "walkover"
    fixture: FixtureId
    winner: Who | None = Field(description="Null if neither side came.")


class ReopenFixture(Command):
    """Take back a fixture's walkover, or with no fixture the closing of the groups."""

    type: Literal["reopen"] = "reopen"
    fixture: FixtureId | None = None


class AdjustPoints(Command):
    type: Literal["adjust"] = "adjust"
    player: Who
    points: Amount = Field(description="Below zero, they are taken away.")
    reason: Name


class ChangeRules(Command):
    """Change some of the rules. Games that were begun keep the options that they have."""

    type: Literal["rules"] = "rules"
    game: dict[str, Any] | None = None
    points: PointsRule | None = None
    order: Annotated[list[Name], Field(max_length=20)] | None = Field(
        default=None, description="With no steps it is the order of the tour finals."
    )


class CloseGroups(Command):
    """End the groups. A fixture that is not played by then counts for neither side."""

    type: Literal["close"] = "close"


CompetitionCommand = (
    EnterLate
    | WithdrawEntrant
    | ReplaceEntrant
    | MoveEntrant
    | ScheduleFixture
    | AwardWalkover
    | ReopenFixture
    | AdjustPoints
    | ChangeRules
    | CloseGroups
)
