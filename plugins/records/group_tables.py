"""The table of a group that is only named in its matches, in the order of the tour finals' rule."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from scorelog.domain.competition.table import Row, in_order, record, tour_order
from scorelog.domain.tennis.sides import Pair, Side

_COUNTS = ("sets", "games")
_ORDER = ["wins", *tour_order(_COUNTS)]


class Meeting(NamedTuple):
    game: str
    group: str | None
    round: str | None
    sides: list[str]
    """Each side's identity."""
    names: list[str]
    status: str
    score: str | None
    winner: Side | None
    sets: Pair
    games: Pair


def table_of(meetings: Sequence[Meeting]) -> list[dict[str, Any]]:
    rows: dict[str, Row] = {}
    for meeting in meetings:
        new = (Row(name, counts=dict.fromkeys(_COUNTS, (0, 0))) for name in meeting.names)
        both = list(map(rows.setdefault, meeting.sides, new))
        if meeting.winner:
            record(both, meeting.winner - 1, {"sets": meeting.sets, "games": meeting.games})
    return [
        {
            "player": row.player,
            "played": row.played,
            "wins": row.wins,
            **row.counts,
            "decided_by": None if row.decided_by == "wins" else row.decided_by,
        }
        for row in in_order(sorted(rows.values(), key=lambda row: row.player), _ORDER)
    ]
