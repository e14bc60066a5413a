"""Liar's Dice at the table."""

from table.checks.game import Game
from table.games.liars_dice import forms
from table.games.liars_dice.check import Showdown
from table.games.liars_dice.sheets import LiarsSheets

GAME = Game(
    id="liars-dice",
    title="Liar's Dice",
    sheets=LiarsSheets(),
    check=Showdown,
    commands=(forms.StartGame, forms.SetDice, forms.Open),
)
