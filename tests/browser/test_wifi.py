"""An installed Pi's screens, with stand-ins for the system, and addresses typed on the page."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from hardware.machine.wifi import WifiKeeper
from tests.hardware import streams
from tests.hardware.radio import HOTSPOT, FakeRadio
from tests.rig import CODE, rigged
from tests.serving import wait_for

pytestmark = pytest.mark.slow

HOUSE = "Zoë’s <b>house"  # noqa: RUF001


@pytest.fixture
def server(tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr("hardware.machine.bus.call", lambda *call: asked.append(call[2]))
    wifi = WifiKeeper(FakeRadio({HOUSE: "open sesame", "Next door": "x"}, Home="the old one"))
    wifi.step()
    wifi.start_hotspot()
    wifi.step()
    with wifi, rigged(tmp_path, "none", wifi=wifi) as rig:
        yield SimpleNamespace(port=rig.site.port, code=CODE, client=rig.client, asked=asked)


def test_a_network_is_added_and_the_pi_shut_down(new_tablet, server):
    tablet = new_tablet()
    tablet.open("Wi-Fi and power")
    expect(tablet.dialog).to_contain_text("Messages for Discord wait meanwhile")
    for password, outcome in (("open sesam", "check its password"), ("open sesame", "Pi is on")):
        tablet.tap("Add a network")
        tablet.choose("Nearby", HOUSE)
        tablet.fill("Password, if it has one", password)
        tablet.expect_to_fit()
        tablet.tap("Join")
        expect(tablet.dialog).to_contain_text(outcome)
    expect(tablet.dialog).to_contain_text(f"The Pi is on “{HOUSE}”.")
    tablet.expect_to_fit()
    tablet.tap("Shut down")
    assert server.asked == []
    tablet.tap("Shut it down")
    wait_for(lambda: server.asked)


def test_both_codes_of_the_printed_card_can_be_scanned(new_tablet, server):
    tablet = new_tablet()
    tablet.open("Wi-Fi and power")
    tablet.dialog.get_by_role("link", name="Card to print").click()
    expect(tablet.page.get_by_role("article")).to_contain_text(HOTSPOT.password)
    tablet.expect_to_fit()
    tablet.page.emulate_media(media="print")

    def scan(picture):
        image = cv2.imdecode(np.frombuffer(picture.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
        return cv2.QRCodeDetectorAruco().detectAndDecode(cv2.resize(image, None, fx=3, fy=3))[0]

    card = server.client.get("/ui/card").json()
    scanned = [scan(picture) for picture in tablet.page.get_by_role("img").all()]
    assert scanned == [card["hotspot"]["link"], card["table"]["link"]]


def test_a_streams_address_and_foundrys_are_typed_on_the_page(new_tablet):
    tablet = new_tablet()
    with streams.MjpegServer() as camera:
        tablet.open("Camera")
        tablet.tap("Network camera")
        tablet.fill("The stream's address", camera.url.removeprefix("http://"))
        tablet.tap("Use it")
        expect(tablet.alert).to_contain_text("must begin with http://")
        tablet.fill("The stream's address", camera.url)
        tablet.tap("Use it")
        expect(tablet.button("Camera at 127.0.0.1")).to_have_attribute("aria-pressed", "true")
        tablet.tap("Close")
    tablet.open("Remote players")
    tablet.dialog.get_by_label("Foundry's address").fill("http://localhost:30000/game")
    tablet.tap("Allow")
    expect(tablet.dialog).to_contain_text("Allowed: http://localhost:30000")
    tablet.expect_to_fit()
    tablet.tap("Remove")
    expect(tablet.dialog).not_to_contain_text("Allowed:")
