"""What stays chosen between rolls: the rule, its inputs and who is rolling."""

from typing import Literal, Self

from pydantic import Field

from rules.roll_rules.limits import MAX_DICE
from rules.roll_rules.parser import parse
from rules.roll_rules.presets import PRESETS
from rules.roll_rules.rule import SettingError, Terms
from table.checks.check import Check
from table.checks.game import Context, NewId, Sheets, refuse_repeats
from table.commands import OpenCheck, SheetCommand
from table.errors import RefusedError
from table.games.roll_rules import forms
from table.games.roll_rules.check import RuleCheck
from table.games.roll_rules.views import InputView, input_views, setting, title_of
from table.gathering.handfuls import Handfuls
from table.limits import MAX_SHEETS
from table.views.models import GameSheets
from table.views.wording import listed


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


class RuleSheets(Sheets):
    game: Literal["roll-rules"] = "roll-rules"
    rule: str = PRESETS[0]
    text: forms.RuleText = forms.FIRST_RULE.source
    inputs: dict[str, forms.Inputs] = Field(default_factory=dict)
    """As last set, by rule."""
    players: tuple[str, ...] = ()
    roller: str | None = None

    @property
    def _terms(self) -> Terms:
        return parse(self.text).terms_where_valid(self.inputs.get(self.rule, {}))

    def selected_check(self) -> forms.RollByRule:
        return forms.RollByRule(text=self.text, player=self.roller, inputs=self._terms.inputs)

    def open(self, form: OpenCheck, context: Context, amended: Check | None) -> Check:
        assert isinstance(form, forms.RollByRule)
        if amended is None:
            form = self.selected_check().but(count=form.count)
        try:
            terms = form.rule.terms(form.inputs)
        except SettingError as error:
            raise RefusedError(f"{error}.") from None
        dice = [form.count] if form.count and form.count in terms.dice else terms.dice
        rerolls = terms.rule.rerolls
        return RuleCheck(
            form=form.but(inputs=terms.inputs),
            character=form.player,
            title=title_of(terms),
            charms=context.charms,
            pool=Handfuls(
                least=dice[0],
                most=dice[-1],
                times=terms.rerolls_left,
                together=bool(rerolls and rerolls.all),
                word=rerolls.name.lower() if rerolls else "reroll",
            ),
        )

    def edit(self, command: SheetCommand, new_id: NewId) -> tuple[Self, str]:
        match command:
            case forms.ChooseRule():
                name, edited = parse(command.text).name, command.rule == self.rule
                news = f"The rule {name} was changed." if edited else f"Now rolling by {name}."
                news = f"Still rolling by {name}." if edited and command.text == self.text else news
                return self.but(rule=command.rule, text=command.text), news
            case forms.SetInput():
                return self._with_input(command)
            case forms.SetPlayers(players=players):
                refuse_repeats(players, "a player")
                roller = self.roller if self.roller in players else None
                news = f"The players are {listed(players)}." if players else "No players are named."
                return self.but(players=players, roller=roller), news
            case forms.SetRoller(player=player):
                if player is not None and player not in self.players:
                    raise RefusedError(f"{player} is no longer among the players: choose another.")
                return self.but(roller=player), f"{player or 'Anyone'} is rolling."
        return super().edit(command, new_id)

    def _with_input(self, command: forms.SetInput) -> tuple[Self, str]:
        rule = self._terms.rule
        try:
            inputs = rule.terms(self._terms.inputs | {command.name: command.value}).inputs
        except SettingError as error:
            raise RefusedError(f"{error}.") from None
        others = [pair for pair in self.inputs.items() if pair[0] != self.rule][-MAX_SHEETS:]
        news = f"{rule.name}: {setting(rule.inputs[command.name], inputs[command.name])}."
        return self.but(inputs=dict([*others, (self.rule, inputs)])), news

    def following(self, before: Self, check: Check) -> Check:
        if not isinstance(check, RuleCheck) or self == before:
            return check
        if not check.dice:
            return check.but(form=self.selected_check().but(count=check.form.count))
        moved_on = (self.rule, self.roller) != (before.rule, before.roller)
        return check.but(pool=check.pool.but(moved_on=True)) if moved_on else check

    def view(self, context: Context) -> RuleSheetsView:
        terms = self._terms
        return RuleSheetsView(
            rule=self.rule,
            name=terms.rule.name,
            about=terms.rule.about,
            text=self.text,
            count=terms.dice[0] if len(terms.dice) == 1 else None,
            inputs=input_views(terms, tuple(context.vocabulary.colors)),
            players=self.players,
            roller=self.roller,
        )
