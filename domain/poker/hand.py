"""One hand on its own, to compare with another."""

from collections.abc import Sequence
from enum import IntEnum
from functools import total_ordering
from pathlib import Path

from scorelog.domain.errors import Malformed
from scorelog.domain.poker.cards import Card, names, parse_cards, require_distinct
from scorelog.domain.poker.evaluator import evaluators
from scorelog.domain.poker.rules import DEFAULT_RULES, Category, RuleSet, rule_set, rules_in


class HandResult(IntEnum):
    WIN = 1
    TIE = 0
    LOSS = -1

    @classmethod
    def between(cls, strength: int, other: int) -> "HandResult":
        return cls((strength > other) - (strength < other))


def require_hand(cards: Sequence[Card], rules: RuleSet) -> None:
    """Five cards, or as many as the rules deal where any five of them may play."""
    most = 5 if rules.must_use else rules.hole_cards + rules.board_cards
    if not 5 <= len(cards) <= most:
        size = "5" if most == 5 else f"5 to {most}"
        raise Malformed(
            f'A hand has {size} cards, but "{" ".join(names(cards))}" has {len(cards)}.',
            code="wrong_hand_size",
            count=len(cards),
            fewest=5,
            most=most,
        )
    require_distinct(cards, "in one hand")
    rules.require_in_deck(cards)


@total_ordering
class PokerHand:
    """The greater of two hands wins, and equal hands tie, whatever their suits.

    `rules` is a rule set, the name of a shipped one, or the path of a TOML file.
    """

    def __init__(
        self, cards: str | Sequence[str], rules: str | RuleSet | Path = DEFAULT_RULES
    ) -> None:
        if isinstance(rules, Path) or (isinstance(rules, str) and rules.endswith(".toml")):
            rules = rules_in(Path(rules))
        self.rules = rule_set(rules) if isinstance(rules, str) else rules
        self.cards = parse_cards(cards)
        require_hand(self.cards, self.rules)
        evaluator = evaluators(self.rules)[0]
        self.strength = evaluator.strength(self.cards)
        self.category: Category = evaluator.value(self.strength).category

    def compare_to(self, other: "PokerHand") -> HandResult:
        if self.rules is not other.rules and self.rules != other.rules:
            raise Malformed(
                f"Hands under {self.rules.name} and {other.rules.name} do not compare.",
                code="hands_do_not_compare",
                rules=[self.rules.name, other.rules.name],
            )
        return HandResult.between(self.strength, other.strength)

    def __lt__(self, other: object) -> bool:
        if not isinstance(other, PokerHand):
            return NotImplemented
        return self.compare_to(other) is HandResult.LOSS

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PokerHand):
            return NotImplemented
        return self.strength == other.strength and self.rules == other.rules

    def __hash__(self) -> int:
        return self.strength

    def __repr__(self) -> str:
        return f"PokerHand({' '.join(names(self.cards))!r}, {self.rules.name!r})"
