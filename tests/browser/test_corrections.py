"""Mending a score, a result or a name, and seeing what became of it."""

from playwright.sync_api import expect

from tests.browser.games import latest, open_game, open_match, send
from tests.browser.slips import confirm, tap
from tests.browser.visitors import OFFLINE, button, field, link
from tests.support.stories import games, result


def test_a_match_tiebreak_is_corrected_by_its_points(service, visit):
    start = {"score": "6-4 4-6", "points": ["7", "6"]}
    options = {"players": ["Ann", "Bea"], "format": "SET3-S:6/TB7-F:TB10", "start": start}
    match = open_game(service, "tennis", **options)
    page = visit(f"/games/{match}/correct")
    expect(field(page, "Sets and games")).to_have_value("6-4 4-6")
    field(page, "Points in this game").fill("6-5")
    tap(button(page, "Correct the score"))
    confirm(page, tap)
    expect(page.locator(".scoreboard .points")).to_have_text(["6", "5"])
    assert latest(service, match)["score"] == "6-4 4-6 [6-5]"


def test_a_match_from_the_pad_takes_a_new_result_in_one_step(service, visit):
    match = open_game(service, "tennis", players=["Ann", "Bea"], format="SET1-S:6/TB7")
    send(service, match, games("2111111"))
    page = visit(f"/games/{match}/correct")
    page.get_by_label("Score", exact=False).last.fill("6-0")
    page.keyboard.press("Enter")
    confirm(page, tap)
    expect(page.locator(".scoreboard .set")).to_have_text(["6", "0"])


def test_a_renamed_players_confirmation_stays_in_view(service, visit):
    service.http.post("/players", json={"name": "Ottilie"}).raise_for_status()
    for opponent in ("Pia", "Quinn", "Rae"):
        send(
            service, open_game(service, "tennis", players=["Ottilie", opponent]), result("6-0 6-0")
        )
    service.settle()
    page = visit("/players/Ottilie")
    expect(page.get_by_role("link", name="Rae").first).to_be_visible()
    field(page, "New name").fill("Otti")
    tap(button(page, "Rename"))
    confirm(page, tap)
    expect(page.get_by_role("heading", name="Otti", exact=True)).to_be_attached()
    expect(field(page, "New name")).to_be_in_viewport()


def test_a_competition_is_found_in_another_letter_case(service, visit):
    match = open_game(service, "tennis", players=["Ann", "Bea"], competition="Moon Cup")
    send(service, match, result("6-0 6-0"))
    service.settle()
    expect(visit("/season/moon%20cup").get_by_role("heading", level=1)).to_have_text("Moon Cup")


def test_the_scoreboard_says_that_it_lacks_waiting_taps(service, visitors, visit):
    visitors.tolerate(*OFFLINE)
    pad = visit(f"/games/{open_match(service, '1')}/score")
    expect(button(pad, "Point Ann")).to_be_enabled()
    pad.context.set_offline(True)
    pad.keyboard.type("12")
    tap(link(pad, "Scoreboard"))
    expect(pad.get_by_text("2 entries not sent yet")).to_be_in_viewport()
