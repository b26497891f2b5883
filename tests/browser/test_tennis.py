import re

import pytest
from playwright.sync_api import expect

from tests.browser import slips
from tests.browser.games import SIX_ALL, events, latest, open_match, point_winners, send, shown_game
from tests.browser.visitors import BROKEN_WORDS, OFFLINE, button, field, flaws, link, look
from tests.support.processes import eventually
from tests.support.stories import UNDO, VOID, points, result

COMMANDS = "**/commands?*"
CUT_OFF = """all => all.filter(each => each.scrollWidth > each.clientWidth
    || each.scrollHeight > each.clientHeight + 2).map(each => each.textContent)"""
HOWS = ["Winner", "Forced error", "Unforced error"]


def tap(page, winners):
    expect(button(page, "Point Ann")).to_be_enabled()
    page.keyboard.type(winners)


def expect_points(page, *shown):
    expect(page.locator(".scoreboard .points")).to_have_text(list(shown))


def test_a_tiebreak_scored_partly_offline_counts_each_point_once(service, visitors, visit):
    visitors.tolerate(*OFFLINE)
    match = open_match(service, SIX_ALL)
    umpire, spectator = visit(f"/games/{match}/score"), visit(f"/games/{match}")
    tap(umpire, "121")
    expect_points(spectator, "2", "1")
    place = button(umpire, "Point Ann").bounding_box()

    umpire.context.set_offline(True)
    tap(umpire, "21121")
    expect(umpire.get_by_text("5 entries not sent yet")).to_be_visible()
    assert button(umpire, "Point Ann").bounding_box() == place
    assert point_winners(service, match) == SIX_ALL + "121"

    # Commands stay blocked until after the reload, so only stored taps can reach the service.
    umpire.route(COMMANDS, lambda route: route.abort())
    umpire.context.set_offline(False)
    umpire.reload()
    expect(umpire.get_by_text("5 entries not sent yet")).to_be_visible()
    umpire.unroute(COMMANDS)
    expect_points(spectator, "5", "3")
    expect(umpire.get_by_text("not sent yet")).to_have_count(0)

    tap(umpire, "11")
    expect(spectator.get_by_role("status").get_by_text("Game and first set Ann")).to_be_visible()
    expect(spectator.locator(".scoreboard sup")).to_have_text(["7", "3"])
    expect(umpire.get_by_text("Change ends")).to_be_visible()
    assert point_winners(service, match) == SIX_ALL + "121" + "21121" + "11"


def test_a_tap_whose_reply_is_lost_counts_once(service, visitors, visit):
    visitors.tolerate(*OFFLINE)
    match = open_match(service)
    umpire = visit(f"/games/{match}/score")

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    umpire.route(COMMANDS, lose_the_reply)
    tap(umpire, "12")
    expect(umpire.get_by_text("Unconfirmed")).to_be_visible()
    umpire.reload()
    expect(umpire.get_by_text("2 entries not sent yet")).to_be_visible()
    expect_points(umpire, "15", "15")
    umpire.unroute_all(behavior="ignoreErrors")
    expect(umpire.get_by_text("not sent yet")).to_have_count(0)
    assert point_winners(service, match) == "12"


@pytest.mark.parametrize(("choice", "stored"), [("Add mine too", "2112"), ("Discard", "22")])
def test_the_umpire_decides_when_another_scorer_has_moved_on(
    service, visitors, visit, choice, stored
):
    visitors.tolerate(*OFFLINE, "409")
    match = open_match(service)
    umpire = visit(f"/games/{match}/score")
    expect(button(umpire, "Undo")).to_be_visible()
    umpire.context.set_offline(True)
    tap(umpire, "11")
    send(service, match, points("2"))
    umpire.context.set_offline(False)

    expect(umpire.get_by_role("alert")).to_contain_text("Another scorer has moved the game on")
    expect_points(umpire, "0", "15")
    assert flaws(umpire) == []
    button(umpire, choice).click()
    if choice == "Discard":
        question = umpire.get_by_role("alertdialog")
        expect(question).to_contain_text("Discard all 2 entries?")
        button(question, "Discard").click()
    tap(umpire, "2")
    expect(umpire.locator(".scoreboard .points").last).to_have_text("30")
    expect(umpire.get_by_text("not sent yet")).to_have_count(0)
    assert point_winners(service, match) == stored


