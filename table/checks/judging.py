"""Where a check stands: it is asked about until no doubt matters, and then its game judges it."""

from dataclasses import replace

from rules.charm import CharmOn
from rules.dice import Doubt
from rules.doubts import doubts_that_matter
from table.checks.check import Check, Standing
from table.views import questions
from table.views.models import Question
from table.views.wording import names


def standing_of(check: Check) -> Standing:
    pool = check.pool
    if pool.waiting and isinstance(held := check.take(pool.waiting[0]), Question):
        return Standing("ask", questions=(held,))
    if question := _question(check):
        return Standing("ask", questions=(question,))
    if again := [die for die in pool.dice if die.to_throw_again]:
        return Standing("throw", prompt=f"Throw {names(again)} again")
    if pool.is_short:
        standing = check.before_throw()
        actions = (*pool.actions(check), *standing.actions)
        return replace(standing, prompt=standing.prompt or pool.prompt(), actions=actions)
    return check.judge()


def _question(check: Check) -> Question | None:
    dice, vocabulary = check.dice, check.vocabulary
    if check.pool.has_too_many:
        return questions.about_phantoms(dice) or check.pool.about_too_many(check)
    for die in dice:
        if not die.to_throw_again and not check.can_count(die.die):
            unsure = [(die, doubt) for doubt in die.doubts if doubt is not Doubt.COLOR]
            if unsure:
                return questions.about_doubts(unsure, vocabulary)
            return questions.about_uncountable(die)
    readings = [die.reading for die in dice]
    doubts = [
        (dice[at], doubt)
        for at, doubt in doubts_that_matter(readings, check.meaning, check.result_of, vocabulary)
    ]
    if any(doubt is not Doubt.COLOR for _, doubt in doubts):
        return questions.about_doubts(doubts, vocabulary)
    if objection := check.objection():
        about = (die for die in dice if die.id in objection.dice)
        return questions.about_phantoms(about) or objection
    if doubts:
        return questions.about_doubts(doubts, vocabulary)
    return questions.about_charm(blocking=True) if _charm_matters(check) else None


def _charm_matters(check: Check) -> bool:
    if all(die.is_new_symbol or check.charms.explains(die.die) for die in check.dice):
        return False
    either = (check.but(charms=check.charms.but(table=on)) for on in CharmOn)
    return len({one.result_of(one.meanings()) for one in either}) > 1
