"""Pairing, several devices at one table, and a network that fails."""

import pytest
from playwright.sync_api import expect

from tests.serving import typed

pytestmark = pytest.mark.slow

OPEN_A_CHECK = ("Use sample characters", "Check for Soot", "Big & Strong")


def join(tablet, code):
    tablet.page.get_by_label("Table code").fill(code)
    tablet.page.keyboard.press("Enter")


def test_a_device_joins_by_typing_the_code(new_tablet, server):
    phone = new_tablet("phone", paired=False)
    join(phone, "WRONG")
    expect(phone.page.get_by_role("status")).to_contain_text("code")
    join(phone, f" {server.code.lower()} ")
    expect(phone.stage).to_be_visible()


def test_changing_the_code_signs_the_other_devices_out(tablet, new_tablet, server):
    phone = new_tablet("phone")
    tablet.open("Add a device")
    old_code = tablet.dialog.get_by_text(server.code, exact=True)
    expect(old_code).to_be_visible()
    qr_code = tablet.dialog.get_by_role("img", name="QR code")
    expect(qr_code).not_to_have_js_property("naturalWidth", 0)
    old_picture = qr_code.get_attribute("src")

    tablet.tap("Change the code", "Change it")
    expect(phone.page.get_by_role("heading", name="Join the table")).to_be_visible()
    expect(qr_code).not_to_have_attribute("src", old_picture)
    expect(old_code).to_be_hidden()
    join(phone, tablet.dialog.locator(".code").inner_text())
    phone.tap("Use sample characters")
    expect(tablet.page.locator(".character")).to_have_count(3)


def test_the_device_that_changes_the_code_stays_joined_when_the_answer_is_slow(tablet):
    held = []
    tablet.page.route("**/ui/commands", lambda route: held.append(route))
    tablet.open("Add a device")
    tablet.tap("Change the code")
    with tablet.page.expect_request("**/ui/commands"):
        tablet.button("Change it").click()
    answer = tablet.server.client.do("code.change")
    with tablet.page.expect_response(lambda stream: stream.status == 401):
        expect(tablet.page.get_by_text("Offline")).to_be_visible()

    held[0].fulfill(json=answer.json(), headers={"Set-Cookie": answer.headers["Set-Cookie"]})
    code = tablet.server.client.get("/ui/invite").json()["code"]
    expect(tablet.dialog.get_by_text(code, exact=True)).to_be_visible()
    expect(tablet.page.get_by_text("Offline")).to_be_hidden()


def test_another_devices_throw_leaves_a_half_filled_form_alone(tablet, new_tablet):
    phone = new_tablet("phone")
    tablet.tap(*OPEN_A_CHECK)
    phone.tap("New character", "Add skill")
    phone.page.keyboard.type("Jugling")
    for _ in "ling":
        phone.page.keyboard.press("ArrowLeft")

    tablet.type_dice("1")
    expect(phone.page.locator(".verdict")).to_have_text("Success")
    phone.page.keyboard.type("g")
    expect(phone.dialog.get_by_label("Skill 1", exact=True)).to_have_value("Juggling")


def test_a_tap_on_a_table_that_has_moved_on_is_refused(tablet):
    tablet.tap(*OPEN_A_CHECK)

    def get_in_first(route):
        tablet.server.client.command(typed("1"))
        route.continue_()

    tablet.page.route("**/ui/commands", get_in_first, times=1)
    tablet.tap("Cancel check")
    expect(tablet.alert).to_contain_text("The table changed")
    expect(tablet.headline).to_have_text("Success")


def test_the_page_catches_up_when_the_network_returns(tablet):
    tablet.tap(*OPEN_A_CHECK)
    tablet.page.context.set_offline(True)
    expect(tablet.page.get_by_text("Offline")).to_be_visible()
    tablet.server.client.command(typed("1"))
    tablet.page.context.set_offline(False)
    expect(tablet.headline).to_have_text("Success")
    expect(tablet.page.get_by_text("Offline")).to_be_hidden()


def test_a_stream_that_falls_silent_counts_as_offline(tablet):
    tablet.page.clock.install()
    tablet.page.reload()
    expect(tablet.stage).to_be_visible()
    held = []
    tablet.page.route("**/ui/events", lambda route: held.append(route))
    tablet.page.clock.fast_forward(10_000)
    expect(tablet.page.get_by_text("Offline")).to_be_visible()


def test_a_hidden_page_gives_up_its_stream_and_catches_up_on_waking(tablet):
    def set_hidden(hidden):
        tablet.page.evaluate(
            """hidden => {
                Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    tablet.tap(*OPEN_A_CHECK)
    with tablet.page.expect_event("requestfailed", lambda lost: "/ui/events" in lost.url):
        set_hidden(True)
    tablet.server.client.command(typed("1"))
    set_hidden(False)
    expect(tablet.headline).to_have_text("Success")


def test_typed_dice_stay_with_their_check_when_another_device_starts_one(tablet, new_tablet):
    phone = new_tablet("phone")
    tablet.tap(*OPEN_A_CHECK, "Type dice")
    tablet.choose("Face", "2")
    phone.tap("Check for Borin", "Big & Strong")
    phone.tap("Change the queue", "Sooner: Borin", "Close")
    expect(tablet.button("Count")).to_be_disabled()
    tablet.tap("These are for Borin", "Count")
    expect(phone.headline).to_have_text("Success")
