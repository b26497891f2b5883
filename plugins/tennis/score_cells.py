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
OF_THE_SCORE = {*_SCORE, *(f"{name}{n}" for name in ("set", "w", "l") for n in _SETS), *_STATUS}
_FORFEIT = re.compile(r"forfeit(ed)?|no[- ]?show", re.IGNORECASE)
_PLAYED = re.compile(r"completed?|finished|final|played|done|confirmed|ok", re.IGNORECASE)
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
    found = written_cells(row)
    ending = ending_in(status) if (status := first_filled(row, _STATUS)) else None
    if is_forfeit(row) or ending == "walkover":
        # Clubs write a nominal score such as 6-0 6-0 beside it. Any other shows that play began.
        score = " ".join(found)
        return [score, "def."] if re.search("[1-9]", score) and not is_final(score) else ["w/o"]
    return [*found, ending] if ending and not read_score(" ".join(found)[:200]).ending else found


def is_forfeit(row: Row) -> bool:
    return _FORFEIT.fullmatch(first_filled(row, _STATUS)) is not None


def unknown_status(row: Row) -> str | None:
    status = row("status")
    is_known = not status or ending_in(status) or is_forfeit(row) or _PLAYED.fullmatch(status)
    return None if is_known else status


def written_cells(row: Row) -> list[str]:
    cells = row.cells
    if score := first_filled(row, _SCORE):
        return [score]
    games = ((cells.get(f"w{n}"), cells.get(f"l{n}")) for n in _SETS)
    sets = [cells.get(f"set{n}") for n in _SETS]
    return [*filter(None, sets), *(f"{won}-{lost}" for won, lost in games if won and lost)]


def is_a_date(cell: str) -> bool:
    """As a spreadsheet makes of `6-4`, `6/4` or `6:4`."""
    return _MADE_A_DATE.fullmatch(cell) is not None and not read_score(cell).ending


def first_filled(row: Row, columns: Sequence[str]) -> str:
    return next(filter(None, map(row.cells.get, columns)), "")
