"""A match's final score, as a row of a sheet has it."""

import re
from collections.abc import Sequence

from scorelog.domain.tennis.notation import read_score
from scorelog.plugins.tennis.listing import ending_in
from scorelog.services.importers.tables import Row

_SCORE = ("score", "result", "finalscore")
SCORE_COLUMNS = {*_SCORE, "set1", "w1"}
_SETS = range(1, 6)
_STATUS = ("status", "comment")
_MADE_A_DATE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}( [\d:]+)?|\d+:\d\d:\d\d|4\d{4}"
    r"|\d\d?\.?[- ][^\W\d]{3}\.?([- ]\d+)?|[^\W\d]{3}\.?[- ]\d\d?"
)


def is_final(score: str) -> bool:
    """Whether it looks like the score of a whole match, and not of a game or a set in play."""
    sets, ending = read_score(score[:200])
    games = [done.games for done in sets]
    if not all(games) or score.isdecimal():
        return False
    are_over = [6 <= max(pair) < 15 and pair[0] != pair[1] for pair in filter(None, games)]
    return bool(ending or (are_over and all(are_over)))


def score_in(row: Row) -> str:
    """It is in one column, in one for each set, or in two for each: `W1`, `L1`, `W2`."""
    return " ".join(score_cells(row))


def score_cells(row: Row) -> list[str]:
    cells = row.cells
    games = ((cells.get(f"w{n}"), cells.get(f"l{n}")) for n in _SETS)
    sets = [cells.get(f"set{n}") for n in _SETS] + [
        f"{w}-{lost}" for w, lost in games if w and lost
    ]
    found = list(filter(None, [first_filled(row, _SCORE)] if first_filled(row, _SCORE) else sets))
    ending = ending_in(status) if (status := first_filled(row, _STATUS)) else None
    return [*found, ending] if ending and not read_score(" ".join(found)[:200]).ending else found


def is_a_date(cell: str) -> bool:
    """As a spreadsheet makes of `6-4`, `6/4` or `6:4`."""
    return _MADE_A_DATE.fullmatch(cell) is not None and not read_score(cell).ending


def first_filled(row: Row, columns: Sequence[str]) -> str:
    return next(filter(None, map(row.cells.get, columns)), "")
