"""One roll by a rule."""

import re
from collections.abc import Hashable
from functools import lru_cache
from typing import Literal, Self

from rules.dice import Die
from rules.roll_rules.formula import Value
from rules.roll_rules.parser import parse
from rules.roll_rules.rule import Result, Scores, Terms, with_charm_on
from table.checks.asks import Ask, about_doubts
from table.checks.check import Check, Outcome, Standing
from table.commands import CheckCommand
from table.facts import Role
from table.games.roll_rules.forms import RollByRule
from table.gathering.throw import Dice, RecordedDie


# A check is judged several times over, and most of its dice are alike.
@lru_cache(maxsize=32)
def _terms(text: str, inputs: tuple[tuple[str, Value], ...], rerolls: int) -> Terms:
    return parse(text).terms_where_valid(dict(inputs), rerolls)


@lru_cache(maxsize=1024)
def _scores(terms: Terms, die: Die) -> Scores:
    return terms.scores(die)


class RuleCheck(Check):
    game: Literal["roll-rules"] = "roll-rules"
    form: RollByRule

    @property
    def terms(self) -> Terms:
        return _terms(self.form.text, tuple(self.form.inputs.items()), self.pool.made)

    @property
    def minds_color(self) -> bool:
        return re.search(r"\bcolor\b", self.form.text) is not None

    @property
    def is_contest(self) -> bool:
        return len({outcome.success for outcome in self.terms.rule.outcomes}) > 1

    def counted(self, die: Die) -> Die:
        return with_charm_on(die, self.charms.on(die.color))

    def can_count(self, die: Die) -> bool:
        return self.terms.rule.can_count(self.counted(die))

    def meaning(self, position: int, die: Die) -> Scores:
        return _scores(self.terms, self.counted(die))

    def result_of(self, meanings: list[Scores]) -> Hashable:
        return self.terms.what_matters(meanings) if meanings else None

    def may_reroll(self, die: RecordedDie) -> bool:
        return self.terms.may_reroll(self.counted(die.die))

    def ask_before_reroll(self, lifted: Dice) -> Ask | None:
        barred = [die for die in lifted if self.terms.rerolls_left and not self.may_reroll(die)]
        return about_doubts([(die, doubt) for die in barred for doubt in die.doubts])

    @property
    def result(self) -> Result:
        return self.terms.judge_scores(self.meanings())

    def judge(self) -> Standing:
        terms, result = self.terms, self.result
        outcome = Outcome(
            success=result.outcome.success,
            roles=tuple(role_of(terms, self.counted(die.die)) for die in self.dice),
            id=result.outcome.id,
            tallies=dict(result.tallies),
        )
        return Standing("settled", outcome=outcome)

    def play(self, command: CheckCommand) -> Self:
        return self.but(closed=True) if self.outcome else super().play(command)


def role_of(terms: Terms, die: Die) -> Role:
    counted = terms.is_counted(die)
    return "plain" if counted is None else "hit" if counted else "miss"
