from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

from scorelog.domain.errors import Malformed
from scorelog.domain.messages import parse
from scorelog.domain.poker import equity as module
from scorelog.domain.poker.best import best_five
from scorelog.domain.poker.cards import NAMES, names
from scorelog.domain.poker.equity import EquityQuestion, equity
from scorelog.domain.poker.evaluator import evaluators
from scorelog.domain.poker.rules import rule_set


def asked(*hands, **options):
    return equity(parse(EquityQuestion, {"hands": hands, **options}))


@pytest.mark.parametrize(
    ("hands", "board", "counts"),
    [
        (("AsAh", "KsKh"), "", (1_410_336, 9_308, 292_660)),
        (("AsKs", "QdQc"), "", (787_966, 6_732, 917_606)),
        (("AhKh", "QsQc"), "Qh7h2c", (253, 0, 737)),
        (("AhKh", "QsQc"), "Qh7h2c3h4d", (1, 0, 0)),
    ],
)
def test_boards_won_tied_and_lost(hands, board, counts):
    answer = asked(*hands, board=board)
    first, second = answer.hands
    assert (first.wins, first.ties, second.wins) == counts
    assert (answer.exact, answer.boards) == (True, sum(counts))
    assert first.equity == pytest.approx((counts[0] + counts[1] / 2) / sum(counts))


PINEAPPLE = rule_set("omaha").model_copy(update={"hole_cards": 3, "must_use": 3})
LOW_HOLDEM = rule_set("deuce-to-seven").model_copy(update={"hole_cards": 2, "board_cards": 5})


@pytest.mark.parametrize(
    "rules", [*map(rule_set, ["holdem", "short-deck", "omaha-hi-lo"]), PINEAPPLE, LOW_HOLDEM]
)
@pytest.mark.parametrize("seed", range(3))
def test_equity_is_what_going_through_every_board_gives(rules, seed):
    deck = [card for card, name in enumerate(NAMES) if name[0] in rules.deck]
    two_suits = Random(seed).sample(
        [card for card in deck if card % 4 < 2], 3 + 3 * rules.hole_cards
    )
    board, hands = two_suits[:3], [two_suits[3 + at :: 3] for at in range(3)]
    runouts = list(combinations(set(deck) - set(two_suits), 2))
    shares = [Fraction(0)] * 3
    for runout in runouts:
        halves = []
        for evaluator in evaluators(rules):
            best = [best_five(evaluator, hand, [*board, *runout], rules.must_use) for hand in hands]
            if top := max(five.strength if five else 0 for five in best):
                halves.append([at for at, five in enumerate(best) if five and five.strength == top])
        for winners in halves:
            for at in winners:
                shares[at] += Fraction(1, len(halves) * len(winners) * len(runouts))
    answer = asked(*map(names, hands), board=names(board), rules=rules)
    assert [hand.equity for hand in answer.hands] == pytest.approx(shares)


def test_a_sample_is_repeatable_and_within_its_stated_error(monkeypatch):
    exact = asked("AsKs", "QdQc").hands[0].equity
    monkeypatch.setattr(module, "MOST_ROWS", 5_000)
    samples = [asked("AsKs", "QdQc", seed=seed) for seed in range(20)]
    assert samples[3] == asked("AsKs", "QdQc", seed=3) != samples[4]
    assert not any(sample.exact for sample in samples)
    assert all(0.01 < sample.hands[0].error < 0.02 for sample in samples)
    assert sum(abs(s.hands[0].equity - exact) <= s.hands[0].error for s in samples) >= 17


@pytest.mark.parametrize(
    ("hands", "because"),
    [
        (("AsAh", "AsKh"), "AS appears twice"),
        (("AsAh", "Kh"), "hand 2 has 1"),
        (("AsAh",), "at least 2"),
    ],
)
def test_impossible_hands_are_refused(hands, because):
    with pytest.raises(Malformed, match=because):
        asked(*hands)
