"""Browsers that visit the page, and what every visit must satisfy."""

import os
from pathlib import Path

from tests.support.needs import ROOT

# Under a name that is not localhost the page is no secure context, as on a phone in a club's LAN.
LAN_NAME = "court.test"
PHONE = {"width": 360, "height": 640}
OFFLINE = ("ERR_INTERNET_DISCONNECTED", "ERR_FAILED", "ERR_NETWORK_CHANGED")
AXE = ROOT / "web" / "node_modules" / "axe-core" / "axe.min.js"
BROKEN_WORDS = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
    while (texts.nextNode()) {
        for (const word of texts.currentNode.data.matchAll(/\\p{L}+/gu)) {
            const range = new Range();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            const lines = new Set([...range.getClientRects()].map(({ top }) => Math.round(top)));
            if (lines.size > 1) broken.push(word[0]);
        }
    }
    return broken;
}"""


class Visitors:
    """Each visit is another device. None may log an error or send a request elsewhere."""

    def __init__(self, browser, url):
        self._browser, self._url = browser, url
        self._contexts, self._logged, self._requested, self._tolerated = [], [], [], []

    def visit(self, path, **options):
        defaults = {"viewport": PHONE, "locale": "en-GB", "reduced_motion": "reduce"}
        context = self._browser.new_context(base_url=self._url, **defaults | options)
        self._contexts.append(context)
        context.on("console", lambda message: self._logged.append(message.text))
        context.on("weberror", lambda error: self._logged.append(str(error.error)))
        context.on("request", lambda request: self._requested.append(request.url))
        page = context.new_page()
        page.goto(path)
        return page

    def tolerate(self, *failures):
        """Chromium itself logs each request that fails, such as those a test provokes."""
        self._tolerated += failures

    def __enter__(self):
        return self

    def __exit__(self, *_):
        logged = [line for line in self._logged if not self._is_tolerated(line)]
        for context in self._contexts:
            context.close()
        assert logged == [], logged
        assert [url for url in self._requested if not url.startswith(f"{self._url}/")] == []

    def _is_tolerated(self, line):
        return line.startswith("Failed to load") and any(part in line for part in self._tolerated)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def field(page, label):
    return page.get_by_label(label, exact=True)


def rows(table):
    return [row.locator("th, td").all_inner_texts() for row in table.locator("tbody tr").all()]


def flaws(page):
    """What axe finds of any severity, and whether the page scrolls sideways."""
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate(AXE.read_text())
    violations = page.evaluate("axe.run({resultTypes: ['violations']}).then(r => r.violations)")
    found = [f"{rule['id']}: {node['html']}" for rule in violations for node in rule["nodes"]]
    width = page.evaluate("document.documentElement.scrollWidth")
    return found + [f"{width} px wide"] * (width > page.viewport_size["width"])


def look(page, name, whole=True):
    """Require a page without flaws. If SCREENSHOTS names a folder, it gets a picture."""
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=whole)
    assert flaws(page) == []
