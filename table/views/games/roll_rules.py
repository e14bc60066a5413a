"""Roll rules in words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from rules.roll_rules.formula import Value
from rules.roll_rules.limits import MAX_DICE
from rules.roll_rules.rule import Input, Result, Terms
from table.checks.check import Outcome
from table.commands import Command, JoinCheck
from table.games.roll_rules import forms
from table.games.roll_rules.check import RuleCheck
from table.games.roll_rules.sheets import RuleSheets
from table.gathering.throw import Dice, RecordedDie
from table.grammar import called, counted, dice_count, listed
from table.play.campaign import Campaign
from table.views.game import GameWords, Offer
from table.views.models import Action, DieView, GameSheets, Verdict


@dataclass(frozen=True, kw_only=True)
class InputView(Input):
    """A color has `choices` too."""

    value: Value


class RuleSheetsView(GameSheets):
    rule: str
    name: str
    about: str
    text: str
    count: int | None
    """How many dice it takes, unless any number."""
    most_dice: int = MAX_DICE
    inputs: tuple[InputView, ...]
    players: tuple[str, ...]
    roller: str | None


class RuleWords(GameWords[RuleCheck, RuleSheets]):
    def sheets(self, sheets: RuleSheets, state: Campaign) -> GameSheets:
        terms = sheets.terms
        return RuleSheetsView(
            rule=sheets.rule,
            name=terms.rule.name,
            about=terms.rule.about,
            text=sheets.text,
            count=terms.dice[0] if len(terms.dice) == 1 else None,
            inputs=input_views(terms, tuple(state.vocabulary.colors)),
            players=sheets.players,
            roller=sheets.roller,
        )

    def edited(self, command: Command, before: RuleSheets, after: RuleSheets) -> str:
        rule = after.terms.rule
        match command:
            case forms.SetInput(name=name):
                return f"{rule.name}: {rule.inputs[name].set_to(after.terms.given[name])}."
            case forms.SetPlayers(players=players):
                return f"The players are {listed(players)}." if players else "No players are named."
            case forms.SetRoller():
                return f"{after.roller or 'Anyone'} is rolling."
        if after.rule != before.rule:
            return f"Now rolling by {rule.name}."
        edited = after.text != before.text
        return f"The rule {rule.name} was changed." if edited else f"Still rolling by {rule.name}."

    def title(self, check: RuleCheck) -> str:
        return check.terms.title

    def before_throw(self, check: RuleCheck) -> Offer:
        return Offer(None if check.policy.most == check.policy.least else "Throw")

    def after_throw(self, check: RuleCheck) -> Offer:
        if check.closed or check.outcome is None:
            return Offer()
        actions, free, word = [], check.free_dice, self.reroll_name(check)
        carried = int(check.outcome.tallies.get(check.terms.rule.carry or "", 0))
        if carried in check.terms.dice:
            label = f"Roll {dice_count(carried)} next"
            actions += [Action(label=label, command=forms.RollByRule(count=carried), primary=True)]
        if free:
            actions += [Action(label="Keep", command=forms.KeepDice(check=check.id))]
        if check.beside is not None and not check.pool.made:
            join = JoinCheck(check=check.id)
            actions += [Action(label="Add to the last roll", command=join, is_fix=True)]
        if check.policy.together:
            prompt = f"To {word}, throw {dice_count(len(free))} again"
        else:
            which = "any dice" if len(free) == len(check.dice) else "any of the marked dice"
            left = counted(check.policy.rerolls - check.pool.made, word)
            prompt = f"Throw {which} again ({left} left)"
        return Offer(prompt if free else None, actions=tuple(actions))

    def verdict(self, check: RuleCheck, outcome: Outcome) -> Verdict:
        verdict, word = verdict_of(check.result), self.reroll_name(check)
        made, times = check.pool.made, check.policy.rerolls
        after = f"After {word} {made} of {times}" if times > 1 else f"After the {word}"
        return verdict.but(details=(*verdict.details, after)) if made else verdict

    def reroll_name(self, check: RuleCheck) -> str:
        rerolls = check.terms.rule.rerolls
        return rerolls.name.lower() if rerolls else "reroll"

    def why_no_reroll(self, check: RuleCheck, dice: Dice) -> str:
        if not check.policy.rerolls:
            return "This rule has no rerolls"
        if check.pool.made >= check.policy.rerolls:
            return f"No {self.reroll_name(check)} is left"
        barred = next((die for die in dice if not check.may_reroll(die)), dice[0])
        return f"The {called(barred, check)} may not be rerolled"

    def die(self, check: RuleCheck, die: RecordedDie, shown: DieView) -> DieView:
        rerolls, side = check.terms.rule.rerolls, check.counted(die.die).side
        is_marked = rerolls and rerolls.which and check.outcome and not check.closed
        if is_marked and check.may_reroll(die):
            shown = shown.but(notes=(*shown.notes, self.reroll_name(check).capitalize()))
        converted = side.charm or die.face == "0"
        return shown.but(conversion=f"{die.face} counts as {side.number}" if converted else None)


def input_views(terms: Terms, colors: Sequence[str]) -> tuple[InputView, ...]:
    def shown(one: Input) -> InputView:
        view = InputView(**vars(one), value=terms.given[one.name])
        known = dict.fromkeys([*map(str.casefold, colors), str(view.value)])
        return replace(view, choices=tuple(known)) if one.type == "color" else view

    return tuple(map(shown, terms.rule.inputs.values()))


def verdict_of(result: Result) -> Verdict:
    tone: Literal["success", "failure"] = "success" if result.outcome.success else "failure"
    return Verdict(headline=result.headline, tone=tone, details=result.details)
