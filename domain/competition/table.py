"""A group's table: its rows, and the steps that put them in order."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby

Counts = Mapping[str, tuple[int, int]]
"""What a game counts, such as sets, with one figure for each side."""

PLAIN_STEPS = ("points", "wins", "played", "meeting", "meeting_of_two")
_WAYS = ("_share", "_difference")


@dataclass(eq=False)
class Row:
    player: str
    played: int = 0
    wins: int = 0
    draws: int = 0
    points: float = 0
    counts: dict[str, tuple[int, int]] = field(default_factory=dict)
    """Each count as won and lost."""
    against: Counter["Row"] = field(default_factory=Counter)
    """By opponent, two for each win and one for each draw."""
    decided_by: str | None = None
    """The step that parted it from the last row that was level with it, or `level`."""

    def add_points(self, points: float) -> None:
        self.points = round(self.points + points, 6)


def record(rows: Sequence[Row], winner: int | None, counts: Counts) -> None:
    """Add a game to the rows of its two sides. `winner` is 0 or 1, or None for a draw."""
    for own, row in enumerate(rows):
        row.played += 1
        row.wins += winner == own
        row.draws += winner is None
        row.against[rows[1 - own]] += 2 * (winner == own) + (winner is None)
        for name, figures in counts.items():
            won, lost = row.counts.get(name, (0, 0))
            row.counts[name] = won + figures[own], lost + figures[1 - own]


def tour_order(counts: Iterable[str]) -> list[str]:
    """Return the order of the tour finals, which goes back to the meeting whenever two are left."""
    shares = (step for count in counts for step in (count, "meeting_of_two"))
    return ["points", "played", "meeting_of_two", *shares]


def steps_for(counts: Iterable[str]) -> list[str]:
    """Return every step that can order a table. A count's name alone stands for its share."""
    return [*PLAIN_STEPS, *(count + way for count in counts for way in ("", *_WAYS))]


def count_in(step: str) -> str:
    return step.removesuffix(_WAYS[0]).removesuffix(_WAYS[1])


def in_order(rows: Sequence[Row], steps: Sequence[str]) -> list[Row]:
    """Order rows, best first, and note what decided each. Level ones stay as they are given."""
    # Those whom the later steps leave level may be parted by their own meetings after all.
    return list(_ordered(rows, [*steps, *["meeting"] * ("meeting" in steps)], parted_by=None))


def _ordered(level: Sequence[Row], steps: Sequence[str], parted_by: str | None) -> Iterator[Row]:
    if len(level) == 1 or not steps:
        for row in level:
            row.decided_by = parted_by if len(level) == 1 else "level"
            yield row
        return
    step, figures = steps[0], {row: _figure(steps[0], row, level) for row in level}
    for _, found in groupby(sorted(level, key=figures.__getitem__, reverse=True), figures.get):
        still_level = list(found)
        # Fewer rows have other meetings among themselves, so that step is taken again.
        again = step == "meeting" and len(still_level) < len(level)
        yield from _ordered(still_level, steps[not again :], step.removesuffix("_of_two"))


def _figure(step: str, row: Row, level: Sequence[Row]) -> float | Fraction:
    match step:
        case "points" | "wins" | "played":
            return float(getattr(row, step))
        case "meeting_of_two" if len(level) > 2:
            return 0
        case "meeting" | "meeting_of_two":
            return sum(row.against[other] for other in level)
    count = step if step in row.counts else count_in(step)
    won, lost = row.counts.get(count, (0, 0))
    return won - lost if step == count + _WAYS[1] else Fraction(won, won + lost or 1)
