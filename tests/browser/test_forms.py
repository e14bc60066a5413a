"""A half-filled form is not lost, and overwrites nothing that changed meanwhile."""

import pytest
from playwright.sync_api import expect

from tests.serving import typed

pytestmark = pytest.mark.slow

EDIT_SOOT = ("Sheet of Soot", "Edit character")


def soot(server):
    return server.client.state()["table"]["sheets"]["characters"][1]


def field(tablet, label):
    return tablet.dialog.get_by_label(label, exact=True)


def test_two_edits_of_a_character_are_merged_and_a_clash_is_asked_about(tablet, new_tablet, server):
    phone = new_tablet("phone")
    tablet.tap("Use sample characters", *EDIT_SOOT)
    phone.tap(*EDIT_SOOT)
    tablet.fill("Name", "Smut")
    tablet.fill("Skill 1", "Leaping")
    phone.fill("Name", "Cinder")
    phone.fill("Trick 1", "Ten lives")
    tablet.tap("Save")

    expect(field(phone, "Skill 1")).to_have_value("Leaping")
    expect(phone.dialog).to_contain_text("Name: changed meanwhile from Soot to Smut")
    phone.expect_to_fit()
    phone.tap("Save")
    assert soot(server)["name"] == "Smut"
    phone.tap("Mine: Cinder", "Save")
    saved = soot(server)
    names = [saved["name"], saved["skills"][0]["name"], saved["tricks"][0]["name"]]
    assert names == ["Cinder", "Leaping", "Ten lives"]


def test_setting_points_keeps_those_earned_meanwhile(tablet, server):
    tablet.tap("Use sample characters", "Check for Soot", "Big & Strong", "Sheet of Soot")
    before = soot(server)["points"]
    tablet.fill("Charm points", str(before + 3))
    server.client.command(typed("charm"))
    tablet.tap("Both changes", "Set points")
    assert soot(server)["points"] == before + 4


def test_a_draft_outlasts_back_a_reload_and_another_game(tablet, server):
    tablet.tap("Use sample characters", *EDIT_SOOT)
    tablet.fill("Name", "Cinder")
    tablet.tap("Back", "Edit character")
    expect(field(tablet, "Name")).to_have_value("Cinder")
    tablet.page.reload()
    expect(field(tablet, "Name")).to_have_value("Cinder")

    server.client.command({"type": "choose_game", "game": "liars-dice"})
    expect(tablet.alert).to_contain_text("Your form is kept")
    server.client.command({"type": "choose_game", "game": "underfoot"})
    expect(field(tablet, "Name")).to_have_value("Cinder")
    tablet.tap("Discard changes")
    expect(field(tablet, "Name")).to_have_value("Soot")


def test_removing_asks_first_and_spares_another_devices_draft(tablet, new_tablet):
    phone = new_tablet("phone")
    tablet.tap("Use sample characters", *EDIT_SOOT)
    phone.tap(*EDIT_SOOT)
    phone.fill("Name", "Cinder")
    tablet.dialog.get_by_role("button", name="Remove", exact=True).click()
    expect(tablet.dialog).to_contain_text("Remove Soot?")
    tablet.tap("Yes, remove")
    expect(tablet.dialog).to_be_hidden()
    expect(phone.dialog).to_contain_text("This was removed meanwhile")
    phone.tap("Save")
    expect(tablet.character("Cinder")).to_be_visible()


def test_a_confirmation_closes_when_the_tray_changes_before_its_tap_arrives(tablet, server):
    def get_in_first(route):
        server.client.demo("clear")
        route.continue_()

    tablet.open("Add a device")
    tablet.tap("Change the code")
    tablet.page.route("**/ui/commands", get_in_first, times=1)
    tablet.tap("Change it")
    expect(tablet.alert).to_contain_text("Another device has just changed the tray")
    expect(tablet.dialog.get_by_text(server.code, exact=True)).to_be_visible()


def test_a_draft_goes_with_what_it_rests_on(tablet, server):
    tablet.open("Game session")
    tablet.fill("Session number", "7")
    server.client.command({"type": "new_session"})
    expect(tablet.dialog).to_be_hidden()
    server.client.command({"type": "undo"})
    expect(tablet.page.get_by_role("banner")).to_contain_text("Session 1")
    tablet.open("Game session")
    expect(tablet.dialog.get_by_role("spinbutton")).to_have_value("2")


def test_a_draft_that_was_overtaken_during_a_reload_stays_gone(tablet, server):
    tablet.open("Game session")
    tablet.fill("Session number", "7")
    tablet.page.goto("/pair")
    server.client.command({"type": "new_session"})
    tablet.page.goto("/")
    expect(tablet.page.get_by_role("banner")).to_contain_text("Session 2")
    tablet.tap("Undo")
    tablet.open("Game session")
    expect(tablet.dialog.get_by_role("spinbutton")).to_have_value("2")
