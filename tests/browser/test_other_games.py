from playwright.sync_api import expect

from tests.browser.visitors import Visitors, button, flaws, link
from tests.support.needs import ROOT
from tests.support.processes import RedisServer, Service, eventually
from tests.support.stories import match, points


def test_a_game_that_the_page_does_not_know_is_played_and_shows_its_history(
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
        button(page, "Toss").click()
        expect(page.get_by_text("2 heads")).to_be_visible()
        link(page, "History").click()
        tosses = page.get_by_role("button").filter(has_text="Coin fell · heads: true")
        expect(tosses).to_have_count(2)
        assert flaws(page) == []
        tosses.last.click()
        expect(page.get_by_text("1 heads")).to_be_visible()
        link(page, "Share").click()
        expect(page.get_by_role("img").first).to_be_visible()


def test_a_browsers_own_event_source_outlives_an_outage_and_figures_say_what_they_lack(
    browser, tmp_path
):
    with (
        RedisServer(tmp_path / "redis") as server,
        Service(tmp_path / "data", "--redis", server.url) as service,
        Visitors(browser, service.url) as visitors,
    ):
        visitors.tolerate("503")
        service.client.open(**match(id="m", competition="Cup"), commands=points("11"))
        page = visitors.visit("/dice")
        page.evaluate("""() => {
            window.source = new EventSource("/api/v1/games/m/live");
            window.errors = 0;
            source.onerror = () => errors++;
            source.onmessage = (event) => { document.title = JSON.parse(event.data).version };
        }""")
        expect(page).to_have_title("3")
        server.kill()
        eventually(lambda: page.evaluate("errors") >= 2)
        server.start()
        service.client.submit("m", points("1"))
        expect(page).to_have_title("4")

        server.client.xdel("scorelog:stream:m", "2-0")
        service.client.run({"type": "replay"})
        for path in ("/season/Cup", "/players/Ann"):
            expect(visitors.visit(path).get_by_text("These figures leave out")).to_be_visible()
