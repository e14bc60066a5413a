"""A throw or a photo that a lesson was shown, in which players can tap a die that was missed."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from calibration.lessons.draft import FacePicture, new_id
from calibration.profile_file import ProfileFile
from rules.dice import UNREAD, Doubt, Reading, Shape
from vision.jpeg import encode_jpeg
from vision.profile import NEUTRAL, Bgr
from vision.reader import Reader
from vision.seen import Image

# Two finds that are nearer than this, in sides, are one die.
SAME_DIE_SIDES = 0.5


@dataclass(eq=False)
class Scene:
    file: ProfileFile
    """The profile that its dice belong in."""
    jpeg: bytes
    size: tuple[int, int]
    white_gains: Bgr
    dice: list[Reading]
    is_throw: bool = False
    taken: dict[int, FacePicture | None] = field(default_factory=dict)
    """By position in `dice`. None for a die of which the lesson had pictures enough."""
    id: str = field(default_factory=new_id)

    @classmethod
    def of(
        cls, file: ProfileFile, image: Image, dice: Sequence[Reading], white_gains: Bgr = NEUTRAL
    ) -> Self:
        return cls(file, encode_jpeg(image), (image.shape[1], image.shape[0]), white_gains, [*dice])

    def die_near(self, reader: Reader, image: Image, x: float, y: float) -> Reading:
        """At these shares of the picture. What a person taps is a d6, whatever it looks like."""
        sides = [die.square.side for die in self.dice if _is_d6(die)]
        side = statistics.median(sides) if sides else None
        die = reader.die_near(image, x * self.size[0], y * self.size[1], side)
        if die.shape is Shape.D6:
            return die
        return replace(die, shape=Shape.D6, face=UNREAD, doubts=(*die.doubts, Doubt.FACE))

    def place(self, die: Reading) -> int:
        """Put it among the dice, instead of any that was found there. Gives its position."""
        for at, found in enumerate(self.dice):
            if found.square.sides_apart(die.square) < SAME_DIE_SIDES:
                self.dice[at] = die
                return at
        self.dice.append(die)
        return len(self.dice) - 1


def _is_d6(die: Reading) -> bool:
    return die.shape is Shape.D6 and Doubt.DIE not in die.doubts
