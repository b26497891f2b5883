"""A page says when it is stale, and other pages do not keep it from the service."""

import signal

from playwright.sync_api import expect

from tests.browser.games import open_match, point_winners, send
from tests.browser.visitors import button, look
from tests.support.stories import points


def test_behind_a_connection_that_hangs_the_page_says_so_and_then_catches_up(service, visit):
    match = open_match(service, "1")
    page = visit(f"/games/{match}")
    expect(page.locator(".call")).to_have_text("Fifteen-Love")
    notice = page.get_by_text("this may be out of date")
    service.process.send_signal(signal.SIGSTOP)
    try:
        expect(notice).to_be_visible(timeout=15_000)
        look(page, "stale", whole=False)
    finally:
        service.process.send_signal(signal.SIGCONT)
    send(service, match, points("1"))
    expect(page.locator(".call")).to_have_text("Thirty-Love")
    expect(notice).to_have_count(0)


def test_with_seven_pages_open_taps_are_sent_and_all_follow(service, visit):
    match = open_match(service)
    pad = visit(f"/games/{match}/score")
    others = [pad.context.new_page() for _ in range(6)]
    for page in others:
        page.goto(f"/games/{match}/overlay")
        expect(page.locator(".points")).to_have_text(["0", "0"])
    button(pad, "Point Bea").click()
    for page in others:
        expect(page.locator(".points")).to_have_text(["0", "15"])
    assert point_winners(service, match) == "2"


def test_a_slow_roll_shows_that_it_is_working(visit):
    page = visit("/dice")
    page.route("**/games", lambda route: None)
    button(page, "Roll").click()
    expect(page.get_by_text("Rolling")).to_be_visible()
