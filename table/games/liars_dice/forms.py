"""The commands of Liar's Dice, and what the page needs to offer a bid."""

from typing import Literal

from pydantic import Field

from rules.dice import Face
from table.commands import CheckCommand, OpenCheck
from table.limits import MAX_DICE
from table.model import Model
from table.views.models import GameSheets


class Open(OpenCheck):
    type: Literal["liars.check"] = "liars.check"
    count: int = Field(ge=1, le=MAX_DICE)
    face: Face
    in_play: int = Field(ge=1, le=MAX_DICE)
    hand: tuple[Face, ...] = Field(default=(), max_length=MAX_DICE)
    """Dice that a player can see. They only sharpen the odds, as in a preview of the bid."""


class Bank(CheckCommand):
    """Keeps the dice counted so far, so that the tray can be cleared."""

    type: Literal["liars.bank"] = "liars.bank"


class CountLying(CheckCommand):
    """Says whether the dice that the check found lying in the tray are part of the showdown."""

    type: Literal["liars.count_lying"] = "liars.count_lying"
    count: bool


class FaceView(Model):
    face: Face
    label: str
    wild: bool


class SheetsView(GameSheets):
    faces: tuple[FaceView, ...]
    """Those that can be bid on."""
    most_dice: int
