"""Every size of screen, the keyboard, screen readers and reduced motion."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.tablet import OUT_OF_VIEW
from tests.serving import typed

pytestmark = pytest.mark.slow


def test_every_screen_fits_every_size_with_named_targets_of_44_pixels(tablet):
    def look_after(*taps):
        tablet.tap(*taps)
        tablet.expect_to_fit()

    look_after()
    look_after("Use sample characters", "Sheet of Thistle")
    look_after("Edit character")
    look_after("New species")
    look_after("Back", "Back", "Close", "Check for Soot", "Nine lives")
    look_after("Big & Strong", "Type dice", "charm")
    look_after("Count")
    look_after("History")
    look_after("Close", "Menu")
    look_after("Settings")
    look_after("Close", "Menu", "The symbol")
    look_after("Close", "Menu", "Campaigns")
    look_after("Close", "Menu", "Add a device")
    look_after("Close", re.compile("change the game"))
    look_after("Blood & Bile", "Use sample characters", "Sheet of Varney")
    look_after("Edit character")
    look_after("Back", "Close", "Check for Mircalla", "5")
    look_after("Guile")
    tablet.throw("green:2 green:4 red:4")
    look_after()
    look_after("green 2")
    look_after("Close", "Arrange")
    look_after("Close", "Fix")
    tablet.tap("Cancel check")
    tablet.play("Liar's Dice")
    look_after("Call a bid")
    tablet.tap("Close")
    tablet.call_bid(9, "4", in_play=30)
    look_after()
    tablet.server.client.command(typed(*"123456" * 5))
    expect(tablet.dice.locator(".count")).to_have_text(["\u00d75"] * 6)
    tablet.expect_all_in_view()
    look_after()


def test_a_small_phone_shows_the_outcome_and_the_ways_to_throw_together(tablet):
    tablet.tap("Use sample characters", "Group check", "Big & Strong")
    tablet.type_dice("2")
    tablet.open("Seats")
    tablet.tap("Take this seat")
    tablet.page.set_viewport_size({"width": 375, "height": 553})
    expect(tablet.page.get_by_role("region", name="The queue")).to_be_visible()
    expect(tablet.page.locator(".dock.seated")).to_be_visible()
    assert tablet.page.evaluate(OUT_OF_VIEW) == []


def test_a_check_is_played_with_the_keyboard_and_its_outcome_is_announced(tablet):
    def press(name):
        button = tablet.button(name).element_handle()
        for _ in range(40):
            if button.evaluate("button => button === document.activeElement"):
                break
            tablet.page.keyboard.press("Tab")
        else:
            pytest.fail(f"Tab never reaches {name}")
        tablet.page.keyboard.press("Enter")
        tablet.wait_until_saved()

    press("Use sample characters")
    press("Check for Soot")
    tablet.page.keyboard.press("Escape")
    expect(tablet.dialog).to_be_hidden()
    expect(tablet.button("Check for Soot")).to_be_focused()
    for name in ("Check for Soot", "Big & Strong", "Type dice", "2", "Count"):
        press(name)
    expect(tablet.page.get_by_role("status")).to_have_text("2. Success")
    expect(tablet.button("Type dice")).to_be_focused()


@pytest.mark.parametrize(("setting", "moves"), [("no-preference", True), ("reduce", False)])
def test_motion_follows_the_devices_setting(new_tablet, setting, moves):
    tablet = new_tablet(reduced_motion=setting)
    tablet.type_dice("3")
    expect(tablet.headline).to_have_text("Total 3")
    animated = tablet.page.evaluate(
        """[...document.querySelectorAll("*")]
            .some(element => getComputedStyle(element).animationName !== "none")"""
    )
    assert animated == moves


def test_the_page_is_dark_until_a_device_chooses_light(tablet):
    root = tablet.page.locator("html")
    expect(root).to_have_css("color-scheme", "dark")
    tablet.open("Settings")
    tablet.tap("Light page")
    tablet.page.reload()
    expect(root).to_have_css("color-scheme", "light")


@pytest.mark.parametrize(
    ("width", "height", "insets"),
    [(390, 720, {"top": 47, "bottom": 34}), (844, 390, {"left": 47, "right": 47, "bottom": 21})],
)
def test_a_dialog_keeps_clear_of_the_notch(tablet, width, height, insets):
    tablet.page.set_viewport_size({"width": width, "height": height})
    device = tablet.page.context.new_cdp_session(tablet.page)
    device.send("Emulation.setSafeAreaInsetsOverride", {"insets": insets})
    tablet.tap("History")
    box = tablet.dialog.locator(".dialog-body").bounding_box()
    assert box["x"] >= insets.get("left", 0)
    assert box["y"] + box["height"] <= height - insets["bottom"]
