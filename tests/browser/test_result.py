"""What stands around a result: Fix, copying, the picture's labels, Back and the symbol."""

import itertools
import re

import pytest
from playwright.sync_api import expect

from rules.dice import SYMBOL_ON_SIX, Reading, Roll
from tests.browser.tablet import SIZES
from tests.serving import typed

pytestmark = pytest.mark.slow


def settle(server, *faces):
    """Soot's Big & Strong, with typed dice."""
    server.client.command({"type": "add_samples"})
    characters = server.client.state()["table"]["sheets"]["characters"]
    soot = next(one["id"] for one in characters if one["name"] == "Soot")
    server.client.command({"type": "underfoot.check", "character": soot, "kind": "big"})
    server.client.command(typed(*faces)).raise_for_status()


def pasted(tablet):
    tablet.page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    tablet.page.keyboard.press("ControlOrMeta+V")
    return tablet.page.evaluate("document.body.removeChild(document.activeElement).value")


def test_an_outcome_has_its_next_step_and_the_rest_is_behind_fix(tablet, server):
    settle(server, "2")
    below = tablet.stage.locator(".scene > .actions").get_by_role("button")
    expect(below).to_have_text([re.compile("^Again"), "Fix"])
    tablet.tap("Fix")
    tablet.expect_to_fit()
    tablet.tap("2")
    tablet.choose("Face", "5")
    expect(tablet.dialog).to_be_hidden()
    expect(tablet.headline).to_have_text("Failure")
    tablet.tap("Fix", "Cancel check")
    expect(tablet.stage).to_contain_text("Plain roll")
    tablet.tap("Fix", "Put away")
    expect(tablet.dice).to_have_count(0)


def test_one_tap_copies_a_result_over_plain_http(tablet, server):
    assert tablet.page.evaluate("isSecureContext") is False
    settle(server, "2")
    tablet.die("2").click()
    tablet.choose("Face", "5")
    tablet.tap("Undo", "Copy the result")
    assert pasted(tablet) == "Soot rolled a 2 for Big & Strong: Success."
    tablet.type_dice("3 4")
    tablet.tap("History", "Copy the result", "Close")
    assert pasted(tablet) == "Someone rolled 3 and 4, for a total of 7."


def test_back_closes_one_dialog_at_a_time_and_only_then_leaves(tablet):
    page, dialogs = tablet.page, tablet.page.locator("dialog")
    tablet.open("Add a device")
    tablet.tap("Change the code")
    for left in (1, 0):
        page.go_back()
        expect(dialogs).to_have_count(left)
    expect(tablet.stage).to_be_visible()

    tablet.tap("History", "Close")
    page.evaluate("history.back()")
    expect(page).to_have_url("about:blank")


def test_no_label_covers_another_when_dice_lie_close(tablet, server):
    places = itertools.product((100, 150, 200), (200, 250))
    dice = tuple(
        Reading("charm", kind=SYMBOL_ON_SIX, box=(x, y, x + 45, y + 45)) for x, y in places
    )
    server.table.take_roll(Roll(id="a", dice=dice, picture_id="a", picture_size=(640, 480)))
    expect(tablet.page.locator(".mark")).to_have_count(6)
    for size in SIZES.values():
        tablet.page.set_viewport_size(size)
        labels = [one.bounding_box() for one in tablet.page.locator(".mark span").all()]
        assert len(labels) >= 4
        for one, other in itertools.combinations(labels, 2):
            assert any(
                a[start] + a[length] <= b[start] + 1
                for a, b in ((one, other), (other, one))
                for start, length in (("x", "width"), ("y", "height"))
            )


def test_one_screen_says_what_the_symbol_replaces(tablet, server):
    server.client.command({"type": "add_samples"})
    tablet.open("The symbol")
    tablet.expect_to_fit()
    tablet.choose("At this table", "The 1")
    tablet.choose("red dice", "The 6")
    tablet.choose("Soot\N{RIGHT SINGLE QUOTATION MARK}s dice", "The 6")
    table = server.client.state()["table"]
    own = {one["name"]: one["form"]["charm_on"] for one in table["sheets"]["characters"]}
    assert (table["charm_on"], table["charm_on_by_color"]) == (1, {"red": 6})
    assert own == {"Thistle": None, "Soot": 6, "Borin": None}
    assert table["log"][0]["text"] == "The symbol on Soot's dice replaces the 6."
