"""Ranges of two hole cards, as players write them: `TT+, AQs+, AKo, T9s-65s, AsKh, random`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

from scorelog.domain.errors import Malformed
from scorelog.domain.poker.cards import ACE, RANKS, Card, parse_cards, require_distinct

Hole = tuple[Card, ...]

ANY_TWO = frozenset(combinations(range(52), 2))
_SHAPE = f"([{RANKS}])([{RANKS}])([SO]?)"
_PART = re.compile(rf"{_SHAPE}(?:(\+)|-{_SHAPE})?")
_MEANT_AS_A_RANGE = re.compile(rf"(^|[\s,])([{RANKS}]{{2}}|R)|[-+%]")


@dataclass(frozen=True)
class Range:
    text: str
    hands: frozenset[Hole]


def cards_or_range(typed: Any, hole_cards: int) -> Hole | Range:
    """Read one seat. What can be a single hand is one."""
    try:
        cards = parse_cards(typed)
    except Malformed:
        if not (isinstance(typed, str) and _MEANT_AS_A_RANGE.search(_plain(typed))):
            raise
        found = parse_range(typed)
        if hole_cards != 2:
            detail = "A range needs rules with two hole cards, such as holdem."
            raise Malformed(detail, code="range_needs_two_cards") from None
        return found
    if hole_cards == 2 and len(cards) > 2 and isinstance(typed, str) and "," in typed:
        with suppress(Malformed):
            return parse_range(typed)
    return cards


def parse_range(text: str) -> Range:
    parts = " ".join(text.split()).replace(" - ", "-").replace(" +", "+").split(",")
    words = {word for part in parts for word in _words_of(part)}
    return Range(text, frozenset(hand for word in sorted(words) for hand in _hands_of(word)))


def _plain(text: str) -> str:
    return text.upper().replace("10", "T").replace("\N{EN DASH}", "-")


def _words_of(part: str) -> list[str]:
    """Spaces part a range as commas do, but for the one in `As Kh`."""
    with suppress(Malformed):
        if len(parse_cards(part)) == 2:
            return [part]
    return part.split()


def _hands_of(word: str) -> Iterator[Hole]:
    if word.lower() == "random":
        yield from ANY_TWO
    elif found := _PART.fullmatch(_plain(word)):
        for (high, low), (one, other) in product(
            _ranks_of(found, word), product(range(4), repeat=2)
        ):
            if (high, one) > (low, other) and found[3] != ("O" if one == other else "S"):
                yield 4 * low + other, 4 * high + one
    else:
        cards: Hole = ()
        with suppress(Malformed):
            cards = parse_cards(word)
        if len(cards) != 2:
            raise _not_a_range(word)
        require_distinct(cards, "in one hand")
        yield tuple(sorted(cards))


def _ranks_of(part: re.Match[str], word: str) -> list[tuple[int, int]]:
    """A plus raises a pair or neighbours, or else the lower card. A dash keeps the top or gap."""
    low, high = sorted(map(RANKS.index, part.group(1, 2)))
    if low == high and part[3]:
        raise _not_a_range(word)
    if part[5]:
        last_low, last_high = sorted(map(RANKS.index, part.group(5, 6)))
    elif part[4]:
        last_low, last_high = (ACE - high + low, ACE) if high - low <= 1 else (high - 1, high)
    else:
        last_low, last_high = low, high
    lows = range(min(low, last_low), max(low, last_low) + 1)
    if part[5] and part[3] != part[7]:
        raise _not_a_range(word)
    if high - low == last_high - last_low:
        return [(rank + high - low, rank) for rank in lows]
    if high == last_high and high not in lows:
        return [(high, rank) for rank in lows]
    raise _not_a_range(word)


def _not_a_range(word: str) -> Malformed:
    return Malformed(
        f'"{word:.40}" is not a range. Write it like QQ+, AKs, AQo+, T9s-65s, AsKh or random.',
        code="not_a_range",
        given=word[:40],
    )
