"""Telling apart the forms in which tennis points and results come."""

from collections.abc import Iterator

from scorelog.domain.errors import Malformed
from scorelog.domain.players import name_key
from scorelog.domain.tennis.commands import OpenMatch
from scorelog.plugins.tennis import pbp, result_rows, sheet, slam
from scorelog.plugins.tennis.cells import unescaped
from scorelog.plugins.tennis.listing import Lineups, Listing, lineups_in, read_listing
from scorelog.plugins.tennis.options import PointOptions
from scorelog.plugins.tennis.telling import holds_results
from scorelog.services.importers.findings import Finding, Found
from scorelog.services.importers.forms import OpenUpload, TableForm, allow_only
from scorelog.services.importers.tables import Table

_LABELS = ("title", "competition", "group", "round")


def read_points(
    table: Table, options: PointOptions, lineups: Lineups | None, listing: Listing | None = None
) -> Iterator[Finding]:
    if pbp.COLUMNS.intersection(table.columns):
        allow_only(options, "format", "competition")
        return pbp.read_pbp(table, options)
    if as_slam := slam.in_slam_form(table):
        allow_only(options, "format", "players", "matches", "competition", "rows")
        return slam.read_slam(as_slam, options, lineups, listing)
    if options.rows == "results" if options.rows else holds_results(table):
        allow_only(options, "format", "competition", "rows")
        return result_rows.read_results(table, options)
    return sheet.read_sheet(table, options, lineups, listing)


def _read(table: Table, options: PointOptions, open_upload: OpenUpload) -> Iterator[Finding]:
    listing = None
    if options.matches:
        try:
            with open_upload(options.matches) as text:
                listing = read_listing(text)
        except Malformed as error:
            raise error.reworded(f"In the file of --matches: {error}") from None
    findings = read_points(
        table, options, None if listing is None else lineups_in(listing), listing
    )
    if "opening" not in table.columns:  # scorelog's own sheets are exact.
        findings = map(_unescaped, findings)
    if options.competition:
        return (_within(options.competition, finding) for finding in findings)
    return findings


def _unescaped(finding: Finding) -> Finding:
    """The id stays that of the text as the file has it."""
    if not (isinstance(finding, Found) and isinstance(opening := finding.opening, OpenMatch)):
        return finding
    labels = {name: unescaped(text) for name in _LABELS if (text := getattr(opening, name))}
    players = tuple(tuple(map(unescaped, team)) for team in opening.players)
    return finding._replace(opening=opening.model_copy(update={"players": players, **labels}))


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
    columns={
        *(*pbp.COLUMNS, *slam.COLUMNS, *sheet.COLUMNS, *result_rows.COLUMNS),
        *(*sheet.POINT_WINNER, "server", "points1", "p1score"),
    },
    also_reads={
        *("matchid", "point", "set", "game", "how", "serve", "games1", "games2", "points2"),
        *("player2", "partner1", "partner2", "matchwinner", "status", "score", "bestof", "format"),
        *("date", "title", "tournament", "competition", "group", "round"),
        *(f"set{number}" for number in range(1, 6)),
    },
    read=_read,
)
