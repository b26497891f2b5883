"""What the statistics need, kept as cheaply as possible: how often each kind of point fell."""

from functools import cache
from typing import Literal, NamedTuple

from scorelog.domain.tennis.events import How
from scorelog.domain.tennis.sides import Pair, Side, replacing

Ending = How | Literal["penalty", "game_penalty"] | None


class Play(NamedTuple):
    """A kind of point. There are few enough that a set is summed up by counting them."""

    server: Side
    winner: Side
    how: Ending
    second_serve: bool
    break_point: bool
    ends_service_game: bool


class Run(NamedTuple):
    """Points in a row."""

    side: Side = 1
    length: int = 0
    longest: Pair = (0, 0)

    def after_point(self, winner: Side) -> "Run":
        side, length, longest = self
        length = length + 1 if winner == side else 1
        if length > longest[winner - 1]:
            longest = replacing(longest, winner, length)
        return Run(winner, length, longest)


class SetTally(NamedTuple):
    plays: tuple[Play, ...] = ()
    counts: tuple[int, ...] = ()
    run: Run = Run()

    def after(self, play: Play) -> "SetTally":
        plays, counts = self.plays, list(self.counts)
        try:
            counts[plays.index(play)] += 1
        except ValueError:
            plays += (play,)
            counts.append(1)
        run = self.run if play.how == "game_penalty" else self.run.after_point(play.winner)
        return SetTally(plays, tuple(counts), run)


# Sharing one object a kind lets `plays.index` find it by identity.
play = cache(Play)
