"""Counts, lists and names in English, for refusals and for the views."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Protocol

from rules.dice import OTHER, Die, Shape

MOST_LISTED = 10
"""More dice than this are counted, not listed."""


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def dice_count(number: int) -> str:
    return counted(number, "die", "dice")


def listed(items: Iterable[str]) -> str:
    *others, last = [*items] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def a(name: str) -> str:
    """Such as "a 4" or "an 8"."""
    return f"an {name}" if re.match(r"[aeiou8]|1[18]\b", name, re.IGNORECASE) else f"a {name}"


def in_sentence(words: str) -> str:
    return words[:1].lower() + words[1:]


class Shown(Protocol):
    """A die in any of its forms."""

    @property
    def face(self) -> str: ...
    @property
    def color(self) -> str: ...
    @property
    def shape(self) -> Shape: ...


class Subject(Protocol):
    """A check, or its line in the log."""

    @property
    def minds_color(self) -> bool: ...


def called(die: Shown, within: Subject | None) -> str:
    """A die in a sentence. It has a color only where that matters to the game."""
    color = die.color if within and within.minds_color else OTHER
    return Die(die.face, color, shape=die.shape).name


def names(dice: Iterable[Shown], within: Subject | None = None) -> str:
    """Such as "the 4 and the 2", or "the red 4 and the blue 2"."""
    return listed(f"the {called(die, within)}" for die in dice)


def dice_text(dice: Collection[Shown], within: Subject | None) -> str:
    """Such as "a 4", "4, 2 and 6" or "60 dice"."""
    if len(dice) > MOST_LISTED:
        return dice_count(len(dice))
    text = listed(called(die, within) for die in dice)
    return a(text) if len(dice) == 1 else text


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
