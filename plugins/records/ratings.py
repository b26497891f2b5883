"""Elo ratings for tennis singles."""

from collections.abc import Iterable, Iterator
from typing import Any

from scorelog.domain.messages import Value
from scorelog.domain.players import identity_of
from scorelog.domain.projection import PlayedGame, Projection

START = 1500.0

Ratings = dict[str, tuple[str, float, int]]
"""By identity: the name, the rating and the matches so far."""


def contribute(game: PlayedGame) -> dict[str, list[tuple[str, str]]]:
    standing = game.standing
    result = [(identity_of(player), player.name) for player in (*standing.won, *standing.lost)]
    is_singles = len(result) == len(dict(result)) == 2
    return {"tennis": result} if is_singles and not standing.unplayed else {}


def evolve(ratings: Ratings, result: list[tuple[str, str]]) -> Ratings:
    winner, loser = (ratings.get(who, (name, START, 0)) for who, name in result)
    surprise = 1 - 1 / (1 + 10 ** ((loser[1] - winner[1]) / 400))
    ratings[result[0][0]] = _moved(*winner, surprise)
    ratings[result[1][0]] = _moved(*loser, -surprise)
    return ratings


def _moved(name: str, rating: float, matches: int, surprise: float) -> tuple[str, float, int]:
    return name, rating + 250 / (matches + 5) ** 0.4 * surprise, matches + 1


class Rated(Value):
    opponent: str
    won: bool
    rating: float


def history_of(identity: str, results: Iterable[list[tuple[str, str]]]) -> Iterator[Rated]:
    ratings: Ratings = {}
    for result in results:
        evolve(ratings, result)
        (winner, _), (loser, _) = result
        if identity in (winner, loser):
            opponent = ratings[loser if identity == winner else winner][0]
            rating = round(ratings[identity][1], 3)
            yield Rated(opponent=opponent, won=identity == winner, rating=rating)


def best_first(ratings: Ratings) -> list[dict[str, Any]]:
    return [
        {"player": name, "rating": round(rating, 3), "matches": matches}
        for name, rating, matches in sorted(ratings.values(), key=lambda row: (-row[1], row[0]))
    ]


RATINGS = Projection(
    name="ratings",
    kinds=["tennis"],
    contribute=contribute,
    initial={},
    evolve=evolve,
    view=best_first,
)
