import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitors import LAN_NAME, OFFLINE, Visitors
from tests.support import needs
from tests.support.processes import Service

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1",
]

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    """For a module only: while Playwright runs, no other event loop can in this thread."""
    chromium = needs.chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def visitors(browser, service):
    with Visitors(browser, service.url) as all_of_them:
        yield all_of_them


@pytest.fixture
def visit(visitors):
    return visitors.visit


@pytest.fixture
def club(browser, guarded):
    """Visitors of a service with a token, over a connection that may fail."""
    with Visitors(browser, guarded.url) as all_of_them:
        all_of_them.tolerate(*OFFLINE)
        yield all_of_them


@pytest.fixture
def host(club, guarded):
    def visit(path, **options):
        return club.visit(f"{path}#token={guarded.token}", **options)

    return visit


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    """An empty store with a token."""
    with Service(tmp_path_factory.mktemp("guarded") / "data", token="s3cret+token") as running:
        yield running
