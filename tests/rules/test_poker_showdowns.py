import csv
from random import Random

import pokerkit
import pytest
from hypothesis import given as for_all

from scorelog.domain.poker.cards import NAMES
from scorelog.domain.poker.rules import rule_set, shipped_rules
from tests.support.needs import outside_data
from tests.support.stories import UNDO, given
from tests.support.strategies import randoms

ROYAL = "As Ks Qs Js Ts"
DRY = "2c 7d 9h Js 4c"


def showdown(board, *seats, dead=0):
    """A seat is cards, or cards and a bet; no cards means folded."""
    pairs = [seat if isinstance(seat, tuple) else (seat, 0) for seat in seats]
    listed = [{"cards": cards or "", "bet": bet, "folded": not cards} for cards, bet in pairs]
    return {"type": "showdown", "board": board, "seats": listed, "dead": dead}


def settled(board, *seats, rules="holdem", dead=0):
    return given({"kind": "poker", "rules": rules}, showdown(board, *seats, dead=dead)).view["last"]


def deal(rules, random, seats):
    deck = [name for name in NAMES if name[0] in rules.deck]
    random.shuffle(deck)
    board = [deck.pop() for _ in range(rules.board_cards)]
    return " ".join(board), [
        " ".join(deck.pop() for _ in range(rules.hole_cards)) for _ in range(seats)
    ]


@pytest.mark.parametrize(
    ("board", "hands", "winners", "explanation"),
    [
        (
            "8d Ks Kh 8c Qd",
            ["4s4h", "Jc9c"],
            [1, 2],
            "Both have two pair, kings and eights; the queen on the board is the kicker for both, "
            "so the pot is split.",
        ),
        (
            "7s 8d 9d Td Jc",
            ["2d3d", "Qs4c"],
            [1],
            "Seat 1 wins with a flush, ten high; Seat 2 has a straight, queen high.",
        ),
        (
            "Ah 2d 3c 9s Kd",
            ["4s5h", "KsKh"],
            [1],
            "Seat 1 wins with a straight, five high; Seat 2 has three kings.",
        ),
        (
            "9s 9h 9d 9c 2s",
            ["4d3c", "5h3d"],
            [2],
            "Both have four nines; Seat 2 wins on the kicker, five against four.",
        ),
        (
            "10s Jd Qc 6d 5c",
            ["9hKs", "9sAh"],
            [1],
            "Seat 1 wins with a straight, king high; Seat 2 has ace high.",
        ),
        (
            "Ah 2d 3c 4s Kd",
            ["5s9h", "5h6h"],
            [2],
            "Seat 2 wins with a straight, six high; Seat 1 has a straight, five high.",
        ),
        (
            "Ah Jh 8h 3h 2c",
            ["9h2d", "7h6h"],
            [1],
            "Both have a flush, ace high; Seat 1 wins on the next card, nine against eight.",
        ),
        (
            "Ah Ad Ac Ks Kd",
            ["Kh2d", "QsQh"],
            [1, 2],
            "Both have a full house, aces full of kings; the board plays for both, "
            "so the pot is split.",
        ),
        (
            ROYAL,
            ["2h3h", "4d5d", "6c7c"],
            [1, 2, 3],
            "All have a straight flush, ace high; the board plays for all, so the pot is split.",
        ),
    ],
)
def test_a_showdown_says_why(board, hands, winners, explanation):
    last = settled(board, *hands)
    assert last["winners"] == winners
    assert last["explanation"] == explanation


def test_the_reason_is_given_as_data_too():
    last = settled("9s 9h 9d 9c 2s", "4d3c", "5h3d")
    reason = last["pots"][0]["awards"][0]["reason"]
    assert (reason["decided_by"], reason["position"], reason["runner_up"]) == ("kicker", 1, 1)
    assert reason["winning"] == {"category": "four_of_a_kind", "ranks": ["9", "5"]}
    assert last["hands"][1]["best"] == ["9S", "9H", "9D", "9C", "5H"]


@pytest.mark.parametrize(
    ("board", "hand", "category", "looks_like"),
    [
        ("3s 7s 9s Js 4h", "AsKdQd2c", "high_card", "a flush"),
        ("3s 7s 9d Jd 4h", "AsKsQs2s", "high_card", "a flush"),
        ("9s 9h 9d 9c 4h", "AsKdQd2c", "three_of_a_kind", "four of a kind"),
    ],
)
def test_in_omaha_exactly_two_hole_cards_play(board, hand, category, looks_like):
    last = settled(board, hand, "2h2d6c6d", rules="omaha")
    assert last["hands"][0]["category"] == category
    assert f"Seat 1 does not have {looks_like}: exactly 2 hole cards" in last["explanation"]


@pytest.mark.parametrize(("rules", "noted"), [("aces-high", True), ("holdem", False)])
def test_a_wheel_gets_a_word_where_it_is_no_straight(rules, noted):
    compare = {"type": "compare", "hands": ["AS 2H 3C 4D 5D", "KS KH 2C 7D 9D"]}
    explanation = given({"kind": "poker", "rules": rules}, compare).view["last"]["explanation"]
    assert ("A-2-3-4-5 is no straight" in explanation and "holdem" in explanation) == noted


