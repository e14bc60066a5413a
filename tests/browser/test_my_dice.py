"""Teaching a symbol die on the page, and playing with it."""

import re

import cv2
import pytest
from playwright.sync_api import expect

from hardware.demo.scene import SYMBOLS
from tests.calibration.trays import thrown
from vision.reader import Reader

pytestmark = pytest.mark.slow

MARKUP = "<b>moon"


def throw(server, faces, color="red", **options):
    """The faces that lie in the tray, from left to right."""
    dice = [{"face": face, "color": color} for face in faces]
    state = server.client.demo("throw", dice=dice, **options)
    return [die["face"] for die in state["parts"]["demo"]["dice"]]


def card(tablet, name):
    return tablet.dialog.get_by_role("group", name=name, exact=True)


def expect_pictures(dice, count):
    pictures = dice.locator("svg.die image")
    expect(pictures).to_have_count(count)
    fetch = "async (image) => (await fetch(image.href.baseVal)).headers.get('Content-Type')"
    assert pictures.first.evaluate(fetch) == "image/jpeg"


def test_teaching_a_symbol_die_and_playing_with_it(tablet, new_tablet, server):
    tablet.open("My dice")
    tablet.tap("Add a die")
    tablet.fill("Name of the die", "Story")
    faces = list(dict.fromkeys(throw(server, SYMBOLS[:4] * 2, "purple")))
    for number, face in enumerate(faces, 1):
        card(tablet, f"Face {number}").get_by_label("Name").fill(face.replace("moon", MARKUP))

    # Nothing is lost to an early Finish, a reload, another device or more dice.
    tablet.tap("Finish")
    expect(tablet.alert).to_contain_text("4 of the six sides")
    tablet.page.reload()
    phone = new_tablet("phone")
    phone.open("My dice")
    phone.tap("Go on with it")
    card(phone, "Color 1").get_by_label("Name").fill("purple")
    phone.tap("Back")
    for number, face in enumerate(throw(server, SYMBOLS[4:], "purple"), 5):
        card(tablet, f"Face {number}").get_by_label("Name").fill(face)
    card(tablet, f"Face {faces.index('crown') + 1}").get_by_label("Number").fill("3")
    expect(tablet.dialog).to_contain_text("All six sides are known")
    tablet.expect_to_fit()
    tablet.tap("Finish")
    expect(card(phone, "Story").locator("img")).to_have_count(6)
    phone.expect_to_fit()

    throw(server, ["crown", "moon", "4"], "purple")
    expect(tablet.headline).to_have_text("Total 7")
    expect(tablet.die(f"purple {MARKUP}")).to_be_visible()
    expect_pictures(tablet.dice, 2)
    tablet.tap("Type dice")
    tablet.expect_to_fit()
    tablet.enter("purple:crown anchor")
    tablet.tap("Count")
    expect(tablet.headline).to_have_text("Total 3")
    tablet.tap("History")
    expect_pictures(tablet.dialog, 4)

    tablet.tap("Close", "Use sample characters", "Check for Soot", "Big & Strong")
    tablet.type_dice("anchor anchor")
    tablet.tap("Fix", "Cancel check", "Check for Soot", "Big & Strong")
    expect(tablet.stage).to_contain_text("Plain roll of 2 anchor, not counted")


def test_a_new_symbol_is_asked_about_once_and_fate_dice_are_taught_from_a_photo(tablet, server):
    throw(server, ["skull", "skull", "3"])
    expect(tablet.stage.get_by_role("img", name="The die in question")).to_be_visible()
    tablet.expect_to_fit()
    tablet.tap("Symbol for the 1")
    expect(tablet.headline).to_have_text("Total 5")

    tablet.open("My dice")
    expect(tablet.button(re.compile("symbol on the 1"))).to_be_visible()
    tablet.tap("Close")
    tablet.open("The symbol")
    tablet.choose("At this table", "The 6")
    expect(tablet.dialog).to_contain_text("This symbol counts as the 1")
    confirmed = tablet.dialog.get_by_role("group", name="The confirmed symbol")
    confirmed.get_by_role("button", name="The 6").click()
    expect(tablet.dialog).not_to_contain_text("This symbol counts as")
    tablet.tap("Close")
    tablet.open("My dice")
    tablet.tap("Add a die", "Fate")
    image, lying = thrown("blue:plus blue:minus")
    photo = {
        "name": "a.jpg",
        "mimeType": "image/jpeg",
        "buffer": cv2.imencode(".jpg", image)[1].tobytes(),
    }
    tablet.dialog.get_by_label("Add photos").set_input_files(photo)
    for number, die in enumerate(lying, 1):
        tablet.choose(f"Face {number}", die.face)
    tablet.expect_to_fit()
    tablet.tap("Finish")
    expect(card(tablet, "Fate")).to_contain_text("counts -1")


def test_a_die_that_a_lesson_missed_is_tapped_in_its_picture(new_tablet, server, monkeypatch):
    def tap_at(x, y, picture):
        expect(picture).to_have_js_property("complete", True)
        frame = picture.bounding_box()
        phone.page.mouse.click(frame["x"] + x * frame["width"], frame["y"] + y * frame["height"])

    def faces():
        return server.client.state()["parts"]["calibration"]["lesson"]["faces"]

    read = Reader.read
    monkeypatch.setattr(Reader, "read", lambda *given: read(*given)[:1])
    phone = new_tablet("phone")
    phone.open("My dice")
    phone.tap("Add a die")
    image, (_, missed) = thrown("red:crown red:anchor")
    # Upright, as a phone takes it.
    image = cv2.copyMakeBorder(image, 0, image.shape[0], 0, 0, cv2.BORDER_REPLICATE)
    jpeg = cv2.imencode(".jpg", image)[1].tobytes()
    photo = {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": jpeg}
    phone.dialog.get_by_label("Add photos").set_input_files(photo)
    phone.expect_to_fit()
    phone.tap("A die was missed")
    outlines = phone.dialog.locator(".mark")
    expect(outlines).to_have_count(1)
    phone.expect_to_fit()

    tap_at(missed.x / image.shape[1], missed.y / image.shape[0], phone.dialog.locator("img"))
    expect(outlines).to_have_count(2)
    assert len(faces()) == 2
    phone.tap("Done")
    expect(card(phone, "Face 2")).to_be_visible()


def test_a_paused_lesson_says_where_throws_go_however_it_is_scrolled(new_tablet, server):
    phone = new_tablet("phone")
    phone.open("My dice")
    phone.tap("Add a die")
    throw(server, SYMBOLS, "purple")
    card(phone, "Color 1").scroll_into_view_if_needed()
    server.client.do("trial.begin").raise_for_status()
    expect(phone.dialog.get_by_text("another screen takes the throws")).to_be_in_viewport()
    server.client.do("activity.end", name="trial").raise_for_status()
    expect(phone.dialog.get_by_text("throws count at the table")).to_be_in_viewport()
    phone.tap("Go on")
    assert server.client.state()["parts"]["calibration"]["running"] == "lesson"
