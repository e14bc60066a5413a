"""How many taps a check takes, seats, and the queue."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.tablet import LAYOUT_FAULTS
from tests.serving import typed

pytestmark = pytest.mark.slow

COUNT_TAPS = "() => { window.taps = 0; addEventListener('pointerdown', () => taps++, true); }"


def throw(tablet, dice):
    """As the camera does: with no tap."""
    named = (die.split(":") for die in dice.split())
    dice = [{"color": color, "face": face} for color, face in named]
    tablet.server.client.command({"type": "type_dice", "dice": dice})


def taps_since(tablet):
    return tablet.page.evaluate("() => { const made = taps; taps = 0; return made; }")


def queue_of(tablet):
    return tablet.page.get_by_role("region", name="The queue")


def test_a_new_check_takes_three_taps_and_a_repeated_one_takes_one(tablet):
    tablet.tap("Use sample characters", "Check for Soot", "Close")
    assert tablet.server.table.view().check is None
    tablet.page.evaluate(COUNT_TAPS)

    tablet.tap("Check for Soot", "Climbing", "Small & Quick")
    tablet.server.client.command(typed("1", "2", "3"))
    expect(tablet.headline).to_have_text("Success")
    assert taps_since(tablet) == 3

    tablet.tap("Borin: Small & Quick")
    tablet.server.client.command(typed("2"))
    expect(tablet.headline).to_have_text("Failure")
    tablet.tap("Soot: Small & Quick, Climbing")
    tablet.server.client.command(typed("1", "2", "4"))
    expect(tablet.headline).to_have_text("Success")
    assert taps_since(tablet) == 2

    tablet.server.client.command(typed("1", "1", "2"))
    tablet.tap("For Soot's Small & Quick, Climbing")
    expect(tablet.headline).to_have_text("Failure")
    assert taps_since(tablet) == 1


def test_six_checks_of_blood_and_bile_take_at_most_14_taps_though_each_needs_a_keep(tablet):
    tablet.play("Blood & Bile")
    tablet.tap("Use sample characters")
    dice = ["blue", "blue", "green", "green", "red"]
    tablet.server.client.command({"type": "blood.character", "name": "Ruthven", "dice": dice})
    tablet.page.evaluate(COUNT_TAPS)
    for difficulty, trait in (("5", "Guile"), ("6", "Brawn")):
        tablet.tap(difficulty)
        for name in ("Mircalla", "Varney", "Ruthven"):
            tablet.tap(f"{name}: {trait} {difficulty}")
            throw(tablet, "blue:1 green:2")
            tablet.tap("Keep")
            expect(tablet.stage).to_contain_text(re.compile(f"{name} · {trait} {difficulty}.*Fail"))
    assert taps_since(tablet) == 14


def test_a_check_with_odds_fits_an_older_ipad(tablet):
    tablet.page.set_viewport_size({"width": 1024, "height": 768})
    tablet.play("Blood & Bile")
    tablet.tap("Use sample characters", "6", "Dangerous", "Group check", "Brawn", "Odds")
    for dice in ("blue:6", "blue:3 blue:4 blue:4", ""):
        expect(tablet.options.first).to_contain_text("%")
        assert tablet.stage.evaluate("stage => stage.scrollHeight - stage.clientHeight") == 0
        assert tablet.page.evaluate(LAYOUT_FAULTS) == []
        if dice == "blue:6":
            throw(tablet, dice)
            tablet.tap("Next")
        elif dice:
            throw(tablet, dice)
            expect(tablet.button("Keep")).to_be_visible()


def test_seated_phones_get_their_turns_and_choices(tablet, new_tablet, server):
    tablet.tap("Use sample characters")
    thistle, soot = new_tablet("phone"), new_tablet("phone", paired=False)
    thistle.tap("Sheet of Thistle", "Take this seat")
    thistle.page.reload()
    seat = server.table.view().sheets.characters[1].id
    link = server.client.get(f"/ui/invite?seat={seat}").json()["link"]
    soot.page.goto(link[link.index("/pair") :])
    expect(soot.character("Soot")).to_contain_text("Climbing 2")
    for name in ("Undo", "Group check", "New character", "Check for Thistle"):
        expect(soot.button(name)).to_be_hidden()

    tablet.tap("Group check", "Borin", "Big & Strong")
    expect(thistle.page.get_by_text("Your turn")).to_be_visible()
    expect(soot.page.get_by_text("You are next")).to_be_visible()
    expect(soot.button("Cancel check")).to_be_hidden()
    soot.tap("Change the queue", "Change Soot", "Climbing", "Correct", "Close")
    server.client.command(typed("6"))
    expect(soot.headline).to_have_text("Throw 3 dice")
    expect(tablet.button("A disaster")).to_be_visible()
    expect(thistle.button("A hard price, accepted")).to_be_visible()
    expect(thistle.button("A disaster")).to_be_hidden()

    server.client.command(typed("4", "4", "5"))
    expect(soot.headline).to_have_text("Failure")
    expect(soot.button("A hard price")).to_be_hidden()
    thistle.tap("A hard price, accepted")
    expect(queue_of(tablet)).to_contain_text("1 of 2 succeeded")
    expect(queue_of(soot).get_by_role("listitem")).to_have_text(
        ["Thistle Success at a price", "Soot Failure"]
    )
    expect(queue_of(soot).get_by_role("listitem").last).to_be_in_viewport(ratio=1)
    soot.expect_to_fit()
    soot.tap("Menu", "Seats", "Leave this seat")
    expect(soot.button("Undo")).to_be_visible()


def test_a_dialog_left_open_does_not_repeat_what_another_device_did(tablet, server):
    tablet.open("Game session")
    server.client.command({"type": "new_session"})
    expect(tablet.alert).to_contain_text("Another device")
    expect(tablet.dialog).to_be_hidden()
    tablet.open("Game session")
    tablet.tap("Begin")
    expect(tablet.page.get_by_role("banner")).to_contain_text("Session 3")
    expect(tablet.alert).to_be_hidden()

    tablet.play("Liar's Dice")
    tablet.tap("Call a bid")
    server.client.command({"type": "liars.check", "count": 1, "face": "4", "in_play": 2})
    expect(tablet.dialog).to_be_hidden()
