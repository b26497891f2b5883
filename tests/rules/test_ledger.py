import re
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from functools import cache

import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

from scorelog.domain.payments import fewest_payments
from scorelog.domain.players import Player, name_key
from scorelog.domain.testing import project
from scorelog.plugins.ledger.winnings import WINNINGS
from scorelog.plugins.records.careers import CAREERS
from tests.support.needs import ROOT
from tests.support.stories import CLOSE, UNDO, VOID, buy_in, cash_out, given, night, played, rename
from tests.support.strategies import randoms


def test_a_night_shows_what_is_on_the_table_and_closes_with_its_payments():
    story = given(night(), buy_in("Ann", "12.50"), buy_in("Bea", 20), buy_in("ann", "12,5"))
    story.then(on_table="45.00", net={"Ann": "-25.00", "Bea": "-20.00"}, payments=[])
    story.when(cash_out("Bea", "45"), CLOSE).then(
        net={"Ann": "-25.00", "Bea": "25.00"},
        payments=[{"from": "Ann", "to": "Bea", "amount": "25.00"}],
    )
    story.refuses(buy_in("Cy"), because="night_closed").when(UNDO).then(closed=False, payments=[])


@pytest.mark.parametrize(
    ("currency", "command", "because"),
    [
        ("EUR", buy_in("Ann", "-5"), "negative_amount"),
        ("EUR", buy_in("Ann", "0"), "buy_in_of_nothing"),
        ("EUR", buy_in("Ann", "12.505"), "more decimals than EUR, which has 2"),
        ("EUR", buy_in("Ann", "1.000"), "too_many_decimals"),
        ("JPY", buy_in("Ann", "10.5"), "more decimals than JPY, which has 0"),
        ("KWD", buy_in("Ann", "1.0005"), "more decimals than KWD, which has 3"),
        *(("EUR", buy_in("Ann", it), "not_an_amount") for it in ("1e3", "NaN", "", "9" * 13, True)),
        ("EUR", cash_out("Cy", "5"), '"Cy" has not bought in'),
        ("EUR", CLOSE, "20.00 EUR is still on the table"),
        ("EUR", [cash_out("Ann", "20.01"), CLOSE], "0.01 EUR more was cashed out"),
        ("EUR", [buy_in("Bea", "0.5"), {"type": "amend", "currency": "JPY"}], "too_many_decimals"),
        ("EUR", {"type": "amend", "currency": "Euro"}, "not_a_currency"),
        ("EUR", [buy_in(str(number)) for number in range(100)], "night_full"),
    ],
)
def test_what_cannot_be_booked_is_refused_with_its_cause(currency, command, because):
    given(night(currency=currency), buy_in("Ann")).refuses(command, because=because)


@pytest.mark.parametrize(
    ("share", "cashed", "nets"),
    [
        ("equally", (39, 20, 0), ["19.34", "0.33", "-19.67"]),
        ("equally", (41, 20, 0), ["20.66", "-0.33", "-20.33"]),
        ("winners", (38, 26, 0), ["15.00", "5.00", "-20.00"]),
        ("winners", (19, 19, 19), ["0.00", "0.00", "0.00"]),
    ],
)
def test_a_difference_is_shared_out_to_the_cent_and_recorded(share, cashed, nets):
    story = given(night(), played(**dict(zip("ABC", cashed, strict=True))))
    before = story.view
    story.when(CLOSE | {"share": share}).then(net=dict(zip("ABC", nets, strict=True)), shared=share)
    assert sum(story.facts[-1].event.shares) == Decimal(before["on_table"])
    assert story.when({"type": "reopen"}).view == before


def test_an_earlier_slip_is_mended_and_somebody_who_did_not_play_is_taken_out():
    story = given(night(), played(Ann=52, Bea=15), buy_in("Cy"), {"type": "remove", "player": "Cy"})
    totals = {"type": "totals", "player": "Ann", "bought_in": "20", "cashed_out": "25"}
    story.when(totals, CLOSE).then(net={"Ann": "5.00", "Bea": "-5.00"})


def test_somebody_who_is_registered_during_the_night_keeps_their_account():
    ann, other = (Player(name="Ann", id=f"p-{digit * 16}") for digit in "01")
    story = given(night(), buy_in("ann"), cash_out(ann.id, "5"), players=[ann, other])
    story.then(net={"ann": "-15.00"})
    story = given(night(), buy_in(ann.id), buy_in(other.id, "5"), players=[ann, other])
    story.then(net={"Ann": "-20.00", "Ann (2)": "-5.00"})
    story.refuses(cash_out("Ann", "1"), because="name_is_shared")


@cache
def fewest_by_trying(balances):
    """The first balance is passed whole to each other in turn."""
    first, *rest = balances or [0]
    if not (first and rest):
        return fewest_by_trying(tuple(rest)) if rest else 0
    return 1 + min(
        fewest_by_trying((*rest[:at], other + first, *rest[at + 1 :]))
        for at, other in enumerate(rest)
    )


def is_settled(balances, payments):
    left = Counter(balances)
    for payer, payee, amount in payments:
        left.update({payer: amount, payee: -amount})
    return not any(left.values()) and all(it[0] != it[1] and it[2] > 0 for it in payments)


