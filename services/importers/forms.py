"""Telling which form a file is in."""

from collections.abc import Iterator

from scorelog.domain.errors import Malformed
from scorelog.services.importers import pbp, sheet, slam
from scorelog.services.importers.findings import Finding
from scorelog.services.importers.lists import find_list, read_list
from scorelog.services.importers.point_rows import Lineups
from scorelog.services.importers.tables import find_table
from scorelog.services.importers.text import Text
from scorelog.services.jobs import Import

KNOWN_FORMS = (
    "The forms known are: tennis with a match a row (columns pbp, server1, server2); tennis with "
    "a point a row (a winner column, or the slam form's PointWinner); poker deals, ten cards a "
    "line; and rolls, five dice a line."
)


def read_file(text: Text, options: Import, lineups: Lineups | None = None) -> Iterator[Finding]:
    table = find_table(text, pbp.COLUMNS | slam.COLUMNS | sheet.COLUMNS)
    columns = set(table.columns if table else ())
    if table and columns & pbp.COLUMNS:
        _allow(options, "format")
        return pbp.read_pbp(table, options)
    if table and columns & {"pointwinner", "pointserver"}:
        _allow(options, "format", "players", "matches")
        return slam.read_slam(table, options, lineups)
    if table and columns & {"pbpid", "matchnum", "loser"}:
        raise Malformed(
            f"This looks like a list of results, with no points. {KNOWN_FORMS}",
            code="results_without_points",
        )
    if table and "winner" in columns:
        _allow(options, "format", "players", "matches", "first_server")
        return sheet.read_sheet(table, options, lineups)
    if form := find_list(text, options):
        _allow(options, *(["rules"] if form.opening.kind == "poker" else []))
        return read_list(text, form)
    problem = "is in no form that scorelog knows" if text.line_count else "is empty"
    raise Malformed(f"The file {problem}. {KNOWN_FORMS}", code="unknown_form")


def _allow(options: Import, *usable: str) -> None:
    for name, value in options:
        if value is not None and name not in ("type", "upload", *usable):
            raise Malformed(
                f"The option {name} does not apply to a file of this form.",
                code="option_does_not_apply",
                option=name,
            )
