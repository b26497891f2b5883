"""A write that waits outlives its screen, and lists follow what other devices do."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.games import events, latest, open_game, open_match, point_winners, send, types_in
from tests.browser.slips import confirm, tap
from tests.browser.test_drafts import hand
from tests.browser.test_who_is_who import ask_to_rename
from tests.browser.visitors import OFFLINE, button, field, link, look
from tests.support.processes import eventually
from tests.support.stories import UNDO, buy_in, cash_out, point, rename, result, roll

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
    expect(field(page, "Total bet").first).to_be_disabled()
    look(page, "hand-waits")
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


def test_a_hand_that_waits_behind_a_rename_is_booked_under_the_new_name(service, visitors, visit):
    visitors.tolerate(*OFFLINE)
    table = open_game(service, "poker", rules="holdem", commands=[hand("Jhon", "Bo")])
    page = visit(f"/games/{table}/correct")
    expect(page.locator(".latest-move")).to_contain_text("Jhon wins")
    page.route(COMMANDS, lambda route: route.abort())
    ask_to_rename(page, "Jhon", "John")
    confirm(page, tap)
    expect(page.locator(".latest-move")).to_be_empty()
    tap(link(page, "Table"))
    for seat in range(2):
        field(page, "Total bet").nth(seat).fill("10")
    field(page, "Folded").first.check()
    tap(button(page, "Settle"))
    expect(page.locator(".unsent")).to_contain_text("2 entries not sent yet")
    page.unroute(COMMANDS)
    expect(page.locator("[aria-label='Running totals'] tr")).to_have_text(["John+15", "Bo-15"])


@pytest.mark.parametrize(
    ("before", "typed", "meanwhile", "meant"),
    [([], "Jhon", rename("Jhon", "John"), "John"), ([rename("Jhon", "Jo")], "Jo", UNDO, "Jhon")],
)
def test_a_rebuy_that_is_added_follows_what_another_phone_did_to_the_name(
    service, visitors, visit, before, typed, meanwhile, meant
):
    visitors.tolerate(*OFFLINE, "409")
    night = open_game(service, "ledger", currency="EUR", commands=[buy_in("Jhon")])
    for command in before:
        send(service, night, command)
    page = visit(f"/games/{night}")
    expect(button(page, f"{typed}: + €20.00")).to_be_visible()
    page.context.set_offline(True)
    tap(button(page, f"{typed}: + €20.00"))
    send(service, night, meanwhile)
    page.context.set_offline(False)
    tap(button(page, "Add mine too"))
    expect(page.locator(".on-table strong")).to_have_text("€40.00")
    accounts = latest(service, night)["players"]
    assert [(it["name"], it["bought_in"]) for it in accounts] == [(meant, "40.00")]


def test_a_stopped_queue_shows_its_oldest_entries_and_is_not_lost_at_one_tap(
    service, visitors, visit
):
    visitors.tolerate(*OFFLINE, "409")
    match = open_match(service)
    page = visit(f"/games/{match}/score")
    expect(button(page, "Undo")).to_be_visible()
    page.context.set_offline(True)
    page.keyboard.type("211111111")
    send(service, match, point(2))
    page.context.set_offline(False)
    held = "9 entries not sent yet, oldest first: Point Bea · Point Ann"
    expect(page.locator(".unsent")).to_contain_text(held)
    tap(button(page, "Discard"))
    expect(page.get_by_role("alertdialog")).to_contain_text("Discard all 9 entries?")
    look(page, "discard-question", whole=False)
    tap(button(page, "Cancel"))
    expect(page.locator(".unsent")).to_contain_text(held)


def test_only_an_impossible_score_is_doubted_before_it_waits(service, visit):
    page = visit(f"/games/{open_match(service)}/correct")
    for score, start in (("9-2", "That does not look"), ("64 32", "Set"), ("7-6(7-5) 2-0", "Set")):
        field(page, "Sets and games").fill(score)
        tap(button(page, "Correct the score"))
        expect(page.get_by_role("alertdialog")).to_have_text(re.compile(f"^{start}"))
        tap(button(page, "Cancel"))


def test_a_score_that_was_shown_ahead_and_then_refused_keeps_its_reason(service, visitors, visit):
    visitors.tolerate("422")
    page = visit(f"/games/{open_match(service)}/correct")
    field(page, "Sets and games").fill("6-4(5) 1-0")
    tap(button(page, "Correct the score"))
    confirm(page, tap)
    page.wait_for_timeout(1_000)
    expect(field(page, "Sets and games")).to_have_value("6-4(5) 1-0")
    expect(field(page, "Sets and games")).to_have_attribute("aria-invalid", "true")


def test_a_registered_players_rebuy_follows_a_rename_by_name(service, visitors, visit):
    visitors.tolerate(*OFFLINE, "409")
    rita = service.client.register("Ritva")["id"]
    night = open_game(service, "ledger", currency="EUR", commands=[buy_in(rita)])
    page = visit(f"/games/{night}")
    expect(button(page, "Ritva: + €20.00")).to_be_visible()
    page.context.set_offline(True)
    tap(button(page, "Ritva: + €20.00"))
    send(service, night, rename("Ritva", "Rosa"))
    page.context.set_offline(False)
    tap(button(page, "Add mine too"))
    expect(page.locator(".on-table strong")).to_have_text("€40.00")
    expect(page.locator(".accounts .name")).to_have_text(["Rosa"])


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


def test_an_undo_that_was_overtaken_cannot_take_back_the_other_scorers_point(
    service, visitors, visit
):
    visitors.tolerate(*OFFLINE, "409")
    match = open_match(service)
    page = visit(f"/games/{match}/score")
    tap(button(page, "Point Ann"))
    eventually(lambda: page.title() and point_winners(service, match) == "1")
    expect(page.locator(".scoreboard .points").first).to_have_text("15")
    page.context.set_offline(True)
    tap(button(page, "Undo"))
    send(service, match, point(2))
    page.context.set_offline(False)
    expect(page.locator(".unsent")).to_contain_text("Somebody else has just changed this")
    expect(page.locator(".unsent")).to_contain_text("Undo “Point Ann”")
    expect(button(page, "Add mine too")).to_have_count(0)
    expect(page.get_by_text("Taken back")).to_have_count(0)
    tap(button(page, "Discard"))
    assert "Undone" not in types_in(service, match)


def test_a_box_that_was_overtaken_cannot_go_on_the_next_players_card(service, visitors, visit):
    visitors.tolerate(*OFFLINE, "409")
    options = {"players": ["Ann", "Bea"], "dice": "manual", "commands": [roll("66666")]}
    game = open_game(service, "yahtzee", **options)
    page = visit(f"/games/{game}")
    box = page.get_by_role("button", name=re.compile("Score 50 in Yahtzee"))
    expect(box).to_be_visible()
    page.route(COMMANDS, lambda route: route.abort())
    tap(box)
    tap(link(page, "History"))
    send(service, game, [{"type": "score", "box": "yahtzee"}, roll("12246")])
    page.unroute(COMMANDS)
    expect(button(page, "Discard")).to_be_visible()
    expect(button(page, "Add mine too")).to_have_count(0)


def test_a_cash_out_that_another_phone_has_just_booked_is_not_booked_again(service, visit):
    night = open_game(service, "ledger", currency="EUR", commands=[buy_in("Ann"), buy_in("Bae")])
    page = visit(f"/games/{night}")
    tap(button(page, "Bae: Cash out"))
    field(page.get_by_role("dialog"), "Amount").fill("35")
    send(service, night, {"type": "rename", "from": "Bae", "to": "Bea"})
    expect(page.get_by_role("dialog")).to_contain_text("Bea")
    expect(field(page.get_by_role("dialog"), "Amount")).to_have_value("35")
    send(service, night, cash_out("Bea", "35"))
    expect(page.get_by_role("dialog")).to_contain_text("Now: in €20.00, out €35.00")
    expect(field(page.get_by_role("dialog"), "Amount")).to_have_value("")
    look(page, "cash-out-overtaken", whole=False)