def test_the_pad_offers_nothing_that_the_rules_refuse(service, visit):
    pad = visit(f"/games/{open_match(service, '11')}/score")
    button(pad, "More").click()
    offered = [pad.get_by_role("group", name=f"Point to {name} by") for name in ("Ann", "Bea")]
    expect(offered[0].get_by_role("button")).to_have_text(["Ace", *HOWS])
    expect(offered[1].get_by_role("button")).to_have_text([*HOWS, "Double fault"])
    expect(button(pad, "Walkover")).to_have_count(0)
    look(pad, "pad-menu", whole=False)
    slips.tap(button(pad, "Swap the two buttons"))
    pad.reload()
    expect(pad.locator(".point-buttons .name")).to_have_text(["Bea", "Ann"])


def test_undo_after_a_refused_tap_takes_back_that_tap(service, visitors, visit):
    visitors.tolerate(*OFFLINE, "409")
    match = open_match(service, "11")
    pad = visit(f"/games/{match}/score")
    refusal = {"status": 409, "code": "play_suspended", "detail": "In other words."}
    pad.route(COMMANDS, lambda route: route.fulfill(status=409, json=refusal))
    tap(pad, "2")
    expect(pad.get_by_role("alert")).to_have_text("Play is suspended. Resume it first.")
    tap(pad, "u")
    expect(pad.get_by_text("Taken back: Point Bea")).to_be_visible()

    pad.route(COMMANDS, lambda route: route.abort(), times=1)
    tap(pad, "2u")
    expect(pad.get_by_text("2 entries not sent yet")).to_be_visible()
    expect(pad.get_by_text("not sent yet")).to_have_count(0)
    expect_points(pad, "30", "0")
    assert len(events(service, match)) == 3


def test_offline_the_last_point_can_be_undone_after_a_reload(service, visitors, visit):
    visitors.tolerate(*OFFLINE)
    pad = visit(f"/games/{open_match(service, '1111')}/score")
    eventually(lambda: "Point Ann" in pad.evaluate("localStorage.getItem('scorelog:trails') ?? ''"))
    pad.context.set_offline(True)
    tap(pad, "u")
    expect(pad.locator(".call")).to_have_text("Forty-Love")
    tap(pad, "u")
    expect(pad.get_by_text("Out of date until all is sent")).to_be_visible()
    pad.context.set_offline(False)
    expect(pad.locator(".call")).to_have_text("Thirty-Love")


@pytest.mark.parametrize("screen", [(360, 640), (640, 360), (1280, 720)])
def test_the_pads_buttons_stay_where_they_are(service, visitors, visit, screen):
    visitors.tolerate(*OFFLINE, "409")
    pairs = [["Aleksandr Nedovyesov", "Edouard Roger-Vasselin"], ["Anastasia Pavlyuchenkova", "Bo"]]
    match = open_match(service, "1" * 24 + "111", pairs, title="The Club Championships 2026")
    pad = visit(
        f"/games/{match}/score", viewport=dict(zip(("width", "height"), screen, strict=True))
    )
    buttons = pad.locator(".point-buttons button, .pad-row button")
    expect(buttons).to_have_count(5)
    places = [each.bounding_box() for each in buttons.all()]
    pad.context.set_offline(True)
    expect(pad.locator(".caveat")).to_contain_text("Offline")
    expect(pad.get_by_text("… serves from the left")).to_be_visible()
    assert pad.locator(".call, .chip").evaluate_all(CUT_OFF) == []
    pad.keyboard.type("1")
    expect(pad.locator(".call")).to_have_text("Game Aleksandr… / Edouard R…")
    assert pad.locator(".call, .chip").evaluate_all(CUT_OFF) == []
    pad.keyboard.type("121212")
    expect(pad.get_by_text("7 entries not sent yet")).to_be_in_viewport()
    look(pad, f"pad-{screen[0]}-offline", whole=False)
    send(service, match, {"type": "penalty", "side": 1, "penalty": "warning"})
    pad.context.set_offline(False)
    expect(button(pad, "Discard")).to_be_in_viewport(ratio=1)
    look(pad, f"pad-{screen[0]}-held", whole=False)
    assert [each.bounding_box() for each in buttons.all()] == places
    for each in buttons.all():
        expect(each).to_be_in_viewport(ratio=1)
    assert pad.evaluate(BROKEN_WORDS) == []


