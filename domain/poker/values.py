"""What five cards are worth: the rule book, from which the evaluator's tables are built."""

from collections.abc import Sequence
from typing import NamedTuple

from scorelog.domain.poker.cards import ACE, RANKS
from scorelog.domain.poker.rules import Category, LowRanking, Ranking

LOW_ACE = -1
"""The rank of an ace that plays below the two. It indexes `RANKS` like any other."""

_BY_SHAPE: dict[tuple[int, ...], Category] = {
    (4, 1): "four_of_a_kind",
    (3, 2): "full_house",
    (3, 1, 1): "three_of_a_kind",
    (2, 2, 1): "two_pair",
    (2, 1, 1, 1): "pair",
    (1, 1, 1, 1, 1): "high_card",
}


class HandValue(NamedTuple):
    category: Category
    ranks: tuple[int, ...]
    """The different ranks, in the order in which they break ties."""


def value_of(ranks: Sequence[int], suited: bool, deck: str, ranking: Ranking) -> HandValue:
    if ranking.aces == "low":
        ranks = [LOW_ACE if rank == ACE else rank for rank in ranks]
    groups = sorted(((ranks.count(rank), rank) for rank in set(ranks)), reverse=True)
    shape, ordered = zip(*groups, strict=True)
    if len(shape) == 5 and ranking.straights_and_flushes:
        if run := _straight(ordered, deck, ranking):
            return HandValue("straight_flush" if suited else "straight", run)
        if suited:
            return HandValue("flush", ordered)
    return HandValue(_BY_SHAPE[shape], ordered)


def _straight(descending: tuple[int, ...], deck: str, ranking: Ranking) -> tuple[int, ...] | None:
    ladder = deck
    if "A" in deck and ranking.aces != "high":
        ladder = "A" + (deck if ranking.aces == "both" else deck[:-1])
    candidates = [descending]
    if descending[0] == ACE:
        candidates.append((*descending[1:], LOW_ACE))
    for run in candidates:
        if "".join(RANKS[rank] for rank in reversed(run)) in ladder:
            return run
    return None


def weakest_first(values: set[HandValue], ranking: Ranking) -> list[HandValue]:
    """Those of `values` that can win under `ranking`, in the order in which they lose."""
    ascending = sorted(
        values, key=lambda value: (-ranking.order.index(value.category), value.ranks)
    )
    if not isinstance(ranking, LowRanking):
        return ascending
    if ranking.qualifier:
        limit = RANKS.index(ranking.qualifier)
        ascending = [v for v in ascending if v.category == "high_card" and v.ranks[0] <= limit]
    return ascending[::-1]
