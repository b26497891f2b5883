import csv
from collections import Counter
from importlib import resources
from itertools import chain, combinations
from random import Random

import numpy as np
import pytest

from scorelog.domain.errors import Malformed
from scorelog.domain.poker import HandResult, PokerHand, rule_set, rules_from_toml
from scorelog.domain.poker.batch import rank_hands
from scorelog.domain.poker.cards import NAMES, RANKS, names, parse_cards
from scorelog.domain.poker.evaluator import evaluators
from scorelog.domain.poker.rules import CATEGORIES, shipped_rules
from tests.support.needs import outside_data
from tests.support.stories import UNDO, given

KATA = [
    ("2H 3H 4H 5H 6H", "KS AS TS QS JS", "LOSS"),
    ("2H 3H 4H 5H 6H", "AS AD AC AH JD", "WIN"),
    ("AS AH 2H AD AC", "JS JD JC JH 3D", "WIN"),
    ("2S AH 2H AS AC", "JS JD JC JH AD", "LOSS"),
    ("2S AH 2H AS AC", "2H 3H 5H 6H 7H", "WIN"),
    ("AS 3S 4S 8S 2S", "2H 3H 5H 6H 7H", "WIN"),
    ("2H 3H 5H 6H 7H", "2S 3H 4H 5S 6C", "WIN"),
    ("2S 3H 4H 5S 6C", "3D 4C 5H 6H 2S", "TIE"),
    ("2S 3H 4H 5S 6C", "AH AC 5H 6H AS", "WIN"),
    ("2S 2H 4H 5S 4C", "AH AC 5H 6H AS", "LOSS"),
    ("2S 2H 4H 5S 4C", "AH AC 5H 6H 7S", "WIN"),
    ("6S AD 7H 4S AS", "AH AC 5H 6H 7S", "LOSS"),
    ("2S AH 4H 5S KC", "AH AC 5H 6H 7S", "LOSS"),
    ("2S 3H 6H 7S 9C", "7H 3C TH 6H 9S", "LOSS"),
    ("4S 5H 6H TS AC", "3S 5H 6H TS AC", "WIN"),
    ("2S AH 4H 5S 6C", "AD 4C 5H 6H 2C", "TIE"),
    ("KS KH KD 2S 2C", "JS JH JD AS AC", "WIN"),
    ("KS KH QD QS 2C", "KS KD QD QC 5C", "LOSS"),
    ("QD QS AS AH 2C", "KS KD QD QC 5C", "WIN"),
    ("AS QS TS KS JS", "KD QD JD TD 9D", "WIN"),
    ("AS QS TS KS JS", "AH QH TH KH JH", "TIE"),
    ("AS QS TS KS JS", "7H 7C 7D 7S JH", "WIN"),
]
ACES_HIGH = (resources.files("scorelog.domain.poker") / "rulesets/aces-high.toml").read_text()


def compare(*hands):
    return {"type": "compare", "hands": hands}


def deck_of(rules):
    return [card for card, name in enumerate(NAMES) if name[0] in rules.deck]


@pytest.mark.parametrize(("hand", "opponent", "result"), KATA)
def test_the_kata(hand, opponent, result):
    assert PokerHand(hand).compare_to(PokerHand(opponent)) is HandResult[result]
    assert PokerHand(opponent).compare_to(PokerHand(hand)) == -HandResult[result]
    assert given({"kind": "poker"}, compare(hand, opponent)).view["last"]["result"] == result


def test_hands_sort_with_pythons_operators():
    low, pair, flush = map(PokerHand, ["KS 2H 5C JD TD", "2S 2H 5C JD TD", "2S 4S 5S JS TS"])
    assert sorted([flush, low, pair]) == [low, pair, flush]
    assert low < pair <= flush
    assert len({low, PokerHand("KD 2S 5H JC TC")}) == 1
    assert [int(result) for result in (HandResult.WIN, HandResult.LOSS, HandResult.TIE)] == [
        1,
        -1,
        0,
    ]


@pytest.mark.parametrize(
    ("cards", "rules", "category"),
    [
        ("AS KH QC JD TD", "aces-high", "straight"),
        ("AS 2H 3C 4D 5D", "aces-high", "high_card"),
        ("AS 2H 3C 4D 5D", "holdem", "straight"),
        ("QS KH AC 2D 3D", "holdem", "high_card"),
        ("AS 6H 7C 8D 9D", "short-deck", "straight"),
        ("AS 2H 3C 4D 5D", "deuce-to-seven", "high_card"),
        ("AS 2S 3S 4S 5S", "razz", "high_card"),
    ],
)
def test_aces_play_as_the_rules_say(cards, rules, category):
    assert PokerHand(cards, rules).category == category


def test_in_short_deck_a_flush_beats_a_full_house():
    assert PokerHand("6S 7S 8S 9S JS", "short-deck") > PokerHand("AS AH AC KD KS", "short-deck")


def test_one_changed_line_makes_two_pair_beat_three_of_a_kind():
    changed = ACES_HIGH.replace('"three_of_a_kind", "two_pair"', '"two_pair", "three_of_a_kind"')
    hands = "2S 2H 3C 3D 4S", "AS AH AC KD QS"
    for text, result in ((ACES_HIGH, "LOSS"), (changed, "WIN")):
        story = given(
            {"kind": "poker", "rules": rules_from_toml(text).model_dump()}, compare(*hands)
        )
        assert story.view["last"]["result"] == result


