import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def challenge(tablet, bidder, challenger, dice):
    """Of a bid of two 4s."""
    tablet.tap("Call a bid")
    tablet.choose("Who made the bid", bidder)
    if challenger:
        tablet.choose("Who challenged it", challenger)
    tablet.choose("How many", "2")
    tablet.choose("Of which face", "4")
    tablet.tap("Start")
    expect(tablet.headline).to_contain_text(f"all {len(dice.split())} dice")
    tablet.throw(dice)


def test_a_whole_game(tablet):
    tablet.play("Liar's Dice")
    tablet.tap("Name the players", "Add player")
    for seat, name in enumerate(["Ada", "Bo", "Cy"], 1):
        tablet.fill(f"Player {seat}", name)
    tablet.page.reload()
    tablet.choose("Dice each", "1")
    tablet.tap("Start", "Ada: 1 die")
    tablet.choose("Dice left", "2")

    challenge(tablet, "Ada", "Bo", "4 4 1 2")
    expect(tablet.stage).to_contain_text("Cy opens the next round")
    expect(tablet.button("Bo: out")).to_be_visible()
    tablet.expect_to_fit()

    # With two left, naming the bidder is enough.
    challenge(tablet, "Ada", None, "4 3 1")
    expect(tablet.stage).to_contain_text("Ada loses a die")
    challenge(tablet, "Cy", None, "4 4")
    expect(tablet.stage).to_contain_text("Cy wins the game")
    tablet.tap("Play again")
    expect(tablet.button("Bo: 1 die")).to_be_visible()
    expect(tablet.headline).to_have_text("Someone is lying")
