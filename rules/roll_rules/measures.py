"""What a formula can ask about the dice, such as `count(value >= 5)`.

Each die gives a measure one score, and the scores are added to a running state in any order. So
the odds can merge all throws that lead to the same state, and need not list them.
"""

import itertools
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Fold:
    scores: Literal["one", "value", "likeness"]
    """What a die adds. Dice have the same likeness if they count as the same number or, having
    none, show the same face."""
    start: Hashable
    add: Callable[[Any, Any, int], Hashable]
    """The state after so many dice with this score."""
    result: Callable[[Any], int]
    cost: int = 1
    """Of one `add`, in steps toward the limit on working out odds."""


def _add_up(total: int, score: int, dice: int) -> int:
    return total + score * dice


def _collect(seen: frozenset[Hashable], score: Hashable, dice: int) -> frozenset[Hashable]:
    return seen | {score}


Groups = frozenset[tuple[Hashable, int]]


def _group(groups: Groups, score: Hashable, dice: int) -> Groups:
    sizes = dict(groups)
    sizes[score] = sizes.get(score, 0) + dice
    return frozenset(sizes.items())


def _largest(groups: Groups) -> int:
    return max((size for _, size in groups), default=0)


def _pairs(groups: Groups) -> int:
    return sum(size > 1 for _, size in groups)


def _longest_run(values: frozenset[int]) -> int:
    # Along a run, a value and its place in the sorted list rise together.
    runs = itertools.groupby(value - place for place, value in enumerate(sorted(values)))
    return max((len(list(run)) for _, run in runs), default=0)


def keeping(most: int, *, highest: bool) -> Fold:
    """The sum of the highest or lowest dice."""

    def add(kept: tuple[int, ...], score: int, dice: int) -> tuple[int, ...]:
        return tuple(sorted([*kept, *[score] * dice], reverse=highest)[:most])

    return Fold("value", (), add, sum, cost=1 + most // 10)


FOLDS = {
    "count": Fold("one", 0, _add_up, int),
    "sum": Fold("value", 0, _add_up, int),
    "highest": keeping(1, highest=True),
    "lowest": keeping(1, highest=False),
    "alike": Fold("likeness", frozenset(), _group, _largest, cost=3),
    "pairs": Fold("likeness", frozenset(), _group, _pairs, cost=3),
    "different": Fold("likeness", frozenset(), _collect, len),
    "run": Fold("value", frozenset(), _collect, _longest_run),
}

KEEPS = {"best": True, "worst": False}
"""Those that take a number of dice first, and whether they keep the highest."""
