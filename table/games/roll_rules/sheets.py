"""What stays chosen between rolls: the rule, its inputs and who is rolling."""

from collections.abc import Mapping
from typing import Literal, Self

from pydantic import Field

from rules.roll_rules.formula import Value
from rules.roll_rules.parser import parse
from rules.roll_rules.presets import PRESETS
from rules.roll_rules.rule import Rule, SettingError, Terms
from table.checks.charms import Charms
from table.checks.check import Check
from table.checks.game import NewId, Sheets, refuse_repeats
from table.commands import OpenCheck, SheetCommand
from table.errors import RefusedError
from table.games.roll_rules import forms
from table.games.roll_rules.check import RuleCheck
from table.gathering.pool import Policy
from table.limits import MAX_SHEETS


class RuleSheets(Sheets):
    game: Literal["roll-rules"] = "roll-rules"
    rule: str = PRESETS[0]
    text: forms.RuleText = forms.FIRST_RULE.source
    inputs: dict[str, forms.Inputs] = Field(default_factory=dict)
    """As last set, by rule."""
    players: tuple[str, ...] = ()
    roller: str | None = None

    @property
    def terms(self) -> Terms:
        return parse(self.text).terms_where_valid(self.inputs.get(self.rule, {}))

    def selected_check(self) -> forms.RollByRule:
        return forms.RollByRule(text=self.text, player=self.roller, inputs=self.terms.inputs)

    def open(self, form: OpenCheck, charms: Charms, amended: Check | None) -> Check:
        assert isinstance(form, forms.RollByRule)
        if amended is None:
            form = self.selected_check().but(count=form.count)
        terms = _valid(form.rule, form.inputs)
        dice = [form.count] if form.count and form.count in terms.dice else terms.dice
        rerolls = terms.rule.rerolls
        return RuleCheck(
            form=form.but(inputs=terms.inputs),
            character=form.player,
            charms=charms,
            policy=Policy(
                least=dice[0],
                most=dice[-1],
                rerolls=terms.rerolls_left,
                together=bool(rerolls and rerolls.all),
            ),
        )

    def edit(self, command: SheetCommand, new_id: NewId) -> Self:
        match command:
            case forms.ChooseRule():
                return self.but(rule=command.rule, text=command.text)
            case forms.SetInput():
                terms = _valid(self.terms.rule, self.terms.inputs | {command.name: command.value})
                others = [pair for pair in self.inputs.items() if pair[0] != self.rule]
                return self.but(inputs=dict([*others[-MAX_SHEETS:], (self.rule, terms.inputs)]))
            case forms.SetPlayers(players=players):
                refuse_repeats(players, "a player")
                roller = self.roller if self.roller in players else None
                return self.but(players=players, roller=roller)
            case forms.SetRoller(player=player):
                if player is not None and player not in self.players:
                    raise RefusedError(f"{player} is no longer among the players: choose another.")
                return self.but(roller=player)
        return super().edit(command, new_id)

    def following(self, before: Self, check: Check) -> Check:
        if not isinstance(check, RuleCheck) or self == before:
            return check
        if not check.dice:
            return check.but(form=self.selected_check().but(count=check.form.count))
        moved_on = (self.rule, self.roller) != (before.rule, before.roller)
        return check.but(moved_on=True) if moved_on else check


def _valid(rule: Rule, inputs: Mapping[str, Value]) -> Terms:
    try:
        return rule.terms(inputs)
    except SettingError as error:
        raise RefusedError(f"{error}.") from None
