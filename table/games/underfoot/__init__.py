"""Underfoot at the table."""

from table.checks.game import Game
from table.games.underfoot import forms
from table.games.underfoot.check import UnderfootCheck
from table.games.underfoot.sheets import UnderfootSheets

GAME = Game(
    id="underfoot",
    title="Underfoot",
    sheets=UnderfootSheets(),
    check=UnderfootCheck,
    commands=(
        forms.SaveSpecies,
        forms.SaveCharacter,
        forms.SetPoints,
        forms.UseTrick,
        forms.Open,
        forms.ChooseWay,
    ),
)
