"""The page as a player uses it: everything is found by its role and its name."""

import re

from playwright.sync_api import expect

SIZES = {
    "landscape": {"width": 1180, "height": 820},
    "portrait": {"width": 820, "height": 1180},
    "phone": {"width": 390, "height": 844},
}

# A browser without a sound card has no voice, so what it is asked to say is noted down.
NOTE_SPEECH = """
    window.spoken = [];
    speechSynthesis.speak = ({text}) => text && spoken.push(text);
"""

LAYOUT_FAULTS = """() => {
    const faults = [];
    const top = [...document.querySelectorAll("dialog")].pop() ?? document;
    // A mark in the picture fits its die, and is widened to a target by a pseudo-element.
    const controls = "button:not(.mark), a, summary, label.button, input:not(.unseen)";
    for (const control of top.querySelectorAll(controls)) {
        if (!control.checkVisibility()) continue;
        const pictured = control.querySelector("img")?.alt;
        const name = control.ariaLabel ?? (control.textContent.trim() || pictured);
        const {width, height} = control.getBoundingClientRect();
        if (!name) faults.push(`No name: ${control.outerHTML}`);
        if (Math.min(width, height) < 43.99) faults.push(`${name} is ${width} by ${height}`);
    }
    for (const words of top.querySelectorAll(".button > span:not(.unseen)")) {
        if (getComputedStyle(words).textOverflow === "ellipsis") continue;
        if (!words.checkVisibility()) continue;
        const button = words.parentElement;
        const room = button.clientWidth - 2 * parseFloat(getComputedStyle(button).paddingRight);
        if (words.scrollWidth > room + 1) faults.push(`"${words.textContent}" overflows`);
    }
    for (const box of document.querySelectorAll("html, .stage, .dialog-body")) {
        if (box.scrollWidth > box.clientWidth) faults.push(`${box.className} scrolls sideways`);
    }
    for (const words of top.querySelectorAll("p, h3, span.grow")) {
        const {width, height} = words.getBoundingClientRect();
        if (height > 2 * width) faults.push(`"${words.textContent}" is squeezed`);
    }
    for (const {firstChild: name} of top.querySelectorAll("span.capital")) {
        const range = new Range();
        range.selectNode(name);
        if (range.getClientRects().length > name.data.split(" ").length)
            faults.push(`"${name.data}" breaks in mid-word`);
    }
    return faults;
}"""

SMALL_SIZES = [(1024, 768), (820, 1180), (390, 720)]

OUT_OF_VIEW = """() => {
    scrollTo(0, 0);
    const stage = document.querySelector(".stage");
    stage.scrollTo(0, 0);
    const wanted = ".stage :is(h2, .question p, .question button), .tray-tools .button";
    return [...document.querySelectorAll(wanted)].filter((one) => {
        const floor = stage.contains(one) ? stage.getBoundingClientRect().bottom : innerHeight;
        return one.getBoundingClientRect().bottom > Math.min(floor, innerHeight);
    }).map((one) => one.textContent);
}"""


class Tablet:
    def __init__(self, page, server):
        self.page = page
        self.server = server
        self.stage = page.get_by_role("region", name="The check")
        self.dialog = page.get_by_role("dialog").last
        self.alert = page.get_by_role("alert")
        self.headline = self.stage.get_by_role("heading")
        self.dice = self.stage.get_by_role("list", name="Dice").get_by_role("button")
        self.options = self.stage.get_by_role("list", name="Options").get_by_role("listitem")

    def button(self, name):
        """In the dialog on top, if one is open. Text must match the start of the name."""
        within = self.dialog if self.dialog.count() else self.page
        name = _starting(name) if isinstance(name, str) else name
        return within.get_by_role("button", name=name).first

    def tap(self, *names):
        # The page takes no command until the last has been answered.
        self.wait_until_saved()
        for name in names:
            self.button(name).click()
            self.wait_until_saved()

    def choose(self, group, name):
        """Tap a button among those under one caption."""
        self.wait_until_saved()
        choices = self.dialog.get_by_role("group", name=group, exact=True)
        choices.get_by_role("button", name=_starting(name)).click()
        self.wait_until_saved()

    def fill(self, label, text):
        self.dialog.get_by_label(label, exact=True).locator("visible=true").last.fill(text)

    def open(self, screen):
        self.tap("Menu", screen)

    def play(self, game):
        self.tap(re.compile("change the game"), game)
        expect(self.page.get_by_role("heading", level=1)).to_contain_text(game)

    def call_bid(self, count, face, *, in_play):
        self.tap("Call a bid")
        self.fill("Dice in play", str(in_play))
        self.choose("How many", str(count))
        self.choose("Of which face", face)
        self.tap("Start")

    def type_dice(self, dice):
        self.tap("Type dice")
        self.enter(dice)
        self.tap("Count")

    def throw(self, dice, *, clear=True):
        """Throw dice such as "red:4 charm" in the demo tray, with the page's own controls."""
        self.tap("Arrange")
        self.enter(dice)
        self.move("Throw these" if clear else "Add these")

    def move(self, control):
        """Tap a control of the demo tray, and wait until its dice have come to rest."""
        self.tap(control)
        self.wait_for_tray()

    def rethrow(self, die, face):
        """Pick up a die of the demo tray, such as "green:2", and throw it to land on `face`."""
        self.server.client.demo("rethrow", faces={self.lying(die): face})
        self.wait_for_tray()

    def knock(self, die, face):
        """Shove a die of the demo tray, so that it tips over onto `face`."""
        self.server.client.demo("knock", id=self.lying(die), face=face)
        self.wait_for_tray()

    def lying(self, name):
        color, face = _parse(name)
        dice = self.server.client.state()["parts"]["demo"]["dice"]
        return next(die["id"] for die in dice if (die["color"], die["face"]) == (color, face))

    def wait_for_tray(self):
        self.server.client.wait_for(lambda state: not state["parts"]["demo"]["busy"])
        throw = self.page.get_by_role("region", name="The tray").get_by_role("button", name="Throw")
        expect(throw).to_be_enabled()

    def enter(self, dice):
        """Put dice such as "red:4 charm" together on the open keypad."""
        for die in dice.split():
            color, face = _parse(die)
            self.choose("Color", color)
            self.choose("Face", face)

    def die(self, name):
        """A die of the check, by the start of its name, such as "green 2"."""
        dice = self.stage.get_by_role("list", name="Dice")
        return dice.get_by_role("button", name=_starting(name)).first

    def character(self, name):
        return self.page.get_by_role("group", name=name, exact=True)

    def expect_to_fit(self):
        """At each size: named targets of 44 pixels, no sideways scroll and no squeezed text."""
        before = self.page.viewport_size
        for name, size in SIZES.items():
            self.page.set_viewport_size(size)
            faults = self.page.evaluate(LAYOUT_FAULTS)
            assert not faults, f"On a {name} screen: {faults}"
        self.page.set_viewport_size(before)

    def expect_all_in_view(self):
        """The outcome, any question and the ways to throw, with no scrolling, on small screens."""
        before = self.page.viewport_size
        for width, height in SMALL_SIZES:
            self.page.set_viewport_size({"width": width, "height": height})
            hidden = self.page.evaluate(OUT_OF_VIEW)
            assert not hidden, f"At {width} by {height}: {hidden}"
        self.page.set_viewport_size(before)

    def wait_until_saved(self):
        expect(self.page.locator("main[aria-busy=true]")).to_have_count(0)


def _starting(text):
    return re.compile(rf"^{re.escape(text)}(?!\w)")


def _parse(die):
    color, _, face = die.rpartition(":")
    return color or "other", face
