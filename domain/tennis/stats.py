"""Statistics by side and by set, read from the tallies when a view is made."""

from functools import lru_cache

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
    sets: list[list[SideStats]]


def stats(match: Match) -> Stats:
    sets = list(match.earlier_sets)
    if match.score.winner is None:
        sets.append((match.tally, match.set_run.longest))
    whole = sum(tally for tally, _ in sets)
    return Stats(match=_by_side(whole, match.run.longest), sets=[_by_side(*one) for one in sets])


@lru_cache(maxsize=1_024)
def _by_side(tally: Tally, longest_runs: Pair) -> list[SideStats]:
    return [
        SideStats(**counts_in(tally, side), longest_run=longest_runs[side - 1]) for side in SIDES
    ]
