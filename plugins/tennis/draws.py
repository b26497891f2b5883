"""What the matches of one draw show of each other's length.

Points that stop when a side has two sets are a whole best-of-three, or a best-of-five cut short.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from scorelog.domain.players import name_key
from scorelog.domain.tennis.formats import Format, parse_format
from scorelog.domain.tennis.score import Score
from scorelog.plugins.tennis.fitting import USUAL_FORMATS
from scorelog.services.importers.tables import Row

ENOUGH_TO_SHOW_THREE = 5
# The slam form's ids end in the draw, then the round and the match: 2019-usopen-1101, -WS101.
_SLAM_ID = re.compile(r"(\d{4}-[a-z]+-(?:\d|[a-z]{2}))\d{3}", re.IGNORECASE)
_OF_THREE = [parse_format(c) for c in USUAL_FORMATS if c.startswith("SET3") and "NOAD" not in c]


def draw_of(match: Row) -> tuple[str, ...]:
    in_id = _SLAM_ID.fullmatch(match("matchid"))
    return in_id[1] if in_id else "", match("eventname"), match("event"), match("draw")


def lengths_shown(matches: Iterable[tuple[Row, Sequence[Row]]]) -> dict[tuple[str, ...], int]:
    """Return 3 or 5 for each draw that shows it. A file of men's and women's matches may not."""
    counts: defaultdict[tuple[str, ...], Counter[int | None]] = defaultdict(Counter)
    for match, rows in matches:
        counts[draw_of(match)][_length_of(rows)] += 1
    lengths = {}
    for draw, count in counts.items():
        if count[5] and count[3] <= 1 + count[5] // 4:
            lengths[draw] = 5
        elif not count[5] and count[3] >= ENOUGH_TO_SHOW_THREE:
            lengths[draw] = 3
    return lengths


def _length_of(rows: Sequence[Row]) -> int | None:
    """Return 3 if the points end a best-of-three, 5 if they go on past any, and otherwise None."""
    cells = (row.cells.get("pointwinner") or row.cells.get("winner", "") for row in rows)
    names = [name_key(cell) for cell in cells if cell not in ("", "0")]
    winners = [1 if name == names[0] else 2 for name in names]
    shortest: int | None = 5
    for format in _OF_THREE:
        if (ends := _ends_after(format, winners)) == len(winners):
            return 3
        shortest = shortest if ends else None
    return shortest


def _ends_after(format: Format, winners: list[int]) -> int | None:
    score = Score.at_love(format, opener=1)
    for played, winner in enumerate(winners, 1):
        if (score := score.after_point(winner)).winner:
            return played
    return None
