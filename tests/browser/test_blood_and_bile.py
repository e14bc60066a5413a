import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


@pytest.fixture
def tablet(tablet):
    tablet.play("Blood & Bile")
    return tablet


def expect_blood(tablet, name, blood):
    dice = tablet.character(name).get_by_role("img")
    expect(dice).to_have_accessible_name(re.compile(f"Blood {blood}"))


def test_an_evening(tablet):
    tablet.tap("Use sample characters")

    # At best: three dice and two rerolls, 1 - (2/3)^5.
    tablet.tap("Check for Mircalla", "5", "Dangerous", "Guile")
    expect(tablet.options).to_have_count(3)
    expect(tablet.stage).not_to_contain_text("%")
    tablet.tap("Odds")
    tablet.page.reload()
    expect(tablet.options.last).to_contain_text("Best 87%")
    tablet.throw("green:1 green:2 red:3")
    expect(tablet.stage).to_contain_text(re.compile("As it stands.*Failure"))
    expect(tablet.options.filter(has_text="Best")).to_contain_text("Reroll the green")

    # A reroll counts though it lands on the same number, and only once.
    tablet.rethrow("green:2", "2")
    expect(tablet.die("green 2")).to_contain_text("Rerolled from 2")
    tablet.rethrow("green:2", "6")
    tablet.tap("Reroll: green 2 to 6")
    expect(tablet.stage).to_contain_text("The green 2 has had its one reroll")

    # Neither a knock nor a reroll of the wrong color changes a die.
    tablet.knock("red:3", "5")
    expect(tablet.die("red 3")).to_contain_text("still counts as 3")
    tablet.rethrow("red:5", "6")
    tablet.tap("Reroll: red 3 to 6")
    expect(tablet.stage).to_contain_text("Only guile (green) dice may be rerolled")
    expect(tablet.headline).to_have_text("Failure")

    # Nothing can improve on this, so it settles by itself.
    tablet.rethrow("green:1", "5")
    expect(tablet.headline).to_have_text("Success")
    expect(tablet.options).to_have_count(0)
    expect_blood(tablet, "Mircalla", 5)

    # The GM's correction makes a double, and undo takes the loss back.
    tablet.die("green 2").click()
    tablet.tap("Count it as")
    tablet.choose("Face", "5")
    expect(tablet.stage).to_contain_text("Costs 1 blood")
    tablet.tap("Keep")
    expect(tablet.stage).to_contain_text("Set aside the green 5")
    expect_blood(tablet, "Mircalla", 4)
    tablet.tap("Undo", "Undo")
    expect(tablet.stage).to_contain_text("No blood lost")
    expect_blood(tablet, "Mircalla", 5)

    # A short throw: the third die comes late. Then an asset wins the check.
    tablet.tap("Check for Varney", "Dangerous", "Brawn")
    tablet.throw("blue:1 red:2")
    tablet.throw("green:4", clear=False)
    tablet.tap("Part of that throw")
    tablet.tap("Asset on the green 4", "Loyal hound")
    expect(tablet.headline).to_have_text("Success")
    expect(tablet.character("Varney")).not_to_contain_text("Loyal hound")

    # The next player's throw is not taken for a reroll.
    tablet.tap("Again")
    tablet.throw("blue:1 red:2")
    tablet.throw("blue:6 red:5")
    tablet.tap("The next player's throw")
    expect(tablet.headline).to_have_text("Failure")
    expect(tablet.stage).to_contain_text("Plain roll of 11, not counted")

    tablet.open("Game session")
    tablet.tap("Begin")
    expect(tablet.character("Varney")).to_contain_text("Loyal hound")


