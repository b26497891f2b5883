"""Tables as spreadsheets save them: any delimiter, a title on top, headers in any case."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from pydantic import ValidationError

from scorelog.domain.errors import Malformed
from scorelog.services.importers.findings import Finding, Rejected
from scorelog.services.importers.text import Text

HEADER_WITHIN_LINES = 30
DELIMITERS = ",;\t|"
_OTHER_NUMBER = re.compile(r"\d(\.\d+)?E\+0[0-4]|(?![0-9])\d{1,9}")
"""With an exponent, or in the digits of another script."""
_SUMS = {"total", "totals", "sum", "summe", "gesamt"}


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    problem: str | None = None

    def __call__(self, column: str) -> str:
        """The cell's text, which is empty if the table has no such column."""
        if self.problem:
            raise Malformed(self.problem, code="bad_row")
        return self.cells.get(column, "")


class Table(NamedTuple):
    text: Text
    delimiter: str
    header_line: int
    columns: list[str]
    """In lower case, with only their letters and digits."""
    header: Sequence[str] = ()
    """The same, before any was given another name."""
    is_data: Callable[[Row], bool] | None = None
    """Whether a row that begins with a word like `Sum` is data. By default none is."""

    def require(self, columns: Set[str], form: str) -> None:
        if missing := sorted(columns - set(self.columns)):
            raise Malformed(
                f"This looks like {form}, but has no column {', '.join(missing)}. If it has one "
                f"by another name, give --column {missing[0]}=NAME.",
                code="columns_missing",
                columns=missing,
            )

    def renamed(self, headers: Mapping[str, str]) -> "Table":
        """Return the table with columns under the headers given, which displace their namesakes."""
        meant = {header: column for column, header in headers.items()}
        columns = [meant.get(name, "" if name in headers else name) for name in self.columns]
        return self._replace(columns=columns, header=self.header or self.columns)

    def rows(self) -> Iterator[Row]:
        for line, cells, problem in _all_records(self.text, self.delimiter, self.header_line):
            if not problem and (not any(cells) or (cells[0] and self._is_header(cells))):
                continue
            if any(cells[len(self.columns) :]):
                problem = f"The row has {len(cells)} cells, but the header has {len(self.columns)}."
            row = Row(line, dict(zip(self.columns, cells, strict=False)), problem)
            if not _says_sum(cells, line - self.header_line) or (
                self.is_data and self.is_data(row)
            ):
                yield row

    def read_each(self, read: Callable[[Row], Finding]) -> Iterator[Finding]:
        """Make a game of each row. A row that `read` finds fault with is rejected alone."""
        for row in self.rows():
            try:
                yield read(row)
            except (Malformed, ValidationError) as error:
                yield Rejected.because(row.line, error)

    def _is_header(self, cells: list[str]) -> bool:
        """Whether a row repeats the header, as in files that were joined."""
        header = self.header or self.columns
        return column_name(cells[0]) == header[0] and list(map(column_name, cells)) == header


def records_of(
    text: Text, delimiter: str, skip: int = 0
) -> Iterator[tuple[int, list[str], str | None]]:
    """Yield each record's line, its tidied cells, and what is wrong with it if it has none.

    A row of sums is left out.
    """
    for line, cells, problem in _all_records(text, delimiter, skip):
        if not _says_sum(cells, line - skip):
            yield line, cells, problem


def _says_sum(cells: list[str], place: int) -> bool:
    return len(cells) > 1 and cells[0].lower().rstrip(":") in _SUMS and place > 1


def _all_records(
    text: Text, delimiter: str, skip: int
) -> Iterator[tuple[int, list[str], str | None]]:
    reader = _reader(islice(text.lines(), skip, None), delimiter)
    while True:
        line = skip + reader.line_num + 1
        try:
            yield line, list(map(_cell, next(reader))), None
        except StopIteration:
            return
        except csv.Error as error:
            yield line, [], f"Lines {line} to {skip + reader.line_num} are not valid CSV: {error}."


def find_table(
    text: Text,
    telltales: Set[str],
    headers: Mapping[str, str] | None = None,
    may_repeat: Set[str] = frozenset(),
) -> Table | None:
    """The table whose header is the line with most of the `telltales`, if any line has one.

    `headers` gives the header of each column that goes by another name in this file.
    """
    named = {column_name(column): column_name(header) for column, header in (headers or {}).items()}
    telltales = {*telltales, *named.values()}
    lines = list(islice(text.lines(), HEADER_WITHIN_LINES))
    announced = re.match(r'"?sep=(.)', lines[0], re.IGNORECASE) if lines else None
    delimiters = announced[1] if announced and announced[1] != '"' else DELIMITERS
    candidates = [
        Table(text, delimiter, number, [column_name(cell) for cell in _cells(line, delimiter)])
        for number, line in enumerate(lines, 1)
        for delimiter in delimiters
    ]
    table = max(candidates, key=lambda table: len(telltales & {*table.columns}), default=None)
    for header in (headers or {}).values():
        if table and column_name(header) not in table.columns:
            detail = f'The file has no column "{header}".'
            raise Malformed(detail, code="no_such_column", given=header)
    if table is None or telltales.isdisjoint(table.columns):
        return None
    for column in telltales:
        if table.columns.count(column) > 1 and column not in may_repeat:
            raise Malformed(
                f'Line {table.header_line} has two columns named "{column}".',
                code="column_repeated",
                column=column,
                line=table.header_line,
            )
    return table.renamed(named)


def _reader(lines: Iterable[str], delimiter: str) -> Any:
    stray = re.compile(rf'" +(?={re.escape(delimiter)}|$)')
    tidy = (stray.sub('"', line) for line in lines)
    return csv.reader(tidy, delimiter=delimiter, skipinitialspace=True, strict=True)


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(_reader([line], delimiter), [])
    except csv.Error:
        return []


@lru_cache(maxsize=4_096)
def _cell(text: str) -> str:
    """Return a cell without stray spaces, or the apostrophe that keeps a formula from running."""
    if text.isalnum() and text.isascii():
        return text
    text = " ".join(text.split())
    if text.endswith(".0") and text[:-2].isdecimal():  # As pandas writes a column with gaps.
        return text[:-2]
    if _OTHER_NUMBER.fullmatch(text) and float(text).is_integer():
        return str(int(float(text)))
    return text[1:] if text[:1] == "'" and text[1:2] in "-=+@'0123456789" else text


def column_name(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())
