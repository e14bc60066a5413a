"""Any d6 game at the table, by a roll rule."""

from table.checks.game import Game
from table.games.roll_rules import forms
from table.games.roll_rules.check import RuleCheck
from table.games.roll_rules.sheets import RuleSheets
from table.gathering.handfuls import PointOut

GAME = Game(
    id="roll-rules",
    title="Roll rules",
    sheets=RuleSheets(),
    check=RuleCheck,
    commands=(
        forms.ChooseRule,
        forms.SetInput,
        forms.SetPlayers,
        forms.SetRoller,
        forms.RollByRule,
        forms.KeepDice,
        PointOut,
    ),
)