def test_a_new_vampire_bleeds_through_a_challenge_and_feeds(tablet):
    tablet.tap("Create a character")
    tablet.fill("Name", "Ruthven")
    tablet.fill("Brawn", "3")
    expect(tablet.button("Save")).to_be_disabled()
    tablet.fill("Guile", "2")
    tablet.tap("Save", "New challenge")
    tablet.fill("Name", "The vault")
    tablet.fill("Successes needed", "3")
    tablet.tap("Save", "Check for Ruthven", "4", "Toward The vault", "Reflexes")
    tablet.type_dice("blue:5 green:5")
    tablet.tap("Lose the green 5")
    expect(tablet.button("The vault")).to_contain_text("2 of 3")
    expect(tablet.stage).to_contain_text("2 of 3")
    expect_blood(tablet, "Ruthven", 4)

    tablet.tap("Sheet of Ruthven", "brawn", "Feed", "guile", "Restore 1 die", "Close")
    expect_blood(tablet, "Ruthven", "4: brawn, brawn, guile, guile")


def test_renaming_a_challenge_keeps_the_progress_made_meanwhile(tablet):
    tablet.tap("Use sample characters", "New challenge")
    tablet.fill("Name", "The vault")
    tablet.tap("Save", "Check for Varney", "4", "Toward The vault", "Guile", "The vault")
    tablet.fill("Name", "The crypt")
    dice = [{"face": "6", "color": "blue"}]
    tablet.server.client.command({"type": "type_dice", "dice": dice})
    expect(tablet.dialog.get_by_role("spinbutton", name="So far")).to_have_value("1")
    tablet.tap("Save")
    expect(tablet.button("The crypt")).to_contain_text("1 of 5")


def test_a_missing_color_is_questioned_and_a_reroll_can_be_typed(tablet):
    tablet.tap("Use sample characters", "Check for Varney", "6", "Brawn")
    tablet.type_dice("2")
    expect(tablet.headline.filter(has_text=re.compile("Success|Failure"))).to_have_count(0)
    tablet.tap(re.compile("blue", re.IGNORECASE))
    tablet.die("blue 2").click()
    tablet.tap("Rerolled")
    tablet.choose("Face", "6")
    expect(tablet.headline).to_have_text("Success")


def test_the_demo_tray_throws_what_the_advice_names(tablet):
    tablet.tap("Use sample characters", "Check for Varney", "6", "Brawn")
    tablet.move("Throw 1 blue die")
    expect(tablet.dice).to_have_text([re.compile("brawn")])
    tablet.tap("Undo")
    tablet.throw("blue:1 blue:2")
    tablet.move("Reroll the blue 2")
    expect(tablet.stage).to_contain_text("Rerolled from 2")


@pytest.mark.parametrize(("danger", "blood"), [([], 5), (["Dangerous"], 4)])
def test_only_a_dangerous_failure_costs_blood(tablet, danger, blood):
    tablet.tap("Use sample characters", "Check for Varney", "5", *danger, "Guile")
    tablet.type_dice("blue:2")
    expect(tablet.headline).to_have_text("Failure")
    expect_blood(tablet, "Varney", blood)


def test_many_assets_are_chosen_from_a_list(tablet):
    tablet.tap("Use sample characters", "Sheet of Varney", "Edit character", "Add asset")
    tablet.fill("Asset 3", "A silver-topped cane")
    tablet.tap("Save", "Close", "Check for Varney", "5", "Guile")
    tablet.type_dice("blue:4")
    tablet.tap("Asset on the blue 4", "A silver-topped cane")
    expect(tablet.dialog).to_have_count(0)
    expect(tablet.stage).to_contain_text(re.compile("Success.*Used A silver-topped cane"))


def test_every_button_of_a_decision_is_in_view_on_a_small_phone(tablet):
    tablet.page.set_viewport_size({"width": 390, "height": 720})
    tablet.tap("Use sample characters", "Check for Varney", "5", "Dangerous", "Guile")
    tablet.throw("green:2 blue:4 red:1")
    expect(tablet.options).to_have_count(3)
    expect(tablet.button("Fix")).to_be_in_viewport(ratio=1)
    tablet.expect_to_fit()
    expect(tablet.page.get_by_role("banner").get_by_text("My campaign")).to_be_visible()