@pytest.mark.parametrize(
    ("board", "seats", "dead", "payouts"),
    [
        (ROYAL, [("2h3h", 10_100), ("4d5d", 10_100), ("6c7c", 10_100)], 0, [10_100] * 3),
        (ROYAL, [(None, 2), ("2h3h", 10), ("4d5d", 10), ("6c7c", 10)], 0, [0, 11, 11, 10]),
        (DRY, [("AhAd", 10), ("KhKd", 30), ("QhQd", 100)], 0, [30, 40, 70]),
        (DRY, [("AhAd", 10), ("KhKd", 30), ("QhQd", 30), (None, 20)], 5, [45, 50, 0, 0]),
        (DRY, [("AhAd", 10), ("KhKd", 20), (None, 50), (None, 50)], 0, [40, 90, 0, 0]),
        (DRY, [("AhAd", 10), ("KhKd", 10), (None, 50)], 0, [30, 0, 40]),
        (DRY, [("AhAd", 0), ("KhKd", 10), ("QhQd", 10)], 3, [3, 20, 0]),
        ("", [(None, 1), (None, 2), ("7h2d", 6)], 0, [0, 0, 9]),
    ],
    ids=[
        "three ways",
        "odd chips",
        "side pots",
        "dead money",
        "top pot folded",
        "uncalled",
        "all in for the ante",
        "all folded",
    ],
)
def test_every_chip_finds_its_seat(board, seats, dead, payouts):
    assert settled(board, *seats, dead=dead)["payouts"] == payouts


@pytest.mark.parametrize(
    ("board", "dead", "payouts"),
    [
        ("3c 4d 8h Ks Qd", 0, [150, 50]),
        ("3c 4d 8h Ks Qd", 1, [151, 50]),
        ("3c 9d 8h Ks Qd", 0, [200, 0]),
    ],
    ids=["quartered", "odd chip to the high", "no low"],
)
def test_a_hi_lo_pot(board, dead, payouts):
    seats = ("As2sKhKd", 100), ("Ah2hJc7c", 100)
    assert settled(board, *seats, rules="omaha-hi-lo", dead=dead)["payouts"] == payouts


