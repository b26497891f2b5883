"""Cards, as people type them and as numbers: four times the rank (two is 0) plus the suit."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer

from scorelog.domain.errors import Malformed

RANKS = "23456789TJQKA"
SUITS = "CDHS"
ACE = RANKS.index("A")
NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
NUMBERS = {name: number for number, name in enumerate(NAMES)}

Card = int

_SYMBOLS = str.maketrans(
    "♣♦♥♠♧♢♡♤", SUITS * 2, "\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}"
)
_ONE_CARD = re.compile(r"10.?|..?")


def rank_of(card: Card) -> int:
    return card >> 2


def suit_of(card: Card) -> int:
    return card & 3


def names(cards: Iterable[Card]) -> list[str]:
    return [NAMES[card] for card in cards]


def parse_cards(text: str | Sequence[str]) -> tuple[Card, ...]:
    """Read `AS`, `as`, `10s` or `A♠`, separated by spaces, commas or nothing."""
    if isinstance(text, list | tuple) and all(isinstance(item, str) for item in text):
        text = " ".join(text)
    if not isinstance(text, str):
        raise Malformed('Write cards as text, such as "AS KH 10D".', code="cards_not_text")
    words = text.translate(_SYMBOLS).replace(",", " ").split()
    return tuple(_parse_card(typed) for word in words for typed in _ONE_CARD.findall(word))


def _parse_card(typed: str) -> Card:
    name = typed.upper().replace("10", "T")
    if name in NUMBERS:
        return NUMBERS[name]
    if name[0] not in RANKS:
        raise Malformed(
            f'"{typed}" is not a card. Ranks are 2-9, T (or 10), J, Q, K and A.',
            code="not_a_card",
            card=typed,
            wrong="rank",
        )
    raise Malformed(
        f'"{typed}" is not a card. Suits are S, H, D and C, or ♠, ♥, ♦ and ♣.',
        code="not_a_card",
        card=typed,
        wrong="suit",
    )


def require_distinct(cards: Sequence[Card], where: str) -> None:
    if len(set(cards)) < len(cards):
        [(card, _)] = Counter(cards).most_common(1)
        raise Malformed(
            f"{NAMES[card]} appears twice {where}.", code="card_repeated", card=NAMES[card]
        )


Cards = Annotated[
    tuple[Card, ...],
    BeforeValidator(parse_cards, json_schema_input_type=str | list[str]),
    PlainSerializer(lambda cards: " ".join(names(cards)), return_type=str),
]
"""A field that is text in JSON and numbers in Python."""
