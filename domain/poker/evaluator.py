"""Ranks five to seven cards with one addition a card and one look-up.

Each card has a key, and the sum of the keys describes the hand:

    bits  0-38   how many cards of each rank, three bits a rank
    bits 39-54   how many cards of each suit, four bits a suit
    bits 55-     which cards, thirteen bits a suit

The first part looks up the hand without its suits. The third looks up a flush.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations, combinations_with_replacement
from typing import Any

from scorelog.domain.errors import Malformed
from scorelog.domain.poker.cards import (
    NAMES,
    RANKS,
    Card,
    parse_cards,
    rank_of,
    require_distinct,
    suit_of,
)
from scorelog.domain.poker.rules import Ranking, RuleSet
from scorelog.domain.poker.values import HandValue, value_of, weakest_first

SUIT_COUNTS, WHICH_CARDS = 39, 55
RANK_COUNTS = (1 << SUIT_COUNTS) - 1
ONE_SUIT = (1 << len(RANKS)) - 1
# Three more than a count of five or more sets the top bit of its four.
THREE_OF_EACH_SUIT = 0x3333 << SUIT_COUNTS
FLUSH_BITS = 0x8888 << SUIT_COUNTS


def key_of(card: Card) -> int:
    rank, suit = rank_of(card), suit_of(card)
    return 1 << 3 * rank | 1 << SUIT_COUNTS + 4 * suit | 1 << WHICH_CARDS + 13 * suit + rank


class Evaluator:
    """A strength is a whole number; the greater wins, and 0 is a low that does not qualify."""

    def __init__(self, deck: str, ranking: Ranking) -> None:
        self.ranking = ranking
        self._deck = deck
        ranks = [RANKS.index(rank) for rank in deck]
        unsuited = {
            sum(1 << 3 * rank for rank in five): value_of(five, False, deck, ranking)
            for five in combinations_with_replacement(ranks, 5)
            if five[0] != five[4]
        }
        suited = {five: value_of(five, True, deck, ranking) for five in combinations(ranks, 5)}

        self._values = weakest_first({*unsuited.values(), *suited.values()}, ranking)
        strength = {value: number for number, value in enumerate(self._values, 1)}
        self.by_ranks = {key: strength.get(value, 0) for key, value in unsuited.items()}
        self.by_suit = {
            sum(1 << rank for rank in five): strength.get(value, 0)
            for five, value in suited.items()
        }
        # True unless suitedness can hurt, as it does in deuce-to-seven.
        self.flushes_only_help = all(
            strength.get(value, 0) >= self.by_ranks[sum(1 << 3 * rank for rank in five)]
            for five, value in suited.items()
        )
        _grow_to_seven(self.by_ranks, [(1 << 3 * rank, 4 << 3 * rank) for rank in ranks])
        _grow_to_seven(self.by_suit, [(1 << rank, 1 << rank) for rank in ranks])

        keys: dict[Any, int] = {
            spelling: key_of(card)
            for card, name in enumerate(NAMES)
            if name[0] in deck
            for spelling in (card, name, name.lower(), name.capitalize())
        }
        self._key = keys.__getitem__

    def strength(self, cards: Sequence[Card] | Sequence[str]) -> int:
        """Of the best five of five to seven cards, given by number or by name."""
        try:
            total = sum(map(self._key, cards))
            plain = self.by_ranks[total & RANK_COUNTS]
        except KeyError:
            return self.strength(self._checked(cards))
        if (total >> WHICH_CARDS).bit_count() != len(cards):
            return self.strength(self._checked(cards))
        flush = total + THREE_OF_EACH_SUIT & FLUSH_BITS
        if not flush:
            return plain
        suit = (flush.bit_length() - SUIT_COUNTS) // 4 - 1
        suited = self.by_suit[total >> WHICH_CARDS + 13 * suit & ONE_SUIT]
        if self.flushes_only_help:
            return max(plain, suited)
        if len(cards) == 5:
            return suited
        return max(map(self.strength, combinations(self._checked(cards), 5)))

    def value(self, strength: int) -> HandValue:
        return self._values[strength - 1]

    def _checked(self, cards: Sequence[Any]) -> tuple[Card, ...]:
        """The slow way in, for rare spellings and for saying what is wrong."""
        parsed = parse_cards([NAMES[card] if card in range(52) else str(card) for card in cards])
        if not 5 <= len(parsed) <= 7:
            raise Malformed(f"A hand has five to seven cards, not {len(parsed)}.")
        require_distinct(parsed, "in one hand")
        for card in parsed:
            if NAMES[card][0] not in self._deck:
                raise Malformed(f"{NAMES[card]} is not in this deck ({self._deck}).")
        return parsed


def _grow_to_seven(table: dict[int, int], steps: Iterable[tuple[int, int]]) -> None:
    """Add six cards, then seven: each is worth the best that one card fewer is worth.

    A step is what one more card adds to a key, and the bit that shows there is none left.
    """
    layer = dict(table)
    for _ in range(2):
        by_strength = sorted(layer.items(), key=lambda item: item[1])
        layer = {
            key + card: strength
            for key, strength in by_strength
            for card, none_left in steps
            if not key & none_left
        }
        table.update(layer)


_evaluator = lru_cache(maxsize=12)(Evaluator)


def evaluators(rules: RuleSet) -> list[Evaluator]:
    """One for each ranking of `rules`, high first. Tables are built on first use."""
    return [_evaluator(rules.deck, ranking) for ranking in rules.rankings]
