"""What stands under each heading of a rule's file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rules.dice import Shape
from rules.roll_rules.formula import WORDS, Formula, Value
from rules.roll_rules.limits import MAX_NUMBER, MAX_TEXT
from rules.roll_rules.saying import BLANK_TO_FILL, label_of


class SettingError(Exception):
    """An input that the rule lacks, or a value that it cannot have."""


@dataclass(frozen=True)
class Input:
    name: str
    label: str
    type: Literal["number", "switch", "color", "choice"]
    default: Value
    min: int = -MAX_NUMBER
    max: int = MAX_NUMBER
    choices: tuple[str, ...] = ()

    def accept(self, given: Value) -> Value:
        """The value, which may be given as people type it."""
        text = str(given).strip().casefold().replace("\N{MINUS SIGN}", "-")
        match self.type:
            case "number":
                if re.fullmatch(r"[+-]?[0-9]{1,9}", text) and self.min <= int(text) <= self.max:
                    return int(text)
                cure = f"a whole number from {self.min} to {self.max}"
            case "switch":
                words = WORDS | {"on": True, "1": True, "off": False, "0": False}
                if text in words:
                    return words[text]
                cure = "yes or no"
            case "choice":
                if text in self.choices:
                    return text
                cure = f"one of {', '.join(self.choices)}"
            case "color":
                if isinstance(given, str) and 0 < len(text) <= MAX_TEXT:
                    return text
                cure = "the name of a color"
        raise SettingError(f"{self.name} cannot be {str(given)[:MAX_TEXT]!r}: give {cure}")


@dataclass(frozen=True, eq=False)
class Outcome:
    id: str
    success: bool
    say: str
    """With blanks such as {hits}."""
    when: Formula | None

    @property
    def label(self) -> str:
        """Its name before any dice are thrown."""
        return label_of(self.id) if BLANK_TO_FILL.search(self.say) else self.say


@dataclass(frozen=True)
class RerollRule:
    name: str
    times: Formula | None
    """None in a rule that has no rerolls."""
    which: Formula | None
    """The dice that may be thrown again. None for any."""
    all: bool
    """Whether all of those go together, or the player picks among them."""


@dataclass(frozen=True, eq=False)
class Step:
    """A rule's first throw, or one that the result so far may call for."""

    name: str
    shapes: tuple[Shape, ...] = ()
    """The shapes of its dice, each of which it needs. With none, any will do."""
    by: str = ""
    """Who throws, such as "Defender", unless it is the player whose roll it is."""
    dice: Formula | None = None
    """How many it calls for, where 0 skips it. None for the first throw."""
    say: str = ""
    repeat: bool = False
    optional: bool = False
    """The player may stop instead, which ends the roll."""

    @property
    def label(self) -> str:
        return "First throw" if self.name == "first" else label_of(self.name)

    @property
    def shapes_in_words(self) -> str:
        shapes = list(dict.fromkeys(self.shapes or [Shape.D6]))
        return " and ".join(f"a {one}" for one in shapes) if shapes[1:] else f"{shapes[0]}s"

    def shapes_of(self, count: int, usual: Shape = Shape.D6) -> list[Shape]:
        """Those of so many dice. They are of the `usual` one if it lists none."""
        shapes = self.shapes or (usual,)
        return [shapes[at % len(shapes)] for at in range(count)]

    def takes(self, shapes: Sequence[Shape]) -> bool:
        """Whether a whole throw may be of these."""
        thrown, listed = set(shapes), set(self.shapes)
        return not listed or thrown == listed or (thrown < listed and len(shapes) < len(listed))


@dataclass(frozen=True)
class Scoring:
    tally: str
    """It is added to the player's score."""
    goal: Formula | None
    """The first to reach this score wins."""
    passes: Formula
    """Whether a finished roll passes the turn."""
