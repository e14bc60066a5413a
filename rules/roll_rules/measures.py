"""What a formula can ask about the dice, such as `count(value >= 5)`.

Each die gives a measure one score, and the scores are joined into a state in any order. So the odds
can merge all throws that lead to the same state, and need not list them.
"""

import itertools
import operator
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from rules.dice import PERCENTILE, Shape, add_up
from rules.roll_rules.limits import MAX_DICE


@dataclass(frozen=True)
class Fold:
    scores: Literal["one", "value", "amount", "likeness"]
    """What a die adds. Dice have the same likeness if they count as the same number or, having
    none, show the same face."""
    start: Hashable
    of: Callable[[Any, int], Hashable]
    """The state of so many dice with this score."""
    join: Callable[[Any, Any], Hashable]
    result: Callable[[Any], Any]
    cost: int = 1
    """Of one `join`, in steps toward the limit on working out odds."""


Amount = tuple[int, tuple[tuple[Shape, int], ...] | None]
"""A total, and apart from it the d%s and d10s while they may yet be read as a pair."""


def amount(shape: Shape, value: int) -> Amount:
    return (0, ((shape, value),)) if shape in PERCENTILE else (value, ())


def _times(one: Amount, dice: int) -> Amount:
    total, apart = one
    return (dice * apart[0][1], None) if apart and dice > 1 else (dice * total, apart)


def _add(one: Amount, other: Amount) -> Amount:
    total = one[0] + other[0]
    if one[1] == other[1] == ():
        return total, ()
    apart = (one[1] or ()) + (other[1] or ())
    if None in (one[1], other[1]) or len(dict(apart)) < len(apart):
        return total + sum(value for _, value in apart), None
    return total, apart


Groups = frozenset[tuple[Hashable, int]]


def _group(score: Hashable, dice: int) -> Groups:
    return frozenset([(score, dice)])


def _merge(groups: Groups, others: Groups) -> Groups:
    sizes = dict(groups)
    for score, dice in others:
        sizes[score] = sizes.get(score, 0) + dice
    return frozenset(sizes.items())


def _alone(score: Hashable, dice: int) -> frozenset[Hashable]:
    return frozenset([score])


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

    def join(kept: tuple[int, ...], others: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(kept + others, reverse=highest)[:most])

    return Fold("value", (), lambda score, dice: (score,) * dice, join, sum, cost=1 + most // 10)


def beats(ours: Sequence[int], theirs: Sequence[int]) -> int:
    """Of two sides in order, the pairs in which ours is higher. A die with no rival wins none."""
    return sum(map(operator.gt, ours, theirs))


IN_ORDER = replace(keeping(MAX_DICE, highest=True), result=tuple, cost=2)
"""One side of `beats`."""

FOLDS = {
    "count": Fold("one", 0, operator.mul, operator.add, int),
    "sum": Fold("amount", (0, ()), _times, _add, lambda state: state[0] + add_up(state[1] or ())),
    "highest": keeping(1, highest=True),
    "lowest": keeping(1, highest=False),
    "alike": Fold("likeness", frozenset(), _group, _merge, _largest, cost=3),
    "pairs": Fold("likeness", frozenset(), _group, _merge, _pairs, cost=3),
    "different": Fold("likeness", frozenset(), _alone, operator.or_, len),
    "run": Fold("value", frozenset(), _alone, operator.or_, _longest_run),
}

KEEPS = {"best": True, "worst": False}
"""Those that take a number of dice first, and whether they keep the highest."""
