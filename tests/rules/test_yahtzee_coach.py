from statistics import mean, stdev

import pytest

from scorelog.domain.yahtzee import solver
from scorelog.domain.yahtzee.card import BOXES
from scorelog.domain.yahtzee.coach import advise, best_move, review
from tests.support.stories import UNDO, given, real_dice, roll, score, turn

pytestmark = pytest.mark.slow
VALUES = {"forced": 254.5877287, "free": 254.5896095, "none": 245.8707745}


@pytest.mark.parametrize("joker", VALUES)
def test_the_empty_card_is_worth_the_published_value(solved, joker):
    advice = advise(solved(joker), given(real_dice(joker)).state)
    assert advice.expected == pytest.approx(VALUES[joker], abs=1e-6)


def test_the_table_has_the_known_size(solved):
    assert sum(len(solver.states_with(filled)[0]) for filled in range(2**13 - 1)) == 536_320
    assert solved("forced").nbytes == 8 * 2**20


@pytest.mark.parametrize(
    ("before", "best", "expected"),
    [
        ([roll("11666")], {"keep": (6, 6, 6)}, 265.1155),
        ([roll("11666")] * 3, {"box": "full_house"}, 253.9112),
        ([roll("11346")] * 2, {"keep": (3, 4)}, 245.1650),
        ([*(turn("12346", box) for box in BOXES[:-1]), roll("13456")], {"keep": (5, 6)}, 23.75),
    ],
)
def test_the_best_move(solved, before, best, expected):
    advice = advise(solved("free"), given(real_dice("free"), *before).state)
    assert (advice.best.model_dump(), advice.expected) == (best, pytest.approx(expected, abs=5e-5))
    ranked = [round(option.expected, 9) for option in advice.options]
    assert ranked == sorted(ranked, reverse=True)


def test_advice_offers_only_what_the_rules_allow(solved):
    story = given(real_dice(), turn("66666", "yahtzee"), *[roll("22222")] * 3)
    assert [option.box for option in advise(solved("forced"), story.state).options] == ["twos"]


@pytest.mark.parametrize("joker", VALUES)
def test_games_played_by_the_coach_average_the_solved_value(solved, joker):
    """Luck, measured by the solver itself, is taken out too: that leaves no room for any error."""
    totals = []
    for seed in range(150):
        story = given({"kind": "yahtzee", "players": ["Ann"], "joker": joker}, seed=seed)
        while not story.state.finished:
            table, move = story.state, best_move(solved(joker), story.state)
            story.when(move)
            if move.type == "score":
                promised = table.card.total + advise(solved(joker), table).expected
                rest = 0 if story.state.finished else advise(solved(joker), story.state).expected
                assert story.state.card.total + rest == pytest.approx(promised)
        totals.append(story.state.card.total)
    assert mean(totals) == pytest.approx(VALUES[joker], abs=3 * stdev(totals) / len(totals) ** 0.5)


def test_a_review_gives_the_cost_of_each_decision_that_stands(solved):
    story = given(
        real_dice("free"), turn("11666", "ones"), UNDO, roll("66612") | {"keep": [6, 6, 6]}
    )
    story.when(roll("66613"), score("chance"))
    found = review(solved("free"), story.facts)
    first, second, third = found.decisions
    assert (first.cost, first.assumed, second.cost, second.assumed) == (0, False, 0, True)
    assert (third.chosen.box, third.best.box) == ("chance", "sixes")
    assert found.costs == [pytest.approx(third.best.expected - third.chosen.expected)]


@pytest.mark.parametrize(("keep", "best", "cost"), [(None, "box", 0), ([], "keep", 11.2)])
def test_of_a_turns_only_real_dice_just_the_box_is_judged(solved, keep, best, cost):
    story = given(real_dice("free"), roll("11666") | {"keep": keep}, score("full_house"))
    [decision] = review(solved("free"), story.facts).decisions
    assert (hasattr(decision.best, best), round(decision.cost, 1)) == (True, cost)
