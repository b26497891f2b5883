from playwright.sync_api import expect

from tests.browser.visitors import Visitors, flaws, link
from tests.support.needs import ROOT
from tests.support.processes import Service


def test_a_game_that_the_page_does_not_know_shows_its_summary_and_history(
    browser, tmp_path, monkeypatch
):
    monkeypatch.chdir(ROOT)
    with (
        Service(tmp_path / "data", "--plugin", "tests.support.coin") as service,
        Visitors(browser, service.url) as visitors,
    ):
        service.client.open("coin", id="flip", commands=[{"type": "toss"}])
        service.settle()
        page = visitors.visit("/")
        page.get_by_role("link").filter(has_text="1 heads").click()
        expect(page.get_by_role("heading", name="Coin")).to_be_visible()
        service.client.submit("flip", {"type": "toss"})
        expect(page.get_by_text("2 heads")).to_be_visible()
        tosses = page.get_by_role("button").filter(has_text="Coin fell · heads: true")
        expect(tosses).to_have_count(2)
        assert flaws(page) == []
        tosses.last.click()
        expect(page.get_by_text("1 heads")).to_be_visible()
        link(page, "Share").click()
        expect(page.get_by_role("img").first).to_be_visible()
