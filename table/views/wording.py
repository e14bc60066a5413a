"""Small pieces of the sentences that players read."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Protocol

from table.views.models import Chance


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


def shown_chance(chance: Fraction) -> Chance:
    percent = f"{float(chance):.0%}"
    if percent == "100%" and chance < 1:
        percent = ">99%"
    elif percent == "0%" and chance > 0:
        percent = "<1%"
    return Chance(fraction=str(chance), percent=percent, value=float(chance))