def test_how_a_match_ended_shows_wherever_its_score_does(service, visit):
    start = {"score": "6-4 4-6", "points": ["7", "5"]}
    match = open_match(service, "", ["Rhea", "Rosa"], format="doubles", start=start)
    send(
        service,
        match,
        [{"type": "penalty", "side": 1, "penalty": "warning"}, {"type": "retire", "side": 2}],
    )
    held = open_match(service, "1", ["Rhea", "Ruth"])
    send(service, held, {"type": "suspend"})
    service.settle()
    page = visit("/?q=rhea")
    expect(page.locator(".game-card").first).to_contain_text("Suspended")
    expect(page.locator(".game-card").last.locator(".line")).to_have_text(
        [re.compile(r"RheaWinnerWarned6\s4\s\[7\]"), re.compile(r"RosaRetired4\s6\s\[5\]")]
    )
    look(page, "home")
    for tab in ("", "/overlay"):
        page.goto(f"/games/{match}{tab}")
        expect(page.locator(".scoreboard .games")).to_have_text(["[7]", "[5]"])
        expect(page.locator(".scoreboard .mark")).to_have_text(["Warned", "Retired"])
        look(page, f"retired{tab.replace('/', '-')}")
        page.goto(f"/games/{held}{tab}")
        expect(page.locator(".scoreboard .mark")).to_have_text(["Suspended"])


def test_a_rewound_match_has_the_win_probability_of_the_version_shown(service, visit):
    match = open_match(service, "1122", format="game")
    send(service, match, [*points("2"), UNDO])
    penalized = open_match(service, "1", format="SET1-S:2/TB7")
    send(service, penalized, [{"type": "penalty", "side": 1, "penalty": "game"}, *points("1")])
    for game, version in ((match, 6), (penalized, 3)):
        page = visit(f"/games/{game}/history?at={version}")
        expect(page.locator(".legend strong")).to_have_text(["25%", "75%"])


def test_a_bad_joining_score_is_brought_out_of_its_folded_section(visitors, visit):
    visitors.tolerate("422")
    page = visit("/new/tennis", locale="es")
    page.get_by_text("unirse a un partido").click()
    field(page, "Marcador hasta ahora").fill("9-2")
    page.get_by_text("unirse a un partido").click()
    button(page, "Empezar").click()
    expect(page.get_by_role("alert")).to_contain_text("En este formato un set no puede ir 9-2.")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(field(page, "Marcador hasta ahora")).to_be_focused()
    page.keyboard.press("Backspace")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_match_starts_in_two_taps_and_is_scored_by_keyboard_and_menu(service, visit):
    page = visit("/")
    link(page, "Tennis match").click()
    button(page, "Start").click()
    expect(page.locator(".call")).to_have_text("Love-All")
    page.keyboard.type("122uf")
    expect(page.locator(".call")).to_have_text("Second serve")
    expect_points(page, "15", "15")

    page.get_by_text("More", exact=True).click()
    button(page.get_by_role("group", name="Against Player 2"), "Retirement").click()
    expect(page.locator(".call")).to_have_text("Player 2 retired. Game, set and match Player 1")
    expect(page.get_by_text("not sent yet")).to_have_count(0)
    assert latest(service, shown_game(page))["status"] == "retired"


def test_the_call_worded_by_the_page_is_the_services(service, visit):
    match = open_match(service, format="SET3-S:2/TB3-F:2NOAD")
    page = visit(f"/games/{match}")
    steps = ["1", "2", "1122", "2", "111", "2", "222", "11112222", "2", "1", "11", "22222222"]
    for winners in [*steps, "111222", "1", "1111"]:
        state = send(service, match, points(winners))["state"]
        expect(page.locator(".call")).to_have_text(state["call"])
    assert state["call"] == "Game, set and match Ann"


def test_the_overlay_is_transparent_and_live(service, visit):
    match = open_match(service, "22")
    page = visit(f"/games/{match}/overlay?lang=de", color_scheme="dark")
    expect_points(page, "0", "30")
    send(service, match, points("2"))
    expect(page.get_by_text("Breakball Bea")).to_be_visible()
    for backdrop in ("html", "body", "main"):
        expect(page.locator(backdrop)).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_a_doubles_match_is_joined_under_way(visit):
    page = visit("/new/tennis")
    field(page, "Doubles").check()
    for number, name in enumerate(["Ann", "Amy", "Bea", "Bo"], 1):
        page.get_by_role("combobox", name=f"Player {number}").fill(name)
    field(page, "Bea / Bo").check()
    page.get_by_text("join a match under way").click()
    field(page, "Score so far").fill("6-4 3-2")
    field(page, "Points in this game").fill("40-15")
    button(page, "Start").click()
    expect(page.locator(".call")).to_have_text("Fifteen-Forty")
    expect(page.locator(".scoreboard .games")).to_have_text(["3", "2"])

    page.get_by_text("More", exact=True).click()
    button(page.get_by_role("group", name="Serving now"), "Bo").click()
    expect(page.locator(".chip")).to_have_text(
        ["Break point Ann / Amy", "Bo serves from the right", "To Ann"]
    )


