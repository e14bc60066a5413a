"""Dice that are not d6s. A stand-in reads them, since it is the page that is tested."""

from dataclasses import replace
from types import SimpleNamespace
from urllib.parse import urlsplit

import cv2
import pytest
from playwright.sync_api import expect

from tests.browser.tablet import NOTE_SPEECH
from tests.calibration.trays import thrown
from tests.rig import CODE, rigged
from tests.table.evening import rolled

pytestmark = pytest.mark.slow

EVERY_SHAPE = ["d4", "d6", "d8", "d10", "d%", "d12", "d20"]


@pytest.fixture
def server(tmp_path):
    readings = []
    with rigged(tmp_path, "none", lambda image: readings) as rig:
        yield SimpleNamespace(port=rig.site.port, code=CODE, client=rig.client, readings=readings)


def photograph(server, dice):
    readings = [rolled(die) for die in dice.split()]
    image, lying = thrown("red:1 " * len(readings))
    boxes = [tuple(round(at) for at in (d.x - 40, d.y - 40, d.x + 40, d.y + 40)) for d in lying]
    server.readings[:] = [replace(die, box=box) for die, box in zip(readings, boxes, strict=True)]
    jpeg = cv2.imencode(".jpg", image)[1].tobytes()
    server.client.post("/ui/photo", content=jpeg).raise_for_status()


def expect_shapes(within, shapes):
    dice = within.locator("svg.die")
    expect(dice).to_have_count(len(shapes))
    for at, shape in enumerate(shapes):
        expect(dice.nth(at)).to_have_attribute("data-shape", shape)


def test_there_is_no_total_until_each_die_has_its_number_or_is_left_out(tablet, server):
    tablet.page.add_init_script(NOTE_SPEECH)
    tablet.page.reload()
    tablet.open("Speech")
    tablet.tap("Totals of plain rolls", "Close", "Use sample characters")
    photograph(server, "4 d20/red:?face d8/?face")
    expect(tablet.stage).to_contain_text("What does this d20 show?")
    expect(tablet.headline).not_to_contain_text("Total")
    expect_shapes(tablet.dice, ["d6", "d20", "d8"])
    mark = tablet.page.get_by_role("button", name="In the picture: d20")
    expect(mark).to_be_visible()
    # The box holds the whole die, so a far larger outline would run under its label.
    assert 1 < mark.locator("svg").bounding_box()["width"] / mark.bounding_box()["width"] < 1.3
    tablet.expect_to_fit()
    tablet.expect_all_in_view()

    tablet.tap("17")
    expect(tablet.stage).to_contain_text("What does this d8 show?")
    tablet.tap("It is a d10")
    expect(tablet.stage).to_contain_text("What does this d10 show?")
    tablet.tap("Leave it out")
    expect(tablet.headline).to_have_text("Total 21")
    assert tablet.page.evaluate("spoken")[1:] == ["17 on the d20. Total 21."]


def test_a_handful_of_several_shapes_is_typed(tablet):
    tablet.tap("Type dice")
    for shape, face in (("d%", "00"), ("d10", "0"), ("d4", "4"), ("d20", "17")):
        tablet.choose("Shape", shape)
        tablet.choose("Face", face)
    tablet.expect_to_fit()
    tablet.tap("Count")
    expect(tablet.headline).to_have_text("Total 121")
    expect_shapes(tablet.dice, ["d%", "d10", "d4", "d20"])


def test_the_question_comes_into_view_below_many_dice(new_tablet, server):
    phone = new_tablet("phone")
    photograph(server, "1 2 3 3 d20/?face d4/?face d8/?face d10/?face d%/?face d12/?face")
    expect(phone.button("It is a d12")).to_be_in_viewport(ratio=0.9)


def test_a_shape_is_corrected_and_the_overlay_follows(tablet, new_tablet, server):
    overlay = new_tablet(paired=False).page
    overlay.goto(urlsplit(server.client.get("/ui/remote").json()["overlay"]).path)
    photograph(server, "d4/3 5 d8/blue:7 d10/red:0 d%/40 d12/green:11 d20/20")
    expect_shapes(tablet.dice, EVERY_SHAPE)
    expect_shapes(overlay, EVERY_SHAPE)
    expect(tablet.headline).to_have_text("Total 86")

    tablet.die("5").click()
    tablet.choose("Shape", "d12")
    tablet.expect_to_fit()
    tablet.choose("Face", "9")
    expect(tablet.headline).to_have_text("Total 90")
    expect_shapes(overlay, ["d4", "d12", *EVERY_SHAPE[2:]])
    tablet.tap("History")
    expect(tablet.dialog).to_contain_text("corrected: was 5")
    tablet.tap("Show the tray at this roll")
    expect(tablet.dialog.locator(".mark.shaped")).to_have_count(6)


def test_a_game_of_d6s_asks_before_it_leaves_another_shape_out(tablet, server):
    tablet.tap("Use sample characters", "Check for Soot", "Big & Strong")
    photograph(server, "1 d8/?face")
    expect(tablet.stage).to_contain_text("this looks like a d8")
    tablet.expect_all_in_view()
    tablet.tap("Leave out the d8")
    expect(tablet.headline).to_have_text("Success")
