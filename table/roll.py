"""A settled tray, as it is handed to the table."""

from enum import StrEnum

from pydantic import Field

from rules.dice import Color, Doubt, Face
from table.limits import MAX_TRAY_DICE
from table.model import Model, Token

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in the pixels of `Roll.picture_size`."""


class Source(StrEnum):
    CAMERA = "camera"
    PHOTO = "photo"
    TYPED = "typed"
    SIMULATED = "simulated"
    VIDEO = "video"


class Motion(StrEnum):
    """What happened to a die since the tray last settled."""

    THROWN = "thrown"
    LYING = "lying"
    MOVED = "moved"
    UNCLEAR = "unclear"


class RolledDie(Model):
    face: Face
    color: Color = Color.OTHER
    tray_id: Token | None = None
    """Follows a die while it stays in the tray, and is never used for another, even after a
    restart. A die thrown again may keep it or get a new one. Photos and typed dice have none."""
    motion: Motion = Motion.THROWN
    confidence: float = Field(default=1.0, ge=0, le=1)
    doubts: tuple[Doubt, ...] = ()
    runner_up_face: Face | None = None
    runner_up_color: Color | None = None
    box: Box | None = None


class Roll(Model):
    id: Token
    """Never used twice. A roll that is handed in again counts once."""
    source: Source
    dice: tuple[RolledDie, ...] = Field(max_length=MAX_TRAY_DICE)
    """Every die in the tray, thrown or not, left to right."""
    taken_out: tuple[Token, ...] = ()
    """The tray ids that left since the last roll."""
    picture_id: Token | None = None
    picture_size: tuple[int, int] | None = None
    """Width and height."""
