"""Leaving out what stands beside a list's items: row numbers, labels and notes."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice, pairwise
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
    """By default there are none."""

    delimiter: str | None = None
    """None if a line's cells are its words."""
    columns: frozenset[int] = frozenset()
    has_words: bool = False
    """Whether other words may stand among the items."""
    headings: frozenset[str] = frozenset()
    """Those of the columns that hold the items."""

    @property
    def may_be_other_numbers(self) -> bool:
        """Whether many columns have headings that are not like `die1`, `die2` and so on."""
        return sum(not heading[-1:].isdecimal() for heading in self.headings) > 2

    def lines(self, text: Text) -> Iterator[Line]:
        """Yield all but empty lines and comments."""
        for number, cells in _records(text, self.delimiter):
            kept = (cell for at, cell in enumerate(cells) if at not in self.columns)
            if "".join(cells)[:1] not in ("", "#"):
                beside = [cell for at, cell in enumerate(cells) if at in self.columns]
                yield Line(number, words_of(" ".join(kept)), beside)


def words_of(line: str) -> list[str]:
    return _WHOLE_NUMBER.sub(r"\1", line).translate(_SEPARATORS).split()


def items_among(words: Sequence[str], weigh: Weigh) -> list[str]:
    """Leave out other words, and what only looks like an item in a note such as "3 of a kind"."""
    runs = (list(run) for is_item, run in groupby(words, lambda w: weigh(w) > 0) if is_item)
    return [word for run in runs if sum(map(weigh, run)) >= SHORTEST_RUN for word in run]


def possible_margins(text: Text, weigh: Weigh) -> Iterator[Margins]:
    """Yield the ways in which the first lines may be laid out, the plainest first."""
    yield Margins()
    start = "".join(islice(text.lines(), HEADER_WITHIN_LINES))
    for delimiter in (*filter(start.count, DELIMITERS), None):
        records = [cells for _, cells in islice(_records(text, delimiter), HEADER_WITHIN_LINES)]
        rows = [cells for cells in records if items_among(words_of(" ".join(cells)), weigh)]
        if not rows:
            continue
        width = Counter(map(len, rows)).most_common(1)[0][0]
        above = records[: records.index(rows[0])]
        header = [*map(column_name, above[-1])] if above and len(above[-1]) >= width > 1 else []
        for beside in _columns_beside(rows, header, weigh, are_words=delimiter is None):
            headings = frozenset(name for at, name in enumerate(header) if at not in beside)
            yield Margins(delimiter, beside, True, headings)


def _columns_beside(
    rows: list[list[str]], header: list[str], weigh: Weigh, are_words: bool
) -> Iterator[frozenset[int]]:
    def holds_items(cell: str) -> bool:
        words = words_of(cell)
        return bool(words) and bool(all(map(weigh, words)) or items_among(words, weigh))

    width = max(map(len, [header, *rows]))
    columns = [[cells[at] if at < len(cells) else "" for cells in rows] for at in range(width)]
    others = frozenset(
        at
        for at, column in enumerate(columns)
        if not are_words and 2 * sum(map(holds_items, column)) <= len(rows)
    )
    if header:  # As in `turn, die1, die2, ...`.
        yield others | {at for at, name in enumerate(header) if not name[-1:].isdecimal()}
    yield others
    for at, column in enumerate(columns):
        numbers = [int(cell) for cell in column if re.fullmatch("[0-9]{1,9}", cell)]
        steps = [later - earlier for earlier, later in pairwise(numbers)]
        if 2 * steps.count(1) > len(steps):
            yield others | {at}


def _records(text: Text, delimiter: str | None) -> Iterator[tuple[int, list[str]]]:
    if delimiter is None:
        yield from enumerate(map(words_of, text.lines()), 1)
        return
    for number, cells, problem in records_of(text, delimiter):
        yield number, [problem] if problem else [_WITH_DECIMAL_COMMA.sub(r"\1", c) for c in cells]
