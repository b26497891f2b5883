"""Plain lists, an item a line: poker deals of ten cards, and rolls of five dice."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from scorelog.domain.dice.shaker import OpenShaker, RollDice
from scorelog.domain.errors import Malformed
from scorelog.domain.messages import Command, Opening, parse
from scorelog.domain.poker.cards import names, parse_cards
from scorelog.domain.poker.hand import require_hand
from scorelog.domain.poker.messages import CompareHands, OpenTable
from scorelog.domain.poker.rules import DEFAULT_RULES, rule_set
from scorelog.services import limits
from scorelog.services.importers.findings import Finding, Found, Rejected
from scorelog.services.importers.tables import HEADER_WITHIN_LINES
from scorelog.services.importers.text import Text
from scorelog.services.jobs import Import

_SEPARATORS = str.maketrans(',;|"', "    ")
_CARD = re.compile(r"(10|[0-9TJQKA])[CDHS♣♦♥♠]", re.IGNORECASE)


class ListForm(NamedTuple):
    opening: Opening
    variant: object
    """What besides the items makes it a different game."""
    read: Callable[[list[str]], tuple[Command, str]]
    """From the words of a line to its command, and the item in a standard spelling."""
    item: re.Pattern[str]
    """What looks like one card or die, right or wrong."""


def find_list(text: Text, options: Import) -> ListForm | None:
    lines = [words for _, words in islice(_lines(text), HEADER_WITHIN_LINES)]
    for form in (_deals(options), _ROLLS):
        for words in lines:
            try:
                form.read(words)
            except Malformed:
                continue
            return form
    return None


def read_list(text: Text, form: ListForm) -> Iterator[Finding]:
    """One game, or several where there are more items than a game holds."""
    items: list[tuple[int, Command, str]] = []
    begun, part = False, 0
    for line, words in _lines(text):
        begun = begun or _is_an_attempt(form, words)
        try:
            items.append((line, *form.read(words)))
        except Malformed as error:
            if begun or items:
                yield Rejected.because(line, error)
        if len(items) == limits.EVENTS_A_GAME - 1:
            yield _game(form, items, part)
            items, part = [], part + 1
    if items:
        yield _game(form, items, part)


def _is_an_attempt(form: ListForm, words: list[str]) -> bool:
    """As opposed to a title or a header, which may stand above the first item."""
    line = " ".join(words)
    items = len(form.item.findall(line))
    return line.isdecimal() or (
        items >= 2 and (bool(form.item.match(line)) or 2 * items > len(words))
    )


def _game(form: ListForm, items: list[tuple[int, Command, str]], part: int) -> Found:
    lines, commands, spelt = zip(*items, strict=True)
    return Found(lines[0], form.opening, commands, [form.variant, part, spelt])


def _lines(text: Text) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(text.lines(), 1):
        words = line.translate(_SEPARATORS).split()
        if words and not words[0].startswith("#"):
            yield number, words


def _deals(options: Import) -> ListForm:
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


def _roll(words: list[str]) -> tuple[Command, str]:
    faces = list(words[0]) if len(words) == 1 and words[0].isdecimal() else words
    for face in faces:
        if not re.fullmatch(r"[0-9]{1,9}", face):
            raise Malformed(
                f'"{face}" is not a die. A die shows 1 to 6.', code="not_a_die", die=face
            )
    dice = [int(face) for face in faces]
    return parse(RollDice, {"dice": dice}), "".join(map(str, dice))


_ROLLS = ListForm(OpenShaker(), None, _roll, re.compile(r"\b\d\b"))
