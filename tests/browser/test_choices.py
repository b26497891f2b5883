"""The page does only what somebody chose, and says what happened."""

import pytest
from playwright.sync_api import expect

from tests.browser.games import latest, open_game, open_match, send, types_in
from tests.browser.slips import confirm, tap
from tests.browser.visitors import button, field, link, look
from tests.support.processes import eventually
from tests.support.stories import result, roll, turn

THROWN = "All five dice on the table"


def real_dice(service, *commands, players=("Ann", "Bea")):
    return open_game(service, "yahtzee", players=players, dice="manual", commands=commands)


def test_the_next_roll_is_typed_at_once_and_no_key_fills_a_box(service, visit):
    game = real_dice(service)
    page = visit(f"/games/{game}")
    field(page, THROWN).focus()
    for left, typed in (("2 rolls", "5 5 5 1 2"), ("1 roll", "5 5 5 5 2"), ("0 rolls", "55553")):
        page.keyboard.type(f"{typed}\n")
        expect(page.locator(".turn")).to_contain_text(f"{left} left")
    page.keyboard.type(" \n")
    page.keyboard.press("Tab")
    expect(button(page, "Score 0 in Ones")).to_be_focused()
    assert types_in(service, game)[1:] == ["RealDiceRolled"] * 3


def test_enter_held_down_makes_one_roll(service, visit):
    game = open_game(service, "yahtzee", players=["Ann"])
    page = visit(f"/games/{game}")
    button(page, "Roll").focus()
    for _ in range(8):
        page.keyboard.down("Enter")
        page.wait_for_timeout(200)
    expect(page.locator(".turn")).to_contain_text("2 rolls left")
    assert types_in(service, game)[1:] == ["FairDiceRolled"]


def test_a_correction_shows_who_serves_and_a_double_fault_is_theirs(service, visit):
    match = open_match(service, "1111" * 2)
    page = visit(f"/games/{match}/correct")
    server = field(page, "Who serves at that score").locator(":checked")
    expect(server).to_have_text("Ann")
    field(page, "Sets and games").fill("2-1")
    field(page, "Points in this game").fill("deuce")
    expect(server).to_have_text("Bea")
    look(page, "correct-server")
    tap(button(page, "Correct the score"))
    confirm(page, tap)
    tap(link(page, "Umpire"))
    expect(page.locator(".call")).to_have_text("Deuce")
    page.keyboard.type("ff")
    expect(page.locator(".call")).to_have_text("Advantage Ann")


def test_a_doubles_rotation_goes_on_from_the_server_that_is_chosen(service, visit):
    match = open_match(service, "1111" * 2, [["Ann", "Amy"], ["Bea", "Bo"]])
    page = visit(f"/games/{match}/correct")
    field(page, "Sets and games").fill("2-1")
    field(page, "Points in this game").fill("A-40")
    server = field(page, "Who serves at that score")
    expect(server.locator(":checked")).to_have_text("Bo")
    server.select_option(label="Bea")
    tap(button(page, "Correct the score"))
    confirm(page, tap)
    tap(link(page, "Umpire"))
    for name, points in (("Bea", "1"), ("Amy", "2222"), ("Bo", "1111"), ("Ann", "")):
        expect(page.get_by_text(f"{name} serves")).to_be_visible()
        page.keyboard.type(points)


def test_a_link_that_is_refused_says_so_and_nothing_is_offered_that_needs_a_key(guarded, club):
    game = real_dice(guarded)
    page = club.visit(f"/games/{game}#seat=2&key=2.wrong")
    expect(page.get_by_role("alert")).to_contain_text("This link does not work")
    page.reload()
    expect(page.get_by_text("so it can only watch")).to_be_visible()
    expect(page.locator(".turn")).to_be_visible()
    expect(page.get_by_text("You play as")).to_have_count(0)
    look(page, "refused-seat", whole=False)
    for path, loaded in (("/season", "Tables from results"), ("/", "Start a game, as the host")):
        page.goto(path)
        expect(page.get_by_text(loaded)).to_be_visible()
        expect(page.locator("a[href^='/new/']")).to_have_count(0)
    look(page, "home-of-a-guest")


def test_an_umpire_is_not_offered_the_undo_of_what_only_the_host_may_do(guarded, club):
    client = guarded.client
    cup = client.create_competition("Choices", "tennis", groups={"A": ["Ann", "Bea"]})["id"]
    game = client.play_fixture(cup, "1v2", {"type": "point", "winner": 1})
    page = club.visit(f"/games/{game['id']}/correct#key={game['scorer_key']}")
    expect(button(page, "Undo")).to_be_visible()
    expect(field(page, "Format")).to_have_count(0)
    client.submit(game["id"], {"type": "amend", "title": "Court 1"})
    expect(button(page, "Undo")).to_have_count(0)


