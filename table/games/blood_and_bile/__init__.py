"""Blood & Bile at the table."""

from table.checks.game import Game
from table.games.blood_and_bile import forms
from table.games.blood_and_bile.check import BloodCheck
from table.games.blood_and_bile.sheets import BloodSheets

GAME = Game(
    id="blood-and-bile",
    title="Blood & Bile",
    sheets=BloodSheets(),
    check=BloodCheck,
    commands=(
        forms.SaveCharacter,
        forms.Feed,
        forms.SetBlood,
        forms.MarkAsset,
        forms.SaveChallenge,
        forms.Open,
        forms.Keep,
        forms.Reconsider,
        forms.ChooseLoss,
    ),
)
