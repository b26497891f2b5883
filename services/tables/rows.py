"""Declaring a table, and streaming its rows."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any, Literal

from pydantic_core import to_json

from scorelog.domain.errors import Malformed, NotFound, choose_from
from scorelog.domain.projection import PlayedGame
from scorelog.services.backend import Backend
from scorelog.services.base.plugins import Plugins, unique
from scorelog.services.projections.across.games import PlayedGames
from scorelog.services.projections.views.finding import Filters, alternatives
from scorelog.services.tables.competitions import FIXTURES, STANDINGS, CompetitionTable

GAMES_A_READ = 100
ROWS_A_CHUNK = 1_000

Row = Mapping[str, Any]
ColumnType = Literal["text", "label", "integer", "number", "boolean", "date"]
"""A label is text that no user wrote, such as 15 or AD, and goes into a spreadsheet as it is."""


@dataclass(frozen=True, kw_only=True)
class DataTable:
    """A table that `scorelog table` can write. Each row begins with `game` and `date`."""

    name: str
    kinds: Sequence[str] | None
    """The kinds of game that have rows in it. None is every kind."""
    columns: Mapping[str, ColumnType]
    rows: Callable[[PlayedGame], Iterable[Row]]
    """A column that a row leaves out is empty."""

    @property
    def all_columns(self) -> dict[str, ColumnType]:
        return {"game": "text", "date": "date", **self.columns}


@cache
def tables_of(plugins: Plugins) -> dict[str, DataTable]:
    return unique("table", plugins.parts("tables", DataTable), lambda table: [table.name])


def every_table(plugins: Plugins) -> dict[str, Any]:
    """Return the plug-ins' tables, and those of competitions whose names no plug-in has taken."""
    own = tables_of(plugins)
    return own | {table.name: table for table in (STANDINGS, FIXTURES) if table.name not in own}


def table_named(plugins: Plugins, name: str) -> Any:
    if name not in (tables := every_table(plugins)):
        detail = f'There is no table "{name:.80}". {choose_from(name, tables)}'
        raise NotFound(detail, code="no_such_table", given=name[:80], known=list(tables))
    return tables[name]


def read_table(
    backend: Backend, name: str, filters: Sequence[Filters]
) -> tuple[DataTable | CompetitionTable, Iterator[list[Row]]]:
    table = table_named(backend.plugins, name)
    if isinstance(table, CompetitionTable):
        return table.read(backend.competitions, filters)
    return table, rows_of(backend, table, filters)


def rows_of(
    backend: Backend, table: DataTable, filters: Filters | Sequence[Filters]
) -> Iterator[list[Row]]:
    """Return the rows in chunks, the newest game's first. A chunk may be empty."""
    kinds, given = set(table.kinds or backend.plugins.games), alternatives(filters)
    if not (filters := [one for one in given if not one.kind or one.kind in kinds]):
        detail = f'The table "{table.name}" has no rows of {given[0].kind}.'
        raise Malformed(detail, code="wrong_kind", expected=sorted(kinds))
    if len(kinds) == 1:
        filters = [one.model_copy(update={"kind": next(iter(kinds))}) for one in filters]

    def chunks() -> Iterator[list[Row]]:
        cursor = None
        while True:
            streams, cursor = backend.finder.page(filters, cursor, GAMES_A_READ)
            games = PlayedGames(backend).read(streams, kinds)
            rows = (row for stream in list(games) for row in _rows(table, games.pop(stream)))
            while len(chunk := list(islice(rows, ROWS_A_CHUNK))) == ROWS_A_CHUNK:
                yield chunk
            yield chunk
            if not cursor:
                return

    return chunks()


def _rows(table: DataTable, game: PlayedGame) -> Iterator[Row]:
    start = dict.fromkeys(table.all_columns) | {"game": game.id, "date": game.date}
    return (start | {name: row.get(name) for name in table.columns} for row in table.rows(game))


def as_csv(table: DataTable | CompetitionTable, chunks: Iterable[list[Row]]) -> Iterator[bytes]:
    """Yield CSV, with the byte order mark that makes Excel read accents as UTF-8."""
    texts = {name for name, type in table.all_columns.items() if type == "text"}
    yield _csv([list(table.all_columns)]).encode("utf-8-sig")
    for rows in chunks:
        cells = ([as_cell(v) if v and n in texts else v for n, v in row.items()] for row in rows)
        yield _csv(cells).encode()


def as_cell(text: str) -> str:
    """Escape text, so that a spreadsheet neither runs `=1+1` nor takes `6-4` for a date."""
    return f"'{text}" if re.match(r"[-=+@'\t\r]|[0-9][-0-9/.:eE ]*$", text) else text


def as_json_lines(chunks: Iterable[list[Row]]) -> Iterator[bytes]:
    return (b"".join(to_json(row) + b"\n" for row in rows) for rows in chunks)


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
