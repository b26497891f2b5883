"""The score of a match, and how a point moves it. It knows sides, but no people."""

from typing import NamedTuple

from scorelog.domain.tennis.formats import Format, Race, SetFormat
from scorelog.domain.tennis.sides import Pair, Side, leader, other, plus_one
from scorelog.domain.tuples import made


class SetScore(NamedTuple):
    games: Pair
    tiebreak: Pair | None = None

    def __str__(self) -> str:
        games = "{}-{}".format(*self.games)
        if self.tiebreak is None:
            return games
        if sum(self.games) <= 1:
            return "[{}-{}]".format(*self.tiebreak)
        return f"{games}({min(self.tiebreak)})"


class Score(NamedTuple):
    format: Format
    opener: Side
    """The side that serves the first point of the current game or tiebreak."""
    sets: tuple[SetScore, ...]
    games: Pair
    points: Pair
    race: Race
    """The race for points that the current game or tiebreak is."""
    in_tiebreak: bool
    winner: Side | None = None
    served_first: Side | None = None
    """Who did open this tiebreak, once a correction has made the serve go on as if `opener` had."""

    @classmethod
    def at_love(
        cls, format: Format, opener: Side, sets: tuple[SetScore, ...] = (), games: Pair = (0, 0)
    ) -> "Score":
        """Before the first point of a game."""
        rules = format.set_after(len(sets))
        tiebreak = games == rules.tiebreak_at
        race = rules.race_at(games)
        return made(cls, (format, opener, sets, games, (0, 0), race, tiebreak, None, None))

    @property
    def set_format(self) -> SetFormat:
        return self.format.set_after(len(self.sets))

    @property
    def sets_won(self) -> Pair:
        first = sum(leader(done.games) == 1 for done in self.sets)
        return first, len(self.sets) - first

    @property
    def has_begun(self) -> bool:
        return bool(self.sets or any(self.games) or any(self.points))

    @property
    def tiebreaks(self) -> list[SetScore]:
        """The sets that one decided, whether or not its points are known."""
        levels = (self.format.set_after(played).tiebreak_at for played in range(len(self.sets)))
        pairs = zip(self.sets, levels, strict=True)
        return [done for done, level in pairs if level and min(done.games) == level[0]]

    @property
    def opened_by(self) -> Side:
        return self.served_first or self.opener

    @property
    def service_turn(self) -> int:
        """How often the serve has changed sides within this game."""
        return _tiebreak_turn(self.points) if self.in_tiebreak else 0

    @property
    def server(self) -> Side:
        return server_at(self.opener, self.in_tiebreak, self.points)

    def after_point(self, side: Side) -> "Score":
        points = plus_one(self.points, side)
        return self.after_game(side, points) if self.race.is_won(points) else self.at(points)

    def at(self, points: Pair) -> "Score":
        format, opener, sets, games, _, race, tiebreak, _, served_first = self
        return made(
            Score, (format, opener, sets, games, points, race, tiebreak, None, served_first)
        )

    def after_game(self, side: Side, points: Pair) -> "Score":
        """A tiebreak counts as one game, so whoever opened it receives first in the next set."""
        games = plus_one(self.games, side)
        opener = other(self.opened_by)
        if self.in_tiebreak:
            done = SetScore(games, tiebreak=points)
        elif self.set_format.games.is_won(games):
            done = SetScore(games)
        else:
            return Score.at_love(self.format, opener, self.sets, games)
        score = Score.at_love(self.format, opener, (*self.sets, done))
        if max(score.sets_won) == self.format.sets_to_win:
            return score._replace(winner=side, in_tiebreak=False)
        return score

    def __str__(self) -> str:
        """The sets from side 1's view: `7-6(2) 3-6 [10-4]`."""
        sets = list(self.sets)
        if any(self.games) or any(self.points) or not sets:
            running = self.points if self.set_format.is_only_a_tiebreak else None
            sets.append(SetScore(self.games, running))
        return " ".join(map(str, sets))


def server_at(opener: Side, in_tiebreak: bool, points: Pair) -> Side:
    return other(opener) if in_tiebreak and _tiebreak_turn(points) % 2 else opener


def _tiebreak_turn(points: Pair) -> int:
    """The opener serves one point of a tiebreak, then the sides serve two each."""
    return (points[0] + points[1] + 1) // 2
