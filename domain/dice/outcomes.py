"""What five dice are worth in each of the seven lower boxes."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, StrictInt

from scorelog.domain.errors import Malformed

FACES = range(1, 7)
FIXED_SCORES = {"full_house": 25, "small_straight": 30, "large_straight": 40, "yahtzee": 50}

Dice = tuple[int, ...]


def _face(number: int) -> int:
    if number not in FACES:
        raise Malformed(f"A die shows 1 to 6, not {number}.", code="not_a_die", die=number)
    return number


def _five(dice: Dice) -> Dice:
    if len(dice) != 5:
        raise Malformed(
            f"A roll has five dice, not {len(dice)}.", code="not_five_dice", count=len(dice)
        )
    return dice


Die = Annotated[StrictInt, AfterValidator(_face)]
FiveDice = Annotated[tuple[Die, ...], AfterValidator(_five)]


def has_alike(dice: Sequence[int], count: int) -> bool:
    return max(Counter(dice).values()) >= count


def is_full_house(dice: Sequence[int]) -> bool:
    return sorted(Counter(dice).values()) == [2, 3]


def has_run(dice: Sequence[int], length: int) -> bool:
    return any(set(range(low, low + length)) <= set(dice) for low in dice)


def outcomes(dice: Sequence[int]) -> dict[str, int]:
    _five(tuple(map(_face, dice)))
    qualifies = {
        "three_of_a_kind": has_alike(dice, 3),
        "four_of_a_kind": has_alike(dice, 4),
        "full_house": is_full_house(dice),
        "small_straight": has_run(dice, 4),
        "large_straight": has_run(dice, 5),
        "yahtzee": has_alike(dice, 5),
        "chance": True,
    }
    return {box: FIXED_SCORES.get(box, sum(dice)) if met else 0 for box, met in qualifies.items()}
