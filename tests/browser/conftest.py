import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.tablet import SIZES, Tablet
from tests.serving import PATIENCE_S, serving

# A browser treats localhost as secure, and would lend the page what a tablet on plain http lacks.
HOST = "tray.test"

expect.set_options(timeout=PATIENCE_S * 1000)


# Not for the session: Playwright keeps an event loop running, which other tests must not meet.
@pytest.fixture(scope="module")
def browser():
    installed = os.environ.get("CHARMTRAY_BROWSER") or shutil.which("chromium")
    arguments = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=installed, args=arguments)
        yield browser
        browser.close()


@pytest.fixture
def server(tmp_path):
    with serving(tmp_path, host_name=HOST) as server:
        yield server


@pytest.fixture
def new_tablet(browser, server):
    """Opens one more device. A script error or a breach of the security policy fails the test."""
    contexts, faults = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_tablet(size="landscape", *, paired=True, **options):
        context = browser.new_context(
            viewport=SIZES[size], **{"reduced_motion": "reduce", **options}
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE_S * 1000)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", note_breach)
        page.goto(server.link(HOST) if paired else f"http://{HOST}:{server.port}/")
        tablet = Tablet(page, server)
        if paired:
            expect(tablet.stage).to_be_visible()
        return tablet

    yield open_tablet
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def tablet(new_tablet):
    return new_tablet()
