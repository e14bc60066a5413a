"""Pearson's chi-square test of whether a die's six faces come up equally often."""

import math
from collections.abc import Callable, Sequence
from functools import cache

FACES = 6
DEGREES_OF_FREEDOM = FACES - 1

# Beyond any statistic or noncentrality that is solved for, with the series' tail long spent.
SEARCH_LIMIT = 100.0
SERIES_TERMS = 120
HALVINGS = 30


def statistic(counts: Sequence[float]) -> float:
    expected = sum(counts) / FACES
    return sum((count - expected) ** 2 for count in counts) / expected


def tail(value: float, degrees: int = DEGREES_OF_FREEDOM) -> float:
    """The chance of a statistic this large or larger. The closed form needs odd `degrees`."""
    chance = math.erfc(math.sqrt(value / 2))
    term = math.sqrt(2 * value / math.pi) * math.exp(-value / 2)
    for odd in range(3, degrees + 1, 2):
        chance += term
        term *= value / odd
    return min(chance, 1.0)


@cache
def throws_to_catch(share: float, level: float, power: float) -> int:
    """How many throws show, with chance `power`, that one face takes `share` of them."""
    critical = _least(lambda value: tail(value) <= level)
    noncentrality = _least(lambda shift: _shifted_tail(critical, shift) >= power)
    per_throw = statistic([share, *[(1 - share) / (FACES - 1)] * (FACES - 1)])
    return math.ceil(noncentrality / per_throw)


def _shifted_tail(value: float, noncentrality: float) -> float:
    """The noncentral distribution is a Poisson mixture of central ones."""
    chance, weight = 0.0, math.exp(-noncentrality / 2)
    for step in range(SERIES_TERMS):
        chance += weight * tail(value, DEGREES_OF_FREEDOM + 2 * step)
        weight *= noncentrality / 2 / (step + 1)
    return chance


def _least(is_enough: Callable[[float], bool]) -> float:
    low, high = 0.0, SEARCH_LIMIT
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return high
