"""Telling apart the three forms in which tennis points come."""

from collections.abc import Iterator

from scorelog.domain.errors import Malformed
from scorelog.plugins.tennis import pbp, sheet, slam
from scorelog.plugins.tennis.options import PointOptions
from scorelog.plugins.tennis.point_rows import Lineups, read_lineups
from scorelog.services.importers.findings import Finding
from scorelog.services.importers.forms import OpenUpload, TableForm, allow_only, known_forms
from scorelog.services.importers.tables import Table


def read_points(
    table: Table, options: PointOptions, lineups: Lineups | None
) -> Iterator[Finding] | None:
    columns = set(table.columns)
    if columns & pbp.COLUMNS:
        allow_only(options, "format")
        return pbp.read_pbp(table, options)
    if columns & {"pointwinner", "pointserver"}:
        allow_only(options, "format", "players", "matches")
        return slam.read_slam(table, options, lineups)
    if columns & {"pbpid", "matchnum", "loser"}:
        raise Malformed(
            f"This looks like a list of results, with no points. {known_forms([FORM])}",
            code="results_without_points",
        )
    return sheet.read_sheet(table, options, lineups) if "winner" in columns else None


def _read(table: Table, options: PointOptions, open_upload: OpenUpload) -> Iterator[Finding] | None:
    if not options.matches:
        return read_points(table, options, None)
    try:
        with open_upload(options.matches) as text:
            lineups = read_lineups(text)
    except Malformed as error:
        raise error.reworded(f"In the file of --matches: {error}") from None
    return read_points(table, options, lineups)


FORM = TableForm(
    description=(
        "tennis with a match a row (columns pbp, server1, server2); tennis with a point a row "
        "(a winner column, or the slam form's PointWinner)"
    ),
    options=PointOptions,
    columns=pbp.COLUMNS | slam.COLUMNS | sheet.COLUMNS,
    read=_read,
)
