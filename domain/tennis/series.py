"""A match point by point, for a momentum chart or a spreadsheet."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import Field

from scorelog.domain.game import Fact
from scorelog.domain.history import still_standing
from scorelog.domain.messages import Value
from scorelog.domain.tennis.calls import call
from scorelog.domain.tennis.events import How, MatchOpened, PenaltyGiven, PointWon
from scorelog.domain.tennis.match import Match, evolve, initial
from scorelog.domain.tennis.scoreboard import shown_games, shown_points
from scorelog.domain.tennis.sides import Pair, Side
from scorelog.domain.tennis.view import chance_of_side_1


class Point(Value):
    """Who served and won a point, and how the match stood after it."""

    version: int
    set: int
    game: int
    server: Side
    winner: Side
    how: How | Literal["penalty"] | None
    serve: int | None = Field(description="Null where the scorer did not say.")
    score: str
    games: Pair
    points: tuple[str, str]
    call: str
    win_probability: float


class Momentum(Value):
    start: float = Field(description="Side 1's chance before the first point.")
    items: list[Point]


def momentum(facts: Sequence[Fact]) -> Momentum:
    return Momentum(start=chance_of_side_1(_opened(facts)), items=list(points_of(facts)))


def _opened(facts: Sequence[Fact]) -> Match:
    opened = facts[0].event
    assert isinstance(opened, MatchOpened)
    return initial(opened)


def points_of(facts: Sequence[Fact]) -> Iterator[Point]:
    standing = still_standing(facts)
    after = _opened(standing)
    for version, _, event in standing[1:]:
        before, after = after, evolve(after, event)  # type: ignore[arg-type]
        if isinstance(event, PointWon):
            serve = 2 if before.second_serve else event.serve
            yield _point(version, before, after, event.how, serve)
        elif isinstance(event, PenaltyGiven) and event.penalty == "point":
            yield _point(version, before, after, "penalty", None)


def _point(version: int, before: Match, after: Match, how: str | None, serve: int | None) -> Point:
    return Point(
        version=version,
        set=len(before.score.sets) + 1,
        game=sum(before.score.games) + 1,
        server=before.score.server,
        winner=after.last_winner,
        how=how,
        serve=serve,
        score=str(after.score),
        games=shown_games(after.score),
        points=shown_points(after.score),
        call=call(after),
        win_probability=chance_of_side_1(after),
    )