@pytest.mark.parametrize(
    ("old", "new", "because"),
    [
        ('"flush", ', "", 'omits "flush"'),
        ('"flush", ', '"flush", "flush", ', 'lists "flush" too often'),
        ('"flush"', '"flash"', "not 'flash'"),
        ("hole_cards = 5", "hole_cards = 3", "five to seven"),
        ("hole_cards", "hole_crads", "hole_crads: There is no such field"),
        ("[high]", "[high", "not valid TOML.*line"),
    ],
)
def test_a_bad_rules_file_is_refused_with_the_cause(old, new, because):
    with pytest.raises(Malformed, match=because):
        rules_from_toml(ACES_HIGH.replace(old, new))


@pytest.mark.parametrize(
    "typed",
    [
        "AS TH 2C",
        "As Th 2c",
        "as,10h, 2c",
        "AS10H2C",
        "A♠ 10♥ 2♣",
        "A♠\ufe0fT♥\ufe0f2♣\ufe0f",
        ["As", "Th", "2c"],
    ],
)
def test_cards_are_read_as_people_type_them(typed):
    assert names(parse_cards(typed)) == ["AS", "TH", "2C"]


@pytest.mark.parametrize(
    ("cards", "because"),
    [
        ("1S 2H 3C 4D 5D", '"1S" is not a card. Ranks are'),
        ("AX 2H 3C 4D 5D", '"AX" is not a card. Suits are'),
        ("2H 3C 4D 5D", "has 4"),
        ("2H 3C 4D 5D 6D 7D", "has 6"),
        ("2H 2h 4D 5D 6D", "2H appears twice"),
    ],
)
def test_a_bad_hand_is_refused_with_the_cause(cards, because):
    given({"kind": "poker"}).refuses(compare(cards, "KS 2H 5C JD TD"), because)
    with pytest.raises(ValueError, match=because):
        PokerHand(cards)


def test_a_table_counts_wins_and_ties():
    high, low = "AS AH 2H AD AC", "KS 2H 5C JD TD"
    story = given({"kind": "poker"}, compare(high, low), compare(low, high), compare(low, low))
    story.when(compare(low, high)).then(wins=[1, 2], ties=1).when(UNDO).then(wins=[1, 1])


@pytest.mark.parametrize(
    ("name", "counts", "distinct"),
    [
        ("holdem", [40, 624, 3_744, 5_108, 10_200, 54_912, 123_552, 1_098_240, 1_302_540], 7_462),
        ("aces-high", [36, 624, 3_744, 5_112, 9_180, 54_912, 123_552, 1_098_240, 1_303_560], 7_462),
        ("short-deck", [24, 288, 1_728, 480, 6_120, 16_128, 36_288, 193_536, 122_400], 1_404),
    ],
)
def test_the_count_of_every_five_card_hand(name, counts, distinct):
    rules = rule_set(name)
    hands = np.fromiter(chain.from_iterable(combinations(deck_of(rules), 5)), np.int8).reshape(
        -1, 5
    )
    strengths, times = np.unique(rank_hands(hands, rules), return_counts=True)
    found = Counter()
    for strength, count in zip(strengths, times, strict=True):
        found[evaluators(rules)[0].value(strength).category] += count
    assert [found[category] for category in CATEGORIES] == counts
    assert len(strengths) == distinct


@pytest.mark.parametrize("name", shipped_rules())
@pytest.mark.parametrize("size", [6, 7])
def test_more_cards_are_worth_their_best_five_one_by_one_and_in_a_batch(name, size):
    rules, random = rule_set(name), Random(size)
    two_suits = [card for card in deck_of(rules) if card % 4 < 2]
    hands = [random.sample(deck, size) for deck in (deck_of(rules), two_suits) for _ in range(300)]
    for evaluator in evaluators(rules):
        best = [max(map(evaluator.strength, combinations(hand, 5))) for hand in hands]
        assert list(map(evaluator.strength, hands)) == best
    assert list(rank_hands(hands, rules)) == list(map(evaluators(rules)[0].strength, hands))


@pytest.mark.parametrize(
    "hands", [[[0, 0, 1, 2, 3]], [[0, 1, 2, 3, 52]], [[0, 1, 2, 3, -1]], [[0, 1, 2, 3]]]
)
def test_a_batch_with_an_impossible_hand_is_refused(hands):
    with pytest.raises(Malformed, match=r"Row 0|five to seven"):
        rank_hands(hands)


def test_the_evaluator_takes_names_and_refuses_what_is_no_hand():
    [evaluator] = evaluators(rule_set("holdem"))
    assert evaluator.strength(["As", "ks", "QS", "J♠", "10s"]) == 7_462
    for cards in (["As", "As", "Qs", "Js", "Ts"], ["As", "Ks"], ["As", "Ks", "Qs", "Js", "1s"]):
        with pytest.raises(Malformed):
            evaluator.strength(cards)


def test_the_uci_hands_get_their_class():
    wrong = Counter()
    with outside_data("poker/uci_poker_hand_training.csv").open() as file:
        rows = [list(map(int, row)) for row in csv.reader(file)]
    for *cards, label in rows:
        hand = [
            RANKS[rank - 2] + "HSDC"[suit - 1]
            for suit, rank in zip(cards[::2], cards[1::2], strict=True)
        ]
        for rules in ("holdem", "aces-high"):
            wrong[rules] += PokerHand(hand, rules).category != CATEGORIES[8 - min(label, 8)]
    assert (len(rows), wrong) == (25_010, {"holdem": 0, "aces-high": 9})
