"""The games that the table knows. To add one, write its package here and list it."""

from table.games import blood_and_bile, liars_dice, roll_rules, underfoot

GAMES = {
    game.id: game
    for game in (underfoot.GAME, blood_and_bile.GAME, liars_dice.GAME, roll_rules.GAME)
}
