"""Setting the tray up and teaching it, from the menu to the next throw."""

import re
import zipfile
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.tablet import SIZES
from tests.calibration.trays import calibrated_rig
from tests.rig import CODE

COUNTS_AS = {"purple": "red", "teal": "green", "orange": "blue"}


@pytest.fixture
def server(tmp_path, camera):
    with calibrated_rig(tmp_path, camera) as rig:
        yield SimpleNamespace(port=rig.site.port, code=CODE, client=rig.client)


def play(tablet, label):
    """Tap one of the demo's hands inside a set-up or a lesson."""
    tablet.tap(label)
    state = tablet.server.client.wait_for(lambda state: not state["demo"]["busy"])
    expect(tablet.button(label)).to_be_enabled()
    return state["demo"]["dice"]


def test_setting_the_tray_up(tablet, server):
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
    tablet.tap("Save")
    expect(tablet.dialog).to_have_count(0)
    assert server.client.state()["table"]["roll"] is None

    lying = server.client.demo("throw", dice=[{}] * 8)["demo"]["dice"]
    # A die counts until all of it is beyond the line.
    inside = [die for die in lying if die["x"] < 0.627]
    assert 0 < len(inside) < len(lying)
    expect(tablet.dice).to_have_count(len(inside))

    server.client.demo("light", blue=1.3, red=0.8)
    expect(tablet.page.get_by_text("The light has changed")).to_be_visible()


def test_teaching_purple_teal_and_orange_dice(tablet, server, tmp_path):
    tablet.open("Teach my dice")
    tablet.tap("Start a lesson")
    crops = tablet.dialog.get_by_role("group", name="Thrown").get_by_role("button")
    for faces in (["1", "2", "3", "4", "5", "charm"], ["charm", "1", "2", "3", "4", "5"]):
        dice = [{"face": f, "color": c} for f, c in zip(faces, [*COUNTS_AS] * 2, strict=True)]
        lying = server.client.demo("throw", dice=dice)["demo"]["dice"]
        expect(crops).to_have_count(6)
        tablet.expect_to_fit()
        for index, die in enumerate(lying):
            wanted = f"{COUNTS_AS[die['color']]} {die['face']}"
            if faces[0] == "1":
                crops.nth(index).click()
                tablet.choose("Color", COUNTS_AS[die["color"]])
                tablet.tap("Done")
            expect(crops.nth(index)).to_have_accessible_name(wanted)
        tablet.tap("All are right")
    expect(tablet.dialog).to_contain_text("Each face has been seen")
    tablet.tap("Finish")

    taught = tablet.dialog.get_by_role("region", name="The demo tray's dice")
    expect(taught.locator("img")).to_have_count(12)
    tablet.expect_to_fit()
    tablet.tap("red 1", "Forget")
    expect(taught.locator("img")).to_have_count(11)
    tablet.tap("Close")
    server.client.wait_for(lambda state: not state["notices"])
    server.client.demo("throw", dice=[{"face": "6", "color": "purple"}])
    expect(tablet.dice).to_have_accessible_name(re.compile("^red 6"))

    tablet.open("Camera")
    tablet.tap("Recorded throws")
    tablet.expect_to_fit()
    with tablet.page.expect_download() as download:
        tablet.dialog.get_by_role("link", name="Export").click()
    labels = zipfile.ZipFile(download.value.path()).read("demo-fixtures/labels.jsonl")
    assert (labels.count(b'"confirmed": true'), labels.count(b'"confirmed": false')) == (12, 1)
    assert not (tmp_path / "profile.json").exists()
