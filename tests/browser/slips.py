"""Taps as people make them, and replies as a bad connection loses them."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

DOUBLE_TAP_MS = 400
WRITES = re.compile(r"/api/v1/(games|players|jobs)(\?|$|/.*(commands|merge|undo)|/p-)")

# A test is quicker than any thumb, so it waits where a tap would be half of a double one.
_WAIT_FOR_A_NEW_TAP = """async (control, within) => {
    window.noted ??= !addEventListener("pointerup", (tap) => (window.lastTap = tap), true);
    control.scrollIntoView({ block: "nearest" });
    const { lastTap: last } = window, box = control.getBoundingClientRect();
    const far = last && !control.contains(last.target) &&
        Math.hypot(box.x + box.width / 2 - last.x, box.y + box.height / 2 - last.y) > 60;
    const left = far ? 0 : (last?.timeStamp ?? 0) + within + 20 - performance.now();
    await new Promise((resolve) => setTimeout(resolve, left));
}"""


def tap(control):
    expect(control).to_be_enabled()
    control.evaluate(_WAIT_FOR_A_NEW_TAP, DOUBLE_TAP_MS)
    control.click()


def double_tap(control):
    """The second tap comes after the reply, and lands on whatever is there by then."""
    tap(control)
    page = control.page
    page.wait_for_timeout(60)
    x, y, since = page.evaluate(
        "[lastTap.clientX, lastTap.clientY, performance.now() - lastTap.timeStamp]"
    )
    if since < DOUBLE_TAP_MS - 200:  # On a busy machine it would be a tap of its own.
        page.mouse.click(x, y)


def confirm(page, tap=double_tap):
    tap(page.get_by_role("alertdialog").get_by_role("button").last)


@contextmanager
def replies_lost(page):
    """Each write reaches the service, and its reply does not come back."""

    def lose(route):
        if route.request.method == "GET":
            return route.fallback()
        route.fetch()
        return route.abort()

    page.route(WRITES, lose)
    yield
    page.unroute_all(behavior="wait")


def twice_after_a_lost_reply(page, act, meanwhile=None):
    """Do something, hear nothing, and press again. The page finds out the outcome by itself."""
    with replies_lost(page):
        act()
        expect(page.get_by_role("alert")).to_contain_text(re.compile("only once|nur einmal"))
        if meanwhile:
            meanwhile()
        waiting = page.locator('button[aria-disabled="true"]')
        waiting.last.evaluate(_WAIT_FOR_A_NEW_TAP, DOUBLE_TAP_MS)
        waiting.last.click(force=True)
    expect(waiting).to_have_count(0)
    expect(page.get_by_role("alert")).to_have_count(0)
