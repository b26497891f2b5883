"""Plain lists with a command a line."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from pydantic import ValidationError

from scorelog.domain.errors import Malformed
from scorelog.domain.messages import Command, Opening, malformed
from scorelog.services.base import limits
from scorelog.services.importers.findings import Finding, Found, Rejected
from scorelog.services.importers.margins import SHORTEST_RUN, Margins, items_among, possible_margins
from scorelog.services.importers.tables import HEADER_WITHIN_LINES, column_name
from scorelog.services.importers.text import Text

_HEADINGS = {
    "",
    "id",
    "no",
    "nr",
    "row",
    "roll",
    "throw",
    "turn",
    "round",
    "name",
    "player",
    "date",
}


class ListForm(NamedTuple):
    opening: Opening
    variant: object
    """What besides the items makes it a different game."""
    read: Callable[[list[str]], tuple[Command, str]]
    """From the words of a line to its command, and the item in a standard spelling."""
    item: re.Pattern[str]
    """What looks like one word of a line, such as a card, whether right or wrong."""


class Fit(NamedTuple):
    """How well a form reads the first lines of a file."""

    form: ListForm
    margins: Margins
    readable: int


def best_fit(text: Text, forms: Sequence[ListForm]) -> Fit | None:
    """Return the form that can read most of the first lines, if any can read one."""
    fits = filter(None, (_fit(text, form) for form in forms))
    return max(fits, key=lambda fit: fit.readable, default=None)


def _fit(text: Text, form: ListForm) -> Fit | None:
    """Margins that only make more lines readable are no better: they may hide a missing item.

    A mere guess must make half of them sound, or it would find rolls in any table of numbers.
    """
    weigh, plain = partial(_weight, form), None
    for ways in possible_margins(text, weigh):
        found = []
        for margins in ways:
            lines = [line.words for line in islice(margins.lines(text), HEADER_WITHIN_LINES)]
            readable = sum(_can_read(form, words, margins.has_words) for words in lines)
            attempts = sum(sum(map(weigh, words)) >= SHORTEST_RUN for words in lines)
            fit = Fit(form, margins, readable)
            if readable and readable >= attempts:
                return fit
            if readable and not margins.has_words:
                plain = fit
            elif readable and (margins.is_shown or 2 * readable >= attempts):
                found.append(fit)
        if found:
            return found[-1]
    return plain


def _weight(form: ListForm, word: str) -> int:
    if not form.item.sub("", word).strip("\ufe0f"):
        return len(form.item.findall(word))
    return SHORTEST_RUN * _can_read(form, [word])


def _read(form: ListForm, words: list[str], has_words: bool = False) -> tuple[Command, str]:
    """Read one line. A command that a plug-in cannot build rejects the line, not the file."""
    try:
        return form.read(words)
    except (Malformed, ValidationError) as error:
        items = items_among(words, partial(_weight, form)) if has_words else []
        if items and items != words and (_can_read(form, items) or not _weight(form, words[0])):
            return _read(form, items)
        raise error if isinstance(error, Malformed) else malformed(error.errors()) from None


def _can_read(form: ListForm, words: list[str], has_words: bool = False) -> bool:
    try:
        return bool(words and _read(form, words, has_words))
    except Malformed:
        return False


def read_list(text: Text, form: ListForm) -> Iterator[Finding]:
    """Read a list as one game, or as several where it has more items than a game holds."""
    fit = _fit(text, form)
    margins = fit.margins if fit else Margins()
    items: list[tuple[int, Command, str]] = []
    begun, part = False, 0
    for line, words, beside in margins.lines(text):
        if not (begun or items) and _numbers_the_columns(words, beside):
            continue
        begun = begun or _is_an_attempt(form, words)
        try:
            items.append((line, *_read(form, words, margins.has_words)))
        except Malformed as error:
            if begun or items:
                yield Rejected.because(line, error)
        if len(items) == limits.EVENTS_A_GAME - 1:
            yield _game(form, items, part)
            items, part = [], part + 1
    if items:
        yield _game(form, items, part)


def _numbers_the_columns(words: list[str], beside: Sequence[str]) -> bool:
    """Whether a line is a header such as `Roll, 1, 2, 3, 4, 5`, or pandas' `, 0, 1, 2, 3, 4`."""
    counts = [[str(n) for n in range(first, first + len(words))] for first in (0, 1)]
    is_heading = bool(beside) and all(column_name(cell) in _HEADINGS for cell in beside[:1])
    return is_heading and words in counts


def _is_an_attempt(form: ListForm, words: list[str]) -> bool:
    """Whether a line was meant as an item, and is no title or header above the first."""
    line = " ".join(words)
    items = len(form.item.findall(line))
    return line.isdecimal() or (
        items >= 2 and (bool(form.item.match(line)) or 2 * items > len(words))
    )


def _game(form: ListForm, items: list[tuple[int, Command, str]], part: int) -> Found:
    lines, commands, spelt = zip(*items, strict=True)
    return Found(lines[0], form.opening, commands, [form.variant, part, spelt])
