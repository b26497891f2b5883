"""The form of Jeff Sackmann's tennis_slam_pointbypoint: a row a point, with the score after it."""

from collections.abc import Iterator

from scorelog.domain.errors import Malformed
from scorelog.domain.tennis.commands import ScorePoint
from scorelog.domain.tennis.events import How
from scorelog.domain.tennis.sides import Side, other
from scorelog.plugins.tennis.fitting import USUAL_FORMATS
from scorelog.plugins.tennis.options import PointOptions
from scorelog.plugins.tennis.point_rows import (
    Lineups,
    Played,
    Step,
    read_matches,
    sides_from,
    steps_of,
)
from scorelog.services.importers.findings import Finding
from scorelog.services.importers.tables import Row, Table

COLUMNS = {"pointnumber", "pointwinner", "pointserver"}

# A straight-sets match does not show how its final set would go, so today's slam rules lead.
_FORMATS = sorted(USUAL_FORMATS, key=lambda code: "TB10" not in code)
_SIDE_OF_SERVER = {"1": 1, "3": 1, "2": 2, "4": 2}


def read_slam(table: Table, options: PointOptions, lineups: Lineups | None) -> Iterator[Finding]:
    table.require(COLUMNS, "the slam form")

    def read(match_id: str, rows: list[Row]) -> Played:
        steps = steps_of(rows, _steps)
        if not steps:
            raise Malformed("It has no points.", code="no_points")
        if lineups is not None and match_id not in lineups:
            raise Malformed(
                "The file of matches does not name its players.", code="players_missing"
            )
        sides = lineups[match_id] if lineups else sides_from(options.players)
        opening = {
            "players": sides or [["Side 1"], ["Side 2"]],
            "first_server": steps[0].server,
            "title": match_id[:100] or None,
        }
        return Played(opening, [options.format] if options.format else _FORMATS, steps)

    return read_matches(table, read)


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
    how = _how(row, winner)
    return [
        Step(
            row.line,
            ScorePoint(winner=winner, how=how, serve=None if how == "double_fault" else serve),
            server=_SIDE_OF_SERVER[row("pointserver")],
            games=(row("p1gameswon"), row("p2gameswon")),
            points=(row("p1score"), row("p2score")),
        )
    ]


def _how(row: Row, winner: Side) -> How | None:
    """The source flags an ace as a winner too, and a double fault as an error too."""
    flags: dict[str, How] = {
        f"p{winner}ace": "ace",
        f"p{other(winner)}doublefault": "double_fault",
        f"p{winner}winner": "winner",
        f"p{other(winner)}unferr": "unforced_error",
        f"p{other(winner)}forcederror": "forced_error",
    }
    return next((how for flag, how in flags.items() if row(flag) == "1"), None)
