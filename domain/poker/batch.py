"""The evaluator's tables in NumPy, to rank many hands in one call."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scorelog.domain.errors import Malformed
from scorelog.domain.poker.best import ways_to_make_five
from scorelog.domain.poker.cards import RANKS, rank_of, suit_of
from scorelog.domain.poker.evaluator import (
    FLUSH_BITS,
    KEYS,
    SUIT_BITS,
    THREE_OF_EACH_SUIT,
    Evaluator,
    evaluators,
)
from scorelog.domain.poker.rules import RuleSet, rule_set

Ints = NDArray[np.int64]

SUITLESS = 52
"""`SUITLESS + rank` is a card whose suit is known not to matter."""

COUNTS = np.array([*KEYS, *(5**rank << SUIT_BITS for rank in range(len(RANKS)))])
# Summed, these say which cards a hand has: thirteen bits a suit.
_WHICH = np.array([*(1 << 13 * suit_of(c) + rank_of(c) for c in range(52)), *[0] * len(RANKS)])
_ONE_SUIT = (1 << 13) - 1


def rank_hands(hands: ArrayLike, rules: str | RuleSet = "holdem") -> Ints:
    """The strength of each row of five to seven card numbers. The greater wins."""
    rules = rule_set(rules) if isinstance(rules, str) else rules
    cards = np.asarray(hands)
    if cards.ndim != 2 or not 5 <= cards.shape[1] <= 7 or cards.dtype.kind not in "iu":
        raise Malformed(
            "Give whole numbers, a row a hand, with five to seven columns.",
            code="not_rows_of_cards",
        )
    bad = ~np.isin(cards, rules.cards).all(axis=1)
    if not bad.any():
        bad = np.bitwise_count(_WHICH[cards].sum(axis=1)) != cards.shape[1]
    if bad.any():
        raise Malformed(
            f"Row {bad.argmax()} repeats a card, or has one that is not in the deck.",
            code="bad_row_of_cards",
            row=int(bad.argmax()),
        )
    return strengths(evaluators(rules)[0], (), cards, must_use=None)


def strengths(
    evaluator: Evaluator, hole: Sequence[int] | Ints, boards: Ints, must_use: int | None
) -> Ints:
    """The strength of a player's hole cards, the same or a row each, with each row of `boards`."""
    held = np.array(hole, dtype=np.int64).T
    counts = [*COUNTS[boards.T], *COUNTS[held]]
    which = [*_WHICH[boards.T], *_WHICH[held]]
    best = np.zeros(len(boards), dtype=np.int64)
    for columns in look_ups(evaluator, len(held), boards.shape[1], must_use):
        sums = (sum((part[at] for at in columns), np.zeros_like(best)) for part in (counts, which))
        np.maximum(best, _look_up(evaluator, *sums), out=best)
    return best


def look_ups(
    evaluator: Evaluator, hole: int, board: int, must_use: int | None
) -> list[Sequence[int]]:
    """The groups of cards, by position with the board first, that must each be ranked."""
    if must_use is None and evaluator.flushes_only_help:
        return [range(board + hole)]
    return list(ways_to_make_five(range(board, board + hole), range(board), must_use))


def _look_up(evaluator: Evaluator, counts: Ints, which: Ints) -> Ints:
    keys, by_ranks, by_suit = _tables(evaluator)
    found: Ints = by_ranks[np.searchsorted(keys, counts >> SUIT_BITS)]
    flushes = counts + THREE_OF_EACH_SUIT & FLUSH_BITS
    rows = np.flatnonzero(flushes)
    suit = np.bitwise_count(flushes[rows] - 1).astype(np.int64) // 4
    suited = by_suit[which[rows] >> 13 * suit & _ONE_SUIT]
    found[rows] = np.maximum(found[rows], suited) if evaluator.flushes_only_help else suited
    return found


@lru_cache(maxsize=12)
def _tables(evaluator: Evaluator) -> tuple[Ints, Ints, Ints]:
    keys = np.fromiter(evaluator.by_ranks, dtype=np.int64)
    by_ranks = np.fromiter(evaluator.by_ranks.values(), dtype=np.int64)
    by_suit = np.zeros(_ONE_SUIT + 1, dtype=np.int64)
    by_suit[list(evaluator.by_suit)] = list(evaluator.by_suit.values())
    order = keys.argsort()
    return keys[order], by_ranks[order], by_suit