def test_a_match_is_rewound(service, visit):
    match = open_match(service, "1111" + "221")
    send(service, match, {"type": "undo"})
    page = visit(f"/games/{match}/history")
    expect_points(page, "0", "30")
    expect(page.locator(".events li")).to_contain_text(
        ["Undo: back to event 7", "Point Ann undone", "Point Bea 1-0, 0-30"]
    )
    expect(page.locator(".events s")).to_have_count(1)
    look(page, "history")

    page.get_by_role("slider").fill("4")
    expect_points(page, "40", "0")
    expect(page.locator(".events [aria-current]")).to_contain_text("Point Ann")
    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator(".call")).to_have_text("Game Ann")
    page.get_by_role("button", name="The game is opened").click()
    expect(page.locator(".call")).to_have_text("Love-All")


def test_a_new_player_is_simulated_and_only_a_real_match_enters_the_leaderboard(service, visit):
    page = visit("/new/simulation")
    page.get_by_text("New player").click()
    field(page, "Name").fill("Simona")
    field(page, "Strong").check()
    button(page, "Add player").click()
    field(page, "Player 1").select_option(label="Simona (Strong)")
    field(page, "Format").select_option("game")
    button(page, "Simulate and watch").click()
    field(page, "16\N{MULTIPLICATION SIGN}").check()
    state = latest(service, shown_game(page))
    expect(page.locator(".call")).to_have_text(state["call"])

    service.client.open("tennis", players=["SIMONA", "Bea"], commands=[result("6-0 6-0")])
    service.settle()
    link(page, "Players").click()
    record = ["1", "0", "100%", re.compile(r"^1[56]\d\d$")]
    expect(page.get_by_role("row", name="Simona").get_by_role("cell")).to_have_text(record)
    link(page, "Simona").click()
    expect(page.locator(".game-card")).to_contain_text(["SIMONA", "Simona"])
    expect(page.locator(".game-card")).to_have_count(2)


def test_renaming_a_player_to_a_registered_name_points_to_merging(service, visit):
    for name in ("Nadia", "Nadja"):
        service.http.post("/players", json={"name": name}).raise_for_status()
    service.settle()
    page = visit("/players/Nadja")
    field(page, "New name").fill("nadia")
    button(page, "Rename").click()
    expect(page.get_by_role("alertdialog")).to_contain_text("merge them instead")


def test_a_bad_format_is_refused_beside_its_field(visitors, visit):
    visitors.tolerate("422")
    page = visit("/new/tennis")
    name = page.get_by_role("combobox", name="Player 1")
    name.fill("Ann")
    field(page, "Format").select_option("")
    field(page, "Format code").fill("SET9000")
    button(page, "Start").click()
    expect(page.get_by_role("alert")).to_contain_text('"SET9000" is not a tennis format')
    reason = page.get_by_role("alert").inner_text()
    expect(field(page, "Format code")).to_have_accessible_description(reason)
    expect(field(page, "Format code")).to_have_value("SET9000")
    expect(name).to_have_value("Ann")


def test_the_page_says_what_was_not_recorded_or_is_void_and_shows_the_key(visit, service):
    client, options = service.client, {"players": ["Ann", "Bea"], "competition": "Cup"}
    bare = client.open("tennis", commands=[result("7-6 6-0"), VOID], **options)["id"]
    page = visit(f"/games/{bare}")
    for words in ("No points were recorded.", "This game is void", "Tables of Cup"):
        expect(page.get_by_text(words)).to_be_visible()
    expect(page.get_by_text("Win probability")).to_have_count(0)
    assert flaws(page) == []
    link(page, "Share").click()
    expect(field(page, "Public key")).to_have_value(client.signing_key())

    page = visit(f"/games/{client.open('tennis', commands=points('112'), **options)['id']}")
    expect(page.get_by_text("Not recorded: On first serve, On second serve, Aces")).to_be_visible()
    expect(page.get_by_role("rowheader", name="Aces")).to_have_count(0)
