"""Statistics by side and by set, worked out from the tallies when a view is made."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from scorelog.domain.messages import Value
from scorelog.domain.tennis.sides import SIDES, Side
from scorelog.domain.tennis.tally import Play, Run, SetTally


class SideStats(Value):
    points_won: int = 0
    penalty_points_won: int = 0
    serve_points: int = 0
    serve_points_won: int = 0
    return_points: int = 0
    return_points_won: int = 0
    first_serve_points: int = 0
    first_serve_points_won: int = 0
    second_serve_points: int = 0
    second_serve_points_won: int = 0
    aces: int = 0
    double_faults: int = 0
    winners: int = 0
    forced_errors: int = 0
    unforced_errors: int = 0
    service_games: int = 0
    holds: int = 0
    breaks: int = 0
    break_points: int = 0
    break_points_won: int = 0
    break_points_faced: int = 0
    break_points_saved: int = 0
    longest_run: int = 0


class Stats(Value):
    match: list[SideStats]
    sets: list[list[SideStats]]


def stats(tallies: Sequence[SetTally], run: Run) -> Stats:
    return Stats(
        match=[_side_stats(side, tallies, run) for side in SIDES],
        sets=[[_side_stats(side, [tally], tally.run) for side in SIDES] for tally in tallies],
    )


def _side_stats(side: Side, tallies: Sequence[SetTally], run: Run) -> SideStats:
    totals = Counter(longest_run=run.longest[side - 1])
    for tally in tallies:
        for play, count in zip(tally.plays, tally.counts, strict=True):
            for name in _counted_under(play, side):
                totals[name] += count
    return SideStats(**totals)


@cache
def _counted_under(play: Play, side: Side) -> list[str]:
    won, serving = play.winner == side, play.server == side
    played = play.how not in ("penalty", "game_penalty")
    served, returned = played and serving, played and not serving
    applies = {
        "points_won": won and play.how != "game_penalty",
        "penalty_points_won": won and play.how == "penalty",
        "serve_points": served,
        "serve_points_won": served and won,
        "return_points": returned,
        "return_points_won": returned and won,
        "first_serve_points": served and not play.second_serve,
        "first_serve_points_won": served and not play.second_serve and won,
        "second_serve_points": served and play.second_serve,
        "second_serve_points_won": served and play.second_serve and won,
        "aces": won and play.how == "ace",
        "double_faults": not won and play.how == "double_fault",
        "winners": won and play.how == "winner",
        "forced_errors": not won and play.how == "forced_error",
        "unforced_errors": not won and play.how == "unforced_error",
        "service_games": play.ends_service_game and serving,
        "holds": play.ends_service_game and serving and won,
        "breaks": play.ends_service_game and not serving and won,
        "break_points": play.break_point and not serving,
        "break_points_won": play.break_point and not serving and won,
        "break_points_faced": play.break_point and serving,
        "break_points_saved": play.break_point and serving and won,
    }
    return [name for name, it_does in applies.items() if it_does]
