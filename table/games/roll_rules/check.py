"""One roll by a rule."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import Literal, Self

from rules.dice import Die
from rules.roll_rules.formula import Value
from rules.roll_rules.parser import parse
from rules.roll_rules.rule import Result, Scores, Terms, with_charm_on
from table.checks.check import Check, Outcome, Standing
from table.commands import CheckCommand, JoinCheck
from table.games.roll_rules.forms import KeepDice, RollByRule
from table.games.roll_rules.views import role_of, verdict_of
from table.gathering.handfuls import Handfuls
from table.gathering.throw import RecordedDie
from table.views.models import Action, DieView
from table.views.wording import dice_count, reroll_note


# Every view judges each recent check anew, and most of their dice are alike.
@lru_cache(maxsize=32)
def _terms(text: str, inputs: tuple[tuple[str, Value], ...], rerolls: int) -> Terms:
    return parse(text).terms_where_valid(dict(inputs), rerolls)


@lru_cache(maxsize=1024)
def _scores(terms: Terms, die: Die) -> Scores:
    return terms.scores(die)


class RuleCheck(Check):
    game: Literal["roll-rules"] = "roll-rules"
    form: RollByRule
    pool: Handfuls

    @property
    def terms(self) -> Terms:
        return _terms(self.form.text, tuple(self.form.inputs.items()), self.pool.made)

    def _counted(self, die: Die) -> Die:
        return with_charm_on(die, self.charms.on(die.color))

    def can_count(self, die: Die) -> bool:
        return self.terms.rule.can_count(self._counted(die))

    def meaning(self, position: int, die: Die) -> Scores:
        return _scores(self.terms, self._counted(die))

    def result_of(self, meanings: list[Scores]) -> Hashable:
        return self.terms.what_matters(meanings) if meanings else None

    def reroll_refusal(self, die: RecordedDie) -> str | None:
        allowed = self.terms.may_reroll(self._counted(die.die))
        return None if allowed else f"The {die.name} may not be rerolled"

    def before_throw(self) -> Standing:
        return Standing("throw", prompt=None if self.pool.most == self.pool.least else "Throw")

    def judge(self) -> Standing:
        terms, pool = self.terms, self.pool
        result = terms.judge_scores(self.meanings())
        verdict = verdict_of(result)
        if pool.made:
            after = f"{pool.word} {pool.made} of {pool.times}" if pool.times > 1 else None
            verdict = verdict.but(
                details=(*verdict.details, f"After {after or f'the {pool.word}'}")
            )
        outcome = Outcome(
            success=result.outcome.success,
            verdict=verdict,
            roles=tuple(role_of(terms, self._counted(die.die)) for die in self.dice),
            id=result.outcome.id,
            tallies=dict(result.tallies),
        )
        if self.closed:
            return Standing("settled", outcome=outcome)
        actions = tuple(self._actions(result))
        return Standing("settled", outcome=outcome, prompt=self._offer(), actions=actions)

    def _offer(self) -> str | None:
        pool = self.pool
        if not (dice := pool.rerollable(self)):
            return None
        left = pool.times - pool.made
        if pool.together:
            return f"To {pool.word}, throw {dice_count(len(dice))} again"
        which = "any dice" if len(dice) == len(pool.dice) else "any of the marked dice"
        return f"Throw {which} again ({left} {pool.word}{'s' if left > 1 else ''} left)"

    def _actions(self, result: Result) -> Iterator[Action]:
        carried = int(result.tallies.get(self.terms.rule.carry or "", 0))
        if carried in self.terms.dice:
            label = f"Roll {dice_count(carried)} next"
            yield Action(label=label, command=RollByRule(count=carried), primary=True)
        if self.pool.rerollable(self):
            yield Action(label="Keep", command=KeepDice(check=self.id))
        if self.beside is not None and not self.pool.made:
            yield Action(label="Add to the last roll", command=JoinCheck(check=self.id))

    def play(self, command: CheckCommand) -> Self:
        return self.but(closed=True) if self.outcome else super().play(command)

    def repeat(self) -> None:
        return None

    def explain(self, die: RecordedDie, shown: DieView) -> DieView:
        # Which new die took which one's place is not known, so none says what it was before.
        left_out = reroll_note(die.earlier.face) if die.earlier else None
        notes = [note for note in shown.notes if note != left_out]
        marked = self.terms.rule.rerolls and self.terms.rule.rerolls.which and not self.closed
        if marked and self.outcome and self.reroll_refusal(die) is None:
            notes.append(self.pool.word.capitalize())
        counted = self._counted(die.die).side
        conversion = f"{die.face} counts as {counted.number}" if counted.charm else None
        return shown.but(notes=tuple(notes), conversion=conversion)
