"""A rule's inputs and results, as the page draws them."""

from collections.abc import Sequence
from typing import Literal

from rules.dice import Die
from rules.roll_rules.formula import Value
from rules.roll_rules.rule import Input, Result, Terms
from table.model import Model
from table.views.models import Role, Verdict


class InputView(Model):
    name: str
    label: str
    type: Literal["number", "switch", "color", "choice"]
    value: Value
    min: int
    max: int
    choices: tuple[str, ...]
    """Of a color or a choice."""


def input_views(terms: Terms, colors: Sequence[str]) -> tuple[InputView, ...]:
    def choices(value: Value) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*(color.casefold() for color in colors), str(value)]))

    return tuple(
        InputView(
            name=name,
            label=one.label,
            type=one.type,
            value=terms.given[name],
            min=one.min,
            max=one.max,
            choices=choices(terms.given[name]) if one.type == "color" else one.choices,
        )
        for name, one in terms.rule.inputs.items()
    )


def verdict_of(result: Result) -> Verdict:
    tone: Literal["success", "failure"] = "success" if result.outcome.success else "failure"
    return Verdict(headline=result.headline, tone=tone, details=result.details)


def role_of(terms: Terms, die: Die) -> Role:
    counted = terms.is_counted(die)
    return "plain" if counted is None else "hit" if counted else "miss"


def setting(one: Input, value: Value) -> str:
    """Such as "hits needed 2"."""
    label = one.label[:1].lower() + one.label[1:]
    return f"{label} {value}" if one.type != "switch" else label if value else f"{label} off"


def title_of(terms: Terms) -> str:
    """The rule's name, and the inputs that are not as usual."""
    changed = (one for one in terms.rule.inputs.values() if terms.given[one.name] != one.default)
    return ", ".join([terms.rule.name, *(setting(one, terms.given[one.name]) for one in changed)])
