"""The ways to complete a board: all of them, all of them in groups, or a sample."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb
from typing import NamedTuple

import numpy as np

from scorelog.domain.poker.batch import COUNTS, SUITLESS, Ints
from scorelog.domain.poker.cards import RANKS, Card, rank_of, suit_of
from scorelog.domain.poker.evaluator import SUIT_BITS

_CHOOSE = np.array([[comb(n, k) for k in range(6)] for n in range(5)])


class Runouts(NamedTuple):
    cards: Ints
    """The cards still to come, a row a runout."""
    weights: Ints
    """How many real runouts each row stands for."""


def every_runout(stub: Sequence[Card], size: int) -> Runouts:
    return _unweighted(_rows(combinations(stub, size), size))


def sampled_runouts(stub: Sequence[Card], size: int, samples: int, seed: int) -> Runouts:
    decks = np.tile(np.array(stub, dtype=np.int8), (samples, 1))
    return _unweighted(np.random.default_rng(seed).permuted(decks, axis=1)[:, :size].astype(int))


def grouped_runouts(stub: Sequence[Card], size: int, to_flush: Sequence[int]) -> Runouts:
    """Every runout, with those that differ only in suits that do not matter as one row.

    `to_flush` gives, for each suit, how many more cards of it let some player make a flush.
    No runout may be able to reach that in two suits.
    """
    plain = _by_ranks(stub, size)
    flushing = []
    for suit, fewest in enumerate(to_flush):
        of_suit = [card for card in stub if suit_of(card) == suit]
        others = [card for card in stub if suit_of(card) != suit]
        for count in range(max(fewest, 0), size + 1):
            flushing.append(_product(every_runout(of_suit, count), _by_ranks(others, size - count)))

    keys = _rank_keys(plain.cards)
    order = keys.argsort()
    for group in flushing:
        same_ranks = order[np.searchsorted(keys[order], _rank_keys(group.cards))]
        np.subtract.at(plain.weights, same_ranks, group.weights)
    cards, weights = (np.concatenate(parts) for parts in zip(plain, *flushing, strict=True))
    return Runouts(cards[weights > 0], weights[weights > 0])


def _by_ranks(stub: Sequence[Card], size: int) -> Runouts:
    ranks, counts = _rank_patterns(size)
    left = np.bincount([rank_of(card) for card in stub], minlength=len(RANKS))
    weights = _CHOOSE[left, counts].prod(axis=1)
    return Runouts(SUITLESS + ranks[weights > 0], weights[weights > 0])


@cache
def _rank_patterns(size: int) -> tuple[Ints, Ints]:
    ranks = _rows(combinations_with_replacement(range(len(RANKS)), size), size)
    return ranks, (ranks[:, :, None] == np.arange(len(RANKS))).sum(axis=1)


def _product(first: Runouts, second: Runouts) -> Runouts:
    left, right = np.indices((len(first.cards), len(second.cards))).reshape(2, -1)
    cards = np.hstack([first.cards[left], second.cards[right]])
    return Runouts(cards, first.weights[left] * second.weights[right])


def _rank_keys(cards: Ints) -> Ints:
    keys: Ints = COUNTS[cards].sum(axis=1) >> SUIT_BITS
    return keys


def _rows(rows: Iterable[tuple[int, ...]], size: int) -> Ints:
    listed = list(rows)
    return np.array(listed, dtype=np.int64).reshape(len(listed), size)


def _unweighted(cards: Ints) -> Runouts:
    return Runouts(cards, np.ones(len(cards), dtype=np.int64))
