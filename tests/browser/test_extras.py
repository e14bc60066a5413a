"""History, fairness, speech and the overlay."""

import io
import re
import uuid
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

from rules.dice import Roll, Source
from server import history
from tests.browser.tablet import NOTE_SPEECH
from tests.rig import CODE, rigged
from tests.serving import typed
from tests.table.evening import rolled

pytestmark = pytest.mark.slow

SOOTS_CHECK = ("Check for Soot", "Big & Strong")


@pytest.fixture
def server(tmp_path, camera):
    with rigged(tmp_path, camera) as rig:
        yield SimpleNamespace(
            port=rig.site.port, code=CODE, client=rig.client, table=rig.station.table
        )


def camera_reads(server, dice, **fields):
    """A throw as a real camera would report it."""
    dice = tuple(map(rolled, dice.split()))
    server.table.take_roll(Roll(id=uuid.uuid4().hex, source=Source.CAMERA, dice=dice, **fields))


def download(tablet, name):
    with tablet.page.expect_download() as started:
        tablet.dialog.get_by_role("link", name=name).click()
    return Path(started.value.path()).read_text(encoding="utf-8-sig")


def test_history_is_paged_filtered_and_exported_with_its_pictures(tablet, server):
    tablet.tap("Use sample characters", *SOOTS_CHECK)
    server.client.demo("throw", dice=[{"face": "2", "color": "red"}])
    server.client.command({"type": "new_session"})
    for _ in range(history.PAGE_ENTRIES - 1):
        server.client.command(typed("3"))
    camera_reads(server, "4", picture_id="dropped", picture_size=(640, 480))
    tablet.tap("History", "Only rolls")
    lines = tablet.dialog.get_by_role("listitem")
    expect(lines).to_have_count(history.PAGE_ENTRIES)
    expect(lines.first).to_contain_text("Picture no longer kept")
    tablet.expect_to_fit()
    tablet.tap("Older")
    expect(lines).to_have_text([re.compile("Soot rolled a 2 for .*: Success")])
    tablet.choose("Game session", "2")
    expect(lines).to_have_count(history.PAGE_ENTRIES)
    tablet.choose("Character", "Soot")
    expect(tablet.dialog).to_contain_text("No rolls here yet")
    tablet.choose("Game session", "1")
    expect(lines.get_by_role("img", name="Show the tray")).to_have_js_property("naturalWidth", 960)

    assert len(download(tablet, "CSV").splitlines()) == 2
    assert "for Big & Strong: **Success**. (simulated)" in download(tablet, "Recap of session 1")
    tablet.tap("Show the tray")
    expect(tablet.dialog.locator(".mark")).to_have_text("red 2")
    tablet.expect_to_fit()


def test_many_sessions_are_chosen_from_a_list(tablet, server):
    for face in "1234561":
        server.client.command(typed(face))
        server.client.command({"type": "new_session"})
    tablet.tap("History", "Only rolls")
    tablet.dialog.get_by_role("combobox", name="Game session").select_option(label="5")
    expect(tablet.dialog.get_by_role("listitem")).to_have_text([re.compile("rolled a 5")])
    tablet.expect_to_fit()


def test_fairness_follows_the_cameras_throws_and_no_others(tablet, server):
    server.client.demo("throw", dice=[{"face": "2", "color": "red"}])
    server.client.command(typed("3"))
    tablet.open("Are my dice fair?")
    expect(tablet.dialog).to_contain_text("The demo tray's throws are simulated")

    red = tablet.dialog.get_by_role("region", name="red dice")
    camera_reads(server, "red:1 red:2 red:2 red:charm")
    expect(red).to_contain_text("The first test needs 26 more throws")
    counts = ["1: 1", "2: 2", "3: 0", "4: 0", "5: 0", "charm: 1"]
    expect(red.get_by_role("listitem")).to_have_text([f"Face {count}" for count in counts])
    camera_reads(server, "red:2 " * 30 + "blue:1 blue:2 blue:3 blue:4 blue:5 blue:6 " * 5)
    expect(tablet.dialog.get_by_role("heading", level=3)).to_have_text(
        ["Nothing odd so far", "They look uneven"]
    )
    expect(tablet.dialog).to_contain_text("With 2 groups tested")
    tablet.expect_to_fit()


