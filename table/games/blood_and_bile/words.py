"""Handfuls of colored dice, in order and in words."""

from collections import Counter
from collections.abc import Iterable

from rules.dice import Color
from table.views.wording import listed


def in_order(colors: Iterable[Color]) -> tuple[Color, ...]:
    return tuple(sorted(colors, key=list(Color).index))


def colors_text(colors: Iterable[Color]) -> str:
    """Such as "1 blue and 2 red dice"."""
    counts = Counter(in_order(colors))
    if not counts:
        return "no dice"
    last = list(counts.values())[-1]
    return listed(f"{n} {color}" for color, n in counts.items()) + (
        " die" if last == 1 else " dice"
    )
