"""Pearson's chi-square test of whether a die's faces come up as often as they should."""

import math
from collections.abc import Sequence


def statistic(counts: Sequence[float], repeats: Sequence[int]) -> float:
    """`repeats` says on how many of the die's sides each face is."""
    per_side = sum(counts) / sum(repeats)
    expected = [per_side * sides for sides in repeats]
    return sum((count - due) ** 2 / due for count, due in zip(counts, expected, strict=True))


def tail(value: float, freedom: int) -> float:
    """The chance that a fair die's statistic is this large or larger.

    This is the closed form for a whole number of degrees of freedom.
    """
    half, is_odd = value / 2, freedom % 2
    powers = (step + is_odd / 2 for step in range(freedom // 2))
    series = sum(half**power / math.gamma(power + 1) for power in powers) * math.exp(-half)
    return min(1.0, series + is_odd * math.erfc(math.sqrt(half)))
