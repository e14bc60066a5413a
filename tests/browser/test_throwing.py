"""Throws that are not an ordinary one in the tray."""

import re

import cv2
import pytest
from playwright.sync_api import expect

from hardware.demo import DemoDie, DemoTray
from rules.dice import Reading, Roll
from tests.rig import Socket

pytestmark = pytest.mark.slow

CHECK = ("Use sample characters", "Check for Soot")


def send_photo(tablet, content):
    photo = {"name": "IMG 1.JPG", "mimeType": "image/jpeg", "buffer": content}
    tablet.page.get_by_label("Photo").set_input_files(photo)


def test_a_plain_roll_changes_no_sheet_until_it_is_applied(tablet):
    tablet.tap("Use sample characters")
    tablet.throw("6")
    expect(tablet.headline).to_have_text("Total 6")
    expect(tablet.character("Soot").get_by_role("img")).to_have_text("1")
    tablet.tap("Check for Soot", "Use these dice", "Big & Strong")
    expect(tablet.headline).to_have_text("Charmed failure")
    expect(tablet.character("Soot").get_by_role("img")).to_have_text("2")

    # Fidgeting hides no open question, and one tap makes it the same check again.
    tablet.throw("2")
    expect(tablet.button("A disaster")).to_be_visible()
    tablet.tap("For Soot")
    expect(tablet.headline).to_have_text("Success")


def test_a_throw_before_there_are_characters_leaves_the_samples_in_reach(tablet):
    tablet.type_dice("2")
    expect(tablet.button("Create a character")).to_be_visible()
    tablet.tap(*CHECK, "Use these dice", "Big & Strong")
    expect(tablet.headline).to_have_text("Success")
    expect(tablet.button("Use sample characters")).to_have_count(0)


def test_a_cocked_die_is_thrown_again(tablet):
    tablet.tap(*CHECK, "Climbing", "Big & Strong", "Arrange")
    tablet.enter("4 5 green:1")
    tablet.tap("The last die lands cocked")
    tablet.move("Throw these")
    expect(tablet.stage).to_contain_text("looks cocked")
    tablet.tap("Throw it again")
    tablet.move("Throw")
    expect(tablet.headline).to_have_text(re.compile("Success|[Ff]ailure"))
    expect(tablet.dice).to_have_count(3)
    expect(tablet.die("green")).to_be_visible()


def test_the_demo_throws_the_symbol_where_the_table_has_it_and_rethrows_chosen_dice(tablet, server):
    server.client.command({"type": "set_charm_on", "charm_on": 1})
    tablet.tap("Arrange")
    tablet.fill("How many dice", "40")
    tablet.expect_to_fit()
    tablet.move("Roll 40 dice")
    before = server.client.state()["parts"]["demo"]["dice"]
    assert {die["face"] for die in before} == {"charm", "2", "3", "4", "5", "6"}
    tablet.tap("Arrange")
    for index in (3, 20):
        tablet.dialog.get_by_role("group", name="Lying").get_by_role("button").nth(index).click()
    tablet.move("Rethrow")
    after = server.client.state()["parts"]["demo"]["dice"]
    assert [die for die in before if die not in after] == [before[3], before[20]]


def test_a_photo_counts_as_a_throw_and_a_file_that_is_none_is_refused(tablet):
    tablet.tap(*CHECK, "Climbing", "Big & Strong")
    send_photo(tablet, b"not a picture")
    expect(tablet.alert).to_contain_text("JPEG")

    tray = DemoTray(seed=2)
    tray.throw([DemoDie("1"), DemoDie("4"), DemoDie("5")])
    *_, last = tray.play()
    send_photo(tablet, cv2.imencode(".jpg", last.image)[1].tobytes())
    expect(tablet.headline).to_have_text("Success")
    expect(tablet.page.get_by_role("button", name="In the picture")).to_have_count(3)
    tablet.tap("History")
    expect(tablet.dialog.get_by_text("photo", exact=True)).to_be_visible()


def test_a_doubt_that_could_change_the_outcome_waits_for_a_tap(tablet):
    tablet.tap(*CHECK, "Big & Strong")
    unsure = Reading(face="3", doubts=("face",), runner_up_face="5")
    tablet.server.table.take_roll(Roll(id="unsure", source="camera", dice=(unsure,)))
    question = tablet.stage.get_by_role("group", name="What does this die show?")
    expect(question).to_be_visible()
    expect(tablet.stage).not_to_contain_text(re.compile("Success|Failure"))
    question.get_by_role("button", name="5").click()
    expect(tablet.headline).to_have_text("Failure")


@pytest.mark.parametrize("camera", [Socket("No USB camera was found; plug it in.")])
def test_without_its_camera_the_page_says_so_and_typed_dice_work(tablet, camera):
    warning = tablet.page.get_by_text("No USB camera was found; plug it in.")
    expect(warning).to_be_visible()
    tablet.tap(*CHECK, "Big & Strong")
    tablet.type_dice("3")
    expect(tablet.headline).to_have_text("Success")
    tablet.tap("History")
    expect(tablet.dialog.get_by_text("typed", exact=True)).to_be_visible()

    camera.fault = None
    expect(warning).to_be_hidden()
