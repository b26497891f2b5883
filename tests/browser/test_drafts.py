"""What a form holds never outlives what it was based on."""

from playwright.sync_api import expect

from tests.browser.games import latest, open_game, open_match, send, shown_game
from tests.browser.slips import confirm, tap
from tests.browser.visitors import OFFLINE, button, field, link, look
from tests.support.processes import eventually
from tests.support.stories import CLOSE, UNDO, buy_in, games, rename


def hand(*names, antes=(0, 0, 0)):
    """The first wins 25 from each of the others."""
    seats = [
        {"name": name, "bet": 25, "ante": ante, "folded": at > 0}
        for at, (name, ante) in enumerate(zip(names, antes, strict=False))
    ]
    return {"type": "showdown", "seats": seats}


def expect_values(page, label, *values):
    expect(field(page, label)).to_have_count(len(values))
    for control, value in zip(field(page, label).all(), values, strict=True):
        expect(control).to_have_value(value)


def settle(page, bet="25"):
    expect(button(page, "Settle")).to_be_visible()
    for control in field(page, "Total bet").all():
        control.fill(bet)
    for folded in field(page, "Folded").all()[1:]:
        folded.check()
    tap(button(page, "Settle"))
    expect(field(page, "Total bet").first).to_have_value("")


def test_the_next_hand_follows_a_rename_whether_or_not_it_is_begun(service, visit):
    table = open_game(service, "poker", rules="holdem", commands=[hand("Jhon", "Bae")])
    page = visit(f"/games/{table}")
    settle(page, "30")
    tap(link(page, "Correct"))
    field(page, "Right name").fill("John")
    tap(button(page, "Rename"))
    confirm(page, tap)
    expect(page.get_by_text("Jhon is renamed John")).to_be_visible()
    tap(link(page, "Table"))
    expect_values(page, "Name", "John", "Bae")

    field(page, "Total bet").first.fill("25")
    send(service, table, rename("Bae", "Bea"))
    expect_values(page, "Name", "John", "Bea")
    page.reload()
    expect_values(page, "Name", "John", "Bea")
    settle(page)
    assert latest(service, table)["totals"] == {"John": 80, "Bea": -80}


def test_the_next_hand_follows_the_rename_of_a_registered_player(service, visit):
    id = service.client.register("Jhonas")["id"]
    table = open_game(service, "poker", rules="holdem", commands=[hand("Bea", id)])
    service.client.change_player(id, name="Jonas")
    page = visit(f"/games/{table}")
    expect_values(page, "Name", "Bea", "Jonas")
    settle(page)
    assert send(service, table, CLOSE)["state"]["payments"] == [
        {"from": "Jonas", "to": "Bea", "chips": 50}
    ]
    page.goto("/players/Jhonas")
    expect(page.get_by_role("heading", level=1)).to_have_text("Jonas")


def test_the_ante_is_the_tables_on_any_phone_and_after_a_short_one_is_taken_back(service, visit):
    played = [hand("Ann", "Bea", "Cy", antes=(5, 5, 5)), hand("Ann", "Bea", "Cy", antes=(5, 5, 2))]
    table = open_game(service, "poker", rules="holdem", commands=played)
    page = visit(f"/games/{table}")
    expect(field(page, "Ante for every seat")).to_have_value("5")
    tap(button(page, "Take back this hand"))
    expect_values(page, "Ante", "", "", "2")
    settle(page, "30")
    expect_values(page, "Ante", "", "", "")
    settle(page, "40")
    assert latest(service, table)["last"]["antes"] == [5, 5, 5]


def test_closing_says_that_what_is_typed_will_not_count(service, visit):
    table = open_game(service, "poker", rules="holdem", commands=[hand("Ann", "Bea")])
    night = open_game(service, "ledger", currency="EUR", commands=[buy_in("Ann")])
    for game, label, close in ((table, "Board", "table"), (night, "Name", "night")):
        page = visit(f"/games/{game}")
        field(page, label).fill("As")
        tap(button(page, f"Close the {close}"))
        expect(page.get_by_role("alertdialog")).to_contain_text("will not count")


def test_correct_starts_from_the_score_as_it_stands_with_the_taps_that_wait(
    service, visitors, visit
):
    visitors.tolerate(*OFFLINE)
    match = open_match(service, "1111" * 3 + "2222")
    page = visit(f"/games/{match}/correct")
    field(page, "Sets and games").fill("3-2")
    tap(link(page, "Umpire"))
    send(service, match, games("222"))
    expect(page.locator(".games")).to_have_text(["3", "4"])
    tap(link(page, "Correct"))
    expect(field(page, "Sets and games")).to_have_value("3-4")

    tap(link(page, "Umpire"))
    page.context.set_offline(True)
    page.keyboard.type("11112")
    tap(link(page, "Correct"))
    expect(field(page, "Sets and games")).to_have_value("4-4")
    expect(field(page, "Points in this game")).to_have_value("0-15")
    look(page, "correct-with-taps", whole=False)


def test_totals_that_were_typed_before_a_rebuy_are_dropped(service, visit):
    night = open_game(service, "ledger", currency="EUR", commands=[buy_in("Ann")])
    page = visit(f"/games/{night}")
    tap(button(page, "Ann: another amount, or correct"))
    page.get_by_role("dialog").get_by_role("radio").last.check()
    field(page, "All buy-ins").fill("25")
    send(service, night, buy_in("Ann"))
    expect(field(page, "All buy-ins")).to_have_value("40.00")


def test_the_shaker_shows_the_roll_that_stands(service, visit):
    page = visit("/dice")
    tap(button(page, "Roll"))
    tap(link(page, "History"))
    shaker = shown_game(page)
    first = latest(service, shaker)["dice"]
    page.go_back()
    tap(button(page, "Roll"))
    eventually(lambda: latest(service, shaker)["rolls"] == 2)
    send(service, shaker, UNDO)
    expect(page.locator(".dice li")).to_have_text([str(die) for die in first])
    send(service, shaker, UNDO)
    expect(page.locator(".dice li")).to_have_text([""] * 5)
