"""Whether a table with a winner on each row lists a match's points, or the results of matches."""

import re
from collections.abc import Hashable, Iterable, Sequence
from itertools import islice, pairwise

from scorelog.domain.errors import Malformed
from scorelog.domain.players import name_key
from scorelog.plugins.tennis.result_rows import with_usual_sides
from scorelog.plugins.tennis.score_cells import SCORE_COLUMNS, is_a_date, is_final, score_in
from scorelog.plugins.tennis.sheet import OF_POINTS, POINT_WINNER
from scorelog.services.importers.findings import Remark
from scorelog.services.importers.tables import Row, Table

SAMPLE_ROWS = 200
_SHORTEST_MATCH = 24
_OF_THE_TOUR = {"winnername", "winner1name", "pbpid", "matchnum"}
_OF_AN_OCCASION = {
    *("matchid", "match", "tournament", "tourneyname", "competition", "event", "round"),
    *("date", "day", "matchday", "week", "month", "year", "season"),
    *("venue", "location", "surface"),
}
_OF_A_POINT_TOO = {"event", "location"}
_OF_PLAYERS = {"winner", "player1", "player2", "partner1", "partner2"}
_OF_A_SIDE = {
    *(*_OF_PLAYERS, *POINT_WINNER, "loser", "winnername", "losername"),
    *("server", "server1", "server2"),
}
_TAKEN_AS_POINTS = Remark(
    "Its rows are taken as the points of a match. If each is a match, void this game and give "
    "--rows results.",
    "taken_as_points",
    {},
)
_NO_SCORE = re.compile(r"|#.*|tb[acd]|n/?a|[-?]+", re.IGNORECASE)
_DAY = re.compile(r"(\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|(?:19|20)\d\d)(?![\d:])")
_AT_THE_FIRST_POINT = re.compile(r"(?:\D|0|15|1(?!\d))*")


def holds_results(table: Table) -> bool:
    """Raises where it could be either, since a wrong guess would be stored without a complaint."""
    return tell(table)[0]


def tell(table: Table) -> tuple[bool, Remark | None]:
    """Return whether it holds results, with a remark if it is taken as points in some doubt."""
    table = with_usual_sides(table)
    rows, columns = list(islice(table.rows(), SAMPLE_ROWS)), set(table.columns)
    verdict = _verdict(rows, columns)
    may_be_a_sheet = all(_column(rows, "winner")) and not columns & {"loser", *_OF_THE_TOUR}
    if verdict is not False and may_be_a_sheet:
        kept = {name for name in columns if not _suits_points(name, _column(rows, name))}
        bare = [Row(row.line, {c: row.cells[c] for c in kept & {*row.cells}}) for row in rows]
        if _verdict(bare, kept) is False:
            return False, _TAKEN_AS_POINTS
    if verdict is not None:
        return verdict, None
    advice = "" if columns & SCORE_COLUMNS else " Results need a column score."
    raise Malformed(
        "This could be a list of results or the points of a match, so nothing was stored. Say "
        f"which with --rows results or --rows points.{advice}",
        code="points_or_results",
    )


def keeping_players_called_sum(table: Table) -> Table:
    """A row that begins with a word like `Sum` is data if it names a side as the others do."""
    rows = list(islice(table.rows(), SAMPLE_ROWS))
    labels = list(filter(None, _column(rows, table.columns[0])))
    if not rows or (labels and all(re.search(r"\d", label) for label in labels)):
        return table
    sides = _OF_A_SIDE - {*POINT_WINNER} if all(_column(rows, "winner")) else _OF_A_SIDE
    known = {name_key(cell) for name in sides for cell in _column(rows, name) if cell}

    def is_data(row: Row) -> bool:
        names = [name for name in _OF_A_SIDE if row.cells.get(name, "")[:1].isalpha()]
        winners = {name_key(row.cells.get(name, "")) for name in (*POINT_WINNER, "winner")}
        may_add_up = row.line > rows[-1].line and re.search(r"\d", "".join(row.cells.values()))
        is_a_match = len(names) > 1 and bool(score_in(row) or row.cells.get("pbp"))
        is_the_opponent = (
            len(known) == 1 and not known & {"1", "2"} and any(map(str.isalpha, winners))
        )
        return is_a_match or bool(winners & known) or (is_the_opponent and not may_add_up)

    return table._replace(is_data=is_data)


