"""Roll rules, through the demo tray."""

import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.rig import CODE, rigged

pytestmark = pytest.mark.slow


@pytest.fixture
def server(tmp_path, camera):
    with rigged(tmp_path, camera) as rig:
        yield SimpleNamespace(
            port=rig.site.port, code=CODE, client=rig.client, table=rig.station.table
        )


def choose_rule(tablet, name):
    tablet.tap(re.compile("change the rule"), name)


def rethrow(tablet, faces):
    """Picks up these dice together, such as {"red:4": "6"}, and throws them to land so."""
    dice = [{"id": tablet.lying(die), "face": face} for die, face in faces.items()]
    tablet.server.client.demo("rethrow", dice=dice)
    tablet.wait_for_tray()


def test_a_pushed_roll_and_three_throws_of_sets(tablet):
    tablet.play("Roll rules")
    choose_rule(tablet, "Push")
    tablet.tap("Players")
    tablet.fill("Player 1", "Ana")
    tablet.tap("Save", "Ana")
    tablet.throw("blue:1 blue:3 green:2 red:4")
    expect(tablet.headline).to_have_text("Failure")
    expect(tablet.stage).to_contain_text("To push, throw 3 dice again")
    tablet.expect_all_in_view()
    rethrow(tablet, {"blue:3": "5", "green:2": "charm", "red:4": "1"})
    tablet.tap("Symbol for the 6")
    expect(tablet.headline).to_have_text("Success")
    expect(tablet.stage).to_contain_text(re.compile("Ana.*Damage 1.*Wear 1.*After the push"))

    choose_rule(tablet, "Sets")
    tablet.throw("red:2 blue:2 green:3 red:4 blue:1")
    expect(tablet.headline).to_have_text("Short run")
    rethrow(tablet, {"green:3": "2", "red:4": "5", "blue:1": "5"})
    expect(tablet.headline).to_have_text("Full house")
    rethrow(tablet, {"red:5": "2", "blue:5": "3"})
    expect(tablet.headline).to_have_text("Four alike")
    expect(tablet.stage).to_contain_text("After reroll 2 of 2")
    tablet.expect_to_fit()
    tablet.tap("Odds")
    expect(tablet.dialog.get_by_role("listitem").first).to_have_text("Five alike <1% 1/1296")


def test_a_preset_is_copied_changed_and_played_with_many_dice(tablet, server):
    tablet.play("Roll rules")
    choose_rule(tablet, "Copy and change Target number")
    text = tablet.dialog.get_by_label("The rule").input_value()
    preview = tablet.dialog.get_by_role("region", name="Preview")
    tablet.fill("The rule", text.replace(">= need", ">= nede"))
    expect(preview).to_contain_text(re.compile("Line 10: .* write need"))
    tablet.fill("The rule", text.replace(">= need", "> 0").replace("hit(s)", "<b>orc(s)"))
    expect(preview.get_by_role("heading")).to_have_text("4 <b>orcs")
    tablet.expect_to_fit()
    tablet.fill("The rule", text.replace("hit(s)", "orc(s)"))
    tablet.tap("Save and play", "5")

    dice = [{"face": face} for face in "123456" * 10]
    server.client.command({"type": "type_dice", "dice": dice})
    expect(tablet.headline).to_have_text("20 orcs")
    expect(tablet.dice.locator(".count")).to_have_text(["\u00d710"] * 6)
    expect(tablet.page.get_by_role("status")).to_contain_text("10 \u00d7 5; 10 \u00d7 6. 20 orcs")
    tablet.expect_all_in_view()
    tablet.tap("10 \u00d7 4", "4")
    tablet.choose("Face", "6")
    tablet.tap("Close")
    expect(tablet.headline).to_have_text("21 orcs")


def test_counts_of_faces_are_spoken_without_their_sign(tablet):
    tablet.page.evaluate("() => { speechSynthesis.speak = ({text}) => { window.said = text; }; }")
    tablet.open("Speech")
    tablet.tap("Outcomes", "Close")
    tablet.play("Roll rules")
    choose_rule(tablet, "Symbols")
    tablet.type_dice("charm charm")
    expect(tablet.headline).to_have_text("2 \u00d7 charm")
    assert tablet.page.evaluate("said") == "2 charm."
