"""Side 1's exact chance of winning from any score, if points are independent.

Deuce, a long tiebreak and a set with no tiebreak can all go on for ever. Each is settled by
pairs of points or games in which both sides serve alike, which has a closed form.
"""

from functools import cache, lru_cache

from scorelog.domain.tennis.formats import Format, Race, SetFormat
from scorelog.domain.tennis.score import Score, server_at
from scorelog.domain.tennis.sides import SIDES, Pair, Side, leader, other, plus_one

SetEndings = dict[tuple[Side, Side], float]
"""The chance of each way for a set to end: its winner, and who opens the next."""


def win_probability(score: Score, serve_chances: tuple[float, float]) -> float:
    if score.winner is not None:
        return float(score.winner == 1)
    return _odds(score.format, serve_chances).at(score)


def _two_clear(first: float, second: float) -> float:
    """The chance of winning both of a pair before losing both."""
    both, neither = first * second, (1 - first) * (1 - second)
    return both / (both + neither)


def _is_level_at_the_end(race: Race, score: Pair) -> bool:
    return race.margin == 2 and score[0] == score[1] >= race.target - 1


def _shortened(race: Race, score: Pair) -> Pair:
    """An equivalent early score for a long one, so that the memory of answers stays small.

    Taking two from each side leaves the order of service as it was.
    """
    spare = max(0, min(score) - race.target) // 2 * 2
    return score[0] - spare, score[1] - spare


class _Odds:
    def __init__(self, format: Format, serve_chances: tuple[float, float]) -> None:
        self._format = format
        self._point = {1: serve_chances[0], 2: 1 - serve_chances[1]}
        self._game = cache(self._work_out_game)
        self._set = cache(self._work_out_set)
        self._match = cache(self._work_out_match)

    def at(self, score: Score) -> float:
        rules, games = score.set_format, score.games
        if rules.tiebreak is None:
            games = _shortened(rules.games, games)
        points = _shortened(score.race, score.points)
        return self._after_set(score.sets_won, self._playing(rules, games, score.opener, points))

    def _work_out_match(self, sets: Pair, opener: Side) -> float:
        if max(sets) == self._format.sets_to_win:
            return float(leader(sets) == 1)
        return self._after_set(sets, self._set(self._format.set_after(sum(sets)), (0, 0), opener))

    def _after_set(self, sets: Pair, endings: SetEndings) -> float:
        return sum(
            chance * self._match(plus_one(sets, winner), opener)
            for (winner, opener), chance in endings.items()
        )

    def _work_out_set(self, rules: SetFormat, games: Pair, opener: Side) -> SetEndings:
        if rules.games.is_won(games):
            return {(leader(games), opener): 1.0}
        if rules.tiebreak is None and _is_level_at_the_end(rules.games, games):
            chance = _two_clear(*(self._game(rules.points, False, side, (0, 0)) for side in SIDES))
            return {(1, opener): chance, (2, opener): 1 - chance}
        return self._playing(rules, games, opener, (0, 0))

    def _playing(self, rules: SetFormat, games: Pair, opener: Side, points: Pair) -> SetEndings:
        tiebreak = games == rules.tiebreak_at
        game = self._game(rules.race_at(games), tiebreak, opener, points)
        if tiebreak:
            return {(1, other(opener)): game, (2, other(opener)): 1 - game}
        endings: SetEndings = {}
        for winner, weight in ((1, game), (2, 1 - game)):
            for ending, chance in self._set(rules, plus_one(games, winner), other(opener)).items():
                endings[ending] = endings.get(ending, 0.0) + weight * chance
        return endings

    def _work_out_game(self, race: Race, tiebreak: bool, opener: Side, points: Pair) -> float:
        if race.is_won(points):
            return float(leader(points) == 1)
        if _is_level_at_the_end(race, points):
            second = other(opener) if tiebreak else opener
            return _two_clear(self._point[opener], self._point[second])
        server = server_at(opener, tiebreak, points)
        won, lost = (self._game(race, tiebreak, opener, plus_one(points, side)) for side in SIDES)
        return self._point[server] * won + (1 - self._point[server]) * lost


_odds = lru_cache(maxsize=256)(_Odds)