def _suits_points(name: str, cells: Sequence[str]) -> bool:
    """Whether a column is one that a sheet of points may have, though it hints at results.

    It has one value throughout, a few kinds of shot, or numbers too far apart to be the years in
    which two players met.
    """
    values = set(filter(None, cells))
    if name not in _OF_AN_OCCASION and any(map(_DAY.match, values)):
        numbers = [int(value) for value in values if re.fullmatch("[0-9]{1,9}", value)]
        return len(numbers) == len(values) and max(numbers) - min(numbers) > 40
    are_few = 4 * len(values) <= len(cells) and (len(values) == 1 or name in _OF_A_POINT_TOO)
    return are_few and name not in _OF_PLAYERS


def _verdict(rows: Sequence[Row], columns: set[str]) -> bool | None:
    """Return True for results, False for points, and None if it could be either."""
    scores, ids = [score_in(row) for row in rows], _column(rows, "matchid")
    are_final, scores_change = _are_results(scores), _changes(scores) >= 0.5
    if columns & OF_POINTS or (len(rows) > 1 and all(ids) and _changes(ids) < 0.5):
        if not (are_final and scores_change):
            return False
    elif (
        columns & _OF_THE_TOUR
        or _changes(list(map(_pairing, rows))) >= 0.5
        or (are_final and (scores_change or len(rows) < _SHORTEST_MATCH))
        or (any(scores) and any(_changes(_occasions(rows, name)) >= 0.5 for name in columns))
    ):
        return True
    elif not rows or not _may_be_results(rows, columns):
        return False
    return None


def _may_be_results(rows: Sequence[Row], columns: set[str]) -> bool:
    """Whether anything in it, under whatever header, does not belong to one match."""
    first, winners = rows[0], set(map(name_key, _column(rows, "winner"))) - {"", "1", "2"}
    has_no_scores = "loser" in columns and columns & SCORE_COLUMNS and not any(map(score_in, rows))
    is_one_match = (
        len(rows) == 1 and _pairing(first) and ("matchid" not in columns or "status" in columns)
    )
    counts = [name for name in columns if "sets" in name or "games" in name]
    opening = [score_in(first), *(first.cells.get(name, "") for name in counts)]
    if has_no_scores or is_one_match or not all(map(_AT_THE_FIRST_POINT.fullmatch, opening)):
        return True
    for name in columns - _OF_PLAYERS:
        cells = [cell for cell in _column(rows, name) if not re.search(r"\d:\d\d:", cell)]
        names = set() if name.startswith(("note", "comment")) else set(map(name_key, cells)) - {""}
        occasions = _changes(_occasions(rows, name))
        if (
            (_are_results(cells) and _changes(cells) >= 0.5 and name not in _OF_AN_OCCASION)
            or (names & winners and len(names | winners) > 2 and len(winners) <= 2)
            or occasions >= 0.5
            or occasions > max(0.1, 2 / len(rows))
        ):
            return True
    return False


def _are_results(cells: Sequence[str]) -> bool:
    """A running score that a spreadsheet has made a date stays the same for a game's points."""
    filled = [cell for cell in cells if not _NO_SCORE.fullmatch(cell)]
    changing = _changes(cells) >= 0.5 or len(cells) == 1
    ended = sum(
        is_final(cell) or (changing and any(map(is_a_date, [cell, *cell.split()])))
        for cell in filled
    )
    return 2 * ended > len(filled)


def _column(rows: Iterable[Row], name: str) -> list[str]:
    return [row.cells.get(name, "") for row in rows]


def _pairing(row: Row) -> frozenset[str]:
    columns = ("player1", "player2") if "player1" in row.cells else ("winner", "loser")
    names = [row.cells.get(column, "") for column in columns]
    return frozenset(map(name_key, names) if all(names) else ())


def _occasions(rows: Sequence[Row], name: str) -> list[str]:
    """Return the days in a column, or its cells if its header says that they name an occasion."""
    days = ((_DAY.match(cell), cell) for cell in _column(rows, name))
    return [day[1] if day else cell * (name in _OF_AN_OCCASION) for day, cell in days]


def _changes(values: Sequence[Hashable]) -> float:
    """Return the share of the rows that differ from the one above. Empty ones do not."""
    differing = sum(one != other for one, other in pairwise(filter(None, values)))
    return differing / max(len(values) - 1, 1)
