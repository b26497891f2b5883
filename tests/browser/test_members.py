"""Members enter and answer results on their own phones, in a club that is private."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_competitions import enter, points, unfold
from tests.browser.visitors import button, field, link, look
from tests.support.processes import Service
from tests.support.stories import match, point, result


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    with Service(
        tmp_path_factory.mktemp("private") / "data", "--private", token="s3cret"
    ) as running:
        yield running


def link_for(page, name):
    unfolded = unfold(page, f"Link for {name}")
    unfolded.get_by_role("button", name="Make the link").press("Enter")
    return field(page, f"Link for {name}").input_value()


def open_fixture(page, under, *names):
    panel = page.locator("section", has=page.get_by_role("heading", name=under, exact=True))
    panel.get_by_role("link", name=re.compile(".*".join(names))).press("Enter")


def test_two_members_enter_dispute_and_confirm_and_the_host_settles(host, club, guarded):
    club.tolerate("403")
    guarded.client.create_competition(
        "Boxes", "tennis", groups={"Box 1": ["Ann", "Bea", "Cy"]}, legs=2
    )
    organiser = host("/competitions/boxes/members")
    links = {name: link_for(organiser, name) for name in ("Ann", "Bea")}
    look(organiser, "members-links")
    ann, bea = (club.visit(url) for url in links.values())
    expect(ann.get_by_role("heading", level=1)).to_have_text("Ann")
    assert "#" not in ann.url

    open_fixture(ann, "Still to play", "Ann", "Bea")
    enter(ann, "Ann", "6-4 6-4")
    expect(ann.get_by_text("unconfirmed")).to_be_visible()
    look(ann, "members-own-page")
    open_fixture(bea, "For you to confirm", "Ann", "Bea")
    unfold(bea, "That is not right")
    field(bea, "What is wrong?").fill("I won <b>it</b>")
    look(bea, "members-answer")
    button(bea, "Dispute the result").click()
    expect(bea.locator(".taken-back")).to_contain_text("the host will settle it")

    link(organiser, "Tables").click()
    expect(organiser.get_by_text("One marked ! is disputed")).to_be_visible()
    assert {total for _, total in points(organiser, 0)} == {"0"}
    look(organiser, "members-disputed-table")
    link(organiser, "Season").click()
    open_fixture(organiser, "Disputed or not confirmed", "Ann", "Bea")
    expect(organiser.get_by_text("Disputed by Bea")).to_contain_text("I won <b>it</b>")
    look(organiser, "members-settling")
    enter(organiser, "Bea", "6-4 6-4")
    expect(organiser.get_by_text("The result is saved.")).to_contain_text("Won by Bea")

    open_fixture(bea, "Still to play", "Bea", "Ann")
    enter(bea, "Bea", "6-0 6-0")
    open_fixture(bea, "Results", "unconfirmed")
    button(bea, "Take it back").press("Enter")
    bea.get_by_role("alertdialog").get_by_role("button", name="Take it back").press("Enter")
    open_fixture(bea, "Still to play", "Bea", "Ann")
    enter(bea, "Bea", "6-1 6-1")
    expect(ann.get_by_role("link", name=re.compile("6-1 6-1"))).to_be_visible()
    open_fixture(ann, "For you to confirm", "Bea", "Ann")
    button(ann, "Confirm the result").press("Enter")
    expect(ann.locator(".taken-back")).to_contain_text("the result is confirmed")
    assert guarded.client.competition("boxes")["groups"][0]["rows"][0]["wins"] == 2

    ann.goto("/competitions/boxes/fixtures/2v3")
    expect(ann.get_by_role("heading", name="Bea v Cy")).to_be_visible()
    expect(ann.get_by_role("radio")).to_have_count(0)
    ann.goto("/competitions/boxes/fixtures/3v1")
    button(ann, "Score it live").press("Enter")
    ann.get_by_role("button", name=re.compile("Cy")).first.press("Enter")
    expect(ann.get_by_text("15").first).to_be_visible()

    game = ann.url.split("/")[-2]
    guarded.client.submit(game, point(2))
    expect(ann.get_by_text(re.compile("fifteen.all", re.IGNORECASE)).first).to_be_attached()
    expect(button(ann, "Undo")).to_be_disabled()  # The latest point is not her side's.
    ann.keyboard.press("u")
    ann.keyboard.press("1")
    assert guarded.client.game(game, min_version=4)["state"]["points"] == ["30", "15"]

    guarded.client.revoke_member_key("Bea")
    expect(bea.get_by_text("no member’s link that works")).to_be_visible()
    for broken in (links["Bea"], links["Ann"][:-4]):
        club.tolerate("401")
        expect(club.visit(broken).get_by_role("alert")).to_contain_text("This link does not work")


def test_a_link_watches_one_game_or_competition_and_a_stranger_nothing(host, club, guarded):
    club.tolerate("401", "403")
    game, other = (
        guarded.client.open(**match(players=["Di", name]))["id"] for name in ("Ed", "Flo")
    )
    guarded.client.create_competition("Cup", "tennis", knockout={"entrants": ["Di", "Ed"]})
    sharing = host(f"/games/{game}/share")
    expect(field(sharing, "Watching link")).to_have_value(re.compile("#watch="))
    look(sharing, "members-private-share")
    watcher, overlay = (
        club.visit(field(sharing, it).input_value()) for it in ("Watching link", "Overlay link")
    )
    sharing.goto("/competitions/cup/share")
    expect(field(sharing, "HTML")).to_have_value(re.compile("#watch="))
    embedded = club.visit(re.search('src="(.*?)"', field(sharing, "HTML").input_value())[1])
    expect(embedded.get_by_text("Di").first).to_be_visible()

    guarded.client.submit(game, point(1))
    final = guarded.client.play_fixture("cup", "r1-1", result("6-4 6-4"))["id"]
    for page, shown in ((watcher, "15"), (overlay, "15"), (embedded, "6-4 6-4")):
        expect(page.get_by_text(shown).first).to_be_visible()
    embedded.goto(f"/games/{final}/share")
    with embedded.expect_download() as receipt:
        link(embedded, "Download the receipt").click()
    assert b"ResultRecorded" in receipt.value.path().read_bytes()

    for path in (f"/games/{other}", "/players", "/"):
        watcher.goto(path)
        expect(watcher.get_by_role("heading", level=1)).to_have_text("This club is private")
    look(watcher, "members-private")
    link(watcher, "Dice").click()
    expect(watcher.get_by_role("button", name="Roll")).to_be_visible()
    expect(link(watcher, "Games")).to_have_count(0)
    link(watcher, "scorelog").click()
    field(watcher, "Token").fill(guarded.token)
    watcher.keyboard.press("Enter")
    expect(watcher.get_by_text("Flo").first).to_be_visible()


def test_the_host_sees_what_erasing_would_touch_and_is_asked(host, guarded):
    game = guarded.client.open(
        **match(players=["Zed Quill", "Gus"], title="Zed Quill's last"),
        commands=[result("6-4 6-4")],
    )
    page = host("/players/Zed Quill")
    unfold(page, "Erase this person")
    button(page, "Show what it would touch").press("Enter")
    expect(page.get_by_text("Zed Quill's last → Former player 1's last")).to_be_visible()
    look(page, "members-erasing")
    button(page, "Erase for good").press("Enter")
    page.get_by_role("alertdialog").get_by_role("button", name="Erase for good").press("Enter")
    expect(page.get_by_text("The person is erased")).to_be_visible()
    expect(page.get_by_text("Former player 1's last")).to_be_visible()
    expect(page.get_by_text("Quill")).to_have_count(0)
    page.goto(f"/games/{game['id']}")
    expect(page.get_by_text("A name was erased from this game on")).to_be_visible()
