"""Side 1's exact chance of winning from any score, if points are independent.

Deuce, a long tiebreak and a set with no tiebreak can all go on for ever. Each is settled by
pairs of points or games in which both sides serve alike, which has a closed form.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache

from scorelog.domain.tennis.formats import Format, Race, SetFormat
from scorelog.domain.tennis.score import Score, server_at
from scorelog.domain.tennis.sides import SIDES, Pair, Side, leader, other, plus_one

SetEndings = dict[tuple[Side, Side], float]
"""The chance of each way for a set to end: its winner, and who opens the next."""
Chances = tuple[float, float]
"""Side 1's chance of a point when it serves, and when side 2 does."""

# Only answers are remembered, not the scores on the way, so a long format takes no more memory.
_remembered = lru_cache(maxsize=8_192)


def win_probability(score: Score, serve_chances: tuple[float, float]) -> float:
    if score.winner is not None:
        return float(score.winner == 1)
    chances = serve_chances[0], 1 - serve_chances[1]
    rules, opener = score.set_format, score.opener
    game = _game(chances, score.race, score.in_tiebreak, opener, score.points)
    if score.in_tiebreak:
        endings = _after_tiebreak(score.opened_by, game)
    else:
        endings = defaultdict(float)
        for winner, weight in _either(game):
            after = _set(chances, rules, plus_one(score.games, winner), other(opener))
            for ending, chance in after.items():
                endings[ending] += weight * chance
    return _after_set(chances, score.format, score.sets_won, endings)


def _after_set(chances: Chances, format: Format, sets: Pair, endings: SetEndings) -> float:
    return sum(
        chance * _match(chances, format, plus_one(sets, winner), opener)
        for (winner, opener), chance in endings.items()
    )


@_remembered
def _match(chances: Chances, format: Format, sets: Pair, opener: Side) -> float:
    if max(sets) == format.sets_to_win:
        return float(leader(sets) == 1)
    endings = _set(chances, format.set_after(sum(sets)), (0, 0), opener)
    return _after_set(chances, format, sets, endings)


@_remembered
def _set(chances: Chances, rules: SetFormat, games: Pair, opener: Side) -> SetEndings:
    on_serve = [_game(chances, rules.points, False, side, (0, 0)) for side in SIDES]

    def opens(score: Pair) -> Side:
        return other(opener) if (sum(score) - sum(games)) % 2 else opener

    endings: SetEndings = defaultdict(float)
    level = rules.tiebreak_at or _level_after(rules.games, games)
    for score, weight in _play_out(rules.games, games, level, lambda at: on_serve[opens(at) - 1]):
        due = opens(score)
        if score != level:
            rest = {(leader(score), due): 1.0}
        elif rules.tiebreak:
            rest = _after_tiebreak(due, _game(chances, rules.tiebreak, True, due, (0, 0)))
        else:
            rest = {(winner, due): chance for winner, chance in _either(_two_clear(*on_serve))}
        for ending, chance in rest.items():
            endings[ending] += weight * chance
    return dict(endings)


@_remembered
def _game(chances: Chances, race: Race, tiebreak: bool, opener: Side, points: Pair) -> float:
    def point_at(score: Pair) -> float:
        return chances[server_at(opener, tiebreak, score) - 1]

    level = _level_after(race, points)
    from_level = _two_clear(*chances if tiebreak else [chances[opener - 1]] * 2)
    return sum(
        weight * (from_level if score == level else leader(score) == 1)
        for score, weight in _play_out(race, points, level, point_at)
    )


def _play_out(
    race: Race, start: Pair, level: Pair | None, chance_at: Callable[[Pair], float]
) -> Iterator[tuple[Pair, float]]:
    """Yield each score at which the race is won or stands at `level`, with its chance."""
    reached = {start: 1.0}
    while reached:
        after: dict[Pair, float] = defaultdict(float)
        chance = chance_at(next(iter(reached)))  # They all have the same total, and so one server.
        for score, weight in reached.items():
            if score == level or race.is_won(score):
                yield score, weight
            else:
                after[score[0] + 1, score[1]] += weight * chance
                after[score[0], score[1] + 1] += weight * (1 - chance)
        reached = after


def _level_after(race: Race, score: Pair) -> Pair | None:
    """The next level score from which only a lead of two ends the race."""
    each = max(race.target - 1, *score)
    return (each, each) if race.margin == 2 else None


def _after_tiebreak(opener: Side, chance: float) -> SetEndings:
    return {(winner, other(opener)): weight for winner, weight in _either(chance)}


def _either(chance: float) -> tuple[tuple[Side, float], ...]:
    return (1, chance), (2, 1 - chance)


def _two_clear(first: float, second: float) -> float:
    """The chance of winning both of a pair before losing both."""
    both, neither = first * second, (1 - first) * (1 - second)
    return both / (both + neither)
