"""Plain lists with a command a line."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from pydantic import ValidationError

from scorelog.domain.errors import Malformed
from scorelog.domain.messages import Command, Opening, malformed
from scorelog.services import limits
from scorelog.services.importers.findings import Finding, Found, Rejected
from scorelog.services.importers.tables import HEADER_WITHIN_LINES
from scorelog.services.importers.text import Text

_SEPARATORS = str.maketrans(',;|"', "    ")


class ListForm(NamedTuple):
    opening: Opening
    variant: object
    """What besides the items makes it a different game."""
    read: Callable[[list[str]], tuple[Command, str]]
    """From the words of a line to its command, and the item in a standard spelling."""
    item: re.Pattern[str]
    """What looks like one word of a line, such as a card, whether right or wrong."""


def best_list(text: Text, forms: Sequence[ListForm]) -> ListForm | None:
    """Return the form that can read most of the first lines, if any can read one."""
    lines = [words for _, words in islice(_lines(text), HEADER_WITHIN_LINES)]

    def readable(form: ListForm) -> int:
        return sum(_can_read(form, words) for words in lines)

    return max(filter(readable, forms), key=readable, default=None)


def _read(form: ListForm, words: list[str]) -> tuple[Command, str]:
    """A command that a plug-in builds from a bad line rejects that line, and not the file."""
    try:
        return form.read(words)
    except ValidationError as error:
        raise malformed(error.errors()) from None


def _can_read(form: ListForm, words: list[str]) -> bool:
    try:
        _read(form, words)
    except Malformed:
        return False
    return True


def read_list(text: Text, form: ListForm) -> Iterator[Finding]:
    """One game, or several where there are more items than a game holds."""
    items: list[tuple[int, Command, str]] = []
    begun, part = False, 0
    for line, words in _lines(text):
        begun = begun or _is_an_attempt(form, words)
        try:
            items.append((line, *_read(form, words)))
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
