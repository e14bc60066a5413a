"""Handfuls of colored dice, in order and in words."""

from collections import Counter
from collections.abc import Iterable

from rules.blood_and_bile import TRAIT_OF
from table.views.wording import listed


def in_order(colors: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(colors, key=lambda color: (color not in TRAIT_OF, color)))


def colors_text(colors: Iterable[str]) -> str:
    """Such as "1 blue and 2 red dice"."""
    counts = Counter(in_order(colors))
    if not counts:
        return "no dice"
    last = list(counts.values())[-1]
    return listed(f"{n} {color}" for color, n in counts.items()) + (
        " die" if last == 1 else " dice"
    )
