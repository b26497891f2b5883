"""One person is not taken for two, nor two for one."""

import pytest
from playwright.sync_api import expect

from tests.browser.games import latest, open_game, open_match, shown_game, types_in
from tests.browser.slips import confirm, tap
from tests.browser.test_drafts import hand
from tests.browser.visitors import button, field, link, look
from tests.support.stories import CLOSE, buy_in, result


def ask_to_rename(page, old, new):
    field(page, "Name in this game").select_option(label=old)
    field(page, "Right name").fill(new)
    tap(button(page, "Rename"))


def test_a_closed_table_squares_up_when_a_slip_becomes_a_registered_name(service, visit):
    played = [hand("Uli", "Bea"), hand("Cy", "Ulli"), hand("Cy", "Ulli"), CLOSE]
    table = open_game(service, "poker", rules="holdem", commands=played)
    service.client.register("Uli")
    page = visit(f"/games/{table}/correct")
    ask_to_rename(page, "Ulli", "Uli")
    expect(page.get_by_role("alertdialog")).to_contain_text("Make Ulli and Uli one player")
    expect(page.get_by_role("alertdialog")).not_to_contain_text("same hand")
    confirm(page, tap)
    tap(link(page, "Table"))
    expect(page.locator(".payments li")).to_have_text(["Uli pays Cy 25", "Bea pays Cy 25"])

    tap(link(page, "Correct"))
    ask_to_rename(page, "Bea", "uli")
    expect(page.get_by_role("alertdialog")).to_contain_text("They sat in the same hand")
    look(page, "join-question", whole=False)


def test_nobody_is_renamed_to_their_opponent(service, visit):
    match = open_match(service, "1", ["Bae", "Annika"])
    service.client.register("Annika")
    page = visit(f"/games/{match}/correct")
    expect(page.locator("datalist [value=Annika]")).to_be_attached()
    ask_to_rename(page, "Bae", "Annika")
    expect(page.get_by_role("alert")).to_have_text("One player cannot have two places in a game.")
    assert "Renamed" not in types_in(service, match)


def test_two_players_of_one_name_are_asked_about_and_can_be_renamed(service, visit):
    page = visit("/new/yahtzee")
    button(page, "Add a player").click()
    for number in (1, 2):
        field(page, f"Player {number}").fill("Sam")
    tap(button(page, "Start"))
    expect(page.get_by_role("alertdialog")).to_contain_text("Sam is named twice")
    confirm(page, tap)
    assert latest(service, shown_game(page))["players"] == ["Sam", "Sam 2"]

    game = open_game(service, "yahtzee", players=["Sam", "Sam"])
    page.goto(f"/games/{game}/correct")
    ask_to_rename(page, "Sam (2)", "Samira")
    confirm(page, tap)
    expect(page.get_by_text("Sam is renamed Samira")).to_be_visible()
    assert latest(service, game)["players"] == ["Sam", "Samira"]


def test_a_merge_is_undone_on_another_device(service, visit):
    service.client.register("Mila")
    open_game(service, "tennis", players=["Milla", "Bea"], commands=[result("6-0 6-0")])
    service.client.merge_player("Mila", "Milla")
    page = visit("/players/Mila")
    expect(page.locator(".game-card")).to_have_count(1)
    tap(button(page, "Undo"))
    expect(page.get_by_role("alertdialog")).to_contain_text("Milla is merged into Mila")
    confirm(page, tap)
    expect(page.get_by_text("Taken back: Milla is merged into Mila")).to_be_visible()
    expect(page.locator(".game-card")).to_have_count(0)
    expect(button(page, "Undo")).to_have_count(0)


def test_players_who_are_not_registered_are_listed_beside_those_who_are(service, visit):
    service.client.register("Nora")
    open_game(service, "tennis", players=["Olga", "nora"], commands=[result("6-0 6-0")])
    open_game(service, "poker", rules="holdem", commands=[hand("Piet", "Olga")])
    walkover = {"type": "walkover", "side": 2}
    open_game(service, "tennis", players=["Nora", "Olga"], commands=[walkover])
    service.settle()
    page = visit("/players")
    for name, record in (("Olga", ["1", "0"]), ("Nora", ["0", "1"])):
        row = page.get_by_role("row", name=name)
        expect(row).to_have_count(1)
        expect(row.get_by_role("cell")).to_contain_text(record)
    expect(link(page, "Piet")).to_be_visible()
    look(page, "players-with-guests")


def test_registered_namesakes_are_told_apart_and_their_bare_name_is_asked_about(service, visit):
    first, second = (service.client.register("Noor")["id"] for _ in range(2))
    page = visit("/new/yahtzee")
    expect(page.locator("datalist [value='Noor (2)']").first).to_be_attached()
    field(page, "Player 1").fill("Noor")
    tap(button(page, "Start"))
    expect(page.get_by_role("alertdialog")).to_contain_text("Choose Noor (1) / Noor (2)")
    tap(button(page, "Cancel"))
    field(page, "Player 1").fill("Noor (2)")
    tap(button(page, "Start"))
    game = shown_game(page)
    assert [[it["id"] for it in service.client.games(player=id)] for id in (first, second)] == [
        [],
        [game],
    ]


def test_a_rename_says_that_it_would_take_over_somebodys_games(service, visit):
    service.client.register("Odile")
    open_game(service, "tennis", players=["Tomasz", "Bea"], commands=[result("6-0 6-0")])
    service.settle()
    page = visit("/players/Odile")
    field(page, "New name").fill("Tomasz")
    tap(button(page, "Rename"))
    expect(page.get_by_role("alertdialog")).to_contain_text("Tomasz has played already")


def test_two_seats_of_a_hand_that_are_joined_leave_no_ghost(service, visit):
    table = open_game(service, "poker", rules="holdem", commands=[hand("Bob", "Rob")])
    page = visit(f"/games/{table}")
    service.client.submit(table, {"type": "rename", "from": "Bob", "to": "Rob"})
    expect(page.locator(".shown-hand strong")).to_have_text(["Rob (1)", "Rob (2)"])
    service.client.submit(table, hand("Ann", "Dan"))
    expect(page.locator(".shown-hand strong")).to_have_text(["Ann", "Dan"])


@pytest.mark.parametrize(
    ("name", "old", "left"),
    [("Kai", "Kai", ["Kaja", "Kai"]), ("Lou", "Lou (2)", ["Lou", "Kaja"])],
)
def test_one_of_two_namesakes_at_a_night_is_renamed_alone(service, visit, name, old, left):
    both = [buy_in(service.client.register(name)["id"]) for _ in range(2)]
    night = open_game(service, "ledger", currency="EUR", commands=both)
    page = visit(f"/games/{night}/correct")
    ask_to_rename(page, old, "Kaja")
    confirm(page, tap)
    expect(field(page, "Name in this game").locator("option")).to_have_text(left)
