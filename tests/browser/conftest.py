from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from server.addresses import own_name
from tests.browser.tablet import SIZES, Tablet
from tests.phone import chromium
from tests.rig import CODE, Demo, rigged
from tests.serving import PATIENCE_S, serving

# A browser treats localhost as secure, and would lend the page what a tablet on plain http lacks.
HOST = f"{own_name()}.local"

LAG_SCRIPTS = {
    "events": """
        const listen = EventSource.prototype.addEventListener;
        EventSource.prototype.addEventListener = function (type, listener) {
            listen.call(this, type, (event) => setTimeout(listener, 600, event));
        };
    """,
    "answers": """
        const ask = fetch;
        const late = () => new Promise((resolve) => setTimeout(resolve, 300));
        window.fetch = (...request) => ask(...request).finally(late);
    """,
}

expect.set_options(timeout=PATIENCE_S * 1000)


# Not for the session: Playwright keeps an event loop running, which other tests must not meet.
@pytest.fixture(scope="module")
def browser():
    arguments = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=arguments)
        yield browser
        browser.close()


@pytest.fixture
def camera():
    """The demo tray, seeded and on its own clock, so that a test sees the same throws each time."""
    return Demo()


@pytest.fixture
def server(tmp_path, camera):
    """The station in this process, with the real watcher and networks."""
    with rigged(tmp_path, camera) as rig:
        yield SimpleNamespace(
            port=rig.site.port, code=CODE, client=rig.client, table=rig.station.table
        )


@pytest.fixture
def served(tmp_path):
    """A real `charmtray serve`. A module that needs one overrides `server` with this."""
    with serving(tmp_path) as server:
        yield server


@pytest.fixture
def new_tablet(browser, server, pytestconfig):
    """Opens one more device. A script error or a breach of the security policy fails the test."""
    contexts, faults = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_tablet(size="landscape", *, paired=True, **options):
        options = {"viewport": SIZES[size], "reduced_motion": "reduce", **options}
        context = browser.new_context(base_url=f"http://{HOST}:{server.port}", **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_S * 1000)
        if lag := pytestconfig.getoption("lag"):
            context.add_init_script(LAG_SCRIPTS[lag])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", note_breach)
        page.goto(f"/pair?code={server.code}" if paired else "/")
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
