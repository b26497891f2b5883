"""Statistics by side and by set, read from the tallies when a view is made."""

from functools import lru_cache

from pydantic import Field

from scorelog.domain.messages import Value
from scorelog.domain.tennis.match import Match
from scorelog.domain.tennis.sides import SIDES, Pair
from scorelog.domain.tennis.tally import Tally, counts_in


class SideStats(Value):
    points_won: int
    penalty_points_won: int
    serve_points: int
    serve_points_won: int
    return_points: int
    return_points_won: int
    first_serve_points: int
    first_serve_points_won: int
    second_serve_points: int
    second_serve_points_won: int
    aces: int
    double_faults: int
    winners: int
    forced_errors: int
    unforced_errors: int
    service_games: int
    holds: int
    breaks: int
    break_points: int
    break_points_won: int
    break_points_faced: int
    break_points_saved: int
    longest_run: int


class Stats(Value):
    match: list[SideStats]
    sets: list[list[SideStats]] = Field(description="Empty for a result with no points.")
    unrecorded: list[str] = Field(
        default=[], description="Figures that nobody kept. Their numbers mean nothing."
    )


_BY_SERVE = [f"{nth}_serve_points{won}" for nth in ("first", "second") for won in ("", "_won")]
_ENDINGS = ("aces", "double_faults", "winners", "forced_errors", "unforced_errors")


def stats(match: Match) -> Stats:
    sets = list(match.earlier_sets)
    if match.score.winner is None:
        sets.append((match.tally, match.set_run.longest))
    whole = sum(tally for tally, _ in sets)
    is_bare_result = match.finished and match.score.has_begun and not whole
    return Stats(
        match=_by_side(whole, match.run.longest),
        sets=[] if is_bare_result else [_by_side(*one) for one in sets],
        unrecorded=_unrecorded(*_by_side(whole, match.run.longest)),
    )


def _unrecorded(one: SideStats, two: SideStats) -> list[str]:
    """What was never marked for either side was not being marked.

    A double fault alone does not show that other second serves were.
    """
    if not one.points_won + two.points_won:
        return list(SideStats.model_fields)
    seconds = sum(side.second_serve_points - side.double_faults for side in (one, two))
    unmarked = [name for name in _ENDINGS if not getattr(one, name) + getattr(two, name)]
    return unmarked if seconds else [*_BY_SERVE, *unmarked]


@lru_cache(maxsize=1_024)
def _by_side(tally: Tally, longest_runs: Pair) -> list[SideStats]:
    return [
        SideStats(**counts_in(tally, side), longest_run=longest_runs[side - 1]) for side in SIDES
    ]
