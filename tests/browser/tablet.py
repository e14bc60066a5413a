"""The page as a player uses it: everything is found by its role and its name."""

import re

from playwright.sync_api import expect

SIZES = {
    "landscape": {"width": 1180, "height": 820},
    "portrait": {"width": 820, "height": 1180},
    "phone": {"width": 390, "height": 844},
}


class Tablet:
    def __init__(self, page, server):
        self.page = page
        self.server = server
        self.stage = page.get_by_role("region", name="The check")
        self.dialog = page.get_by_role("dialog").last
        self.headline = self.stage.get_by_role("heading")
        self.dice = self.stage.get_by_role("list", name="Dice").get_by_role("button")
        self.options = self.stage.get_by_role("list", name="Options").get_by_role("listitem")

    def button(self, name):
        """In the dialog on top, if one is open. Text must match the start of the name."""
        within = self.dialog if self.dialog.count() else self.page
        if isinstance(name, str):
            name = re.compile(rf"^{re.escape(name)}(?!\w)")
        return within.get_by_role("button", name=name).first

    def tap(self, *names):
        for name in names:
            self.button(name).click()
            self.wait_until_saved()

    def choose(self, group, name):
        """Tap a button among those under one caption."""
        choices = self.dialog.get_by_role("group", name=group, exact=True)
        choices.get_by_role("button", name=re.compile(rf"^{re.escape(name)}(?!\w)")).click()
        self.wait_until_saved()

    def fill(self, label, text):
        self.dialog.get_by_label(label, exact=True).locator("visible=true").last.fill(text)

    def open(self, screen):
        self.tap("Menu", screen)

    def play(self, game):
        self.tap(re.compile("change the game"), game)
        expect(self.page.get_by_role("heading", level=1)).to_contain_text(game)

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

    def wait_for_tray(self):
        self.server.client.wait_for(lambda state: not state["demo"]["busy"])
        throw = self.page.get_by_role("region", name="The tray").get_by_role("button", name="Throw")
        expect(throw).to_be_enabled()

    def enter(self, dice):
        """Put dice such as "red:4 charm" together on the open keypad."""
        for die in dice.split():
            color, _, face = die.rpartition(":")
            self.choose("Color", color or "other")
            self.choose("Face", face)

    def character(self, name):
        return self.page.get_by_role("group", name=name, exact=True)

    def wait_until_saved(self):
        expect(self.page.locator("main[aria-busy=true]")).to_have_count(0)