@for_all(random=randoms)
def test_no_list_of_payments_is_shorter(random):
    for _ in range(10):
        nets = [random.randint(-9, 9) for _ in range(random.randint(4, 7))]
        balances = dict(enumerate([*nets, -sum(nets)]))
        payments = fewest_payments(balances)
        assert is_settled(balances, payments)
        assert len(payments) == fewest_by_trying(tuple(balances.values()))


@for_all(st.lists(st.integers(-(10**14), 10**14), min_size=15, max_size=99))
def test_many_people_need_fewer_payments_than_they_are(nets):
    balances = dict(enumerate([*nets, -sum(nets)]))
    assert is_settled(balances, payments := fewest_payments(balances))
    assert len(payments) < len(balances)


def test_sixteen_people_in_five_hidden_circles_need_eleven_payments():
    nets = [9, -4, -5, 8, -7, -1, 20, -14, -6, -23, 10, 13, 50, -17, -15, -18]
    assert len(fewest_payments(dict(enumerate(nets)))) == 11


@pytest.mark.parametrize("kind", ["ledger", "poker"])
@for_all(random=randoms)
def test_after_any_renames_the_payments_settle_and_nobody_pays_themselves(kind, random):
    names = ["Ann", "Bea", "Cy", "Di", "Ed"]
    known = [Player(name=name, id=f"p-{at:016}") for at, name in enumerate(names[:3])]
    if kind == "ledger":
        amounts = {name: random.randrange(45) for name in names}
        story = given(night(), played(**amounts), CLOSE | {"share": "equally"}, players=known)
    else:
        hands = [
            {
                "type": "showdown",
                "seats": [{"name": one, "bet": 9}, {"name": two, "bet": bet, "folded": True}],
            }
            for bet in range(1, 8)
            for one, two in [random.sample(names, 2)]
        ]
        story = given({"kind": "poker", "rules": "holdem"}, hands, CLOSE, players=known)
    for _ in range(4):
        new = random.choice([*names, "ANN", "Flo", *(player.id for player in known)])
        view = story.when(rename(random.choice(story.standing.players).name, new)).view
        nets = {name: Decimal(net) for name, net in (view.get("net") or view["totals"]).items()}
        payments = [(*it[:2], Decimal(it[2])) for it in ([*it.values()] for it in view["payments"])]
        assert len({*map(name_key, nets)}) == len(nets)
        assert is_settled(nets, payments)


def test_a_season_counts_closed_nights_and_never_adds_currencies_together():
    def of(date, *commands, **options):
        return given(night(date=date, competition="Fridays", **options), *commands)

    stories = [
        of("2026-01-09", played(bea=5, Cy=35), CLOSE),
        of("2026-01-02", played(Ann=7.5, Bea=32.5), CLOSE),
        of("2026-01-16", played(Ann=30, Bea=10), CLOSE, currency="JPY"),
        of("2026-01-23", played(Ann=40, Bea=0)),
        of("2026-01-30", played(Ann=40, Bea=0), CLOSE, VOID),
    ]
    rows = project(WINNINGS, *stories)["Fridays"]
    assert [(it["player"], it["nights"], it["net"], it["currency"]) for it in rows] == [
        ("Cy", 1, "15.00", "EUR"),
        ("Bea", 2, "-2.50", "EUR"),
        ("Ann", 1, "-12.50", "EUR"),
        ("Ann", 1, "10", "JPY"),
        ("Bea", 1, "-10", "JPY"),
    ]
    assert rows[1]["running"] == [[1, "2026-01-02", "12.50"], [2, "2026-01-09", "-2.50"]]
    career = project(CAREERS, *stories)["bea"]["ledger"]
    assert career == {"nights": 3, "net": {"EUR": "-2.50", "JPY": "-10"}}


@pytest.mark.parametrize("opening", [night(), {"kind": "poker"}], ids=["ledger", "table"])
def test_details_are_given_and_amended_also_once_it_is_closed(opening):
    story = given(opening | {"date": "2026-01-02", "title": "Friday"}, CLOSE)
    story.when({"type": "amend", "title": None, "competition": "Winter"})
    story.then(date="2026-01-02", title=None, competition="Winter", closed=True)
    assert (str(story.standing.date), story.standing.competition) == ("2026-01-02", "Winter")
    story.refuses({"type": "amend"}, because="nothing_to_change")


def test_the_ledger_uses_public_names_only():
    sources = "".join(path.read_text() for path in (ROOT / "plugins/ledger").glob("*.py"))
    modules = set(re.findall(r"(?:from|import) (scorelog\S*)", sources))
    assert {it for it in modules if not it.startswith("scorelog.plugins.ledger")} == {
        "scorelog.plugins"
    }


def test_a_difference_is_shared_anew_once_two_names_are_one():
    story = given(night(), played(Jon=19, John=20, Cy=20), CLOSE | {"share": "equally"})
    story.when(rename("John", "Jon")).then(net={"Jon": "-0.50", "Cy": "0.50"})


def test_reopening_parts_the_accounts_that_the_closing_joined():
    story = given(night(), played(Bob="30", Robert="10"))
    story.context = replace(story.context, who=lambda _: Player(name="Robert"))
    story.when(CLOSE).then(net={"Robert": "0.00"})
    story.when({"type": "reopen"})
    story.then(net={"Bob": "10.00", "Robert": "-10.00"})
