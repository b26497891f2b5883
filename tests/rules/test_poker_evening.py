"""Antes, totals and squaring up, and the corners of the poker rules."""

from collections import Counter

import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

from scorelog.domain.errors import Malformed, Refused, Unreadable
from scorelog.domain.history import History
from scorelog.domain.messages import parse
from scorelog.domain.payments import largest_first
from scorelog.domain.players import Player
from scorelog.domain.poker import GAME, PokerHand
from scorelog.domain.poker.equity import EquityQuestion, equity
from scorelog.domain.poker.payments import payments_for
from scorelog.domain.retracing import Retrace
from tests.support.needs import ROOT
from tests.support.stories import UNDO, given, rename

HOLDEM, HI_LO = ({"kind": "poker", "rules": rules} for rules in ("holdem", "omaha-hi-lo"))
CLOSE = {"type": "close"}


def won(winner, *losers, bet=10, ante=0, dead=0):
    seats = [
        {"name": n, "bet": bet, "ante": ante, "folded": n != winner} for n in (winner, *losers)
    ]
    return {"type": "showdown", "seats": seats, "dead": dead}


def hi_lo(*hands, folded):
    seats = [*({"cards": cards, "bet": 4} for cards in hands), {"bet": folded, "folded": True}]
    return {"type": "showdown", "board": "3c 4d 5h Ks Qd", "seats": seats}


TIED_BOTH_WAYS = hi_lo("As2s9c9d", "Ah2h8c8d", folded=2)


@pytest.mark.parametrize(
    ("hand", "payouts"),
    [
        (TIED_BOTH_WAYS, [5, 5, 0]),
        (hi_lo("As2s9c9d", "Ah2h8c8d", folded=3), [6, 5, 0]),
        (hi_lo("As2s9c9d", "Ah2h8c8d", "Ad2dTcTd", folded=2), [5, 5, 4, 0]),
        (hi_lo("As2s9c9d", "Ah2h8c8d", "6s7sTcTd", folded=2), [4, 3, 7, 0]),
    ],
)
def test_hands_that_tie_both_ways_split_as_evenly_as_can_be(hand, payouts):
    last = given(HI_LO, hand).view["last"]
    assert last["payouts"] == payouts
    assert sum(sum(award["chips"]) for award in last["pots"][0]["awards"]) == sum(payouts)


def stored_as(story, **fields):
    *before, last = story.facts
    return [*before, last._replace(event=last.event.model_copy(update=fields))]


def view_after_verifying(facts):
    retrace, history = Retrace(GAME), History.begin(GAME, facts[0].event)
    for fact in facts:
        retrace.take(fact)
    retrace.finish()
    for fact in facts[1:]:
        history.apply(fact)
    return GAME.view(history.state)


@pytest.mark.parametrize("recorded", [None, [6, 4, 0]])
def test_a_showdown_keeps_what_an_earlier_release_paid(recorded):
    view = view_after_verifying(stored_as(given(HI_LO, TIED_BOTH_WAYS), payouts=recorded))
    assert (view.last.payouts, list(view.totals.values())) == ([6, 4, 0], [2, 0, -2])


def test_payouts_that_no_release_made_do_not_verify():
    with pytest.raises(Unreadable, match="could not have followed"):
        view_after_verifying(stored_as(given(HI_LO, TIED_BOTH_WAYS), payouts=[4, 6, 0]))


def test_known_cards_cannot_come():
    def equity_of_aces(**more):
        question = {"hands": ["AsAh", "KsKh"], "board": "2c 7d 9h Js", **more}
        answer = equity(parse(EquityQuestion, question))
        return round(answer.hands[0].equity, 3), answer.boards

    assert (equity_of_aces(), equity_of_aces(dead="KdKc")) == ((0.955, 44), (1, 42))
    with pytest.raises(Malformed, match="KS appears twice"):
        equity_of_aces(dead="Ks")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_hand_takes_its_rules_from_a_file(tmp_path, encoding):
    house = tmp_path / "house.toml"
    house.write_text((ROOT / "domain/poker/rulesets/razz.toml").read_text(), encoding=encoding)
    assert PokerHand("AS 2H 3C 4D 5D", house) > PokerHand("KS KH KC 2D 3D", house)


@pytest.mark.parametrize(("encoding", "cause"), [("utf-16", "not text"), ("utf-8", "valid TOML")])
def test_a_bad_file_of_rules_is_named(tmp_path, encoding, cause):
    (house := tmp_path / "house.toml").write_text("hole_cards", encoding=encoding)
    with pytest.raises(Malformed, match=f"house.toml.*{cause}"):
        PokerHand("AS 2H 3C 4D 5D", house)


def test_an_ante_is_charged_to_its_seat():
    given(HOLDEM, won("Ann", "Bea", "Cy", ante=1)).then(
        totals={"Ann": 22, "Bea": -11, "Cy": -11}, dead=0
    )


