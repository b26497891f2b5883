"""The form of Jeff Sackmann's tennis_slam_pointbypoint: a row a point, with the score after it."""

from collections.abc import Iterator

from scorelog.domain.errors import Malformed
from scorelog.domain.tennis.commands import ScorePoint
from scorelog.plugins.tennis.cells import how_flagged
from scorelog.plugins.tennis.fitting import USUAL_FORMATS
from scorelog.plugins.tennis.listing import Lineups, Listing, sides_from
from scorelog.plugins.tennis.options import PointOptions
from scorelog.plugins.tennis.point_rows import Played, read_matches
from scorelog.plugins.tennis.steps import Step, steps_of, with_flags
from scorelog.services.importers.findings import Finding
from scorelog.services.importers.tables import Row, Table

COLUMNS = {"pointnumber", "pointwinner", "pointserver"}

# A straight-sets match does not show how its final set would go, so today's slam rules lead.
_FORMATS = sorted(USUAL_FORMATS, key=lambda code: "TB10" not in code)
_SIDE_OF_SERVER = {"1": 1, "3": 1, "2": 2, "4": 2}


def in_slam_form(table: Table) -> Table | None:
    """Return the table if it is in this form, even one that lacks a column.

    A hand-made sheet may have the same headers, but has names under them.
    """
    first, columns = next(table.rows(), Row(0, {})).cells, set(table.columns)
    has_its_marks = "p1gameswon" in columns or first.get("pointnumber", "").upper() == "0X"
    if not ({"pointnumber", "pointserver"} <= columns or (has_its_marks and columns & COLUMNS)):
        return None
    if columns & {"winner", "pointwinner", "pointserver"} == {"winner"}:
        return None
    if any(first.get(name, "")[:1].isalpha() for name in ("pointwinner", "pointserver")):
        return None
    is_called_winner = "winner" in columns and "pointwinner" not in columns
    return table.renamed({"pointwinner": "winner"}) if is_called_winner else table


def read_slam(
    table: Table, options: PointOptions, lineups: Lineups | None, listing: Listing | None = None
) -> Iterator[Finding]:
    table.require(COLUMNS, "the slam form")

    def read(match_id: str, rows: list[Row]) -> Played:
        steps = steps_of(rows, _steps)
        if lineups is not None and match_id not in lineups:
            raise Malformed(
                "The file of matches does not name its players.", code="players_missing"
            )
        sides = lineups[match_id] if lineups else sides_from(options.players)
        opening = {
            "players": sides or [["Side 1"], ["Side 2"]],
            "first_server": steps[0].server if steps else 1,
            "title": match_id[:100] or None,
        }
        return Played(opening, [options.format] if options.format else _FORMATS, steps)

    return read_matches(table, read, listing)


def _steps(row: Row) -> list[Step]:
    if row("pointnumber").upper() in ("0", "0X", "0Y"):
        return []
    if row("pointwinner") not in ("1", "2"):
        raise Malformed(
            f'PointWinner is 1 or 2, not "{row("pointwinner")}".',
            code="not_a_side",
            column="PointWinner",
            given=row("pointwinner"),
        )
    if row("pointserver") not in _SIDE_OF_SERVER:
        raise Malformed(
            f'PointServer is 1, 2, 3 or 4, not "{row("pointserver")}".',
            code="not_a_side",
            column="PointServer",
            given=row("pointserver"),
        )
    winner = int(row("pointwinner"))
    serve = {"1": 1, "2": 2}.get(row("servenumber"))
    how = how_flagged(row, winner)
    step = Step(
        row.line,
        ScorePoint(winner=winner, how=how, serve=None if how == "double_fault" else serve),
        server=_SIDE_OF_SERVER[row("pointserver")],
        games=(row("p1gameswon"), row("p2gameswon")),
        points=(row("p1score"), row("p2score")),
    )
    return [with_flags(step, row)]
