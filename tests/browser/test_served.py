"""The whole product: `charmtray serve` in its own process, with its demo tray in real time."""

import signal

import pytest
from playwright.sync_api import expect


@pytest.fixture
def server(served):
    return served


def test_a_throw_in_the_demo_tray_gives_the_outcome_in_each_game(tablet):
    assert not tablet.page.evaluate("isSecureContext")
    expect(tablet.page.get_by_text("Demo tray, simulated")).to_be_visible()

    tablet.tap("Use sample characters", "Check for Soot", "Climbing", "Big & Strong")
    tablet.throw("2 4 5")
    expect(tablet.headline).to_have_text("Success")
    expect(tablet.page.get_by_role("button", name="In the picture")).to_have_count(3)

    tablet.play("Blood & Bile")
    tablet.tap("Use sample characters", "Check for Varney", "5", "Dangerous", "Guile")
    tablet.throw("blue:2 red:3")
    expect(tablet.headline).to_have_text("Failure")
    expect(tablet.stage).to_contain_text("Set aside the blue 2")

    tablet.play("Liar's Dice")
    tablet.call_bid(3, "4", in_play=4)
    tablet.throw("4 4 2 1")
    expect(tablet.headline).to_have_text("Liar!")


@pytest.mark.slow
def test_the_page_says_it_is_offline_and_resumes_the_check_after_a_restart(tablet, server):
    tablet.tap("Use sample characters", "Check for Soot", "Climbing", "Big & Strong")
    tablet.type_dice("4 5")
    server.stop(signal.SIGKILL)
    expect(tablet.page.get_by_text("Offline")).to_be_visible()
    tablet.tap("Type dice")
    tablet.enter("1")
    tablet.button("Count").click()
    expect(tablet.alert).to_contain_text("has not answered")

    server.start()
    expect(tablet.page.get_by_text("Offline")).to_be_hidden()
    expect(tablet.headline).to_have_text("Success")
    expect(tablet.dice).to_have_count(3)


@pytest.mark.slow
def test_a_damaged_journal_is_restored_from_one_device_for_all(tablet, new_tablet, server):
    phone = new_tablet("phone")
    tablet.tap("Use sample characters", "Check for Soot", "Big & Strong")
    server.stop()
    (server.data / "journal.sqlite3").write_bytes(b"damaged" * 1000)
    server.launch()
    expect(phone.page.get_by_role("heading", level=1)).to_have_text("The journal is damaged")
    phone.expect_to_fit()
    tablet.tap("Restore the backup")
    expect(tablet.stage).to_contain_text("Soot")
    phone.type_dice("2")
    expect(tablet.headline).to_have_text("Success")
