"""Dates in any spelling, without guessing between day and month."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache, partial

from dateutil import parser

from scorelog.domain.errors import Malformed

_NUMERIC = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?\d\d", re.ASCII)
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_DEFAULTS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, tzinfo=UTC))


def day_comes_first(column: Iterable[str]) -> bool | None:
    """Whether a column's dates have the day before the month, if any of them shows it."""
    shown = set()
    for found in filter(None, map(_NUMERIC.match, column)):
        if int(found[1]) > 12 or found[2] == ".":
            shown.add(True)
        if int(found[3]) > 12:
            shown.add(False)
    return shown.pop() if len(shown) == 1 else None


def depends_on_order(text: str) -> bool:
    """Whether a date is another if its day and month change places."""
    found = _NUMERIC.match(text)
    return bool(
        found and int(found[1]) != int(found[3]) and max(int(found[1]), int(found[3])) <= 12
    )


@lru_cache(maxsize=4096)
def read_date(text: str, day_first: bool | None, other_way_out: str = "") -> date | None:
    if not text:
        return None
    if re.fullmatch(r"\d{5}", text):
        return _SPREADSHEET_EPOCH + timedelta(days=int(text))
    numeric = _NUMERIC.match(text)
    if day_first is None and depends_on_order(text):
        advice = ", or ".join(filter(None, ["Write it as year-month-day", other_way_out]))
        raise Malformed(
            f'"{text}" could be two dates. {advice}.', code="ambiguous_date", given=text
        )
    read = partial(parser.parse, text, dayfirst=bool(numeric and day_first), ignoretz=True)
    try:
        # Two different defaults show whether the text leaves a part out.
        [found] = {read(default=default).date() for default in _DEFAULTS}
    except (ValueError, ArithmeticError):
        raise Malformed(
            f'"{text}" is not a date. Write it as year-month-day.', code="not_a_date", given=text
        ) from None
    return found
