"""What holds for every page."""

import json
import re
import subprocess
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.browser.games import SIX_ALL, open_game, open_match
from tests.browser.visitors import button, field, flaws
from tests.support import needs

WEB = needs.ROOT / "web"
MARKUP = "<img src=x onerror=alert(1)>"
LONG_NAME = "Wolfeschlegelsteinhausenbergerdorff" * 2


@pytest.fixture(scope="module")
def pages(service):
    """Each page, with something that shows once it has loaded."""
    names = [MARKUP, LONG_NAME]
    service.http.post("/players", json={"name": MARKUP}).raise_for_status()
    four_sets = (SIX_ALL + "1" * 7 + SIX_ALL + "2" * 7) * 2
    match = open_match(service, four_sets + "121", names, format="best-of-5", title=MARKUP)
    seats = [
        {"name": MARKUP, "cards": "As 2s Kd Kc", "bet": 50},
        {"name": LONG_NAME, "cards": "Qs Qh Jd Tc", "bet": 90},
    ]
    deal = {"type": "showdown", "board": "3d 4c 8h Qd 9s", "seats": seats}
    table = open_game(service, "poker", rules="omaha-hi-lo", commands=[deal])
    yahtzee = open_game(service, "yahtzee", players=names * 4, commands=[{"type": "roll"}])
    shaker = open_game(service, "dice", commands=[{"type": "roll"}])
    service.settle()
    open_match(service, "1" * 48, names, competition=MARKUP, round="F")
    open_match(service, "1" * 48, names, competition=MARKUP)
    plan = {"groups": {MARKUP: [*names, "Cy"], "B": ["Di", "Ed"]}, "knockout": {"qualify": 2}}
    cup = service.client.create_competition(MARKUP + "!", "tennis", **plan)["id"]
    service.client.play_fixture(cup, "1v2", {"type": "result", "score": "7-6(10) 6-7(11) 7-6(12)"})
    forms = (
        "competition",
        "result",
        "import",
        "tennis",
        "simulation",
        "poker",
        "comparison",
        "yahtzee",
    )
    return {
        "/": ".game-card",
        "/dice": ".roll",
        "/players": ".figures",
        f"/players/{quote(MARKUP)}": ".rating-chart",
        "/season": ".competitions a",
        f"/season/{quote(MARKUP)}": ".ties",
        f"/competitions/{cup}": ".bracket",
        f"/competitions/{cup}/fixtures": ".ties",
        f"/competitions/{cup}/fixtures/2v3": "form",
        f"/competitions/{cup}/organise": ".panel.with-button",
        f"/competitions/{cup}/share": ".qr",
        f"/competitions/{cup}/embed": ".bracket",
        f"/games/{match}/correct": "form",
        **{f"/new/{form}": "form" for form in forms},
        "/new/nothing": "h1",
        f"/games/{match}": ".statistics",
        f"/games/{match}/score": ".pad",
        f"/games/{match}/share": "details",
        f"/games/{match}/overlay": ".scoreboard",
        f"/games/{table}": ".seat",
        f"/games/{yahtzee}": ".roll",
        f"/games/{shaker}": ".roll",
        **{f"/games/{game}/history": ".events li" for game in (match, table, yahtzee)},
    }


@pytest.mark.parametrize(("scheme", "locale"), [("light", "es-ES"), ("dark", "de-DE")])
def test_every_page_is_accessible_fits_a_phone_and_shows_markup_as_text(
    pages, visit, scheme, locale
):
    page, found = visit("/", color_scheme=scheme, locale=locale), {}
    for path, loaded in pages.items():
        page.evaluate("path => history.pushState(null, '', path)", path)
        expect(page.locator(loaded).first).to_be_visible()
        # Opening the coach's panel would ask for a strategy, which is another test's subject.
        page.locator("details:not(.yahtzee-game *)").evaluate_all("d => d.map(e => e.open = true)")
        found[path] = flaws(page) + ["markup was parsed"] * page.locator("img[src=x]").count()
    assert {path: flawed for path, flawed in found.items() if flawed} == {}
    expect(page.get_by_role("columnheader", name=MARKUP).first).to_be_visible()


