"""Ranks five to seven cards with one addition a card and one look-up.

Each card has a key, and the sum of the keys describes the hand. Its low 16 bits count the cards
of each suit, four bits a suit. The rest counts the cards of each rank, as digits in base five,
and looks up the hand without its suits. Only a flush needs a second look-up.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import combinations, combinations_with_replacement
from operator import itemgetter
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

SUIT_BITS = 16
# Three more than a count of five or more sets the top bit of its four.
THREE_OF_EACH_SUIT, FLUSH_BITS = 0x3333, 0x8888

KEYS = [5 ** rank_of(card) << SUIT_BITS | 1 << 4 * suit_of(card) for card in range(len(NAMES))]
_RANK_BITS = {key: 1 << rank_of(card) for card, key in enumerate(KEYS)}


class Evaluator:
    """A strength is a whole number; the greater wins, and 0 is a low that does not qualify."""

    def __init__(self, deck: str, ranking: Ranking) -> None:
        self._deck = deck
        self._ranks = ranks = [RANKS.index(rank) for rank in deck]
        unsuited = {
            five: value_of(five, False, deck, ranking)
            for five in combinations_with_replacement(ranks, 5)
            if five[0] != five[4]
        }
        suited = {five: value_of(five, True, deck, ranking) for five in combinations(ranks, 5)}

        self._values = weakest_first({*unsuited.values(), *suited.values()}, ranking)
        strength = {value: number for number, value in enumerate(self._values, 1)}
        plain = {five: strength.get(value, 0) for five, value in unsuited.items()}
        flush = {five: strength.get(value, 0) for five, value in suited.items()}
        self._plain = _fives(plain, ranks, base=5)
        self.by_suit = _to_seven(_fives(flush, ranks, base=2), ranks, base=2)
        # True unless being suited can hurt, as it does in deuce-to-seven.
        self.flushes_only_help = all(flush[five] >= plain[five] for five in flush)

        keys: dict[Any, int] = {
            spelling: KEYS[card]
            for card, name in enumerate(NAMES)
            if name[0] in deck
            for spelling in (card, name, name.lower(), name.capitalize())
        }
        self._key = keys.__getitem__

    @cached_property
    def by_ranks(self) -> dict[int, int]:
        """It waits for the first hand of six or seven cards, since it is most of the work."""
        return _to_seven(self._plain, self._ranks, base=5)

    def strength(self, cards: Sequence[Card] | Sequence[str]) -> int:
        """Of the best five of five to seven cards, given by number or by name."""
        return self.strength_of_parsed(self.parse(cards))

    def parse(self, cards: Sequence[Card] | Sequence[str]) -> list[int]:
        """A hand, checked, as keys."""
        try:
            keys = [*{*map(self._key, cards)}]
        except KeyError:
            keys = []
        return keys if 5 <= len(keys) == len(cards) <= 7 else self._parse_slowly(cards)

    def strength_of_parsed(self, keys: Sequence[int]) -> int:
        total = sum(keys, THREE_OF_EACH_SUIT)
        try:
            plain = self._plain[total >> SUIT_BITS]
        except KeyError:
            self._plain = self.by_ranks
            plain = self._plain[total >> SUIT_BITS]
        flush = total & FLUSH_BITS
        if not flush:
            return plain
        suit = flush >> 3
        suited = self.by_suit[sum([_RANK_BITS[key] for key in keys if key & suit])]
        if self.flushes_only_help:
            return max(plain, suited)
        return max(map(self.strength_of_parsed, combinations(keys, 5))) if keys[5:] else suited

    def value(self, strength: int) -> HandValue:
        return self._values[strength - 1]

    def _parse_slowly(self, cards: Sequence[Any]) -> list[int]:
        """For rare spellings, and for saying what is wrong."""
        parsed = parse_cards([NAMES[card] if card in range(52) else str(card) for card in cards])
        if not 5 <= len(parsed) <= 7:
            raise Malformed(
                f"A hand has five to seven cards, not {len(parsed)}.",
                code="wrong_hand_size",
                count=len(parsed),
                fewest=5,
                most=7,
            )
        require_distinct(parsed, "in one hand")
        for card in parsed:
            if NAMES[card][0] not in self._deck:
                raise Malformed(
                    f"{NAMES[card]} is not in this deck ({self._deck}).",
                    code="card_not_in_deck",
                    card=NAMES[card],
                    deck=self._deck,
                )
        return [KEYS[card] for card in parsed]


def _fives(strengths: dict[Any, int], ranks: Sequence[int], base: int) -> dict[int, int]:
    """Strengths by a count of each rank, as digits in `base`."""
    weight = {rank: base**rank for rank in ranks}.__getitem__
    return {sum(map(weight, five)): strength for five, strength in strengths.items()}


def _to_seven(layer: dict[int, int], ranks: Sequence[int], base: int) -> dict[int, int]:
    """Six cards, and then seven, are worth the best that one card fewer is worth."""
    weights, table = [base**rank for rank in ranks], dict(layer)
    for _ in range(2):
        layer = {
            key + weight: strength
            for key, strength in sorted(layer.items(), key=itemgetter(1))
            for weight in weights
            if key // weight % base < base - 1
        }
        table |= layer
    return table


_evaluator = lru_cache(maxsize=12)(Evaluator)


def evaluators(rules: RuleSet) -> list[Evaluator]:
    """One for each ranking of `rules`, high first. Tables are built on first use."""
    return [_evaluator(rules.deck, ranking) for ranking in rules.rankings]
