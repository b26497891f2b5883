"""An organiser runs a month of boxes and a knockout from a phone, and a second device follows."""

import re

from playwright.sync_api import expect

from tests.browser.visitors import button, field, link, look, rows
from tests.support.club import names
from tests.support.stories import UNDO, result

MEMBERS = ["Ann", "Bea", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", "Kit"]


def create(page, name, shape):
    link(page, "Season").click()
    link(page, "New competition").click()
    field(page, "Name").fill(name)
    field(page, "Played as").select_option(label=shape)
    field(page, "Entrants").fill("\n".join(f"{n}. {member}" for n, member in enumerate(MEMBERS, 1)))


def enter(page, winner, score):
    """By the keyboard, since the page takes quick taps on one spot for a double tap."""
    page.get_by_role("radio", name=winner, exact=True).press("Space")
    field(page, "Score, as seen by the winner").fill(score)
    page.keyboard.press("Enter")


def play(page, winner, loser, score="6-3 6-3"):
    page.get_by_role("link", name=f"{winner} v {loser}:").press("Enter")
    enter(page, winner, score)
    expect(page.get_by_text("The result is saved.")).to_contain_text(f"Won by {winner}")


def points(page, box):
    return [
        (row[0].split()[0].lstrip("0123456789"), row[-1])
        for row in rows(page.locator(".standings").nth(box))
    ]


def unfold(page, title):
    page.locator("summary", has_text=title).click()
    return page.locator("details[open]", has_text=title)


def test_eleven_members_play_two_boxes_into_the_next_month(host, club):
    club.tolerate("422")
    page = host("/")
    create(page, "January boxes", "A league, or boxes")
    field(page, "Number of groups").fill("2")
    field(page, "Points").select_option(label="3 for a win, 1 for a loss with a set")
    look(page, "competition-new")
    button(page, "Create the competition").click()
    page.wait_for_url("**/competitions/january-boxes")
    member, on_the_site = (
        club.visit(f"/competitions/january-boxes{end}") for end in ("", "/embed")
    )

    page.get_by_role("link", name="Ann v Bea: To play").click()
    enter(page, "Bea", "4-6 4-6")
    expect(page.get_by_role("alert")).to_contain_text("On this score Bea lost.")
    look(page, "competition-fixture")
    enter(page, "Bea", "6-4 3-6 7-5")
    for winner, loser in (
        ("Bea", "Cy"),
        ("Cy", "Di"),
        ("Ann", "Ed"),
        ("Di", "Ed"),
        ("Kit", "Gus"),
        ("Hal", "Ida"),
    ):
        play(page, winner, loser)
    play(page, "Kit", "Jo", "6-7(4) 6-1 6-0")

    link(page, "Organise").click()
    withdrawal = unfold(page, "A withdrawal")
    field(withdrawal, "Player").select_option(label="Hal")
    button(page, "Withdraw").click()
    expect(page.get_by_text("Hal has withdrawn")).to_be_visible()
    look(page, "competition-organise")
    for device in (member, on_the_site):
        expect(device.get_by_text("withdrew")).to_be_visible()
        assert points(device, 0) == [
            ("Bea", "6"),
            ("Ann", "4"),
            ("Cy", "3"),
            ("Di", "3"),
            ("Ed", "0"),
            ("Flo", "0"),
        ]
        assert points(device, 1) == [
            ("Kit", "9"),
            ("Jo", "4"),
            ("Gus", "3"),
            ("Hal", "3"),
            ("Ida", "0"),
        ]
    look(member, "competition-tables")
    look(on_the_site, "competition-embedded")
    expect(link(member, "Organise")).to_have_count(0)
    link(member, "Flo").click()
    expect(member.locator(".ties li")).to_have_count(5)
    look(member, "competition-still-to-play")

    unfold(page, "The next league")
    field(page, "Name of the next league").fill("February boxes")
    button(page, "Make the next league").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("February boxes")
    field(page, "Ed").select_option("Box 2")
    expect(page.get_by_text("Ed is moved to Box 2")).to_be_visible()
    look(page, "competition-rearrange")
    link(page, "Tables").click()
    boxes = [[name for name, _ in points(page, box)] for box in (0, 1)]
    assert boxes == [["Bea", "Ann", "Cy", "Di", "Kit"], ["Flo", "Jo", "Gus", "Ida", "Ed"]]


def test_eleven_members_play_a_knockout_to_its_winner(host, club):
    page = host("/")
    create(page, "Club Cup", "A knockout")
    field(page, "Seeds").fill("4")
    button(page, "Create the competition").click()
    page.wait_for_url("**/competitions/club-cup")
    member = club.visit("/competitions/club-cup")
    expect(member.locator(".tie.bye")).to_have_count(5)
    for played in range(1, 10):
        page.locator(".tie.open").first.press("Enter")
        expect(page.get_by_role("radio")).to_have_count(2)
        enter(page, min(page.locator(".segments span").all_inner_texts()), "7-6(3) 6-4")
        expect(page.locator(".tie.done")).to_have_count(played)
    page.locator(".tie.open").press("Enter")
    expect(page.get_by_role("heading", name="Ann v Bea")).to_be_visible()
    button(page, "Score it live").click()
    expect(page.locator(".call")).to_have_text("Love-All")
    page.keyboard.press("2")
    expect(member.locator(".tie.playing")).to_have_count(1)
    look(member, "competition-draw")
    for _ in range(47):
        page.keyboard.press("2")
    expect(member.locator(".champion")).to_have_text("Won by Bea")
    link(page, "Back to Club Cup").click()
    expect(page.locator(".champion")).to_have_text("Won by Bea")


def test_a_conflict_is_shown_with_its_way_out(host, guarded):
    client = guarded.client
    client.create_competition("Slip", "tennis", knockout={"draw": ["Ann", "Bea", "Cy", None]})
    for fixture, command in (
        ("r1-1", result("6-0 6-0")),
        ("r2-1", result("6-0 6-0")),
        ("r1-1", [UNDO, result("0-6 0-6")]),
    ):
        client.play_fixture("slip", fixture, command)
    page = host("/competitions/slip")
    expect(page.locator(".notice")).to_contain_text(
        "Conflict: Ann v Cy. It was played for a fixture"
    )
    look(page, "competition-conflict")
    button(page, "Void the game").click()
    button(page.get_by_role("alertdialog"), "Void the game").click()
    expect(page.locator(".tie.open")).to_contain_text("Bea")
    expect(page.locator(".notice")).to_have_count(0)


def test_a_result_that_was_saved_with_no_connection_comes_to_an_end(host, club, guarded):
    club.tolerate("409", "ERR_INTERNET_DISCONNECTED")
    client = guarded.client
    client.create_competition("Two phones", "tennis", groups={"A": ["Ann", "Bea", "Cy"]})
    page = host("/competitions/two-phones")

    def save_offline(winner, loser, score):
        page.get_by_role("link", name=f"{winner} v {loser}:").press("Enter")
        page.context.set_offline(True)
        enter(page, winner, score)
        link(page, "Tables").press("Enter")
        expect(page.get_by_text("1 entry not sent yet")).to_be_visible()

    save_offline("Cy", "Bea", "6-1 6-1")
    page.context.set_offline(False)
    expect(page.get_by_text("The result is saved.")).to_contain_text("Cy v Bea: 6-1 6-1")

    save_offline("Bea", "Ann", "6-2 6-2")
    client.play_fixture("two-phones", "1v2", result("6-0 6-1"))
    page.context.set_offline(False)
    held = page.locator(".unsent")
    expect(held).to_contain_text("has been entered already")
    expect(held).to_contain_text("Ann v Bea: 6-2 6-2")
    button(held, "Discard").click()
    expect(held).to_have_count(0)
    assert page.evaluate("localStorage['scorelog:queues']") == "[]", "It is kept to resend."


def test_the_rules_are_changed_when_play_has_begun(host, guarded):
    guarded.client.create_competition("Rules", "tennis", groups={"A": ["Ann", "Bea"]})
    guarded.client.play_fixture("rules", "1v2", result("6-0 3-6 6-1"))
    page = host("/competitions/rules/organise")
    form = unfold(page, "Points, order and format")
    field(form, "Points").select_option(label="3 for a win, 1 for a loss with a set")
    look(page, "competition-rules")
    button(page, "Change the rules").click()
    expect(page.get_by_text("The rules are changed")).to_be_visible()
    link(page, "Tables").click()
    assert points(page, 0) == [("Ann", "3"), ("Bea", "1")]


def test_a_draw_of_32_prints_on_one_sheet_and_a_larger_one_in_parts(club, guarded):
    for size, sheets in ((32, 1), (128, 5)):
        id = guarded.client.create_competition(
            f"Of {size}",
            "tennis",
            knockout={"entrants": [f"Maximiliane Alexandra {n}" for n in names(size)]},
        )["id"]
        for fixture in guarded.client.competition(id)["fixtures"] if size == 32 else ():
            guarded.client.play_fixture(id, fixture["id"], result("6-4 3-6 7-5"))
        page = club.visit(f"/competitions/{id}")
        expect(page.locator(".tie")).to_have_count(size - 1)
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == sheets


def test_a_fixtures_key_scores_its_game(guarded):
    guarded.client.create_competition("Guarded", "tennis", groups={"A": ["Ann", "Bea"]})
    key = guarded.client.play_fixture("guarded", "1v2")["scorer_key"]
    game = guarded.client.play_fixture("guarded", "1v2")["id"]
    as_scorer = {"json": result("6-0 6-0"), "headers": {"Authorization": f"Bearer {key}"}}
    assert guarded.http.post(f"/games/{game}/commands", **as_scorer).status_code == 200
    assert guarded.http.get("/competitions/guarded").json()["winner"] == "Ann"