@for_all(randoms)
def test_payouts_add_up_and_nobody_wins_more_than_they_matched(random):
    rules = rule_set(random.choice(shipped_rules()))
    board, hands = deal(rules, random, random.randint(2, min(10, 31 // rules.hole_cards + 3)))
    bets = [random.choice([0, 1, 7, 7, 50, 51]) for _ in hands]
    folded = random.sample(range(len(hands)), random.randrange(len(hands)))
    seats = [(None if at in folded else hand, bets[at]) for at, hand in enumerate(hands)]
    dead = random.randrange(4)
    payouts = settled(board, *seats, rules=rules.name, dead=dead)["payouts"]
    assert sum(payouts) == sum(bets) + dead
    top = max(bet for cards, bet in seats if cards)
    for (cards, bet), paid in zip(seats, payouts, strict=True):
        if cards is None or bet < top:
            assert paid <= (dead + sum(min(bet, other) for other in bets) if cards else bet)


def test_a_table_keeps_running_totals_by_name():
    def hand(winner, loser, bet):
        seats = [
            {"name": winner, "cards": "AhAd", "bet": bet},
            {"name": loser, "cards": "KhKd", "bet": bet},
        ]
        return {"type": "showdown", "board": DRY, "seats": seats}

    story = given(
        {"kind": "poker", "rules": "holdem"}, hand("Ann", "Bea", 10), hand("Cy", "Ann", 25)
    )
    story.then(totals={"Ann": -15, "Bea": -10, "Cy": 25}).when(UNDO).then(
        totals={"Ann": 10, "Bea": -10}
    )


@pytest.mark.parametrize(
    ("rules", "command", "because"),
    [
        ("holdem", showdown(DRY, "AhAd", "AhKd"), "AH appears twice at this table"),
        ("holdem", showdown(DRY, "AhAd", "2cKd"), "2C appears twice"),
        ("holdem", showdown(DRY, "AhAd", "KhKdKs"), "holds 2 cards, but Seat 2 has 3"),
        ("holdem", showdown("2c 7d 9h", "AhAd", "KhKd"), "board has 5 cards, not 3"),
        ("holdem", showdown(DRY, ("AhAd", -5), "KhKd"), "seats #1 bet: .*0, not -5"),
        ("holdem", showdown(DRY, ("AhAd", 0.5), "KhKd"), "bet: .*integer"),
        ("holdem", showdown(DRY, None, None), "Every seat has folded"),
        ("holdem", showdown(DRY, "AhAd"), "at least 2"),
        ("aces-high", showdown(DRY, "AhAd", "KhKd"), "use holdem"),
        ("short-deck", showdown(DRY, "AhAd", "KhKd"), "2C is not in the deck"),
    ],
)
def test_an_impossible_table_is_refused_with_the_cause(rules, command, because):
    given({"kind": "poker", "rules": rules}).refuses(command, because)


POKERKIT = {
    "holdem": [pokerkit.StandardHighHand],
    "short-deck": [pokerkit.ShortDeckHoldemHand],
    "omaha": [pokerkit.OmahaHoldemHand],
    "omaha-hi-lo": [pokerkit.OmahaHoldemHand, pokerkit.OmahaEightOrBetterLowHand],
    "stud": [pokerkit.StandardHighHand],
    "stud-hi-lo": [pokerkit.StandardHighHand, pokerkit.EightOrBetterLowHand],
    "razz": [pokerkit.RegularLowHand],
    "deuce-to-seven": [pokerkit.StandardLowHand],
}


@pytest.mark.parametrize("name", POKERKIT)
def test_random_deals_agree_with_pokerkit(name):
    random = Random(name)
    for _ in range(120):
        board, hands = deal(rule_set(name), random, 3)
        expected = []
        for kind in POKERKIT[name]:
            theirs = [
                kind.from_game_or_none(hand.translate(_LOWER), board.translate(_LOWER))
                for hand in hands
            ]
            if top := max(filter(None, theirs), default=None):
                expected.append([seat for seat, hand in enumerate(theirs, 1) if hand == top])
        [pot] = settled(board, *hands, rules=name)["pots"]
        assert [award["reason"]["winners"] for award in pot["awards"]] == expected, (board, hands)


@for_all(random=randoms)
def test_payouts_with_short_antes_agree_with_pokerkit(random):
    """Everybody is all in. Each amount divides by any number of winners, so no chip is odd."""
    stacks = [60 * random.randint(1, 9) for _ in range(random.randint(3, 6))]
    stacks[-1], ante = 60 * random.randint(6, 9), 300
    board, hands = deal(rule_set("holdem"), random, len(stacks))
    by_hand = (
        pokerkit.Automation.HOLE_DEALING,
        pokerkit.Automation.BOARD_DEALING,
        pokerkit.Automation.CARD_BURNING,
    )
    automations = tuple(it for it in pokerkit.Automation if it not in by_hand)
    state = pokerkit.NoLimitTexasHoldem.create_state(
        automations, True, ante, 0, 60, stacks, len(stacks)
    )
    for hand in hands:
        state.deal_hole(hand.translate(_LOWER))
    while state.actor_index is not None:
        if state.can_complete_bet_or_raise_to():
            state.complete_bet_or_raise_to(state.max_completion_betting_or_raising_to_amount)
        else:
            state.check_or_call()
    cards = board.translate(_LOWER).split()
    for street in (cards[:3], cards[3:4], cards[4:]):
        state.burn_card("??")
        state.deal_board("".join(street))
    seats = [
        {"cards": hand, "ante": min(stack, ante), "bet": max(stack - ante, 0)}
        for hand, stack in zip(hands, stacks, strict=True)
    ]
    command = {"type": "showdown", "board": board, "seats": seats}
    assert (
        given({"kind": "poker", "rules": "holdem"}, command).view["last"]["payouts"] == state.stacks
    )


_LOWER = str.maketrans("CDHS", "cdhs")
VARIANTS = {
    "NT": "holdem",
    "FT": "holdem",
    "PO": "omaha",
    "FO/8": "omaha-hi-lo",
    "F7S": "stud",
    "F7S/8": "stud-hi-lo",
    "FR": "razz",
    "F2L3D": "deuce-to-seven",
    "N2L1D": "deuce-to-seven",
}


def recorded(name):
    with outside_data(f"poker/{name}").open() as file:
        for row in csv.DictReader(file):
            cards = dict(zip(row["seats"].split(), row["hole_cards"].split("|"), strict=True))
            put_in = list(map(int, row["contributions"].split()))
            antes = list(map(int, row.get("antes", "0 " * len(put_in)).split()))
            seats = [
                (cards.get(f"p{at + 1}"), chips - antes[at]) for at, chips in enumerate(put_in)
            ]
            last = settled(
                row["board"], *seats, rules=VARIANTS[row.get("variant", "NT")], dead=sum(antes)
            )
            yield row, last, [float(chips) for chips in row["payouts"].split()]


def test_recorded_holdem_showdowns():
    rows = list(recorded("holdem_showdowns.csv"))
    for row, last, payouts in rows:
        assert [f"p{seat}" for seat in last["winners"]] == row["winners"].split()
        assert last["payouts"] == pytest.approx(payouts, abs=0.5)
    assert (len(rows), sum(last["payouts"] != payouts for _, last, payouts in rows)) == (807, 4)


def test_recorded_showdowns_of_a_mixed_game_final():
    rows = list(recorded("wsop_showdowns.csv"))
    assert len(rows) == 32
    assert [last["payouts"] for _, last, _ in rows] == [payouts for _, _, payouts in rows]
