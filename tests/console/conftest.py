import os
import shutil
import uuid
from pathlib import Path

import pytest

from tests.console.driving import go
from tests.server.conftest import site  # noqa: F401
from tests.support.live_server import LiveServer

QUICKSTART = Path(__file__).parents[2] / "examples" / "quickstart"
OFFLINE = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
PATIENCE_MS = 20_000


# For one module only: while Playwright runs, its event loop shuts asynchronous tests out.
@pytest.fixture(scope="module")
def browser():
    program = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if program is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("THE CONSOLE IS NOT TESTED: put chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with LiveServer(tmp_path_factory.mktemp("console"), QUICKSTART) as running:
        yield running


@pytest.fixture
def admin(server):
    """The admin of a community of this test's own."""
    return server.client(server.admin.post("/communities", {"name": str(uuid.uuid4())})["token"])


@pytest.fixture
def visit(browser, server):
    """Opens a URL, or signs a client in and goes to a page. Any fault in a page fails the test.

    `refusals` are the statuses that the test will provoke, which the browser logs as errors.
    """
    contexts, faults = [], []

    def visit(who, at=None, refusals=(), **options):
        def note(message):
            is_expected = any(f"status of {status} " in message.text for status in refusals)
            if message.type in ("error", "warning") and not is_expected:
                faults.append(f"{message.text} {message.location}")

        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda sent: sent.url.startswith(server.url) or faults.append(sent.url))
        page.goto(who if isinstance(who, str) else who.post("/console/links")["url"])
        page.locator("main h1").wait_for()
        if at:
            go(page, at)
        return page

    yield visit
    found = list(faults)
    for context in contexts:
        context.close()
    assert found == []
