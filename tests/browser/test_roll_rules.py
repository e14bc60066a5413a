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
    dice = {tablet.lying(die): face for die, face in faces.items()}
    tablet.server.client.demo("rethrow", faces=dice)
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
    expect(preview).to_contain_text("Mean")
    expect(preview).not_to_contain_text("Last roll")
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


def test_throws_that_call_for_throws_and_a_score(tablet):
    tablet.play("Roll rules")
    choose_rule(tablet, "Aces")
    tablet.throw("red:5 blue:2")
    tablet.tap("red 5")
    tablet.choose("Face", "6")
    expect(tablet.headline).to_have_text("6 so far: throw 1 again")
    rethrow(tablet, {"red:5": "3"})
    expect(tablet.headline).to_have_text("Raise")
    expect(tablet.stage.locator(".step > .caption")).to_have_text(["First throw", "Ace"])
    tablet.expect_to_fit()
    tablet.tap("Odds")
    expect(tablet.dialog).to_contain_text(re.compile("At least 9: 21%.*Last roll 9"))
    tablet.expect_to_fit()
    tablet.tap("Close")

    choose_rule(tablet, "Bank")
    tablet.tap("Players")
    tablet.fill("Player 1", "Ana")
    tablet.tap("Save", "Change the scores")
    tablet.fill("Ana", "97")
    tablet.tap("Save")
    tablet.throw("4")
    tablet.expect_all_in_view()
    tablet.tap("Bank 4")
    expect(tablet.headline).to_have_text("Ana wins!")
    expect(tablet.button("Ana 101, the winner")).to_be_visible()


def test_a_new_rule_has_its_names_picked_and_its_inputs_fit_a_phone(new_tablet):
    phone = new_tablet("phone")
    phone.play("Roll rules")
    choose_rule(phone, "New rule")
    area = phone.dialog.get_by_label("The rule")
    inputs = "needed = 2\nfirst_bonus = 0\nsecond_bonus = 0\ntint = 'red'\nbold = true"
    phone.fill("The rule", area.input_value().replace("needed = 2", inputs))
    area.evaluate("one => { one.selectionStart = one.selectionEnd = one.value.indexOf('5)') + 1 }")
    phone.tap("green", "d20")
    expect(area).to_have_value(re.compile("value >= 5 and color == 'green' and shape == 'd20'"))
    phone.tap("Save and play")
    expect(phone.page.get_by_role("combobox", name="Tint")).to_be_visible()
    boxes = phone.page.locator(".dock, .rule-dock, .rule-inputs")
    assert boxes.evaluate_all("all => all.every((one) => one.scrollWidth <= one.clientWidth)")
    phone.tap("Arrange")
    phone.choose("Shape", "d20")
    phone.enter("green:17")
    phone.move("Throw these")
    assert [die["shape"] for die in phone.server.client.state()["parts"]["demo"]["dice"]] == ["d20"]
