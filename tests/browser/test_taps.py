"""Double taps, and answers that the network loses."""

import json
import time

import pytest
from playwright.sync_api import expect

from tests.serving import typed

pytestmark = pytest.mark.slow

OPEN_A_CHECK = ("Use sample characters", "Check for Soot", "Big & Strong")


def middle(control):
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def points(tablet):
    return tablet.server.client.state()["table"]["sheets"]["characters"][1]["points"]


def test_a_double_click_acts_once_however_fast_the_answer(tablet):
    tablet.tap(*OPEN_A_CHECK)
    tablet.button("Undo").hover()
    for count in (1, 2):
        tablet.page.mouse.down(click_count=count)
        tablet.page.mouse.up(click_count=count)
        tablet.wait_until_saved()
    expect(tablet.alert).to_contain_text("Undone")
    table = tablet.server.client.state()["table"]
    assert (table["check"], len(table["sheets"]["characters"])) == (None, 3)

    tablet.tap("Check for Soot")
    tablet.button("Climbing").hover()
    tablet.page.mouse.down(click_count=2)
    tablet.page.mouse.up(click_count=2)
    expect(tablet.button("Climbing")).to_have_attribute("aria-pressed", "false")


def test_nothing_that_has_just_appeared_takes_a_tap(new_tablet):
    phone = new_tablet("phone", has_touch=True, is_mobile=True)
    page, client = phone.page, phone.server.client
    client.command({"type": "add_samples"})
    page.clock.install(time=0)
    page.reload()
    expect(phone.character("Soot")).to_be_visible()
    page.clock.pause_at(3600)
    expect(page.get_by_text("Offline")).to_be_attached()
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.get_by_text("Offline")).to_be_hidden()

    def in_dialog(name):
        return phone.dialog.get_by_role("button", name=name).last

    def tap(control, *, after_ms):
        expect(control).to_be_visible()
        page.clock.run_for(after_ms)
        control.evaluate("control => control.scrollIntoView({block: 'nearest'})")
        page.touchscreen.tap(*middle(control))

    tap(phone.button("Check for Soot"), after_ms=500)
    tap(in_dialog("Climbing"), after_ms=150)
    tap(in_dialog("Night eyes"), after_ms=500)
    expect(in_dialog("Night eyes")).to_have_attribute("aria-pressed", "true")
    expect(in_dialog("Climbing")).to_have_attribute("aria-pressed", "false")
    tap(in_dialog("Big & Strong"), after_ms=500)
    expect(phone.dialog).to_be_hidden()

    client.command(typed("5", "4"))
    expect(phone.headline).to_have_text("Failure")
    tap(phone.die("5"), after_ms=150)
    expect(phone.dialog).to_be_hidden()
    tap(phone.die("5"), after_ms=500)
    tap(in_dialog("1"), after_ms=150)
    tap(in_dialog("Close"), after_ms=500)
    expect(phone.dialog).to_be_hidden()
    assert client.state()["table"]["check"]["success"] is False

    tap(phone.button("Type dice"), after_ms=500)
    tap(in_dialog("6"), after_ms=500)
    tap(in_dialog("6"), after_ms=150)
    expect(in_dialog("Count 2 dice")).to_be_visible()


@pytest.mark.parametrize("first", ["Undo", "Menu"])
def test_a_double_tap_acts_once_when_the_page_stalls_between_the_two(new_tablet, server, first):
    for _ in range(3):
        server.client.command({"type": "new_session"})
    phone = new_tablet("phone", has_touch=True, is_mobile=True)
    browser = phone.page.context.new_cdp_session(phone.page)

    def touch(control, at):
        expect(phone.page.locator("[data-settling]")).to_have_count(0)
        x, y = middle(control)
        for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
            event = {"type": kind, "touchPoints": points, "timestamp": at}
            browser.send("Input.dispatchTouchEvent", event)

    phone.page.wait_for_timeout(500)
    began = time.time()
    touch(phone.button(first), began)
    expect(phone.alert if first == "Undo" else phone.dialog).to_be_visible()
    phone.page.wait_for_timeout(500)
    touch(phone.button("Undo" if first == "Undo" else "Close"), began + 0.15)
    phone.wait_until_saved()
    if first == "Undo":
        assert server.client.state()["table"]["session"] == 3
    else:
        expect(phone.dialog).to_be_visible()
        touch(phone.button("Close"), time.time())
        expect(phone.dialog).to_be_hidden()


def test_the_page_finds_out_what_became_of_a_tap_whose_answers_are_lost(tablet):
    tablet.tap("Use sample characters", "Sheet of Soot")
    tablet.fill("Charm points", "5")
    tablet.tap("Set points")

    def lose_the_answer(route):
        tablet.server.client.post("/ui/commands", json=json.loads(route.request.post_data))
        route.abort()

    def use_a_trick(network):
        tablet.tap("Sheet of Soot")
        tablet.page.route("**/ui/commands", network)
        tablet.button("Use with no roll").click()
        expect(tablet.alert).to_contain_text("Finding out whether that went through")

    use_a_trick(lose_the_answer)
    tablet.button("Use with no roll").click()
    tablet.page.unroute("**/ui/commands")
    expect(tablet.alert).to_contain_text("That went through. Soot used Nine lives")
    expect(tablet.dialog).to_be_hidden()
    assert points(tablet) == 4

    use_a_trick(lose_the_answer)
    tablet.page.reload()
    tablet.page.unroute("**/ui/commands")
    expect(tablet.alert).to_contain_text("That went through")
    assert points(tablet) == 3

    use_a_trick(lambda route: route.abort())
    tablet.server.client.command({"type": "new_session"})
    tablet.page.unroute("**/ui/commands")
    expect(tablet.alert).to_contain_text("That did not go through")
    assert points(tablet) == 3


def test_a_dialog_opened_without_a_network_says_so_and_then_loads(tablet, server):
    tablet.page.context.set_offline(True)
    tablet.open("Add a device")
    expect(tablet.dialog).to_contain_text("It will load by itself")
    tablet.page.context.set_offline(False)
    expect(tablet.dialog.get_by_text(server.code, exact=True)).to_be_visible()
    expect(tablet.dialog).not_to_contain_text("It will load by itself")
