"""Who meets whom: the rounds of a group, and the lines of a knockout's draw."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple, TypeVar

from scorelog.domain.competition.events import Qualifier

T = TypeVar("T")

THIRD_PLACE = "third"


class Pairing(NamedTuple):
    fixture: str
    round: int
    berths: tuple[int, int]


def round_robin(berths: Sequence[int], legs: int) -> Iterator[Pairing]:
    """Pair a group by the circle method, in which one stays put and the others rotate.

    A fixture's id and its first side depend only on its pair, so a late entrant changes neither.
    """
    circle: list[int | None] = [*berths, *[None] * (len(berths) % 2)]
    for round in range(1, legs * (len(circle) - 1) + 1):
        for one, two in zip(circle[: len(circle) // 2], reversed(circle), strict=False):
            if one and two:
                is_return = round >= len(circle)
                first, second = sorted((one, two), reverse=(one + two + is_return) % 2 == 0)
                yield Pairing(f"{first}v{second}", round, (first, second))
        circle.insert(1, circle.pop())


def knockout_fixture(round: int, position: int) -> str:
    """Return a knockout fixture's id. Both numbers count from 1."""
    return f"r{round}-{position}"


def knockout_fixtures(lines: int, third_place: bool) -> Iterator[str]:
    for round in range(1, lines.bit_length()):
        yield from (knockout_fixture(round, at + 1) for at in range(lines >> round))
    if third_place:
        yield THIRD_PLACE


def stage_of(sides_left: int) -> str:
    return {2: "F", 4: "SF", 8: "QF"}.get(sides_left, f"R{sides_left}")


def ranks_by_line(entrants: int) -> list[int]:
    """Return the standard places of a draw, such as 1 4 3 2. A rank beyond the last is a bye.

    The first and the second are at its two ends, and the ranks of each pair have one sum.
    """
    ranks = [1]
    while len(ranks) < entrants:
        total = 2 * len(ranks) + 1
        pairs = ((total - r, r) if at % 2 else (r, total - r) for at, r in enumerate(ranks))
        ranks = [rank for pair in pairs for rank in pair]
    return ranks


def draw_of(best_first: Sequence[T]) -> tuple[T | None, ...]:
    ranks = ranks_by_line(len(best_first))
    return tuple(best_first[rank - 1] if rank <= len(best_first) else None for rank in ranks)


def draw_after_groups(groups: Sequence[str], qualify: int) -> tuple[Qualifier | None, ...]:
    """Seed the group winners first, then the runners-up, and keep each group's own far apart."""
    line_of = {rank: at for at, rank in enumerate(ranks_by_line(len(groups) * qualify))}
    taken: dict[str, list[int]] = {group: [] for group in groups}
    ranked: list[Qualifier] = []

    def closeness(group: str, line: int) -> float:
        return sum(0.125 ** (line ^ other).bit_length() for other in taken[group])

    for place in range(1, qualify + 1):
        lines = [line_of[len(ranked) + at + 1] for at in range(len(groups))]
        tier = _best_order([[closeness(group, line) for line in lines] for group in groups])
        for line, at in zip(lines, tier, strict=True):
            taken[groups[at]].append(line)
            ranked.append(Qualifier(group=groups[at], place=place))
    return draw_of(ranked)


def _best_order(costs: Sequence[Sequence[float]]) -> list[int]:
    """Give each column a row, and swap two for as long as that lowers the sum of their costs."""
    order, improved = list(range(len(costs))), True
    while improved:
        improved = False
        for a, b in combinations(range(len(order)), 2):
            if costs[order[b]][a] + costs[order[a]][b] < costs[order[a]][a] + costs[order[b]][b]:
                order[a], order[b], improved = order[b], order[a], True
    return order
