"""Formulas, such as `count(value >= 5) >= needed`, and their evaluation by simpleeval."""

import ast
import math
import operator
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import Any

from simpleeval import EvalWithCompoundTypes

from rules.roll_rules.measures import Fold, beats

Value = int | bool | str

FUNCTIONS = {"min": min, "max": max, "abs": abs, "floor": math.floor, "ceil": math.ceil}
BEATS, ADDED = "beats", "added"
WORDS = {"true": True, "yes": True, "false": False, "no": False}
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    # Dividing by nothing gives nothing, so that no throw can leave a rule without an outcome.
    ast.Div: lambda a, b: Fraction(a) / b if b else 0,
    ast.FloorDiv: lambda a, b: a // b if b else 0,
    ast.Mod: lambda a, b: a % b if b else 0,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda a, b: a in b,
    ast.NotIn: lambda a, b: a not in b,
}


class Sort(Enum):
    WHOLE = "a number"
    FRACTION = "a fraction"
    TRUTH = "a yes or no"
    TEXT = "a name"


@dataclass(frozen=True)
class Type:
    sort: Sort
    largest: int = 1
    """No number of this type is further from 0."""
    choices: tuple[str, ...] = ()
    """All that a name of this type can be, where that is known."""


class _PerThread(threading.local):
    """An evaluator holds the names of the formula at hand, so threads cannot share one."""

    def __init__(self) -> None:
        functions = {**FUNCTIONS, BEATS: beats}
        self.evaluator = EvalWithCompoundTypes(OPERATORS, functions, {}, allowed_attrs={})


_thread = _PerThread()


@dataclass(frozen=True, eq=False)
class Formula:
    """One that has been checked, and so gives a value of its type whatever is thrown."""

    tree: ast.expr
    """Each measure in it has become a name."""
    type: Type

    @property
    def names(self) -> set[str]:
        return {node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name)}

    @property
    def only_name(self) -> str | None:
        return self.tree.id if isinstance(self.tree, ast.Name) else None

    @property
    def size(self) -> int:
        return sum(isinstance(node, ast.expr) for node in ast.walk(self.tree))

    def evaluate(self, names: Mapping[str, Value]) -> Any:
        _thread.evaluator.names = names
        return _thread.evaluator.eval("", previously_parsed=self.tree)


@dataclass(frozen=True)
class Measure:
    fold: Fold
    among: Formula | None = None
    """Which dice it takes in. None for all."""
