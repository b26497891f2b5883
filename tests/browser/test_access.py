import re

import pytest
from playwright.sync_api import expect

from tests.browser.games import latest, shown_game
from tests.browser.slips import double_tap, tap
from tests.browser.visitors import LAN_NAME, Visitors, button, field, flaws, link, look
from tests.support.processes import eventually


@pytest.fixture
def visitors(browser, guarded):
    with Visitors(browser, guarded.url.replace("127.0.0.1", LAN_NAME)) as on_the_lan:
        yield on_the_lan


def test_from_an_empty_store_to_links_that_watch_and_score(guarded, visit):
    host = visit(f"/#token={guarded.token}")
    expect(host.locator(".invitation a")).to_have_text(
        ["Simulate a match", "Compare two hands", "Roll five dice"]
    )
    assert "token" not in host.url
    assert not host.evaluate("isSecureContext")
    assert flaws(host) == []

    link(host, "Tennis match").click()
    button(host, "Start").click()
    match = shown_game(host)
    link(host, "Share").click()
    host.get_by_text("Show the link").click()
    expect(host.get_by_role("img", name="QR code")).to_have_count(2)
    watching = field(host, "Watching link").input_value()
    scoring = field(host, "Scoring link").input_value()
    assert watching.endswith(f"/games/{match}")
    assert guarded.token not in scoring

    spectator, umpire = visit(watching), visit(scoring)
    expect(button(umpire, "Point Player 1")).to_be_visible()
    assert "key" not in umpire.url
    umpire.reload()
    button(umpire, "Point Player 1").click()
    expect(spectator.locator(".call")).to_have_text("Fifteen-Love")
    expect(link(spectator, "Umpire")).to_have_count(0)

    spectator.goto(f"/games/{match}/score")
    expect(spectator.get_by_text("open its scoring link")).to_be_visible()

    umpire.goto("/players")
    field(umpire, "Token").fill("a guess")
    button(umpire, "Unlock").click()
    expect(umpire.get_by_role("alert")).to_have_text("That is not the token.")
    assert flaws(umpire) == []
    umpire.goto(f"/games/{match}/score#token=wrong&key=wrong")
    button(umpire, "Point Player 2").click()
    expect(spectator.get_by_text("open its scoring link")).to_be_visible()
    eventually(lambda: guarded.client.game(match)["state"]["call"] == "Fifteen-All")

    host.goto("/players#token=wrong")
    expect(button(host, "Add player")).to_be_visible()
    expect(host.get_by_role("alert")).to_contain_text("This link does not work.")
    look(host, "wrong-link", whole=False)
    spectator.get_by_label("Token").fill(guarded.token)
    button(spectator, "Unlock").click()
    expect(button(spectator, "Point Player 1")).to_be_visible()


def test_anyone_may_roll_and_one_shaker_lasts(guarded, visit):
    appends, visitor = guarded.client.status()["appends"], visit("/dice")
    button(visitor, "Roll").click()
    expect(visitor.locator(".dice li")).to_have_text([re.compile("^[1-6]$")] * 5)
    expect(visitor.get_by_text("These rolls are not stored")).to_be_visible()
    look(visitor, "shaker")
    assert guarded.client.status()["appends"] == appends

    host = visit(f"/dice#token={guarded.token}")
    double_tap(button(host, "Roll"))
    tap(link(host, "History"))
    shaker = shown_game(host)
    host.go_back()
    host.reload()
    expect(host.locator(".dice li")).to_have_text(
        [str(die) for die in latest(guarded, shaker)["dice"]]
    )
    tap(button(host, "Roll"))
    eventually(lambda: latest(guarded, shaker)["rolls"] == 2)
    assert [game["id"] for game in guarded.client.games(kind="dice")] == [shaker]
