import re

import pytest
from playwright.sync_api import expect

from scorelog.domain.dice.outcomes import outcomes
from tests.browser.games import events, latest, open_game, send, shown_game, types_in
from tests.browser.slips import tap
from tests.browser.visitors import BROKEN_WORDS, button, field, flaws, link, look, rows
from tests.support.processes import eventually
from tests.support.stories import roll, turn

BOXES = [
    "Three of a Kind",
    "Four of a Kind",
    "Full House",
    "Small Straight",
    "Large Straight",
    "Yahtzee",
    "Chance",
]


def test_the_shakers_table_matches_its_dice(visit):
    page = visit("/dice")
    tap(button(page, "Roll"))
    dice = page.get_by_role("list", name="Dice").get_by_role("listitem")
    expect(dice).to_have_text([re.compile("^[1-6]$")] * 5)
    scores = outcomes([int(face) for face in dice.all_inner_texts()]).values()
    expected = [[box, str(score)] for box, score in zip(BOXES, scores, strict=True)]
    assert rows(page.get_by_role("table")) == expected


def test_a_whole_game_of_yahtzee_is_played_reviewed_and_checked(service, visitors, visit):
    visitors.tolerate("503")
    page = visit("/new/yahtzee")
    field(page, "Player 1").fill("Ann")
    button(page, "Start").click()
    game, turn, dice = shown_game(page), page.locator(".turn"), page.locator(".dice button")

    tap(button(page, "Roll"))
    expect(turn).to_contain_text("2 rolls left")
    before = dice.all_text_contents()
    dice.nth(1).click()
    dice.nth(4).click()
    tap(button(page, "Roll"))
    expect(turn).to_contain_text("1 roll left")
    after = dice.all_text_contents()
    assert (after[1], after[4]) == (before[1], before[4])
    assert sorted(map(int, after)) == sorted(latest(service, game)["dice"])
    expect(page.get_by_role("button", pressed=True)).to_have_count(2)

    page.get_by_text("Hint", exact=True).click()
    expect(page.locator(".hint li")).to_have_count(3, timeout=120_000)
    best = service.http.get(f"/games/{game}/advice").json()["expected"]
    expect(page.locator(".hint li").first).to_contain_text(f"{best:.1f} to come")
    assert flaws(page) == []

    for round in range(1, 14):
        if round > 1:
            expect(turn).to_contain_text(f"Round {round} ")
            tap(button(page, "Roll"))
        tap(page.locator(".offer").first)

    expect(turn).to_contain_text("Ann wins with")
    total = latest(service, game)["cards"][0]["total"]
    expect(page.locator(".total td")).to_have_text(str(total))
    page.get_by_text("Review the decisions").click()
    [cost] = service.http.get(f"/games/{game}/review").json()["costs"]
    expect(page.get_by_text(f"Ann gave away {cost:.1f} expected points")).to_be_visible()
    page.get_by_text("Are the dice fair?").click()
    button(page, "Check every roll").click()
    expect(page.get_by_text("All 14 rolls match the seed.")).to_be_visible()
    salts = {event["data"]["salt"] for event in events(service, game) if "salt" in event["data"]}
    assert len(salts) == 14
    assert flaws(page) == []


def test_real_dice_are_entered_and_count_toward_the_bonus(service, visitors, visit):
    visitors.tolerate("422")
    page = visit(f"/games/{open_game(service, 'yahtzee', players=['Ann', 'Bo'], dice='manual')}")
    thrown = field(page, "All five dice on the table")
    thrown.fill("5 5 4 4 7")
    thrown.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("7")
    expect(thrown).to_have_value("5 5 4 4 7")
    assert flaws(page) == []

    thrown.fill("5544")
    button(page, "5").click()
    button(page, "Enter the roll").click()
    expect(button(page, "Score 25 in Full House")).to_be_visible()
    thrown.fill("55556")
    expect(button(page, "Score 15 in Fives")).to_be_disabled()
    expect(page.get_by_text("Enter or delete these dice")).to_be_visible()
    look(page, "typed-dice")
    thrown.fill("")
    button(page, "Score 15 in Fives").click()
    expect(page.locator(".toward-bonus")).to_have_text(["15/63", "0/63"])
    expect(page.locator(".turn")).to_contain_text("Bo to play")
    link(page, "History").click()
    expect(page.locator(".events li").first).to_contain_text("Ann scores 15 in Fives")

    page.go_back()
    thrown.fill("123")
    send(service, shown_game(page), turn("11123", "ones"))
    expect(page.locator(".turn")).to_contain_text("Ann to play")
    expect(thrown).to_have_value("")


def test_a_wrong_box_is_taken_back_before_the_computer_plays(service, visit):
    page = visit("/new/yahtzee")
    button(page, "Add the computer").click()
    button(page, "Start").click()
    tap(button(page, "Roll"))
    tap(page.locator(".offer").first)
    expect(page.get_by_text("in Ones. The computer plays in a moment.")).to_be_in_viewport()
    look(page, "second-thoughts", whole=False)
    tap(button(page, "Undo"))
    tap(page.locator(".offer").last)
    expect(page.locator(".latest-move")).to_contain_text("Computer 2 scores", timeout=120_000)
    expect(page.locator(".turn")).to_contain_text("Player 1 to play")
    expect(button(page, "Undo")).to_have_count(0)
    expect(button(page, "Roll")).to_be_focused()
    boxes = latest(service, shown_game(page))["cards"][0]["boxes"]
    assert [box for box, points in boxes.items() if points is not None] == ["chance"]


@pytest.mark.parametrize("leave", ["by a link", "by closing the tab"])
def test_leaving_sends_the_box_that_waits(service, visit, leave):
    page = visit("/new/yahtzee")
    button(page, "Add the computer").click()
    button(page, "Start").click()
    game = shown_game(page)
    tap(button(page, "Roll"))
    tap(page.locator(".offer").first)
    expect(page.get_by_text("The computer plays in a moment.")).to_be_visible()
    if leave == "by a link":
        link(page, "History").click()
    else:
        page.close(run_before_unload=True)
    eventually(lambda: "BoxScored" in types_in(service, game))


def test_among_eight_the_player_to_move_stays_in_view(service, visit):
    names = [
        f"{name} Featherstonehaugh"
        for name in ["Ann", "Bea", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
    ]
    played = [*turn("11123", "ones") * 5, roll("22345")]
    page = visit(
        f"/games/{open_game(service, 'yahtzee', players=names, dice='manual', commands=played)}"
    )
    last = page.locator(".offer").last
    last.evaluate("box => scrollBy(0, box.getBoundingClientRect().bottom - innerHeight + 9)")
    for shown in (last, page.locator(".whose").get_by_text("Flo")):
        expect(shown).to_be_in_viewport(ratio=1)
    look(page, "eight-players", whole=False)
    assert page.evaluate(BROKEN_WORDS) == []
