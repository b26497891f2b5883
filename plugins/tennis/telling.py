"""Whether a table with a winner on each row lists a match's points, or the results of matches."""

import re
from collections.abc import Callable, Hashable, Sequence
from itertools import islice, pairwise

from scorelog.domain.errors import Malformed
from scorelog.domain.players import name_key
from scorelog.plugins.tennis.result_rows import is_a_date, is_final, score_in
from scorelog.plugins.tennis.sheet import OF_POINTS
from scorelog.services.importers.tables import Row, Table

SAMPLE_ROWS = 200
_OF_THE_TOUR = {"winnername", "winner1name", "pbpid", "matchnum"}
_OF_A_MATCH = ("matchid", "match", "tournament", "tourneyname", "competition", "event", "round")


def holds_results(table: Table) -> bool:
    """Raises where it could be either, since a wrong guess would be stored without a complaint."""
    rows, columns = list(islice(table.rows(), SAMPLE_ROWS)), set(table.columns)
    scores = [score for row in rows if (score := score_in(row))]
    scores_change = _changes(rows, score_in) >= 0.5
    ended = sum(is_final(score) or (is_a_date(score) and scores_change) for score in scores)
    are_final = 2 * ended > len(scores)
    occasions_change = _changes(rows, _occasion) >= 0.5
    shares_an_id = _share(rows, lambda row: row.cells.get("matchid"), equal=True) > 0.5

    if columns & OF_POINTS or shares_an_id:
        if not (are_final and scores_change):
            return False
    elif columns & _OF_THE_TOUR or _changes(rows, _pairing) >= 0.5:
        return True
    elif are_final:
        if scores_change or occasions_change or len(rows) < 24:
            return True
    elif scores and occasions_change:
        return True
    elif not (
        (scores and is_final(scores[0]))
        or (len(rows) == 1 and _pairing(rows[0]))
        or occasions_change
        or _changes(rows, _occasion) > max(0.1, 2 / (len(rows) or 1))
    ):
        return False
    raise Malformed(
        "This could be a list of results or the points of a match, so nothing was stored. Say "
        "which with --rows results or --rows points. Results need a column score.",
        code="points_or_results",
    )


def _pairing(row: Row) -> frozenset[str]:
    columns = ("player1", "player2") if "player1" in row.cells else ("winner", "loser")
    names = [row.cells.get(column, "") for column in columns]
    return frozenset(map(name_key, names) if all(names) else ())


def _occasion(row: Row) -> str:
    day = re.sub(r"[ T]\d+:\d.*", "", row.cells.get("date", ""))
    return "".join([day, *(row.cells.get(column, "") for column in _OF_A_MATCH)])


def _changes(rows: Sequence[Row], key: Callable[[Row], Hashable]) -> float:
    return _share(rows, key, equal=False)


def _share(rows: Sequence[Row], key: Callable[[Row], Hashable], equal: bool) -> float:
    """Return the share of the rows whose `key` equals that of the row above, or differs from it."""
    alike = [one == next_one for one, next_one in pairwise(filter(None, map(key, rows)))]
    return alike.count(equal) / max(len(rows) - 1, 1)
