"""Pearson's chi-square test of whether a die's six faces come up equally often."""

import math
from collections.abc import Sequence


def statistic(counts: Sequence[float]) -> float:
    expected = sum(counts) / len(counts)
    return sum((count - expected) ** 2 for count in counts) / expected


def tail(value: float) -> float:
    """The chance that a fair die's statistic is this large or larger.

    This is the closed form for five degrees of freedom.
    """
    density = math.sqrt(2 * value / math.pi) * math.exp(-value / 2)
    return min(1.0, math.erfc(math.sqrt(value / 2)) + density * (1 + value / 3))
