import pytest
from playwright.sync_api import expect

from tests.browser.games import shown_game
from tests.browser.visitors import LAN_NAME, Visitors, button, field, flaws, link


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

    umpire.goto("/dice")
    field(umpire, "Token").fill("a guess")
    button(umpire, "Unlock").click()
    expect(umpire.get_by_role("alert")).to_have_text("That is not the token.")
    assert flaws(umpire) == []
    field(umpire, "Token").fill(guarded.token)
    button(umpire, "Unlock").click()
    button(umpire, "Roll").click()
    expect(link(umpire, "History")).to_be_visible()
