"""Leaving out what stands beside a list's items: row numbers, labels and notes."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice, pairwise, zip_longest
from typing import NamedTuple

from scorelog.services.importers.tables import (
    DELIMITERS,
    HEADER_WITHIN_LINES,
    column_name,
    records_of,
)
from scorelog.services.importers.text import Text

_SEPARATORS = str.maketrans(',;|"[]', "      ")
_WHOLE_NUMBER = re.compile(r"(?<![\w.])(\d+)\.0+(?![\w.])")
_WITH_DECIMAL_COMMA = re.compile(r"^(\d+),0+$")
SHORTEST_RUN = 3

Weigh = Callable[[str], int]
"""How many items, right or wrong, a word is. It is 0 for any other word."""


class Line(NamedTuple):
    number: int
    words: list[str]
    beside: Sequence[str] = ()
    """Its cells in the margins."""


class Margins(NamedTuple):
    """The cells before and after the item on each line of a list. By default there are none."""

    delimiter: str | None = None
    """None if a line's cells are its words."""
    columns: frozenset[int] = frozenset()
    has_words: bool = False
    """Whether other words may stand among the items."""
    headings: frozenset[str] = frozenset()
    """Those of the columns that hold the items."""
    is_shown: bool = False
    """Whether a header or a column of row numbers shows it, so that it is more than a guess."""

    order: Sequence[int] = ()
    """The columns that hold the items, if their headings number them."""

    def lines(self, text: Text) -> Iterator[Line]:
        """Yield all but empty lines and comments."""
        for number, cells in _records(text, self.delimiter):
            order = self.order or [at for at in range(len(cells)) if at not in self.columns]
            kept = (cells[at] for at in order if at < len(cells))
            if "".join(cells)[:1] not in ("", "#"):
                beside = [cell for at, cell in enumerate(cells) if at in self.columns]
                yield Line(number, words_of(" ".join(kept)), beside)


def words_of(line: str) -> list[str]:
    return _WHOLE_NUMBER.sub(r"\1", line).translate(_SEPARATORS).split()


def items_among(words: Sequence[str], weigh: Weigh) -> list[str]:
    """Leave out other words, and what only looks like an item in a note such as "3 of a kind"."""
    runs = (list(run) for is_item, run in groupby(words, lambda w: weigh(w) > 0) if is_item)
    return [word for run in runs if sum(map(weigh, run)) >= SHORTEST_RUN for word in run]


def possible_margins(text: Text, weigh: Weigh) -> Iterator[list[Margins]]:
    """Yield the ways in which the first lines may be laid out: as cells, and then as words.

    Under a header like `id, die1, die2` its numbered columns come first. Under one that does not
    suggest items, as a league table's does not, a line must be nothing but items.
    """
    start = "".join(islice(text.lines(), HEADER_WITHIN_LINES))
    commonest = max(DELIMITERS, key=lambda delimiter: start.count(delimiter) * (delimiter != ","))
    for delimiter in (*filter(start.count, dict.fromkeys([commonest, ","])), None):
        records = [cells for _, cells in islice(_records(text, delimiter), HEADER_WITHIN_LINES)]
        rows = [cells for cells in records if items_among(words_of(" ".join(cells)), weigh)]
        width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
        if width < 2:
            continue
        columns = list(zip_longest(*rows, fillvalue=""))
        held = [at for at, column in enumerate(columns) if _holds_items(column, weigh)]
        above = records[: records.index(rows[0])]
        header = [*map(column_name, above[-1])] if above and len(above[-1]) >= width else []
        header = header if delimiter or len(header) == width else []
        stems = {_stem(header[at]) for at in held if at < len(header)} - {None, ""}
        if stems:
            kept = [at for at, heading in enumerate(header) if _stem(heading) in stems]
            margins = _keeping(kept, delimiter, header, len(columns))
            yield [
                margins._replace(is_shown=True, order=_by_number(kept, header) if delimiter else ())
            ]
            if kept != list(range(1, width)) or not _counts_up(columns[0]):
                yield [Margins()]
            return
        kept = held if delimiter else list(range(len(columns)))
        ways = [_keeping(kept, delimiter, header, len(columns))]
        counting = [at for at in range(held[0] + 1 if held else 0) if _counts_up(columns[at])]
        if counting:
            kept = [at for at in kept if at != counting[0]]
            ways.append(_keeping(kept, delimiter, header, len(columns))._replace(is_shown=True))
        if delimiter and header:
            yield [Margins(), *(way for way in ways if len(way.headings) <= 2)]
            return
        yield [Margins(), *ways]
    yield [Margins()]


def _keeping(kept: list[int], delimiter: str | None, header: list[str], width: int) -> Margins:
    beside = frozenset(range(max(width, len(header)))) - set(kept)
    headings = frozenset(header[at] for at in kept if at < len(header))
    return Margins(delimiter, beside, True, headings)


def _by_number(columns: list[int], header: list[str]) -> list[int]:
    stems = list(map(_stem, header))
    return sorted(columns, key=lambda at: (stems.index(stems[at]), len(header[at]), header[at]))


def _stem(heading: str) -> str | None:
    """Return `die` for `die1`, and None for a heading that is not numbered."""
    return heading.rstrip("0123456789") if heading[-1:].isdecimal() else None


def _holds_items(column: Sequence[str], weigh: Weigh) -> bool:
    cells = list(filter(None, map(words_of, column)))
    holding = sum(bool(all(map(weigh, words)) or items_among(words, weigh)) for words in cells)
    return 2 * holding >= max(len(cells), 1)


def _counts_up(column: Sequence[str]) -> bool:
    numbers = [int(cell) for cell in column if re.fullmatch("[0-9]{1,9}", cell)]
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    is_each_once = len(numbers) > 2 and sorted(numbers) == list(range(1, len(numbers) + 1))
    return is_each_once or 2 * steps.count(1) > len(steps)


def _records(text: Text, delimiter: str | None) -> Iterator[tuple[int, list[str]]]:
    if delimiter is None:
        yield from enumerate(map(words_of, text.lines()), 1)
        return
    for number, cells, problem in records_of(text, delimiter):
        yield number, [problem] if problem else [_WITH_DECIMAL_COMMA.sub(r"\1", c) for c in cells]
