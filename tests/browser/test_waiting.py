"""A write that waits outlives its screen, and lists follow what other devices do."""

import re

from playwright.sync_api import expect

from tests.browser.games import events, latest, open_game, open_match, send, types_in
from tests.browser.slips import confirm, tap
from tests.browser.test_drafts import hand
from tests.browser.visitors import OFFLINE, button, field, link, look
from tests.support.processes import eventually
from tests.support.stories import buy_in, result

COMMANDS = "**/commands?*"


def test_play_goes_on_from_a_correction_that_was_made_offline(service, visitors, visit):
    visitors.tolerate(*OFFLINE)
    match = open_match(service, "1111" * 3)
    page = visit(f"/games/{match}/correct")
    field(page, "Sets and games").fill("2-1")
    page.context.set_offline(True)
    tap(button(page, "Correct the score"))
    confirm(page, tap)
    expect(page.get_by_role("alert")).to_contain_text("keeps trying")
    tap(link(page, "Umpire"))
    page.keyboard.type("2")
    expect(page.locator(".scoreboard :is(.games, .points)")).to_have_text(["2", "0", "1", "15"])
    look(page, "pad-after-correction", whole=False)

    page.context.set_offline(False)
    expect(page.get_by_text("not sent yet")).to_have_count(0)
    assert types_in(service, match)[-2:] == ["ScoreCorrected", "PointWon"]
    tap(link(page, "Correct"))
    expect(field(page, "Sets and games")).to_have_value("2-1")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_hand_is_sent_from_another_screen_and_its_form_is_then_empty(service, visitors, visit):
    visitors.tolerate(*OFFLINE)
    table = open_game(service, "poker", rules="holdem", commands=[hand("Ann", "Bea")])
    page = visit(f"/games/{table}")
    page.route(COMMANDS, lambda route: route.abort())
    field(page, "Total bet").first.fill("7")
    field(page, "Folded").last.check()
    tap(button(page, "Settle"))
    expect(page.get_by_role("alert")).to_be_visible()
    page.goto("/players")
    expect(page.locator(".unsent")).to_contain_text("Showdown between Ann and Bea")
    look(page, "waiting-elsewhere", whole=False)
    page.unroute(COMMANDS)
    expect(page.locator(".unsent")).to_have_count(0)
    page.go_back()
    expect(field(page, "Total bet").first).to_have_value("")
    assert types_in(service, table).count("CardsShown") == 2


def test_a_failure_of_the_service_is_no_lost_connection_and_keeps_the_key(service, visitors, visit):
    visitors.tolerate("500")
    match, keys = open_match(service), []
    page = visit(f"/games/{match}/correct")

    def store_and_fail(route):
        keys.append(route.request.headers["idempotency-key"])
        route.fetch()
        route.fulfill(status=500, json={"code": "crashed", "detail": "A bug."})

    page.route(COMMANDS, store_and_fail)
    field(page, "Sets and games").fill("1-0")
    tap(button(page, "Correct the score"))
    confirm(page, tap)
    expect(page.locator(".unsent")).to_contain_text("Something went wrong in the service")
    expect(page.get_by_text("keeps trying")).to_have_count(0)
    look(page, "failed", whole=False)
    page.unroute(COMMANDS)
    tap(button(page, "Try again"))
    expect(page.locator(".unsent")).to_have_count(0)
    assert (len(keys), len(set(keys)), len(events(service, match))) == (3, 1, 2)


def test_rebuys_that_another_phone_overtook_are_kept_for_the_host_to_decide(
    service, visitors, visit
):
    visitors.tolerate(*OFFLINE, "409")
    night = open_game(service, "ledger", currency="EUR", commands=[buy_in("Ann"), buy_in("Bea")])
    page = visit(f"/games/{night}")
    expect(button(page, "Ann: + €20.00")).to_be_visible()
    page.context.set_offline(True)
    for name in ("Ann", "Bea"):
        tap(button(page, f"{name}: + €20.00"))
    expect(button(page, "Close the night")).to_be_disabled()
    send(service, night, buy_in("Cy"))
    page.context.set_offline(False)
    expect(page.get_by_role("alert")).to_contain_text("Another scorer has moved the game on")
    look(page, "rebuys-held", whole=False)
    tap(button(page, "Add mine too"))
    eventually(lambda: page.title() and latest(service, night)["on_table"] == "100.00")


def test_lists_follow_what_another_device_enters(service, visit):
    service.client.register("Wanda")
    players, season = visit("/players"), visit("/season")
    record = players.get_by_role("row", name="Wanda").get_by_role("cell")
    expect(record.first).to_have_text("0")
    expect(season.get_by_role("heading", name="Tables from results")).to_be_visible()
    options = {"players": ["Wanda", "Xenia"], "competition": "Late Cup"}
    open_game(service, "tennis", commands=[result("6-0 6-0")], **options)
    expect(record).to_have_text(["1", "0", "100%", re.compile(r"15\d\d")])
    expect(link(season, "Late Cup")).to_be_visible()
