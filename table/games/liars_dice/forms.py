"""The commands of Liar's Dice, and what the page needs to offer a bid."""

from typing import Literal

from pydantic import Field

from rules.liars_dice import MOST_DICE
from table.commands import OpenCheck
from table.model import Model, Name
from table.views.models import GameSheets


class Open(OpenCheck):
    type: Literal["liars.check"] = "liars.check"
    count: int = Field(ge=1, le=MOST_DICE)
    face: Name
    in_play: int = Field(ge=1, le=MOST_DICE)
    hand: tuple[Name, ...] = Field(default=(), max_length=MOST_DICE)
    """Dice that a player can see. They only sharpen the odds, as in a preview of the bid."""


class FaceView(Model):
    face: Name
    label: str
    wild: bool


class SheetsView(GameSheets):
    faces: tuple[FaceView, ...]
    """Those that can be bid on."""
    most_dice: int