def test_undo_on_the_pad_asks_before_it_removes_a_result(service, visit):
    match = open_game(service, "tennis", players=["Ann", "Bea"], commands=[result("6-4 6-4")])
    page = visit(f"/games/{match}/score")
    tap(button(page, "Undo"))
    expect(page.get_by_role("alertdialog")).to_contain_text("6-4 6-4")
    page.keyboard.type("u")
    assert "Undone" not in types_in(service, match)
    confirm(page, tap)
    expect(page.locator(".call")).to_have_text("Love-All")


@pytest.mark.parametrize("day", ["2062-05-01", "0026-05-01"])
def test_not_playing_is_a_walkover_and_an_unlikely_year_is_asked_about(service, visit, day):
    page = visit("/new/result")
    for number, name in enumerate((f"Ann {day}", "Bea"), 1):
        field(page, f"Player {number}").fill(name)
    field(page, "Retired or did not play").select_option(label="Bea")
    field(page, "Date, if not today").fill(day)
    tap(button(page, "Save the result"))
    expect(page.get_by_role("alertdialog")).to_contain_text(f"Is {day} the right date?")
    tap(button(page, "Cancel"))
    field(page, "Date, if not today").fill("2026-05-01")
    tap(button(page, "Save the result"))
    expect(page.locator(".game-card .mark")).to_have_text("Walkover")
    tap(page.locator(".game-card"))
    expect(page.locator(".played-on")).to_have_text("May 1, 2026")


def test_finished_games_are_listed_by_date_and_found_by_several_words(service, visit):
    for day, name in (("02", "Yara"), ("03", "Yves"), ("01", "Yuki")):
        options = {"players": ["Zora", name], "date": f"2024-01-{day}"}
        open_game(service, "tennis", commands=[result("6-0 6-0")], **options)
    # Other tests leave games in this store, so a title narrows each search to this test's.
    open_game(service, "poker", rules="omaha", title="Zanzibar tables")
    open_match(service, title="Zanzibar cup")
    service.settle()
    page = visit("/?q=zora")
    expect(page.locator(".game-card")).to_contain_text(["Yves", "Yara", "Yuki"])
    for words, found in (
        ("Zora Yuki", "Yuki"),
        ("omaha zanzibar", "Zanzibar tables"),
        ("poker zanzibar", "Zanzibar tables"),
    ):
        page.goto(f"/?q={words}")
        expect(page.locator(".game-card")).to_contain_text([found])
        expect(page.locator(".game-card")).to_have_count(1)


def test_a_game_that_was_ended_early_says_so_and_by_whom(service, visit):
    game = real_dice(service, *turn("11123", "ones"), players=("Quin", "Rolf"))
    page = visit(f"/games/{game}#seat=2")
    tap(button(page, "End the game early"))
    confirm(page, tap)
    expect(page.locator(".turn")).to_contain_text("Rolf ended the game early")
    page.goto("/?q=rolf")
    expect(page.locator(".game-card .mark")).to_have_text(["Ended early", "Ended it"])


def test_the_pad_tells_two_pairs_apart(service, visit):
    pairs = [[f"Christopher-John {name}" for name in pair] for pair in ("AB", "CD")]
    page = visit(f"/games/{open_match(service, '1111', pairs)}/score")
    expect(page.locator(".point-buttons .name")).to_have_text(["A / B", "C / D"])
    expect(page.locator(".call")).to_have_text("Game A / B")
    look(page, "pad-pairs", whole=False)


def test_names_stand_by_the_totals_and_a_forced_joker_is_explained(service, visit):
    played = [*turn("44444", "yahtzee"), *turn("11123", "ones"), roll("44444")]
    page = visit(f"/games/{real_dice(service, *played)}")
    page.locator(".total").evaluate("row => row.scrollIntoView({block: 'end'})")
    for shown in (page.locator(".names").get_by_text("Bea"), page.get_by_text("it must go there")):
        expect(shown).to_be_in_viewport(ratio=1)
    look(page, "joker", whole=False)


def test_the_computers_dice_stay_until_a_person_moves(service, visit):
    game = open_game(service, "yahtzee", players=["Ann", "Hal"], computers=[2])
    send(service, game, {"type": "roll"})
    send(service, game, {"type": "score", "box": "chance"})
    page = visit(f"/games/{game}")
    expect(page.locator(".latest-move")).to_contain_text("Hal scores", timeout=120_000)
    rolls = page.get_by_role("list", name="The computer\u2019s turn").get_by_role("listitem")
    expect(rolls).to_have_count(types_in(service, game).count("FairDiceRolled") - 1)
    look(page, "computers-turn", whole=False)
    tap(button(page, "Roll"))
    eventually(lambda: latest(service, game)["dice"])
    expect(rolls).to_have_count(0)


def test_a_tiebreak_has_no_deuce(service, visit):
    page = visit(f"/games/{open_match(service)}/correct")
    field(page, "Sets and games").fill("6-6")
    field(page, "Points in this game").fill("deuce")
    tap(button(page, "Correct the score"))
    expect(page.get_by_role("alert")).to_contain_text("points are numbers")
