"""Setting the tray up, from the menu to the next throw."""

import zipfile

import pytest
from playwright.sync_api import expect

from hardware.demo import FRAME_SIZE, DemoTray
from hardware.source import CameraSettings
from tests.browser.tablet import SIZES

pytestmark = pytest.mark.slow


def play(tablet, label):
    """Tap one of the demo's hands inside the set-up."""
    tablet.tap(label)
    state = tablet.server.client.wait_for(lambda state: not state["parts"]["demo"]["busy"])
    expect(tablet.button(label)).to_be_enabled()
    return state["parts"]["demo"]["dice"]


def test_setting_the_tray_up(tablet, new_tablet, server, monkeypatch):
    locked = CameraSettings(exposure_us=10_000, color_temperature=4000, focus=0)
    monkeypatch.setattr(DemoTray, "lock", lambda *_: locked)
    server.client.demo("light", blue=0.2, green=0.25, red=0.3)
    tablet.open("Camera")
    tablet.tap("Set up the tray")
    picture = tablet.dialog.get_by_role("img", name="The tray, live")
    expect(picture).to_be_visible()
    tablet.expect_to_fit()
    tablet.page.set_viewport_size({"width": 844, "height": 390})
    corner, foot = (tablet.button(name).bounding_box() for name in ("Bottom right", "Next"))
    assert corner["y"] + corner["height"] < foot["y"]
    tablet.page.set_viewport_size(SIZES["landscape"])
    area = picture.bounding_box()
    for name, down in (("Top right", 0.05), ("Bottom right", 0.95)):
        target = {"x": area["width"] * 0.6, "y": area["height"] * down}
        tablet.button(name).drag_to(picture, target_position=target, force=True)
    # Neither a reload nor another device's visit loses the corners that were dragged.
    server.client.wait_for(lambda s: s["parts"]["calibration"]["setup"]["corners"][2][0] < 0.7)
    tablet.page.reload()
    other = new_tablet("phone")
    other.open("Camera")
    other.tap("Set up the tray", "Back", "Close")
    tablet.tap("Next", "Measure the paper")
    expect(tablet.dialog).to_contain_text("No white paper can be seen")
    tablet.expect_to_fit()
    server.client.demo("light", blue=0.7, green=0.9)
    play(tablet, "Lay the paper")
    tablet.tap("Measure the paper")
    play(tablet, "Throw a handful")
    server.client.demo("light", blue=0.2, green=0.25, red=0.3)
    tablet.tap("Measure the dice")
    expect(tablet.dialog).to_contain_text("The tray is too dark")
    tablet.expect_to_fit()
    server.client.demo("light", blue=0.7, green=0.9)
    tablet.tap("Check again")
    expect(tablet.dialog).to_contain_text("The picture is good")
    expect(tablet.dialog).to_contain_text("pixels wide. Locked: exposure, white balance, focus.")
    tablet.tap("Save")
    expect(tablet.dialog).to_have_count(0)
    assert server.table.view().roll is None

    lying = server.client.demo("throw", dice=[{}] * 8)["parts"]["demo"]["dice"]
    # A die counts until all of it is beyond the line.
    inside = [die for die in lying if die["x"] < 0.627 * FRAME_SIZE[0]]
    assert 0 < len(inside) < len(lying)
    expect(tablet.dice).to_have_count(len(inside))

    server.client.demo("light", blue=1.3, red=0.8)
    expect(tablet.page.get_by_text("The light has changed")).to_be_visible()

    tablet.open("Camera")
    tablet.tap("Recorded throws")
    tablet.expect_to_fit()
    with tablet.page.expect_download() as download:
        tablet.dialog.get_by_role("link", name="Export").click()
    assert download.value.suggested_filename == "charmtray-throws.zip"
    assert "demo-fixtures/labels.jsonl" in zipfile.ZipFile(download.value.path()).namelist()
    tablet.tap("Back", "Set up the tray", "Remove the set-up")
    assert server.client.state()["parts"]["calibration"]["tray"]
    tablet.tap("Remove")
    assert server.client.state()["parts"]["calibration"]["tray"] is None
