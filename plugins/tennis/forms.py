"""Telling apart the forms in which tennis points and results come."""

from collections.abc import Iterator
from itertools import islice

from scorelog.domain.errors import Malformed
from scorelog.domain.players import name_key
from scorelog.domain.tennis.commands import OpenMatch
from scorelog.plugins import Found, TableForm
from scorelog.plugins.tennis import pbp, result_rows, sheet, slam
from scorelog.plugins.tennis.cells import unescaped
from scorelog.plugins.tennis.listing import Lineups, Listing, lineups_in, read_listing
from scorelog.plugins.tennis.options import PointOptions
from scorelog.plugins.tennis.score_cells import SCORE_COLUMNS
from scorelog.plugins.tennis.telling import keeping_players_called_sum, tell
from scorelog.services.importers.findings import Finding, Remark
from scorelog.services.importers.forms import OpenUpload, allow_only
from scorelog.services.importers.tables import (
    HEADER_WITHIN_LINES,
    Table,
    column_name,
    find_table,
    records_of,
)

_LABELS = ("title", "competition", "group", "round")
_CHIEF_COLUMNS = {*pbp.COLUMNS, *slam.COLUMNS, *sheet.COLUMNS}
_MAY_REPEAT = ("server", "player1", "points1", "p1score")


def read_points(
    table: Table, options: PointOptions, lineups: Lineups | None, listing: Listing | None = None
) -> Iterator[Finding]:
    table = keeping_players_called_sum(table)
    if pbp.COLUMNS.intersection(table.columns):
        allow_only(options, "format", "competition")
        return pbp.read_pbp(table, options)
    if as_slam := slam.in_slam_form(table):
        allow_only(options, "format", "players", "matches", "competition", "rows")
        return slam.read_slam(as_slam, options, lineups, listing)
    are_results, doubt = (options.rows == "results", None) if options.rows else tell(table)
    if are_results:
        allow_only(options, "format", "competition", "rows", "view", "dates")
        return result_rows.read_results(table, options)
    allow_only(options, *PointOptions.model_fields.keys() - {"view", "dates"})
    return _noting(doubt, sheet.read_sheet(table, options, lineups, listing))


def _noting(remark: Remark | None, findings: Iterator[Finding]) -> Iterator[Finding]:
    return (one.noting(remark) if isinstance(one, Found) else one for one in findings)


def _below_a_preamble(table: Table, options: PointOptions) -> Table:
    """A line such as `Player 1, Ann` may stand above the header. A header's cells do not recur."""
    if not {*_CHIEF_COLUMNS, *sheet.POINT_WINNER, *SCORE_COLUMNS}.isdisjoint(table.columns):
        return table
    below = find_table(table.text, _CHIEF_COLUMNS, getattr(options, "columns", None)) or table
    rows = islice(records_of(below.text, below.delimiter, below.header_line), HEADER_WITHIN_LINES)
    cells = {column_name(cell) for _, row, _ in rows for cell in row} - {"", "winner"}
    return below if cells.isdisjoint(below.columns) else table


def _read(table: Table, options: PointOptions, open_upload: OpenUpload) -> Iterator[Finding]:
    table, listing = _below_a_preamble(table, options), None
    if options.matches:
        try:
            with open_upload(options.matches) as text:
                listing = read_listing(text)
        except Malformed as error:
            raise error.reworded(f"In the file of --matches: {error}") from None
    findings = read_points(
        table, options, None if listing is None else lineups_in(listing), listing
    )
    for column in _MAY_REPEAT:
        if table.columns.count(column) > 1:
            note = f'Line {table.header_line} has two columns named "{column}". The last is read.'
            params = {"column": column, "line": table.header_line}
            findings = _noting(Remark(note, "column_repeated", params), findings)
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
    changes = {"players": players, **labels}
    if changes.items() <= vars(opening).items():
        return finding
    return finding._replace(opening=opening.model_copy(update=changes))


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
    other_names=result_rows.ALSO_READS,
    may_repeat=set(_MAY_REPEAT),
    read=_read,
)
