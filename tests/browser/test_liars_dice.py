import re

import pytest
from playwright.sync_api import expect

from rules.dice import Reading, Roll

pytestmark = pytest.mark.slow


@pytest.fixture
def tablet(tablet):
    tablet.play("Liar's Dice")
    return tablet


def test_an_evening(tablet):
    # Cup by cup, with one die that comes late.
    tablet.call_bid(4, "4", in_play=7)
    tablet.throw("4 charm 2")
    tablet.tap("Symbol for the 6", "Bank this cup")
    tablet.throw("4 1 3")
    expect(tablet.headline).to_contain_text("1 die to go")
    tablet.throw("6", clear=False)
    expect(tablet.headline).to_have_text("The bid stands")
    expect(tablet.stage).to_contain_text("Counted 4 against a bid of 4")
    lit = tablet.stage.get_by_role("button", name=re.compile("counts|is wild"))
    expect(lit).to_have_count(4)

    # All at once. A knock changes nothing; a correction in the picture does, until it is undone.
    tablet.call_bid(3, "5", in_play=5)
    tablet.throw("5 5 1 2 3")
    expect(tablet.headline).to_have_text("Liar!")
    tablet.knock("1", "5")
    expect(tablet.die("1")).to_contain_text("still counts as 1")
    expect(tablet.headline).to_have_text("Liar!")
    tablet.tap("In the picture: 2")
    tablet.choose("Face", "5")
    expect(tablet.headline).to_have_text("The bid stands")
    tablet.tap("Undo")
    expect(tablet.stage).to_contain_text("The challenger was right")


def test_odds_come_from_a_hand_that_stays_on_this_device(tablet):
    tablet.tap("Call a bid")
    tablet.fill("Dice in play", "3")
    tablet.choose("How many", "3")
    tablet.choose("Of which face", "2")
    tablet.dialog.get_by_text("Odds from the dice you can see").click()
    expect(tablet.dialog).to_contain_text("Exactly 1/27")
    tablet.choose("Your dice", "2")
    tablet.choose("Your dice", "charm")
    expect(tablet.dialog).to_contain_text("Exactly 1/3")
    tablet.tap("Start")
    assert tablet.server.client.state()["table"]["check"]["terms"]["hand"] == []


def test_a_question_below_a_full_table_of_dice_is_brought_into_view(tablet):
    tablet.page.set_viewport_size({"width": 1024, "height": 520})
    tablet.call_bid(1, "4", in_play=30)
    unsure = Reading(face="4", doubts=("face",), runner_up_face="5")
    dice = (*[Reading(face="1")] * 29, unsure)
    tablet.server.table.take_roll(Roll(id="unsure", source="photo", dice=dice))
    question = tablet.stage.get_by_role("group", name="What does this die show?")
    expect(question).to_be_in_viewport(ratio=1)
