"""Telling apart the forms in which tennis points and results come."""

from collections.abc import Iterator

from scorelog.domain.errors import Malformed
from scorelog.domain.players import name_key
from scorelog.plugins.tennis import pbp, result_rows, sheet, slam
from scorelog.plugins.tennis.options import PointOptions
from scorelog.plugins.tennis.point_rows import Lineups, read_lineups
from scorelog.services.importers.findings import Finding, Found
from scorelog.services.importers.forms import OpenUpload, TableForm, allow_only, known_forms
from scorelog.services.importers.tables import Table


def read_points(
    table: Table, options: PointOptions, lineups: Lineups | None
) -> Iterator[Finding] | None:
    columns = set(table.columns)
    if columns & pbp.COLUMNS:
        allow_only(options, "format", "competition")
        return pbp.read_pbp(table, options)
    if columns & {"pointwinner", "pointserver"}:
        allow_only(options, "format", "players", "matches", "competition")
        return slam.read_slam(table, options, lineups)
    if result_rows.holds_results(table):
        allow_only(options, "format", "competition")
        return result_rows.read_results(table, options)
    if columns & {"pbpid", "matchnum", "loser"}:
        raise Malformed(
            f"This looks like a list of results, but has no score. {known_forms([FORM])}",
            code="results_without_points",
        )
    return sheet.read_sheet(table, options, lineups) if "winner" in columns else None


def _read(table: Table, options: PointOptions, open_upload: OpenUpload) -> Iterator[Finding] | None:
    lineups = None
    if options.matches:
        try:
            with open_upload(options.matches) as text:
                lineups = read_lineups(text)
        except Malformed as error:
            raise error.reworded(f"In the file of --matches: {error}") from None
    findings = read_points(table, options, lineups)
    if findings and options.competition:
        return (_within(options.competition, finding) for finding in findings)
    return findings


def _within(competition: str, finding: Finding) -> Finding:
    """It is part of the id, so that a file can be imported again under the right name."""
    if isinstance(finding, Found) and getattr(finding.opening, "competition", None) != competition:
        opening = finding.opening.model_copy(update={"competition": competition})
        return finding._replace(opening=opening, content=[finding.content, name_key(competition)])
    return finding


FORM = TableForm(
    description=(
        "tennis with a match a row (columns pbp, server1, server2); tennis with a point a row "
        "(a winner column, or the slam form's PointWinner); tennis results (a score column, with "
        "winner and loser, or player1, player2 and winner)"
    ),
    options=PointOptions,
    columns=pbp.COLUMNS | slam.COLUMNS | sheet.COLUMNS | result_rows.COLUMNS,
    read=_read,
)
