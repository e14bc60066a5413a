"""The commands of roll rules."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StrictBool, StrictInt, StringConstraints

from rules.roll_rules.document import RuleError
from rules.roll_rules.limits import MAX_DICE, MAX_ENTRIES, MAX_LENGTH
from rules.roll_rules.parser import parse
from rules.roll_rules.presets import PRESETS, preset
from rules.roll_rules.rule import Rule
from table.commands import CheckCommand, OpenCheck, SheetCommand
from table.limits import MAX_SHEETS
from table.model import Name, Token

FIRST_RULE = preset(PRESETS[0])


def _playable(text: str) -> str:
    try:
        parse(text)
    except RuleError as error:
        raise ValueError(str(error)) from None
    return text


RuleText = Annotated[str, StringConstraints(max_length=MAX_LENGTH), AfterValidator(_playable)]
InputValue = StrictBool | StrictInt | Token
Inputs = Annotated[dict[Token, InputValue], Field(max_length=MAX_ENTRIES)]


class ChooseRule(SheetCommand):
    """The campaign keeps the text, so play does not depend on the rule's file."""

    type: Literal["rules.choose"] = "rules.choose"
    rule: Token
    text: RuleText


class SetInput(SheetCommand):
    type: Literal["rules.set"] = "rules.set"
    name: Token
    value: InputValue


class SetPlayers(SheetCommand):
    type: Literal["rules.players"] = "rules.players"
    players: tuple[Name, ...] = Field(max_length=MAX_SHEETS)


class SetRoller(SheetCommand):
    type: Literal["rules.roller"] = "rules.roller"
    player: Name | None


class RollByRule(OpenCheck):
    """A new roll takes all but `count` from what is chosen. The rest serves to correct one."""

    type: Literal["rules.check"] = "rules.check"
    text: RuleText = FIRST_RULE.source
    """The rule as it was, whatever becomes of its file."""
    player: Name | None = None
    inputs: Inputs = Field(default_factory=dict)
    count: int | None = Field(default=None, ge=1, le=MAX_DICE)
    """Carried over from the last roll."""

    @property
    def rule(self) -> Rule:
        return parse(self.text)


class KeepDice(CheckCommand):
    """No further reroll follows."""

    type: Literal["rules.keep"] = "rules.keep"
