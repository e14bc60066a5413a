"""The commands of Liar's Dice, and its players."""

from typing import Literal

from pydantic import Field

from rules.liars_dice import MOST_DICE, PLAYERS, STARTING_DICE
from table.commands import CheckCommand, OpenCheck, SheetCommand
from table.model import Model, Name, Serial


class StartGame(SheetCommand):
    """Seats these players, in the order of play. With none, showdowns are only counted."""

    type: Literal["liars.start"] = "liars.start"
    players: tuple[Name, ...] = Field(max_length=PLAYERS[-1])
    dice: int = Field(default=STARTING_DICE, ge=1, le=STARTING_DICE)


class SetDice(SheetCommand):
    """Says how many dice a player has left."""

    type: Literal["liars.set_dice"] = "liars.set_dice"
    player: Serial
    dice: int = Field(ge=0, le=STARTING_DICE)


class Open(OpenCheck):
    type: Literal["liars.check"] = "liars.check"
    count: int = Field(ge=1, le=MOST_DICE)
    face: Name
    bidder: Serial | None = None
    challenger: Serial | None = None
    in_play: int | None = Field(default=None, ge=1, le=MOST_DICE)
    """By default, all the dice that the players have."""
    hand: tuple[Name, ...] = Field(default=(), max_length=MOST_DICE)
    """Dice that a player can see. They only sharpen the odds, as in a preview of the bid."""


class BankCup(CheckCommand):
    """Keeps the dice counted so far, so that the tray can be cleared."""

    type: Literal["bank_cup"] = "bank_cup"


class Player(Model):
    id: int
    name: Name
    dice: int = Field(ge=0, le=STARTING_DICE)
