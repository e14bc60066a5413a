"""Small pieces of the sentences that players read."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Protocol

from rules.charm import has_number
from rules.dice import Die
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


def reroll_note(earlier_face: str) -> str:
    return f"Rerolled from {earlier_face}"


def shown_chance(chance: Fraction) -> Chance:
    percent = f"{float(chance):.0%}"
    if percent == "100%" and chance < 1:
        percent = ">99%"
    elif percent == "0%" and chance > 0:
        percent = "<1%"
    return Chance(fraction=str(chance), percent=percent, value=float(chance))


def plain_headline(dice: Sequence[Die], total: int) -> str:
    if not dice or any(map(has_number, dice)):
        return f"Total {total}"
    faces = Counter(die.face for die in dice).most_common()
    # More would not fit, and each die has its name beneath it.
    if len(faces) > 3:
        return dice_count(len(dice))
    return ", ".join(f"{count} {face}" for face, count in faces)
