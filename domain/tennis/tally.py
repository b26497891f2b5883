"""The counts behind the statistics, kept so that a point costs one addition.

A set's tally is one integer, with a field of bits for each counter of each side.
"""

from functools import cache, lru_cache
from typing import Literal, NamedTuple

from scorelog.domain.tennis.events import How
from scorelog.domain.tennis.sides import SIDES, Pair, Side, replacing

Tally = int
Ending = How | Literal["penalty", "game_penalty"] | None

_BITS = 24


class Play(NamedTuple):
    """A point, or a game given as a penalty, as far as the statistics care."""

    server: Side
    winner: Side
    how: Ending = None
    second_serve: bool = False
    break_point: bool = False
    ends_service_game: bool = False


class Run(NamedTuple):
    """Points in a row."""

    side: Side = 1
    length: int = 0
    longest: Pair = (0, 0)


@lru_cache(maxsize=16_384)
def run_after(run: Run, winner: Side) -> Run:
    length = run.length + 1 if winner == run.side else 1
    longest = replacing(run.longest, winner, max(length, run.longest[winner - 1]))
    return Run(winner, length, longest)


@cache
def tally_of(play: Play) -> Tally:
    counted = (counts for side in SIDES for counts in _counters(play, side).values())
    return sum(counts << _BITS * field for field, counts in enumerate(counted))


def counts_in(tally: Tally, side: Side) -> dict[str, int]:
    fields = enumerate(_NAMES, (side - 1) * len(_NAMES))
    return {name: tally >> _BITS * field & (1 << _BITS) - 1 for field, name in fields}


def _counters(play: Play, side: Side) -> dict[str, bool]:
    won, serving = play.winner == side, play.server == side
    played = play.how not in ("penalty", "game_penalty")
    served, returned = played and serving, played and not serving
    return {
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


_NAMES = tuple(_counters(Play(1, 1), 1))
