"""The odds of a reroll. Arrays have a row a set of dice, and a column a situation.

Sets of zero to five dice form a lattice, a die at a time. Going down it averages over the next
die; going up it picks the best dice to keep. Both are far cheaper than treating a roll at once.
"""

from itertools import combinations, combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from scorelog.domain.dice.outcomes import FACES, Dice

Values = NDArray[np.float64]

# Sets with more different faces come first, so that those with an n-th face are one slice.
BY_SIZE = [
    sorted(combinations_with_replacement(FACES, size), key=lambda dice: -len(set(dice)))
    for size in range(6)
]
ROLLS = BY_SIZE[5]
ROW: dict[Dice, int] = {dice: row for level in BY_SIZE for row, dice in enumerate(level)}


def _one_die_more(size: int) -> Values:
    chances = np.zeros((len(BY_SIZE[size]), len(BY_SIZE[size + 1])))
    for row, dice in enumerate(BY_SIZE[size]):
        chances[row, [ROW[tuple(sorted((*dice, face)))] for face in FACES]] = 1 / 6
    return chances


def _one_die_fewer(size: int) -> list[NDArray[np.intp]]:
    """For each n: the rows that are left when a die of its n-th face is taken from each set."""
    fewer = [sorted({ROW[part] for part in combinations(dice, size - 1)}) for dice in BY_SIZE[size]]
    return [np.array([rows[n] for rows in fewer if len(rows) > n]) for n in range(size)]


_MORE = [_one_die_more(size) for size in range(5)]
_FEWER = {size: _one_die_fewer(size) for size in range(1, 6)}
FIRST_ROLL: Values = np.linalg.multi_dot(_MORE)[0]


def worth_of_keeps(of_rolls: Values) -> list[Values]:
    """By number of dice kept: the mean of `of_rolls` over the ways in which the rest can fall."""
    levels = [of_rolls]
    for chances in reversed(_MORE):
        levels.append(chances @ levels[-1])
    return levels[::-1]


def with_a_reroll(of_rolls: Values) -> Values:
    """What each roll is worth if its best part may be kept and the rest thrown again."""
    levels = worth_of_keeps(of_rolls.copy())
    for size in range(1, 6):
        for rows in _FEWER[size]:
            best = levels[size][: len(rows)]
            np.maximum(best, levels[size - 1].take(rows, axis=0), out=best)
    return levels[5]
