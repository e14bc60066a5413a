"""The note that is kept with a roll's picture: what was read in it, and where."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from calibration.teaching import Label
from rules.dice import Motion, Reading, Shape, Source, Square
from vision.profile import Length
from vision.roll import PicturedRoll

# Several times what a tray full of dice takes.
MAX_NOTE_BYTES = 256 * 1024

Edge = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]


class PicturedDie(BaseModel, frozen=True, allow_inf_nan=False):
    box: tuple[Edge, Edge, Edge, Edge]
    shape: Shape = Shape.D6
    face: str
    color: str
    sure: bool = False
    status: Motion
    place: Square | None = None
    """The second release kept it only with recordings."""
    word: Label | None = None
    """What was said of it in a lesson."""

    @classmethod
    def of(cls, die: Reading, word: Label | None = None) -> Self:
        read = die.to_json() | {"box": die.box or die.square.box}
        return cls.model_validate(read | {"status": die.motion, "place": die.square, "word": word})

    @model_validator(mode="before")
    @classmethod
    def _from_second_release(cls, fields: Any) -> Any:
        """Its recordings had the reading apart, the place as a list and the box already scaled."""
        match fields:
            case {
                "read": {"box": [left, top, int(right), int(bottom)]} as read,
                "place": [x, y, side, angle],
            }:
                place = {"x": x, "y": y, "side": side, "angle": angle}
                return {**fields, **read, "box": (left, top, right - 1, bottom - 1), "place": place}
        return fields

    def scaled(self, scale: float) -> Self:
        left, top, right, bottom = (math.floor(edge * scale) for edge in self.box)
        place = self.place and self.place.scaled(scale)
        return self.model_copy(update={"box": (left, top, right + 1, bottom + 1), "place": place})


class Picture(BaseModel, frozen=True):
    """What the reader saw in a roll's picture, in pixels of `width` by `height`."""

    version: Literal[1] = 1
    roll: str
    source: Source
    width: Length
    height: Length
    dice: list[PicturedDie]
    campaign: int | None = None
    """Where it was thrown. None in a lesson, and in what the first two releases kept."""

    @classmethod
    def of(cls, pictured: PicturedRoll, campaign: int) -> Self:
        roll, (height, width) = pictured.roll, pictured.image.shape[:2]
        dice = [PicturedDie.of(die) for die in roll.dice]
        return cls(
            roll=roll.id,
            source=roll.source,
            width=width,
            height=height,
            dice=dice,
            campaign=campaign,
        )

    def scaled_to(self, width: int, height: int) -> Self:
        dice = [die.scaled(width / self.width) for die in self.dice]
        return self.model_copy(update={"width": width, "height": height, "dice": dice})


def parse_note(note: bytes, roll_id: str) -> Picture:
    """Raises `ValueError`."""
    picture = Picture.model_validate_json(note) if len(note) <= MAX_NOTE_BYTES else None
    if picture is None or picture.roll != roll_id:
        raise ValueError("that is not the roll's note")
    return picture


def merged(shown: Picture | None, recorded: Picture) -> Picture:
    """The second release's two notes: only the recording's had the places, and only the page's
    was in the table's pixels."""
    if shown is None:
        return recorded
    pairs = zip(shown.dice, recorded.scaled_to(shown.width, shown.height).dice, strict=True)
    dice = [die.model_copy(update={"place": other.place}) for die, other in pairs]
    return shown.model_copy(update={"dice": dice})