def test_a_device_that_asks_for_it_speaks_what_is_settled_once(tablet, server):
    def expect_spoken(*sentences):
        expect(tablet.page.locator("main[aria-busy=true]")).to_have_count(0)
        assert tablet.page.evaluate("spoken.splice(0)") == [*sentences]

    tablet.page.add_init_script(NOTE_SPEECH)
    tablet.page.reload()
    tablet.tap("Use sample characters", *SOOTS_CHECK)
    tablet.type_dice("2")
    tablet.open("Speech")
    tablet.expect_to_fit()
    expect_spoken()
    tablet.tap("Outcomes")
    expect_spoken("Outcomes will be spoken.")

    tablet.page.reload()
    tablet.type_dice("4")
    tablet.tap(*SOOTS_CHECK)
    expect_spoken()
    camera_reads(server, "5?face")
    expect(tablet.dice).to_have_count(1)
    check = server.client.state()["table"]["check"]
    expect_spoken(check["questions"][0]["text"])
    for face, headline, words in (
        ("5", "Failure", "Soot. Failure. A setback."),
        ("1", "Success", "Revised. Soot. Success."),
    ):
        die = check["dice"][0]["id"]
        server.client.command({"type": "correct_die", "die": die, "kind": "misread", "face": face})
        expect(tablet.headline).to_have_text(headline)
        expect_spoken(words)
    tablet.tap("Undo")
    expect_spoken("Undone.")

    tablet.open("Speech")
    tablet.tap("Outcomes", "Totals", "Close")
    tablet.type_dice("3 4")
    camera_reads(server, "2?face")
    expect(tablet.headline).to_have_text("Total 2?")
    expect_spoken("Totals will be spoken.", "Total 7.")


def test_a_browser_that_cannot_speak_says_so(tablet):
    tablet.page.add_init_script("delete window.speechSynthesis")
    tablet.page.reload()
    tablet.open("Speech")
    expect(tablet.dialog).to_contain_text("This browser cannot speak")


def test_the_overlay_follows_play_on_a_clear_background(tablet, new_tablet, server):
    tablet.open("Remote players")
    link = tablet.dialog.get_by_role("textbox", name="Transparent").input_value()
    tablet.expect_to_fit()
    tablet.tap("Copy")
    expect(tablet.alert).to_contain_text("Copied")
    tablet.tap("Close")
    broadcast, screen = (new_tablet(paired=False).page for _ in range(2))
    broadcast.goto(urlsplit(link).path)
    screen.goto(f"{urlsplit(link).path}?screen")
    expect(screen.get_by_text("Waiting for the first roll")).to_be_visible()

    def opacities(page):
        picture = Image.open(io.BytesIO(page.screenshot(omit_background=True))).convert("RGBA")
        return picture.getchannel("A")

    assert opacities(broadcast).getextrema() == (0, 0)
    assert opacities(screen).getextrema() == (255, 255)

    tablet.tap("Use sample characters")
    species = server.client.state()["table"]["sheets"]["species"][0]["id"]
    server.client.command({"type": "underfoot.character", "name": "<b>Ann", "species": species})
    tablet.tap("Check for <b>Ann", "Small")
    headline = broadcast.get_by_role("heading")
    expect(headline).to_contain_text("Throw")
    camera_reads(server, "3?face")
    expect(headline).to_have_text("Checking the dice")
    tablet.tap("Undo")
    server.client.demo("throw", dice=[{"face": "5", "color": "blue"}])
    expect(headline).to_have_text("Success")
    expect(broadcast.get_by_role("main")).to_contain_text(re.compile("<b>Ann.*simulated"))
    expect(broadcast.locator("button, a, input")).to_have_count(0)
    assert opacities(broadcast).getpixel((900, 100)) == 0

    server.client.do("code.change")
    expect(headline).to_be_hidden()
    expect(screen.get_by_text("This link has ended")).to_be_visible()
    # Chromium can hang if it is closed while a page is on its way to another.
    expect(tablet.page.get_by_role("heading", name="Join the table")).to_be_visible()
