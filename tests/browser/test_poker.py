import re

from playwright.sync_api import expect

from tests.browser.games import latest, open_game, send, types_in
from tests.browser.slips import confirm, tap
from tests.browser.visitors import button, field, flaws, link, rows


def seat(page, number):
    return page.get_by_role("group", name=f"Seat {number}")


def winning(cards):
    return cards.locator(".winning .face")


def test_a_three_way_all_in_is_settled(visit):
    page = visit("/new/poker")
    button(page, "Start").click()
    button(page, "Add a seat").click()
    seats = [("Ann", "as ah", "50"), ("Bea", "Kh Jc", "120"), ("Cy", "K♦ 9♣", "200")]
    for number, (name, cards, bet) in enumerate(seats, 1):
        field(seat(page, number), "Name").fill(name)
        field(seat(page, number), "Cards").fill(cards)
        field(seat(page, number), "Total bet").fill(bet)

    # Of the 42 rivers, Bea wins with the last king or a jack, and Cy with a nine.
    field(page, "Board").fill("8d Ks 7h 2c")
    expect(page.locator(".seat .badge")).to_have_text(
        ["Equity 83.3%", "Equity 9.5%", "Equity 7.1%"]
    )
    button(page, "Pick: Board").click()
    expect(button(page, "ace of spades")).to_be_disabled()
    assert flaws(page) == []
    button(page, "queen of diamonds").click()
    button(page, "Settle").click()

    expect(page.locator(".pots h3")).to_have_text(["Main pot150", "Side pot 1140"])
    expect(page.locator(".pots")).to_contain_text("Bea wins on the kicker, jack against nine")
    expect(winning(page.locator(".community"))).to_have_text(["8♦", "K♠", "Q♦"])
    expect(winning(page.locator(".shown-hand").first)).to_have_text(["A♠", "A♥"])
    assert [row[2] for row in rows(page.get_by_role("table", name="Payouts"))] == [
        "150",
        "140",
        "80",
    ]
    totals = page.get_by_role("table", name="Running totals")
    assert rows(totals) == [["Ann", "+100"], ["Bea", "+20"], ["Cy", "-120"]]
    expect(field(seat(page, 3), "Name")).to_have_value("Cy")
    expect(field(seat(page, 3), "Cards")).to_have_value("")

    button(page, "Take back this hand").click()
    expect(page.get_by_text("No hand has been played yet")).to_be_visible()


def test_a_hand_that_another_phone_has_booked_is_questioned(service, visit):
    table = open_game(service, "poker", rules="holdem")
    phones = [visit(f"/games/{table}") for _ in range(2)]
    for page, aces in zip(phones, ("As Ah", "ah as"), strict=True):
        field(page, "Board").fill("8d Ks 7h 2c Qd")
        for number, cards in enumerate((aces, "Kh Jc"), 1):
            field(seat(page, number), "Cards").fill(cards)
            field(seat(page, number), "Total bet").fill("50")
    first, second = phones
    tap(button(first, "Settle"))
    expect(second.locator(".pots")).to_be_visible()
    tap(button(second, "Settle"))
    expect(second.get_by_role("alertdialog")).to_contain_text("Book it a second time?")
    assert types_in(service, table).count("CardsShown") == 1
    confirm(second, tap)
    expect(first.get_by_role("table", name="Running totals")).to_contain_text("Player 4")


def test_undo_asks_before_it_replaces_a_hand_that_is_begun(service, visit):
    seats = [{"name": "Ann", "bet": 5}, {"name": "Bea", "bet": 5, "folded": True}]
    table = open_game(service, "poker", rules="holdem")
    send(service, table, {"type": "showdown", "seats": seats})
    page = visit(f"/games/{table}")
    field(page, "Board").fill("3h 4h 5h")
    tap(button(page, "Take back this hand"))
    expect(page.get_by_role("alertdialog")).to_contain_text("the one that you have begun")
    assert "Undone" not in types_in(service, table)
    confirm(page, tap)
    expect(field(seat(page, 1), "Total bet")).to_have_value("5")


def test_opening_a_table_again_keeps_a_later_rename(service, visit):
    seats = [{"name": "Ann", "bet": 5}, {"name": "Bae", "bet": 5, "folded": True}]
    table = open_game(service, "poker", rules="holdem")
    rename = {"type": "rename", "from": "Bae", "to": "Bea"}
    send(service, table, [{"type": "showdown", "seats": seats}, {"type": "close"}, rename])
    page = visit(f"/games/{table}")
    tap(button(page, "Open the table again"))
    expect(button(page, "Settle")).to_be_visible()
    assert latest(service, table)["totals"] == {"Ann": 5, "Bea": -5}


def test_two_hands_are_compared_once_a_bad_card_is_put_right(visitors, visit):
    visitors.tolerate("422")
    page = visit("/new/comparison")
    field(page, "Hand 1").fill("AS 2H 3C 4D 5D")
    for typed, reason in [("1S 2D 7C 8C 9H", '"1S" is not a card'), ("2S 2D", "A hand has 5")]:
        field(page, "Hand 2").fill(typed)
        button(page, "Compare").click()
        expect(field(page, "Hand 2")).to_have_accessible_description(re.compile(reason))
        expect(field(page, "Hand 2")).to_have_value(typed)

    field(page, "Hand 2").fill("2S 2D 7C 8C 9H")
    button(page, "Compare").click()
    verdict = "Hand 2 wins with a pair of twos; Hand 1 has ace high."
    expect(page.locator(".verdict")).to_have_text(verdict)
    expect(page.get_by_text("an ace is only high")).to_be_visible()
    link(page, "History").click()
    expect(page.locator(".events")).to_contain_text("A♠ 2♥ 3♣ 4♦ 5♦ against 2♠ 2♦ 7♣ 8♣ 9♥")


def test_a_card_dealt_twice_is_refused_at_the_seat(service, visitors, visit):
    visitors.tolerate("422")
    page = visit(f"/games/{open_game(service, 'poker', rules='holdem')}")
    field(page, "Board").fill("8d Ks 7h 2c Qd")
    field(seat(page, 1), "Cards").fill("Ks Kd")
    field(seat(page, 2), "Cards").fill("As Ad")
    button(page, "Settle").click()
    confirm(page, tap)
    expect(seat(page, 1).get_by_role("alert")).to_have_text("KS appears twice at this table.")
    expect(field(seat(page, 1), "Cards")).to_be_focused()
    expect(field(seat(page, 1), "Cards")).to_be_in_viewport()


def test_a_folded_hands_cards_are_dead_and_slow_equity_shows_that_it_is_working(service, visit):
    page, waiting = visit(f"/games/{open_game(service, 'poker', rules='holdem')}"), []
    button(page, "Add a seat").click()
    page.route("**/equity", lambda route: waiting.append(route))
    field(seat(page, 3), "Folded").check()
    for number, cards in [(3, "Kd Kc"), (1, "As Ah")]:
        field(seat(page, number), "Cards").fill(cards)
    field(page, "Board").fill("2c 7d 9h Js")
    field(seat(page, 2), "Cards").fill("Ks Kh")
    expect(page.get_by_text("Working out the equity")).to_be_visible()
    waiting[-1].continue_()
    expect(page.locator(".seat .badge")).to_have_text(["Equity 100.0%", "Equity 0.0%"])
