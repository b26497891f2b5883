"""The five cards that play."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from scorelog.domain.poker.cards import RANKS, Card, rank_of
from scorelog.domain.poker.evaluator import Evaluator
from scorelog.domain.poker.values import HandValue


class Best(NamedTuple):
    strength: int
    value: HandValue
    cards: tuple[Card, ...]
    """In the order in which they count."""


def ways_to_make_five(
    hole: Sequence[Card], board: Sequence[Card], must_use: int | None
) -> Iterator[tuple[Card, ...]]:
    """Board cards come first, so that of equal hands the one most on the board is shown."""
    if must_use is None:
        return combinations((*board, *hole), 5)
    return (
        shared + own
        for shared in combinations(board, 5 - must_use)
        for own in combinations(hole, must_use)
    )


def best_five(
    evaluator: Evaluator,
    hole: Sequence[Card],
    board: Sequence[Card] = (),
    must_use: int | None = None,
) -> Best | None:
    """None where no five qualify for a low."""
    five = max(ways_to_make_five(hole, board, must_use), key=evaluator.strength)
    strength = evaluator.strength(five)
    if not strength:
        return None
    value = evaluator.value(strength)
    order = [rank % len(RANKS) for rank in value.ranks]
    return Best(strength, value, tuple(sorted(five, key=lambda card: order.index(rank_of(card)))))
