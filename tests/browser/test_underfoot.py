import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def expect_points(tablet, name, points):
    badge = tablet.character(name).get_by_role("img")
    expect(badge).to_have_accessible_name(f"Charm points: {points}")


def test_an_evening(tablet):
    tablet.tap("Use sample characters")

    # Soot is Size 3, and one die falls off the table.
    tablet.tap("Check for Soot", "Climbing", "Big & Strong")
    expect(tablet.stage).to_contain_text("88% chance 7/8")
    expect(tablet.headline).to_have_text("Throw 3 dice")
    tablet.throw("4 5")
    expect(tablet.headline).to_contain_text("1 die more")
    tablet.throw("charm", clear=False)
    tablet.tap("Symbol for the 6")
    expect(tablet.headline).to_have_text("Charmed failure")
    expect_points(tablet, "Soot", 2)
    tablet.tap("A hard price, accepted")
    expect(tablet.headline).to_have_text("Success at a price")

    # Once more in one tap. A die that is knocked over keeps its value.
    tablet.tap("Again")
    tablet.throw("4 4 5")
    expect(tablet.headline).to_have_text("Failure")
    tablet.knock("5", "1")
    expect(tablet.die("5")).to_contain_text("Shows 1, still counts as 5")
    expect(tablet.headline).to_have_text("Failure")

    # The GM overrules a die, and thinks better of it.
    tablet.die("4").click()
    tablet.tap("Count it as")
    tablet.choose("Face", "charm")
    expect(tablet.headline).to_have_text("Charmed failure")
    expect_points(tablet, "Soot", 3)
    tablet.tap("Undo")
    expect(tablet.headline).to_have_text("Failure")
    expect_points(tablet, "Soot", 2)

    # It should have been the other kind of check.
    tablet.tap("Fix", "Correct the check", "Small & Quick", "Correct")
    expect(tablet.headline).to_have_text("Success")

    # A trick with a bought die is paid for as the dice land, and repaid on a cancel.
    tablet.tap("Check for Soot", "Nine lives", "Dice bought: more", "Small & Quick")
    expect(tablet.headline).to_have_text("Throw 2 dice")
    expect_points(tablet, "Soot", 2)
    tablet.throw("1 2 3")
    expect_points(tablet, "Soot", 0)
    expect(tablet.stage).to_contain_text("That makes 3 dice")
    tablet.tap("Fix", "Cancel check")
    expect_points(tablet, "Soot", 2)

    tablet.tap("Check for Thistle", "Glamour", "Use it with no roll")
    expect_points(tablet, "Thistle", 0)
    tablet.tap("Sheet of Thistle")
    tablet.fill("Charm points", "12")
    tablet.tap("Set points")
    expect_points(tablet, "Thistle", 12)


def test_a_character_is_created_within_the_budget(tablet):
    tablet.tap("Create a character")
    tablet.fill("Name", "Nib")
    tablet.tap("New species")
    tablet.fill("Name", "Goblin")
    tablet.choose("Average Size", "3")
    tablet.fill("Ability", "Iron gut")
    tablet.tap("Save")
    expect(tablet.button("Goblin")).to_have_attribute("aria-pressed", "true")
    tablet.tap("One smaller", "Add skill")
    tablet.page.keyboard.type("Sneaking")
    tablet.fill("Skill 1 points", "5")
    tablet.tap("Take Iron gut as a trick", "Add trick")
    tablet.page.keyboard.type("Vanish")
    expect(tablet.dialog.get_by_role("status")).to_contain_text("6 of 5 points")
    tablet.tap("Save")
    expect(tablet.alert).to_contain_text("6 of 5 points")

    # A row left empty is no mistake.
    tablet.tap("Skill 1 points: less", "Add skill", "Save")
    expect(tablet.character("Nib")).to_contain_text("Goblin, Size 2")
    tablet.tap("Check for Nib", "Sneaking")
    expect(tablet.dialog.get_by_role("group", name="Ability helps")).to_be_hidden()
    tablet.tap("Big & Strong")
    expect(tablet.headline).to_have_text("Throw 5 dice")


def test_a_six_counts_as_one_when_the_charm_is_on_the_one(tablet):
    tablet.open("The symbol")
    tablet.choose("At this table", "The 1")
    tablet.tap("Close", "Use sample characters", "Check for Thistle", "Big & Strong")
    tablet.type_dice("6")
    expect(tablet.headline).to_have_text("Success")
    expect(tablet.die("6")).to_contain_text("6 counts as 1")


def test_an_earlier_check_is_corrected_from_the_log_and_the_gm_rules_on_spent_points(tablet):
    tablet.tap("Use sample characters", "Check for Soot", "Big & Strong")
    tablet.type_dice("charm")
    tablet.tap("Check for Soot", "Nine lives", "Dice bought: more", "Big & Strong")
    tablet.type_dice("4 5")
    expect_points(tablet, "Soot", 0)
    tablet.tap("History")
    tablet.dialog.get_by_role("button", name="Correct").last.click()
    tablet.tap("charm")
    tablet.choose("Face", "2")
    expect(tablet.dialog).to_contain_text("already spent")
    tablet.tap("Go ahead")
    expect(tablet.dialog.get_by_role("heading", name="Success")).to_be_visible()
    tablet.tap("Back")
    expect(tablet.dialog).to_contain_text("corrected: was charm")