def test_every_address_serves_the_page_with_a_content_security_policy(service, pages):
    for path in pages:
        reply = service.http.get(service.url + path)
        assert '<div id="root">' in reply.text
        assert "default-src 'self'" in reply.headers["content-security-policy"]
        assert "unsafe" not in reply.headers["content-security-policy"]


def test_the_language_follows_the_browser_until_it_is_switched(service, visit):
    page = visit(f"/games/{open_match(service, '1212121')}/score", locale="de-AT")
    expect(page.locator(".call")).to_have_text("Vorteil Ann")
    field(page, "Sprache").select_option("es")
    expect(page.locator(".call")).to_have_text("Ventaja Ann")
    page.reload()
    expect(button(page, "Deshacer")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("lang", "es")


def test_home_finds_part_of_a_name_keeps_its_filter_and_lists_shakers_apart(service, visit):
    match = open_match(service, "1", ["Feliciano López", "Jörg"])
    open_game(service, "dice", commands=[{"type": "roll"}])
    service.settle()
    page = visit("/")
    expect(page.get_by_role("region", name="Rolls and comparisons")).to_contain_text("shaker")
    expect(page.get_by_role("region", name="In play")).not_to_contain_text("shaker")
    field(page, "Game").select_option("tennis")
    for part in ("Lopez", "Jorg"):
        page.get_by_role("combobox", name="Name, title").fill(part)
        page.keyboard.press("Enter")
        expect(page.locator(".game-card")).to_have_count(1)
    page.locator(".game-card").click()
    page.wait_for_url(f"**/{match}")
    page.go_back()
    page.reload()
    expect(field(page, "Game")).to_have_value("tennis")
    expect(page.locator(".game-card")).to_have_count(1)


def test_the_appearance_can_be_switched(visit):
    page = visit("/dice", color_scheme="dark")
    expect(page.locator("html")).to_have_css("background-color", "rgb(13, 20, 18)")
    field(page, "Appearance").select_option("light")
    page.reload()
    expect(page.locator("html")).to_have_css("background-color", "rgb(245, 243, 236)")


@pytest.mark.parametrize(("locale", "most"), [("en", 186_000), ("de", 200_000)])
def test_the_first_load_is_light(visit, locale, most):
    page = visit("/", locale=locale)
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    files = page.evaluate("performance.getEntries().map(e => [e.name, e.transferSize ?? 0])")
    size = sum(size for name, size in files if "/api/" not in name)
    print(f"first load in {locale}: {size:,} bytes")
    assert 50_000 < size < most


def test_the_api_reference_renders(visit):
    expect(visit("/docs").get_by_text("/api/v1/feed/live")).to_be_visible()


def test_the_pages_types_match_the_api(service):
    npm = needs.program("npm", how="Install Node.js.")
    command = [npm, "run", "types", "--", f"{service.url}/openapi.json", "--check"]
    done = subprocess.run(command, cwd=WEB, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"See docs/web.md for how to regenerate them.\n{done.stderr}"


def placeholders(words):
    if isinstance(words, str):
        return set(re.findall(r"{{(\w+)}}", words))
    return {key: placeholders(value) for key, value in words.items()}


@pytest.mark.parametrize("language", ["de", "es"])
def test_a_translation_has_the_same_phrases_and_placeholders(language):
    def read(language):
        files = (WEB / "src" / "locales" / language).glob("*.json")
        return {file.name: placeholders(json.loads(file.read_bytes())) for file in files}

    assert read(language) == read("en") != {}


def test_every_code_that_the_service_can_give_has_a_phrase():
    """The manual lists every code, and the other languages have whatever English has."""
    listed = (needs.ROOT / "docs/errors.md").read_text().split("## Codes")[1]
    listed = listed.split("**The client and the command line")[0]
    codes = dict(re.findall(r"`(\w+)(?:\((.*?)\))?`", listed))
    phrases = json.loads((WEB / "src/locales/en/errors.json").read_bytes())
    phrases |= json.loads((WEB / "src/locales/en/screens.json").read_bytes())["errors"]
    general = json.loads((WEB / "src/locales/general.json").read_bytes())
    assert len(codes) > 200
    assert general.keys() <= phrases.keys()
    assert (
        codes.keys() - phrases.keys() - {code for some in general.values() for code in some}
        == set()
    )
    for code in codes.keys() & phrases.keys():
        assert placeholders(phrases[code]) <= set(codes[code].split(",")), code
