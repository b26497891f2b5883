"""The exact best solitaire strategy, by working back from the full card.

Between turns, all that matters is which boxes are filled, the upper subtotal as far as 63, and
whether the Yahtzee box holds 50. The strategy is the points still to come in each such state.
"""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from scorelog.domain.yahtzee import keeps
from scorelog.domain.yahtzee.card import (
    BOXES,
    UPPER,
    UPPER_BONUS,
    UPPER_GOAL,
    YAHTZEE_BONUS,
    Joker,
    choices,
)
from scorelog.domain.yahtzee.keeps import ROLLS, ROW, Values

Ints = NDArray[np.intp]
Strategy = Values
"""Indexed by the filled boxes as bits, the upper subtotal, and 1 if a Yahtzee was scored."""

SHAPE = (1 << len(BOXES), UPPER_GOAL + 1, 2)
_YAHTZEE = BOXES.index("yahtzee")
_FIVE_ALIKE = slice(-6, None)  # With the fewest faces, they are the last rolls.
_POINTS = np.array([list(choices((), dice, "none").values()) for dice in ROLLS]).T
_NOT_ALLOWED = -1


def solve(
    joker: Joker, progress: Callable[[int, int], None] = lambda done, total: None
) -> Strategy:
    strategy = np.zeros(SHAPE)
    full_card = SHAPE[0] - 1
    for filled in reversed(range(full_card)):
        upper, scored = states_with(filled)
        # Subtotals from which the bonus is out of reach are all worth what 0 is.
        hopeless = (upper > 0) & (upper + _most_to_come(filled) < UPPER_GOAL)
        distinct = upper[~hopeless], scored[~hopeless]
        best = np.full((len(ROLLS), len(distinct[0])), -np.inf)
        for _, worth in worth_of_boxes(strategy, joker, filled, *distinct):
            np.maximum(best, worth, out=best)
        first_roll = keeps.with_a_reroll(keeps.with_a_reroll(best))
        strategy[filled, *distinct] = keeps.FIRST_ROLL @ first_roll
        strategy[filled, upper[hopeless], scored[hopeless]] = strategy[filled, 0, scored[hopeless]]
        progress(full_card - filled, full_card)
    return strategy


def states_with(filled: int) -> tuple[Ints, Ints]:
    """The upper subtotals and Yahtzee flags that can go with these filled boxes."""
    subtotals = _subtotals(filled & (1 << len(UPPER)) - 1)
    flags = 1 + (filled >> _YAHTZEE & 1)
    return np.tile(subtotals, flags), np.repeat(np.arange(flags), len(subtotals))


def worth_of_boxes(
    strategy: Strategy, joker: Joker, filled: int, upper: Ints, scored: Ints
) -> Iterator[tuple[int, Values]]:
    """For each open box: the points still to come if a roll goes there, a row a roll."""
    points = _points(joker, filled)
    further_yahtzees = joker != "none" and filled >> _YAHTZEE & 1
    for box in range(len(BOXES)):
        if filled >> box & 1:
            continue
        after = strategy[filled | 1 << box]
        if box < len(UPPER):
            gains = (box + 1) * np.arange(6)[:, None]
            subtotal = np.minimum(upper + gains, UPPER_GOAL)
            bonus = UPPER_BONUS * ((subtotal == UPPER_GOAL) & (upper < UPPER_GOAL))
            worth = (gains + bonus + after[subtotal, scored]).take(points[box] // (box + 1), axis=0)
        else:
            worth = points[box, :, None].astype(float) + after[upper, scored]
        if box == _YAHTZEE:
            worth[_FIVE_ALIKE] += after[upper, 1] - after[upper, 0]
        elif further_yahtzees:
            worth[_FIVE_ALIKE] += YAHTZEE_BONUS * scored
            worth[_FIVE_ALIKE][points[box, _FIVE_ALIKE] == _NOT_ALLOWED] = -np.inf
        yield box, worth


def _points(joker: Joker, filled: int) -> Ints:
    """A row a box and a column a roll. Only a further Yahtzee scores by the state of the card."""
    if joker == "none" or not filled >> _YAHTZEE & 1:
        return _POINTS
    names = {name for box, name in enumerate(BOXES) if filled >> box & 1}
    points = _POINTS.copy()
    for dice in ROLLS[_FIVE_ALIKE]:
        allowed = choices(names, dice, joker)
        points[:, ROW[dice]] = [allowed.get(name, _NOT_ALLOWED) for name in BOXES]
    return points


def _most_to_come(filled: int) -> int:
    return sum(5 * (box + 1) for box in range(len(UPPER)) if not filled >> box & 1)


@cache
def _subtotals(filled: int) -> Ints:
    reachable = {0}
    for face in range(1, 7):
        if filled >> face - 1 & 1:
            reachable = {min(sum + face * n, UPPER_GOAL) for sum in reachable for n in range(6)}
    return np.array(sorted(reachable))
