"""Two phones walk at random through play, corrections, links, reloads and lost connections.

WALKS=first-last gives each kind of game those seeds, and WALK_STEPS lengthens each walk.
"""

import os
from contextlib import suppress
from itertools import count
from random import Random

import pytest
from playwright.sync_api import TimeoutError as NotThere
from playwright.sync_api import expect

from tests.browser.devices import Device
from tests.browser.games import events, latest, open_game
from tests.browser.visitors import button, field
from tests.support.example import install_example
from tests.support.processes import Service
from tests.support.stories import buy_in

FIRST, _, LAST = os.environ.get("WALKS", "1-1").partition("-")
STEPS = int(os.environ.get("WALK_STEPS", "36"))
CONNECTIONS = ["good"] * 4 + ["down"] * 2 + ["deaf", "failing"]
EVENTS = {
    "point": {"PointWon"},
    "fault": {"FirstServeMissed", "PointWon"},
    "correct": {"ScoreCorrected"},
    "showdown": {"CardsShown"},
    "buy_in": {"BoughtIn"},
    "roll": {"RealDiceRolled", "DiceRolled"},
    "score": {"BoxScored"},
    "rally": {"RallyWon"},
    "rename": {"Renamed"},
    "undo": {"Undone"},
}
numbers = count(1)


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("walks")
    with Service(folder / "data", token="token", env=install_example(folder)) as running:
        yield running


def fill(control, text):
    with suppress(NotThere):
        control.fill(text, timeout=300)


def undo(device, _):
    control = device.page.get_by_role("button", name="Undo").or_(
        button(device.page, "Take back this hand")
    )
    device.press(control, withdraws=True)


def rename(device, _):
    fill(field(device.page, "Right name"), f"Player {next(numbers)}")
    device.press(button(device.page, "Rename"))


def correct_the_score(device, random):
    fill(field(device.page, "Sets and games"), f"{random.randrange(4)}-{random.randrange(4)}")
    device.press(button(device.page, "Correct the score"))


def call_a_fault(device, _):
    device.press(button(device.page, "Fault"))


def press_one_of(selector):
    return lambda device, random: device.press(
        device.page.locator(selector).nth(random.randrange(2))
    )


def settle(device, _):
    for bet in field(device.page, "Total bet").all():
        fill(bet, str(next(numbers)))
    field(device.page, "Folded").nth(1).evaluate_all("([box]) => box?.checked || box?.click()")
    device.press(button(device.page, "Settle"))


def bring_a_newcomer(device, _):
    fill(field(device.page, "Name"), f"Guest {next(numbers)}")
    device.press(button(device.page, "Buy in"))


def roll(device, random):
    fill(field(device.page, "All five dice on the table"), "".join(random.choices("123456", k=5)))
    device.press(button(device.page, "Enter the roll"))


def board(state):
    rows = zip(state["players"], state["games"], state["points"], strict=True)
    return [str(cell) for row in rows for cell in row]


def cards(state):
    totals = [str(card["total"]) for card in state["cards"]]
    return [*map(str, state["dice"] or [""] * 5), *state["players"], *totals]


def totals(state):
    ranked = sorted(state["totals"].items(), key=lambda total: -total[1])
    return [f"{name}{chips:+}" if chips else f"{name}0" for name, chips in ranked]


def money(state):
    return [f"€{state['on_table']}", *(player["name"] for player in state["players"])]


TWO = {"players": ["Ann", "Bea"]}
FOLDED = {"type": "showdown", "seats": [{"name": "Ann"}, {"name": "Bea", "folded": True}]}
NIGHT = {"currency": "EUR", "usual_buy_in": "5", "commands": [buy_in("Ann"), buy_in("Bea")]}

