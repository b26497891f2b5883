"""A group's table, in the order of the tour finals' rule."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

from scorelog.domain.tennis.sides import Pair, Side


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


@dataclass(eq=False)
class _Row:
    player: str
    played: int = 0
    beaten: list["_Row"] = field(default_factory=list)
    sets: Pair = (0, 0)
    games: Pair = (0, 0)
    decided_by: str | None = None


def _share(figure: Pair) -> Fraction:
    return Fraction(figure[0], sum(figure) or 1)


_CRITERIA: list[tuple[str | None, Callable[[_Row], int | Fraction]]] = [
    (None, lambda row: len(row.beaten)),
    ("played", lambda row: row.played),
    ("sets", lambda row: _share(row.sets)),
    ("games", lambda row: _share(row.games)),
]
_MEETING_COUNTS_FROM = 2


def table_of(meetings: Sequence[Meeting]) -> list[dict[str, Any]]:
    rows: dict[str, _Row] = {}
    for meeting in meetings:
        both = [
            rows.setdefault(*side)
            for side in zip(meeting.sides, map(_Row, meeting.names), strict=True)
        ]
        if meeting.winner:
            both[meeting.winner - 1].beaten.append(both[2 - meeting.winner])
            for own, row in enumerate(both):
                row.played += 1
                row.sets = _plus(row.sets, meeting.sets, own)
                row.games = _plus(row.games, meeting.games, own)
    return [
        {
            "player": row.player,
            "played": row.played,
            "wins": len(row.beaten),
            "sets": row.sets,
            "games": row.games,
            "decided_by": row.decided_by,
        }
        for row in _in_order(sorted(rows.values(), key=lambda row: row.player))
    ]


def _plus(total: Pair, more: Pair, own: int) -> Pair:
    return total[0] + more[own], total[1] + more[1 - own]


def _in_order(level: list[_Row], step: int = 0, parted_by: str | None = None) -> Iterator[_Row]:
    """Order rows that are level on every criterion before `step`."""
    if len(level) == 2 and step >= _MEETING_COUNTS_FROM:
        one, two = level
        if lead := one.beaten.count(two) - two.beaten.count(one):
            yield from _decided(level if lead > 0 else level[::-1], "meeting")
            return
    if len(level) == 1 or step == len(_CRITERIA):
        yield from _decided(level, parted_by if len(level) == 1 else "level")
        return
    name, figure = _CRITERIA[step]
    for _, rows in groupby(sorted(level, key=figure, reverse=True), figure):
        yield from _in_order(list(rows), step + 1, name)


def _decided(rows: list[_Row], by: str | None) -> Iterator[_Row]:
    for row in rows:
        row.decided_by = by
        yield row
