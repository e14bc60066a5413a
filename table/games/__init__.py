"""The games that the table knows. To add one, write its package here and list it."""

from table.checks.game import Game
from table.commands import commands_in
from table.games.blood_and_bile import forms as blood_forms
from table.games.blood_and_bile.check import BloodCheck
from table.games.blood_and_bile.sheets import BloodSheets
from table.games.liars_dice import forms as liars_forms
from table.games.liars_dice.check import Showdown
from table.games.liars_dice.sheets import LiarsSheets
from table.games.roll_rules import forms as rule_forms
from table.games.roll_rules.check import RuleCheck
from table.games.roll_rules.sheets import RuleSheets
from table.games.underfoot import forms as underfoot_forms
from table.games.underfoot.check import UnderfootCheck
from table.games.underfoot.sheets import UnderfootSheets

GAMES = {
    game.sheets.game: game
    for game in (
        Game("Underfoot", UnderfootSheets(), UnderfootCheck, commands_in(underfoot_forms)),
        Game("Blood & Bile", BloodSheets(), BloodCheck, commands_in(blood_forms)),
        Game("Liar's Dice", LiarsSheets(), Showdown, commands_in(liars_forms)),
        Game("Roll rules", RuleSheets(), RuleCheck, commands_in(rule_forms)),
    )
}
GAME_OF = {command: name for name, game in GAMES.items() for command in game.commands}