# Each kind's opening, the tab and the moves of play, its corrections, and what a screen shows.
KINDS = {
    "tennis": (
        TWO,
        ("/score", [press_one_of(".point-buttons button")] * 3 + [call_a_fault]),
        [correct_the_score, correct_the_score, rename],
        (".scoreboard :is(.name, .games, .points)", board),
    ),
    "poker": (
        {"rules": "holdem", "commands": [FOLDED]},
        ("", [settle]),
        [rename],
        ("[aria-label='Running totals'] tr", totals),
    ),
    "ledger": (
        NIGHT,
        ("", [press_one_of(".actions > :first-child")] * 2 + [bring_a_newcomer]),
        [rename],
        (".on-table strong, .accounts .name", money),
    ),
    "yahtzee": (
        TWO | {"dice": "manual"},
        ("", [roll, roll, press_one_of(".offer")]),
        [rename],
        (".dice:not(.faces) .die, thead .name, .total td", cards),
    ),
    "dice": (
        {"commands": [{"type": "roll"}]},
        ("", [lambda device, _: device.press(button(device.page, "Roll"))]),
        [],
        (".dice li", lambda state: [*map(str, state["dice"] or [""] * 5)]),
    ),
    "table-tennis": (
        TWO | {"best_of": 7},
        ("", [press_one_of(".moves button")]),
        [rename],
        (".plugin-view .summary", lambda state: [state["summary"]]),
    ),
}


def go(device, path):
    if not device.page.url.endswith(path):
        device.page.evaluate("path => history.pushState(null, '', path)", path)
        device.page.wait_for_timeout(100)


def decide(device, random):
    """Make one of the choices that a held queue offers."""
    choices = device.page.locator(".unsent button")
    if offered := choices.count():
        choice = choices.nth(random.choice([0, 0, offered - 1]))
        device.press(choice, withdraws=True)


def take_a_step(device, home, kind, random):
    _, (tab, moves), corrections, _ = KINDS[kind]
    [step] = random.choices(
        ["play", "undo", "correct", "decide", "link", "reload", "connect"], [9, 1, 3, 3, 2, 1, 4]
    )
    if step in ("play", "undo", "correct"):
        go(device, home + ("/correct" if step == "correct" else tab))
        choices = {"play": moves, "undo": [undo], "correct": [*corrections, undo]}[step]
        random.choice(choices)(device, random)
    elif step == "decide":
        decide(device, random)
    elif step == "link":
        go(device, random.choice(["/", "/players", f"{home}/history", home]))
    elif step == "reload":
        device.page.reload()
    else:
        device.connect(random.choice(CONNECTIONS))


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST) + 1))
@pytest.mark.parametrize("kind", KINDS)
def test_both_screens_end_as_the_store_and_each_write_counts_once(guarded, club, host, kind, seed):
    club.tolerate("409", "422", "500")
    opening, _, _, (shown, expected_of) = KINDS[kind]
    game, random = open_game(guarded, kind, **opening), Random(f"{kind} {seed}")
    home, began_at = f"/games/{game}", len(events(guarded, game))
    devices = [Device(host(home)) for _ in range(2)]
    for device in devices:
        expect(device.page.locator(shown).first).to_be_visible()

    for _ in range(STEPS):
        take_a_step(random.choice(devices), home, kind, random)
    for device in devices:
        device.connect("good")
        go(device, home)
        for _ in range(100):
            if device.waiting():
                decide(device, random)
                device.page.wait_for_timeout(200)
        assert not device.waiting()

    for device in devices:
        expect(device.page.locator(shown)).to_have_text(expected_of(latest(guarded, game)))
        expect(device.page.locator(".unsent")).to_have_count(0)
        device.require_one_write_at_most()
        assert device.forgotten() == []
        versions = [device.stored[key] for key in device.made if key in device.stored]
        assert versions == sorted(versions)
    stored = {it: device.made[key] for device in devices for key, it in device.stored.items()}
    later = events(guarded, game)[began_at:]
    assert sum(len(device.stored) for device in devices) == len(later) > 2
    for event in later:
        assert event["type"] in EVENTS[stored[event["version"]]["type"]]
