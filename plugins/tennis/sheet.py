"""A sheet with a row a point: scorelog's own export, or a hand-made one with just `winner`."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

from scorelog.domain import tennis
from scorelog.domain.errors import Malformed
from scorelog.domain.messages import Command, parse
from scorelog.domain.tennis.commands import Penalize, ScorePoint
from scorelog.domain.tennis.sides import SIDES, Side, other
from scorelog.plugins.tennis.fitting import USUAL_FORMATS, Misfit
from scorelog.plugins.tennis.options import PointOptions
from scorelog.plugins.tennis.point_rows import (
    Lineups,
    Played,
    Sides,
    Step,
    read_matches,
    sides_from,
    sides_in,
    steps_of,
)
from scorelog.services.importers.dates import day_comes_first, read_date
from scorelog.services.importers.findings import Finding
from scorelog.services.importers.tables import Row, Table

COLUMNS = {"winner"}


def read_sheet(table: Table, options: PointOptions, lineups: Lineups | None) -> Iterator[Finding]:
    day_first = day_comes_first(row.cells.get("date", "") for row in table.rows())

    def read(match_id: str, rows: list[Row]) -> Played:
        first = rows[0]
        sides = (
            sides_from(options.players)
            or (lineups or {}).get(match_id)
            or sides_in(first)
            or _sides_named_in(rows)
        )
        _require_order(rows)
        steps = steps_of(rows, partial(_steps, sides))
        opening = {
            "players": sides,
            "first_server": (steps and steps[0].server) or 1,
            "title": first("title") or None,
            "date": read_date(first("date"), day_first),
            **_json(first, "opening", {}),
            **({"first_server": options.first_server} if options.first_server else {}),
        }
        code = options.format or first("format")
        return Played(opening, [code] if code else USUAL_FORMATS, steps)

    return read_matches(table, read)


def _sides_named_in(rows: list[Row]) -> Sides:
    """The first two names that appear, the first server's before the first winner's."""
    cells = (row.cells.get(column, "") for row in rows for column in ("server", "winner"))
    names: dict[str, str] = {}
    for cell in filter(None, cells):
        names.setdefault(cell.casefold(), cell)
    first_two = list(names.values())[:2]
    if {"1", "2"} & set(first_two):
        first_two = []
    return [[name] for name in (*first_two, *["Side 1", "Side 2"][len(first_two) :])]


def _require_order(rows: list[Row]) -> None:
    numbered = [(int(n), row.line) for row in rows if (n := row.cells.get("point", "")).isdecimal()]
    for (earlier, _), (later, line) in pairwise(numbered):
        # A count may start again with each game or set.
        if later not in (earlier + 1, 1):
            raise Misfit(
                0,
                f"Point {later} follows point {earlier}.",
                line,
                code="points_out_of_order",
                point=later,
                previous=earlier,
            )


def _steps(sides: Sides, row: Row) -> list[Step]:
    before, after = (
        [Step(row.line, command) for command in tennis.GAME.parse_commands(_json(row, column, []))]
        for column in ("before", "after")
    )
    if not row("winner") and row("opening"):
        return after
    point = Step(
        row.line,
        _point(row, _side(sides, row("winner"), "winner")),
        server=_side(sides, row("server"), "server") if row("server") else None,
        games=(row("games1"), row("games2")),
        points=(row("points1"), row("points2")),
    )
    return [*before, point, *after]


def _point(row: Row, winner: Side) -> Command:
    how = row("how").lower().replace(" ", "_") or None
    if how == "penalty":
        return Penalize(side=other(winner), penalty="point")
    serve = {"": None, "1": 1, "2": 2}.get(row("serve"), row("serve"))
    return parse(ScorePoint, {"winner": winner, "how": how, "serve": serve})


def _side(sides: Sides, cell: str, column: str) -> Side:
    if cell in ("1", "2"):
        return int(cell)
    named = [
        side
        for side, names in zip(SIDES, sides, strict=True)
        if cell.casefold() in {name.casefold() for name in (*names, " / ".join(names))}
    ]
    if len(named) != 1:
        one, two = (" / ".join(names) for names in sides)
        raise Malformed(
            f'The {column} is 1, 2, "{one}" or "{two}", not "{cell}".',
            code="not_a_side",
            column=column,
            given=cell,
        )
    return named[0]


def _json(row: Row, column: str, empty: Any) -> Any:
    text = row(column)
    if not text.startswith(("[", "{")):
        return empty  # A hand-made sheet may have a column of this name for its own notes.
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, type(empty)):
        raise Malformed(
            f'The cell under "{column}" is not as scorelog wrote it.',
            code="cell_altered",
            column=column,
        )
    return value
