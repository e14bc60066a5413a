"""A roll with the frame that it was read from, and a roll as programs are given it."""

from dataclasses import dataclass
from typing import NamedTuple

from rules.dice import Reading, Roll
from vision.seen import Image


class PicturedRoll(NamedTuple):
    roll: Roll
    image: Image


@dataclass(frozen=True)
class WatchedRoll:
    time: float
    """When it was decided, in seconds since the first frame."""
    dice: tuple[Reading, ...]
    """The thrown dice, left to right."""
    unclear: tuple[Reading, ...]
    """Dice that may have been thrown with them, or only knocked."""
    rested: float
    """The second of the frame that was read."""

    def __str__(self) -> str:
        kinds = {"": self.dice, "thrown or only moved? ": self.unclear}
        lines = (words + ", ".join(map(str, dice)) for words, dice in kinds.items() if dice)
        return "\n".join(f"{self.time:7.2f} s  {line}" for line in lines)

    def to_json(self) -> dict[str, object]:
        """A line of `replay --json`."""
        return {
            "time": self.time,
            "rested": self.rested,
            "dice": [die.to_json() for die in self.dice],
            "unclear": [die.to_json() for die in self.unclear],
        }
