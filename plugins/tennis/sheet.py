"""A sheet with a row a point: scorelog's own export, or a hand-made one with just `winner`."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, pairwise, takewhile
from typing import Any

from scorelog.domain import tennis
from scorelog.domain.errors import Malformed
from scorelog.domain.messages import Command, parse
from scorelog.domain.players import name_key
from scorelog.domain.tennis.commands import Penalize, ScorePoint
from scorelog.domain.tennis.sides import SIDES, Side, other
from scorelog.plugins.tennis.cells import PAIR, Sides, ignored, side_named
from scorelog.plugins.tennis.fitting import USUAL_FORMATS, Misfit
from scorelog.plugins.tennis.listing import Lineups, Listing, sides_from, sides_in
from scorelog.plugins.tennis.options import PointOptions
from scorelog.plugins.tennis.point_rows import Played, read_matches
from scorelog.plugins.tennis.steps import Step, steps_of, with_flags
from scorelog.services.importers.dates import day_comes_first, read_date
from scorelog.services.importers.findings import Finding, Remark
from scorelog.services.importers.tables import Row, Table

COLUMNS = {"winner"}
POINT_WINNER = ("pointvictor", "ptwinner", "pointwinner", "pointwonby", "wonby")
_SERVES = {"": None, "1": 1, "1st": 1, "first": 1, "2": 2, "2nd": 2, "second": 2}
_ALSO_CALLED = {
    "point": ("pointno", "pointnumber", "pt"),
    "server": ("svr", "pointserver"),
    **{f"games{n}": (f"p{n}games", f"gm{n}") for n in SIDES},
    **{f"points{n}": (f"p{n}score",) for n in SIDES},
}
OF_POINTS = {
    *("how", "serve", "serveno", "servenumber", "opening", *POINT_WINNER),
    *("point", "server", "points1", "pointno", "pointnumber", "svr", "pointserver"),
}
"""Columns that a list of results does not have."""


def _with_usual_headers(table: Table, players: Sequence[Sides]) -> Table:
    """Beside a column for the point's winner, one that is called `winner` is the match's."""
    columns = set(table.columns)
    point_winner = [name for name in POINT_WINNER if name in columns]
    if not point_winner or _tells_how(table, point_winner[0], players):
        return table
    absent = {column: names for column, names in _ALSO_CALLED.items() if column not in columns}
    others = absent | {"winner": POINT_WINNER, "matchwinner": ("winner",)}
    found = {
        column: [name for name in names if name in columns] for column, names in others.items()
    }
    return table.renamed({column: names[0] for column, names in found.items() if names})


def _tells_how(table: Table, column: str, players: Sequence[Sides]) -> bool:
    """Whether a column such as `won_by` holds strokes, beside a `winner` that is the point's."""
    sample = [row.cells for row in islice(table.rows(), 200)]
    ids = ("", sample[0].get("matchid", "") if sample else "")
    rows = list(takewhile(lambda row: row.get("matchid", "") in ids, sample))
    winners, cells = ({name_key(row.get(name, "")) for row in rows} for name in ("winner", column))
    names = [name for sides in players for team in sides for name in team]
    names += (row.get(name, "") for row in rows for name in ("server", "player1", "player2"))
    sides = {"1", "2", *winners, *map(name_key, names)} - {""}
    named = cells | {name_key(name) for cell in cells for name in PAIR.split(cell)}
    is_the_matchs = "" in winners or (len(winners), len(cells)) == (1, 2)
    return column != "pointwinner" and not is_the_matchs and sides.isdisjoint(named)


def read_sheet(
    table: Table, options: PointOptions, lineups: Lineups | None, listing: Listing | None = None
) -> Iterator[Finding]:
    given = [sides_from(options.players) or [], *(lineups or {}).values()]
    table = _with_usual_headers(table, given)
    table.require(COLUMNS, "a sheet of points")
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
        remark = _require_the_same_players(rows)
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
        return Played(opening, [code] if code else USUAL_FORMATS, steps, remark)

    return read_matches(table, read, listing)


def _sides_named_in(rows: list[Row]) -> Sides:
    """The first two names that appear, the first server's before the first winner's."""
    cells = (row.cells.get(column, "") for row in rows for column in ("server", "winner", "loser"))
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


def _require_the_same_players(rows: list[Row]) -> Remark | None:
    """Later rows may have them in the other order, or in short. The first row's count."""
    named = [(sides, row.line) for row in rows if not row.problem and (sides := sides_in(row))]
    remark = None
    for (earlier, _), (later, line) in pairwise(named):
        if later != earlier and name_key(str(later)) != name_key(str(earlier)):
            if not any(all(map(_is_short_for, way, named[0][0])) for way in (later, later[::-1])):
                reason = "The players change here. Tell the matches apart by a column match_id."
                raise Misfit(0, reason, line, code="players_change")
            remark = remark or ignored("player1, player2", ", ".join(map(" / ".join, later)))
    return remark


def _is_short_for(team: list[str], in_full: list[str]) -> bool:
    short, full = (re.findall(r"\w+", name_key(" ".join(names))) for names in (team, in_full))
    return all(any(word.startswith(start) for word in full) for start in short)


def _steps(sides: Sides, row: Row) -> list[Step]:
    before, after = (
        [Step(row.line, command) for command in tennis.GAME.parse_commands(_json(row, column, []))]
        for column in ("before", "after")
    )
    if not row("winner") and row("opening"):
        return after
    winner = side_named(row("winner"), sides, "winner")
    if row("loser") and side_named(row("loser"), sides, "loser") == winner:
        detail = f'"{row("loser")}" is both the winner and the loser.'
        raise Malformed(detail, code="not_a_side", column="loser", given=row("loser"))
    point = Step(
        row.line,
        _point(row, winner),
        server=side_named(row("server"), sides, "server") if row("server") else None,
        games=(row("games1"), row("games2")),
        points=(row("points1"), row("points2")),
    )
    return [*before, with_flags(point, row), *after]


def _point(row: Row, winner: Side) -> Command:
    how = row("how").lower().replace(" ", "_") or None
    if how == "penalty":
        return Penalize(side=other(winner), penalty="point")
    serve = _SERVES.get(row("serve").lower(), row("serve"))
    return parse(ScorePoint, {"winner": winner, "how": how, "serve": serve})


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
