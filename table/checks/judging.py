"""Where a check stands: it is asked about until no doubt matters, and then its game judges it."""

from rules.charm import CharmOn
from rules.dice import Doubt, Shape
from rules.doubts import doubts_that_matter
from table.checks.asks import Ask, about_doubts, about_phantoms, about_unread
from table.checks.check import Check, Standing
from table.gathering.throw import Dice


def standing_of(check: Check) -> Standing:
    if ask := _ask(check):
        return Standing("ask", ask=ask)
    return Standing("throw") if check.lacks_dice else check.judge()


def about_odd_dice(dice: Dice, check: Check) -> Ask | None:
    """Those that may not count at all, so that how many dice there are is not yet known."""
    return _about_other_shapes(dice, check) or about_phantoms(dice)


def _about_other_shapes(dice: Dice, check: Check) -> Ask | None:
    """Those that the game is not played with."""
    standing = (die for die in dice if die.shape is not Shape.D6 and not die.to_throw_again)
    odd = [die for die in standing if not check.takes(die.shape)]
    return Ask("uncountable", odd) if odd else None


def _ask(check: Check) -> Ask | None:
    dice = check.dice
    if ask := _about_other_shapes(dice, check) or about_unread(dice):
        return ask
    if check.has_too_many:
        return about_phantoms(dice) or Ask("too_many")
    for die in dice:
        if not (die.to_throw_again or check.can_count(die.die)):
            unsure = [(die, doubt) for doubt in die.doubts if doubt is not Doubt.COLOR]
            return about_doubts(unsure) or Ask("uncountable", [die])
    readings = [die.reading for die in dice]
    matter = doubts_that_matter(readings, check.meaning, check.result_of, check.vocabulary)
    doubts = [(dice[at], doubt) for at, doubt in matter]
    if all(doubt is Doubt.COLOR for _, doubt in doubts) and (objection := check.objection()):
        return about_phantoms(objection.dice) or objection
    return about_doubts(doubts) or (Ask("charm_on") if _charm_matters(check) else None)


def _charm_matters(check: Check) -> bool:
    if all(die.is_new_symbol or check.charms.explains(die.die) for die in check.dice):
        return False
    either = (check.but(charms=check.charms.but(table=on)) for on in CharmOn)
    return len({one.result_of(one.meanings()) for one in either}) > 1
