"""The example plug-in, which has no JavaScript, is played on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitors import button, field, link, look, rows
from tests.support.example import install_example
from tests.support.processes import Service

PUBLIC = "https://scores.club.example"
DOUBLE_TAP_MS = 400
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    flags = ("--private", "--public-url", PUBLIC)
    with Service(folder / "data", *flags, token="token", env=install_example(folder)) as running:
        yield running


def rallies(page, name, count):
    for _ in range(count):
        page.wait_for_timeout(DOUBLE_TAP_MS)
        before = page.locator(".plugin-view .summary").inner_text()
        button(page, name).click()
        expect(page.locator(".plugin-view .summary")).not_to_have_text(before)


def test_a_match_is_played_to_its_end_with_a_slip_and_a_second_scorer(host, club, guarded):
    page = host("/")
    expect(link(page, "Table tennis")).to_be_visible()
    look(page, "plugin-home")
    link(page, "Table tennis").click()
    field(page, "Players 1").fill("Ann")
    field(page, "Players 2").fill(MARKUP)
    page.get_by_role("radio", name="1", exact=True).press("Space")
    look(page, "plugin-new")
    button(page, "Start the game").click()
    rallies(page, "Ann", 10)
    rallies(page, MARKUP, 2)
    button(page, "Undo").click()
    button(page.get_by_role("alertdialog"), "Undo").click()
    expect(page.locator(".plugin-view .summary")).to_have_text(f"Ann v {MARKUP}: 10-1")
    assert rows(page.locator(".chief")) == [["Ann", "0", "10"], [MARKUP, "0", "1"]]
    look(page, "plugin-playing")

    club.tolerate("401")  # A private service refuses what a link to one game may not read.
    id = page.url.rpartition("/")[2]
    link(page, "Share").click()
    expect(page.locator(f"[value^='{PUBLIC}/games/{id}']").first).to_be_attached()
    watcher = club.visit(f"/games/{id}#watch={guarded.client.watch_key(id)}")
    umpire = club.visit(f"/games/{id}#key={guarded.client.scorer_key(id)}")
    rallies(umpire, "Ann", 1)
    for device in (watcher, umpire):
        expect(device.get_by_text("Won by Ann")).to_be_visible()
        expect(button(device, "Ann")).to_have_count(0)
    look(watcher, "plugin-won")


def test_a_knockout_of_it_is_played_to_its_winner(host):
    page = host("/")
    link(page, "Season").click()
    link(page, "New competition").click()
    field(page, "Name").fill("Ping Cup")
    field(page, "Played as").select_option(label="A knockout")
    field(page, "Entrants").fill("Cy\nDi\nEd")
    field(page, "Game").select_option(label="Table tennis")
    page.get_by_role("radio", name="1", exact=True).press("Space")
    look(page, "plugin-competition")
    button(page, "Create the competition").click()

    page.locator(".tie.open").press("Enter")
    look(page, "plugin-fixture")
    button(page, "Score it live").click()
    page.locator("summary", has_text="Retire").click()
    page.get_by_role("radio", name="Ed").press("Space")
    look(page, "plugin-form")
    button(page, "Retire").click()
    link(page, "Back to Ping Cup").click()

    expect(page.locator(".tie.done")).to_have_count(1)
    page.locator(".tie.open").press("Enter")
    button(page, "Score it live").click()
    rallies(page, "Di", 11)
    link(page, "Back to Ping Cup").click()
    expect(page.locator(".champion")).to_have_text("Won by Di")
    look(page, "plugin-draw")
