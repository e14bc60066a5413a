"""Check my dice, from its offer to its verdict and a cure."""

import pytest
from playwright.sync_api import expect

from tests.calibration.trays import demo_dice
from tests.rig import Socket
from tests.serving import wait_for
from vision.reader import Reader

pytestmark = pytest.mark.slow


@pytest.fixture
def camera():
    return Socket()


def test_checking_dice_from_the_offer_to_a_cure(tablet, camera, server, monkeypatch):
    def throw(dice):
        camera.tray.throw(demo_dice(dice))
        wait_for(lambda: not camera.tray.busy)
        expect(tablet.button("Confirm")).to_be_visible()

    read = Reader.read
    monkeypatch.setattr(Reader, "read", lambda *given: [d for d in read(*given) if d.face != "5"])
    tablet.expect_to_fit()
    tablet.tap("Check my dice")
    expect(tablet.dialog).to_contain_text("Throw 1 of 10")
    tablet.expect_to_fit()
    throw("red:2 blue:5")
    # The watcher reports even a die that it cannot read, and a second look does not.
    tablet.tap("Skip", "My throw was not noticed", "red 2")
    tablet.choose("Shape", "d20")
    tablet.expect_to_fit()
    tablet.choose("Face", "17")

    tablet.tap("A die was missed")
    tablet.expect_to_fit()
    [missed] = [die for die in camera.tray.dice if die.face == "5"]
    size = server.client.state()["parts"]["calibration"]["trial"]["throw"]["picture"]["size"]
    for at, side, keys in (
        (missed.x, size[0], ("Left", "Right")),
        (missed.y, size[1], ("Up", "Down")),
    ):
        steps = round(100 * at / side) - 50
        for _ in range(abs(steps)):
            tablet.page.keyboard.press(f"Arrow{keys[steps > 0]}")
    tablet.page.keyboard.press("Enter")
    expect(tablet.dialog).to_contain_text("What does it show?")
    tablet.choose("Face", "5")
    expect(tablet.button("blue 5")).to_contain_text("Missed")
    tablet.expect_to_fit()
    tablet.tap("Confirm")

    throw("green:4")
    tablet.page.reload()
    expect(tablet.dialog).to_contain_text("Throw 2 of 10")
    tablet.tap("Confirm", "Verdict")
    expect(tablet.dialog).to_contain_text("The tray got 2 dice wrong")
    expect(tablet.dialog).to_contain_text("3 dice prove little")
    tablet.tap("Teach these dice")
    expect(tablet.dialog.get_by_role("table")).to_be_visible()
    tablet.expect_to_fit()

    # The set-up takes the tray, and hands it back.
    tablet.tap("Set up the tray", "Cancel", "Cancel it")
    server.client.wait_for(lambda state: state["parts"]["calibration"]["running"] == "trial")
    tablet.tap("Done")
    expect(tablet.dialog).to_have_count(0)
    expect(tablet.button("Check my dice")).to_have_count(0)
    assert server.client.state()["table"]["plain_roll"] is None


def test_two_devices_each_point_out_a_die(tablet, camera, server, monkeypatch):
    read = Reader.read
    monkeypatch.setattr(Reader, "read", lambda *given: [d for d in read(*given) if d.face != "5"])
    tablet.tap("Check my dice")
    camera.tray.throw(demo_dice("red:2 blue:5 green:5"))
    wait_for(lambda: not camera.tray.busy)
    tablet.tap("Skip", "My throw was not noticed", "A die was missed")
    picture = server.client.state()["parts"]["calibration"]["trial"]["throw"]["picture"]
    width, height = picture["size"]
    places = {die.color: (die.x / width, die.y / height) for die in camera.tray.dice}

    x, y = places["blue"]
    server.client.command({"type": "activity.tap", "picture": picture["id"], "x": x, "y": y})
    expect(tablet.dialog.locator(".mark")).to_have_count(2)
    x, y = places["green"]
    area = tablet.dialog.locator(".tappable")
    box = area.bounding_box()
    area.click(position={"x": x * box["width"], "y": y * box["height"]})
    expect(tablet.dialog).to_contain_text("What does it show?")
    assert "green" in tablet.dialog.locator(".trial-die").text_content()
