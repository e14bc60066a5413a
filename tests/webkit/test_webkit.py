"""The first steps in WebKit, the engine of every iPad's browser. `.ci/run webkit` runs this."""

import os
import signal
import socket
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path

import cv2
import httpx
import pytest

from hardware.demo import DemoDie, DemoTray
from tests.rig import CODE, Demo, rigged
from tests.serving import PATIENCE_S, wait_for

# The key under which WebDriver names an element.
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"


class WebKit:
    """Playwright cannot drive Debian's WebKit, which speaks WebDriver."""

    def __init__(self, driver):
        self._driver = driver
        binary = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser")))
        options = {"webkitgtk:browserOptions": {"binary": binary, "args": ["--automation"]}}
        answer = driver.post("/session", json={"capabilities": {"alwaysMatch": options}})
        assert answer.is_success, answer.text
        self._session = f"/session/{answer.json()['value']['sessionId']}"

    def call(self, path, **body):
        return self._driver.post(f"{self._session}/{path}", json=body)

    def find(self, xpath):
        def look():
            return self.call("element", using="xpath", value=xpath).json()["value"].get(ELEMENT)

        return wait_for(look, xpath)

    def tap(self, xpath):
        """Tried again while the element is being redrawn or is still covered."""
        self.find("//main[not(@aria-busy='true')]")
        wait_for(lambda: self.call(f"element/{self.find(xpath)}/click").is_success, xpath)

    def type(self, xpath, text):
        self.call(f"element/{self.find(xpath)}/value", text=text).raise_for_status()

    def expect_total(self, total):
        self.find(f"//*[@aria-label='The check']//h2[normalize-space()='Total {total}']")


@pytest.fixture
def webkit(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {
        "WEBKIT_DISABLE_DMABUF_RENDERER": "1",
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        "NO_AT_BRIDGE": "1",
        "GIO_USE_PROXY_RESOLVER": "dummy",
        "XDG_CACHE_HOME": str(tmp_path),
    }
    screen = ["xvfb-run", "--auto-servernum", "--server-args", "-screen 0 1280x1024x24"]
    with ExitStack() as stack:
        command = [*screen, "WebKitWebDriver", f"--port={port}"]
        process = subprocess.Popen(command, env=os.environ | settings, start_new_session=True)
        stack.callback(process.wait, PATIENCE_S)
        # The screen, the driver and the browser are all in this group.
        stack.callback(os.killpg, process.pid, signal.SIGTERM)
        driver = httpx.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE_S, trust_env=False
        )
        stack.enter_context(driver)

        def listens():
            with suppress(httpx.TransportError):
                return driver.get("/status")

        wait_for(listens, "WebKitWebDriver")
        yield WebKit(driver)


def test_a_tablet_pairs_throws_corrects_and_sends_a_photo(webkit, tmp_path):
    tray = DemoTray(seed=2)
    tray.throw([DemoDie("1", "green"), DemoDie("2", "red")])
    photo = tmp_path / "dice.jpg"
    cv2.imwrite(str(photo), list(tray.play())[-1].image)

    with rigged(tmp_path / "data", Demo()) as rig:
        webkit.call("url", url=f"http://127.0.0.1:{rig.site.port}/").raise_for_status()
        webkit.type("//input[@aria-label='Table code']", CODE)
        webkit.tap("//button[.='Join']")

        webkit.tap("//button[.='Arrange']")
        for face in "45":
            webkit.tap(f"//dialog//*[@aria-label='Face']//button[@aria-label='{face}']")
        webkit.tap("//dialog//button[.='Throw these']")
        webkit.expect_total(9)

        webkit.tap("//*[@aria-label='The check']//button[contains(@aria-label, '4')]")
        webkit.tap("//dialog//*[@aria-label='Face']//button[@aria-label='6']")
        webkit.expect_total(11)

        webkit.find("//main[not(@aria-busy='true')]")
        webkit.type("//input[@type='file']", str(photo))
        webkit.expect_total(3)
