"""The commands of roll rules."""

from functools import lru_cache
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StrictBool, StrictInt, StringConstraints

from rules.roll_rules.formula import Value
from rules.roll_rules.limits import MAX_DICE, MAX_ENTRIES, MAX_LENGTH, MAX_SCORE
from rules.roll_rules.parser import parse
from rules.roll_rules.presets import PRESETS, preset
from rules.roll_rules.rule import Terms
from table.commands import CheckCommand, OpenCheck, SheetCommand
from table.limits import MAX_SHEETS
from table.model import Name, Token

FIRST_RULE = preset(PRESETS[0])


# A check is judged several times over.
@lru_cache(maxsize=32)
def terms_of(text: str, inputs: tuple[tuple[str, Value], ...], rerolls: int) -> Terms:
    return parse(text).terms_where_valid(dict(inputs), rerolls)


RuleText = Annotated[
    str, StringConstraints(max_length=MAX_LENGTH), AfterValidator(lambda text: parse(text).source)
]
"""One with a mistake is refused, with its line and cure."""
RuleDraft = Annotated[str, StringConstraints(max_length=5 * MAX_LENGTH)]
"""Roomy, so that the rule's own limit is what refuses a long one, with its cure."""
InputValue = StrictBool | StrictInt | Token
Inputs = Annotated[dict[Token, InputValue], Field(max_length=MAX_ENTRIES)]
Score = Annotated[int, Field(ge=-MAX_SCORE, le=MAX_SCORE)]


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


class SetScores(SheetCommand):
    """Of the chosen rule, by player. Those who are not named keep theirs."""

    type: Literal["rules.scores"] = "rules.scores"
    scores: dict[Name, Score] = Field(max_length=MAX_SHEETS)


class NewGame(SheetCommand):
    """Sets the chosen rule's scores to 0."""

    type: Literal["rules.new_game"] = "rules.new_game"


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
    def dice(self) -> range:
        """How many its first throw takes."""
        dice = terms_of(self.text, tuple(self.inputs.items()), 0).dice
        return range(self.count, self.count + 1) if self.count and self.count in dice else dice


class KeepDice(CheckCommand):
    """No further reroll or optional throw follows."""

    type: Literal["rules.keep"] = "rules.keep"


class JoinThrows(CheckCommand):
    """The latest dice were a second handful of the first throw, and not the throw after it."""

    type: Literal["rules.join"] = "rules.join"