def test_an_ante_makes_no_side_pot():
    seats = [{"cards": "AsAh", "bet": 10}, {"cards": "KsKh", "bet": 10, "ante": 5}]
    story = given(HOLDEM, {"type": "showdown", "board": "2c 7d 9h Js 3s", "seats": seats})
    assert [pot["amount"] for pot in story.view["last"]["pots"]] == [25]
    story.then(totals={"Seat 1": 15, "Seat 2": -15})


def test_dead_chips_are_shown_as_such_to_the_end():
    story = given(HOLDEM, won("Ann", "Bea", dead=3), won("Ann", "Bea", dead=4))
    assert story.view["last"]["dead"] == 4
    story.when(CLOSE).then(
        dead=7, payments=[{"from": "Bea", "to": "Ann", "chips": 20}], from_dead={"Ann": 7}
    )


def test_a_name_in_any_case_has_one_total():
    story = given(HOLDEM, won("Ann", "Bea"), won("ann", "BEA")).then(totals={"Ann": 20, "Bea": -20})
    story.when(rename("Ann", "Anne")).then(totals={"Anne": 20, "Bea": -20})
    with pytest.raises(Malformed, match="same name"):
        story.when(won("Cy", "Cy"))


def test_two_seats_of_one_hand_are_two_people_however_alike_their_names():
    story = given(HOLDEM, won("Ann", "Bea"), won("ann", "Ann"), won("ann", "BEA"), CLOSE)
    story.then(totals={"Ann": 0, "Bea": -20, "ann": 20})
    story.then(payments=[{"from": "Bea", "to": "ann", "chips": 20}])


def test_spellings_that_an_earlier_release_kept_apart_have_one_total_too():
    story = given(HOLDEM, won("Ann", "Bea"), won("Ann", "Bea"))
    ann, bea = story.facts[-1].event.seats
    seats = [ann.model_copy(update={"player": Player(name="ann")}), bea]
    view = view_after_verifying(stored_as(story, seats=seats))
    assert (view.totals, view.last.names) == ({"Ann": 20, "Bea": -20}, ["Ann", "Bea"])


def test_a_closed_table_says_who_pays_whom_until_it_is_opened_again():
    story = given(HOLDEM, won("Ann", "Bea", "Cy"), won("Cy", "Di", bet=5)).then(payments=[])
    owed = [("Bea", "Ann", 10), ("Cy", "Ann", 5), ("Di", "Ann", 5)]
    assert [tuple(paid.values()) for paid in story.when(CLOSE).view["payments"]] == owed
    with pytest.raises(Refused, match="closed"):
        story.when(won("Ann", "Bea"))
    story.when(UNDO).when(won("Ann", "Bea")).then(closed=False, payments=[], showdowns=3)


def test_two_names_that_are_made_one_after_closing_pay_nothing_to_each_other():
    story = given(HOLDEM, won("John", "Jonh", "Bea"), CLOSE, rename("Jonh", "John"))
    story.then(payments=[{"from": "Bea", "to": "John", "chips": 10}])


@for_all(st.lists(st.integers(-50, 50), max_size=12))
def test_payments_square_everybody_and_are_fewer_than_the_players(nets):
    totals = {Player(name=str(n)): chips for n, chips in enumerate([*nets, -sum(nets)])}
    payments, moved = payments_for(totals), Counter()
    for paid in payments:
        moved.update({paid.payee: paid.chips, paid.payer: -paid.chips})
    assert moved == Counter(totals)
    assert len(payments) < len(totals)
    assert all(paid.chips > 0 for paid in payments)


SHORT_OF_THE_ANTE = {
    "type": "showdown",
    "board": "2c 7d 9h Js 4c",
    "seats": [
        {"cards": "AsAh", "ante": 2},
        {"cards": "KsKh", "ante": 5, "bet": 10},
        {"cards": "QsQh", "ante": 5, "bet": 10},
    ],
}


def test_a_seat_that_is_all_in_for_less_than_the_ante_wins_as_much_from_each():
    assert given(HOLDEM, SHORT_OF_THE_ANTE).view["last"]["payouts"] == [6, 26, 0]


def test_an_ante_that_one_seat_pays_for_the_table_is_dead_money():
    seats = [{"cards": "AsAh", "bet": 2}, {"cards": "KsKh", "ante": 5, "bet": 10}]
    assert given(HOLDEM, SHORT_OF_THE_ANTE | {"seats": seats}).view["last"]["payouts"] == [9, 8]


def test_a_short_ante_keeps_what_an_earlier_release_paid():
    view = view_after_verifying(stored_as(given(HOLDEM, SHORT_OF_THE_ANTE), payouts=[12, 20, 0]))
    assert (view.last.payouts, list(view.totals.values())) == ([12, 20, 0], [10, 5, -15])


def test_a_table_needs_the_fewest_payments_and_keeps_those_of_an_earlier_release():
    debts = (("A", "B", 4), ("A", "C", 5), ("D", "E", 7), ("D", "F", 1))
    story = given(HOLDEM, *(won(one, other, bet=bet) for one, other, bet in debts), CLOSE)
    assert len(story.view["payments"]) == 4
    earlier = payments_for(story.state.balances, largest_first)
    assert len(view_after_verifying(stored_as(story, payments=earlier)).payments) == 5
