"""Files of deals: ten cards a line, the first five against the rest."""

import re

from pydantic import Field

from scorelog.domain.errors import Malformed
from scorelog.domain.messages import Command, Value
from scorelog.domain.poker.cards import names, parse_cards
from scorelog.domain.poker.hand import require_hand
from scorelog.domain.poker.messages import CompareHands, OpenTable
from scorelog.domain.poker.rules import DEFAULT_RULES, Rules, rule_set
from scorelog.plugins import LineForm, ListForm

_CARD = re.compile(r"(10|[0-9TJQKA])[CDHS♣♦♥♠]", re.IGNORECASE)


class DealOptions(Value):
    rules: Rules | None = Field(default=None, description="For a file of deals.")


def _deals(options: DealOptions) -> ListForm:
    rules = options.rules or rule_set(DEFAULT_RULES)

    def read(words: list[str]) -> tuple[Command, str]:
        cards = parse_cards(words)
        if len(cards) != 10:
            raise Malformed(
                f"A deal has ten cards, not {len(cards)}.", code="not_ten_cards", count=len(cards)
            )
        hands = [cards[:5], cards[5:]]
        for hand in hands:
            require_hand(hand, rules)
        return CompareHands.model_construct(hands=hands), "".join(names(cards))

    variant = rules.model_dump(mode="json", exclude_defaults=True)
    return ListForm(OpenTable(rules=rules), variant, read, _CARD)


FORM = LineForm(description="poker deals, ten cards a line", options=DealOptions, prepare=_deals)
