"""What a die shows, before any game interprets it."""

from dataclasses import dataclass
from enum import StrEnum


class Face(StrEnum):
    """What is printed on top. The charm is any emblem in place of a number."""

    ONE = "1"
    TWO = "2"
    THREE = "3"
    FOUR = "4"
    FIVE = "5"
    SIX = "6"
    CHARM = "charm"


class Color(StrEnum):
    """The color of a die's body."""

    BLUE = "blue"
    GREEN = "green"
    RED = "red"
    OTHER = "other"


class Doubt(StrEnum):
    """What a reading is unsure of. `DIE` means that it may be no die at all."""

    FACE = "face"
    COLOR = "color"
    COCKED = "cocked"
    DIE = "die"


@dataclass(frozen=True)
class Die:
    face: Face
    color: Color = Color.OTHER

    @property
    def name(self) -> str:
        """Such as "red 4", or just "4" for a die of another color."""
        return self.face.value if self.color is Color.OTHER else f"{self.color} {self.face}"
