from collections import Counter
from itertools import product

import pytest

from scorelog.domain.dice import outcomes
from tests.support.stories import UNDO, given

SHAKER = {"kind": "dice"}


def roll(*dice):
    return {"type": "roll", "dice": dice}


@pytest.mark.parametrize(
    ("dice", "scores"),
    [((5, 5, 4, 4, 5), [23, 0, 25, 0, 0, 0, 23]), ((5, 6, 3, 4, 1), [0, 0, 0, 30, 0, 0, 19])],
)
def test_a_roll_gives_its_outcome_table(dice, scores):
    assert list(given(SHAKER, roll(*dice)).view["outcomes"].values()) == scores


def test_the_boxes_sum_rightly_over_all_rolls():
    sums = Counter()
    for dice in product(range(1, 7), repeat=5):
        sums.update(outcomes(dice))
    assert sums == {
        "three_of_a_kind": 28_980,
        "four_of_a_kind": 2_730,
        "full_house": 7_500,
        "small_straight": 36_000,
        "large_straight": 9_600,
        "yahtzee": 300,
        "chance": 136_080,
    }


def test_the_event_records_the_dice_that_fell():
    story = given(SHAKER, *[{"type": "roll"}] * 20)
    assert {die for fact in story.facts[1:] for die in fact.event.dice} == {1, 2, 3, 4, 5, 6}
    story.when(UNDO).then(rolls=19, dice=list(story.facts[19].event.dice))


@pytest.mark.parametrize(
    ("dice", "because"),
    [
        ((1, 2, 3, 4, 5, 6), "five dice, not 6"),
        ((1, 2, 3, 4, 7), "#5: A die shows 1 to 6, not 7"),
        ((), "not 0"),
    ],
)
def test_impossible_dice_are_refused(dice, because):
    given(SHAKER).refuses(roll(*dice), because)
