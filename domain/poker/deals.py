"""The ways to deal several ranges their hands, with no card twice, and then the board."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorelog.domain.errors import Malformed
from scorelog.domain.poker.boards import every_runout
from scorelog.domain.poker.cards import Card
from scorelog.domain.poker.ranges import Hole

Numbers = NDArray[Any]

MOST_LISTED = MOST_TRIED = 2_000_000
ROWS_AT_ONCE = 50_000
FEWEST_SAMPLES = 1_000


class Deals(NamedTuple):
    hands: Numbers
    """By deal and seat, two cards."""
    to_come: Numbers


def every_matchup(ranges: Sequence[Sequence[Hole]]) -> Numbers | None:
    """Return, by matchup and seat, two cards. It is None if there are too many to list."""
    found, used = np.zeros((1, 0, 2), dtype=np.int8), np.zeros(1, dtype=np.int64)
    for hands in (np.array(hands, dtype=np.int8) for hands in ranges):
        if len(found) * len(hands) > MOST_LISTED:
            return None
        bits = _bits(hands)
        old, new = np.nonzero(used[:, None] & bits == 0)
        found, used = np.hstack([found[old], hands[new, None]]), used[old] | bits[new]
    if not len(found):
        raise _cannot_be_dealt("cannot")
    return found


def alike_but_for_suits(matchups: Numbers, *known: Sequence[Card]) -> Counter[tuple[Hole, ...]]:
    """Count as one the matchups that differ only in suits which the known cards treat alike."""
    swaps = [
        [card & ~3 | suits[card & 3] for card in range(52)] for suits in permutations(range(4))
    ]
    swaps = [new for new in swaps if all({new[c] for c in cards} == {*cards} for cards in known)]
    return Counter(
        min(tuple(tuple(sorted(new[card] for card in hand)) for hand in hands) for new in swaps)
        for hands in matchups.tolist()
    )


def every_deal(matchups: Numbers, stub: Sequence[Card], to_come: int) -> Iterator[Deals]:
    runouts = every_runout(stub, to_come).cards
    at_once = max(1, ROWS_AT_ONCE // len(runouts))
    for first in range(0, len(matchups), at_once):
        some = matchups[first : first + at_once]
        held, coming = np.nonzero(_bits(some).sum(axis=1)[:, None] & _bits(runouts) == 0)
        yield Deals(some[held], runouts[coming])


def sampled_deals(
    ranges: Sequence[Sequence[Hole]],
    stub: Sequence[Card],
    free: Sequence[Card],
    to_come: int,
    count: int,
    seed: int,
) -> Deals:
    """Every deal is equally likely. A seat that takes any two `free` cards is dealt last."""
    random, any_two = np.random.default_rng(seed), set(combinations(sorted(free), 2))
    narrow = [at for at, hands in enumerate(ranges) if set(hands) != any_two]
    wide = [at for at in range(len(ranges)) if at not in narrow]
    held = _sampled_matchups([ranges[at] for at in narrow], count, random)
    decks = random.permuted(np.tile(np.array(stub, dtype=np.int8), (len(held), 1)), axis=1)
    is_free = np.ones((len(held), 52), dtype=bool)
    np.put_along_axis(is_free, held.reshape(len(held), -1), False, axis=1)
    left = decks[np.take_along_axis(is_free, decks, axis=1)].reshape(len(held), -1)
    hands = np.zeros((len(held), len(ranges), 2), dtype=np.int8)
    hands[:, narrow] = held
    hands[:, wide] = left[:, to_come : to_come + 2 * len(wide)].reshape(len(held), len(wide), 2)
    return Deals(hands, left[:, :to_come])


def _sampled_matchups(
    ranges: Sequence[Sequence[Hole]], count: int, random: np.random.Generator
) -> Numbers:
    if (listed := every_matchup(ranges)) is not None:
        return listed[random.integers(len(listed), size=count)]
    choices, kept = [np.array(hands, dtype=np.int8) for hands in ranges], []
    for _ in range(MOST_TRIED // ROWS_AT_ONCE):
        tried = np.stack([it[random.integers(len(it), size=ROWS_AT_ONCE)] for it in choices], 1)
        cards = np.bitwise_count(np.bitwise_or.reduce(_bits(tried), axis=1))
        kept.append(tried[cards == 2 * len(ranges)])
        if sum(map(len, kept)) >= count:
            break
    if len(found := np.concatenate(kept)) < FEWEST_SAMPLES:
        raise _cannot_be_dealt("can hardly")
    return found[:count]


def _bits(cards: Numbers) -> Numbers:
    """Return each row of cards as one number, with a bit a card."""
    bits: Numbers = (1 << cards.astype(np.int64)).sum(axis=-1)
    return bits


def _cannot_be_dealt(cannot: str) -> Malformed:
    detail = f"These ranges {cannot} be dealt together, since they need the same cards."
    return Malformed(detail, code="ranges_clash")
