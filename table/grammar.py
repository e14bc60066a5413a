"""Counts, lists and names in English, for refusals and for the views."""

from collections import Counter
from collections.abc import Iterable
from typing import Protocol


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def dice_count(number: int) -> str:
    return counted(number, "die", "dice")


def listed(items: Iterable[str]) -> str:
    *others, last = [*items] or [""]
    return f"{', '.join(others)} and {last}" if others else last


class Named(Protocol):
    @property
    def name(self) -> str: ...


def names(dice: Iterable[Named]) -> str:
    """Such as "the red 4 and the blue 2"."""
    return listed(f"the {die.name}" for die in dice)


def colors_text(colors: Iterable[str]) -> str:
    """Such as "1 blue and 2 red dice"."""
    counts = sorted(Counter(colors).items())
    if not counts:
        return "no dice"
    noun = "die" if counts[-1][1] == 1 else "dice"
    return f"{listed(f'{count} {color}' for color, count in counts)} {noun}"


def titled(character: str | None, title: str | None) -> str:
    """Such as "Soot's Big & Strong"."""
    return f"{character}'s {title}" if character else title or ""
