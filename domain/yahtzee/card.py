"""The score card: which boxes five dice may go in, and for how much."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Literal, NamedTuple, get_args

from scorelog.domain.dice.outcomes import FIXED_SCORES, has_alike, outcomes

Box = Literal[
    "ones",
    "twos",
    "threes",
    "fours",
    "fives",
    "sixes",
    "three_of_a_kind",
    "four_of_a_kind",
    "full_house",
    "small_straight",
    "large_straight",
    "yahtzee",
    "chance",
]
Joker = Literal["forced", "free", "none"]

BOXES: tuple[Box, ...] = get_args(Box)
UPPER, LOWER = BOXES[:6], BOXES[6:]
UPPER_GOAL, UPPER_BONUS, YAHTZEE_BONUS = 63, 35, 100


class Card(NamedTuple):
    boxes: dict[Box, int]
    """The filled ones."""
    yahtzee_bonus: int = 0

    @property
    def upper_subtotal(self) -> int:
        return sum(self.boxes.get(box, 0) for box in UPPER)

    @property
    def upper_bonus(self) -> int:
        return UPPER_BONUS if self.upper_subtotal >= UPPER_GOAL else 0

    @property
    def total(self) -> int:
        return sum(self.boxes.values()) + self.upper_bonus + self.yahtzee_bonus

    @property
    def has_scored_a_yahtzee(self) -> bool:
        return bool(self.boxes.get("yahtzee"))


def choices(filled: Collection[Box], dice: Sequence[int], joker: Joker) -> dict[Box, int]:
    """The boxes allowed now, with what each would score."""
    scores = dict(_plain_scores(tuple(sorted(dice))))
    allowed = [box for box in BOXES if box not in filled]
    if joker != "none" and "yahtzee" in filled and has_alike(dice, 5):
        matching = UPPER[dice[0] - 1]
        if matching in filled:
            scores |= {box: FIXED_SCORES[box] for box in LOWER if box in FIXED_SCORES}
        if joker == "forced" and matching not in filled:
            allowed = [matching]
        elif joker == "forced":
            allowed = [box for box in allowed if box in LOWER] or allowed
    return {box: scores[box] for box in allowed}


@cache
def _plain_scores(dice: tuple[int, ...]) -> dict[Box, int]:
    lower = outcomes(dice)
    upper = {box: face * dice.count(face) for face, box in enumerate(UPPER, 1)}
    return upper | {box: lower[box] for box in LOWER}


def yahtzee_bonus(card: Card, dice: Sequence[int], joker: Joker) -> int:
    earned = joker != "none" and card.has_scored_a_yahtzee and has_alike(dice, 5)
    return YAHTZEE_BONUS if earned else 0
