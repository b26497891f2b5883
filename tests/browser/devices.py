"""A phone whose connection fails in several ways, with a record of every write that it makes."""

import json
import time

from tests.browser.slips import DOUBLE_TAP_MS

API = "**/api/v1/**"
WAITING = "Object.values(Object.fromEntries(JSON.parse(localStorage['scorelog:queues'] ?? '[]')))"


class Device:
    def __init__(self, page):
        self.page, self.connection = page, "good"
        self.made = {}
        """By its key, the command of each write that the page has taken on, in order."""
        self.stored, self.refused, self.given_up = {}, set(), set()
        self._known, self._pressed_at = 0, 0.0
        page.route(API, self._carry)

    def connect(self, connection):
        """It is `good`, `down`, `deaf` to the replies to writes, or meets a `failing` service."""
        self.connection = connection
        if connection == "down":  # This ends the live stream too.
            self.page.context.set_offline(True)
            self.page.context.set_offline(False)

    def _carry(self, route):
        request = route.request
        if key := request.headers.get("idempotency-key"):
            self.made.setdefault(key, json.loads(request.post_data))
        if self.connection == "down":
            return route.abort()
        if not key:
            return route.fallback()
        reply = route.fetch()
        if reply.ok:
            version = reply.json()["version"]
            assert self.stored.setdefault(key, version) == version
        elif self.connection == "good":
            self.refused.add(key)
        if self.connection == "failing":
            return route.fulfill(status=500, json={"code": "crashed", "detail": "A bug."})
        return route.abort() if self.connection == "deaf" else route.fulfill(response=reply)

    def waiting(self):
        writes = [write for queue in self.page.evaluate(WAITING) for write in queue["writes"]]
        for write in writes:
            self.made.setdefault(write["key"], write["command"])
        return {write["key"] for write in writes}

    def press(self, control, withdraws=False):
        """Press it if it is on offer, and agree to any question. It may make one write, no more.

        A control that `withdraws`, as Undo does, may take writes out that are not sent yet.
        """
        self.page.wait_for_timeout(1_000 * (self._pressed_at - time.monotonic()) + DOUBLE_TAP_MS)
        before = self.waiting()
        self.require_one_write_at_most()
        if not control.evaluate_all(_PRESS_IF_OFFERED):
            return
        for _ in range(20):
            self.page.locator("[role=alertdialog] button.primary").evaluate_all(_PRESS_IF_OFFERED)
            left = before - self.waiting() - {*self.stored} - self.refused
            if len(self.made) > self._known or (withdraws and left):
                break
            self.page.wait_for_timeout(40)
        self.given_up |= left if withdraws else set()
        self._pressed_at = time.monotonic()

    def forgotten(self):
        """The commands that came to no end. An undo goes with the refused write that it was for."""
        ended, lost, follows_refusal = {*self.stored, *self.refused, *self.given_up}, [], False
        for key, command in self.made.items():
            if key not in ended and not (command["type"] == "undo" and follows_refusal):
                lost.append(command)
            follows_refusal = key in self.refused or (follows_refusal and key in self.given_up)
        return lost

    def require_one_write_at_most(self):
        assert len(self.made) <= self._known + 1, "A write was made again under another key."
        self._known = len(self.made)


# In one step, since the other device's move may take the control away at any moment.
_PRESS_IF_OFFERED = """([control]) => {
    const isOffered = control && !control.disabled && control.ariaDisabled !== "true";
    if (isOffered) control.click();
    return Boolean(isOffered);
}"""
