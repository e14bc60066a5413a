"""A throw or a photo that is shown on the page, where players can tap a die that was missed."""

import secrets
import statistics
from dataclasses import dataclass, field

from pydantic import BaseModel

from calibration.profile_file import ProfileFile
from rules.dice import Box, Doubt, Reading, Source
from vision.profile import Profile
from vision.reader import Reader
from vision.seen import Image

# Two finds that are nearer than this, in sides, are one die.
SAME_DIE_SIDES = 0.5


def new_id() -> str:
    return secrets.token_hex(8)


class SceneView(BaseModel, frozen=True):
    id: str
    size: tuple[int, int]
    found: list[Box]
    """The dice that need no tap."""


@dataclass(eq=False)
class Scene:
    source: Source
    file: ProfileFile
    """The profile that its dice belong in."""
    read_with: Profile
    jpeg: bytes
    size: tuple[int, int]
    dice: list[Reading]
    id: str = field(default_factory=new_id)

    def die_near(self, reader: Reader, image: Image, x: float, y: float) -> Reading:
        """At these shares of the picture."""
        sides = [die.square.side for die in self.dice if Doubt.DIE not in die.doubts]
        side = statistics.median(sides) if sides else None
        return reader.die_near(image, x * self.size[0], y * self.size[1], side)

    def position_of(self, die: Reading) -> int:
        """That of the die that lies there. If there is none, it is added."""
        for at, found in enumerate(self.dice):
            if found.square.sides_apart(die.square) < SAME_DIE_SIDES:
                return at
        self.dice.append(die)
        return len(self.dice) - 1

    def view(self, found: list[int]) -> SceneView:
        boxes = [self.dice[at].square.box for at in found]
        return SceneView(id=self.id, size=self.size, found=boxes)
