"""A profile: what is known of one tray and one table's dice. `calibration/` works it out."""

import json
from pathlib import Path
from typing import Annotated, Literal

import cv2
import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from rules.dice import Color, Face

VERSION = 1
# Far more than the most examples take, and far less than a video given by mistake.
MAX_PROFILE_BYTES = 32 * 1024 * 1024
# Of the frame. Corners that enclose less were dragged together by accident.
LEAST_TRAY_SHARE = 0.01

Share = Annotated[float, Field(ge=0, le=1)]
Point = tuple[Share, Share]
"""Shares of the frame's width and height."""
Gain = Annotated[float, Field(ge=0.1, le=10)]
Signed = Annotated[float, Field(ge=-1, le=1)]
Level = Annotated[int, Field(ge=0, le=255)]
Length = Annotated[int, Field(ge=1, le=100_000)]
Bgr = tuple[float, float, float]
NEUTRAL: Bgr = (1, 1, 1)
Origin = Literal["lesson", "correction", "folder"]


class ProfileError(ValueError):
    """Its message is one sentence with the cause and the cure."""


def _enclosing(corners: tuple[Point, ...]) -> tuple[Point, ...]:
    outline = np.array(corners, np.float32)
    if not cv2.isContourConvex(outline) or cv2.contourArea(outline) < LEAST_TRAY_SHARE:
        raise ValueError("put one on each corner of the tray, so that the lines do not cross")
    return corners


Corners = Annotated[
    tuple[Point, ...], Field(min_length=4, max_length=4), AfterValidator(_enclosing)
]


class Record(BaseModel):
    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, ser_json_bytes="base64", val_json_bytes="base64"
    )


class LockedSettings(Record):
    """As `hardware.source.CameraSettings`."""

    exposure_us: int | None = None
    gain: float | None = None
    color_gains: tuple[float, float] | None = None
    color_temperature: float | None = None
    focus: float | None = None
    mains_hz: int | None = Field(default=None, ge=50, le=60)


class FlatDie(Record):
    """How a die that lay flat was seen. Both are as `vision.cocked` measures them."""

    position: tuple[Signed, Signed]
    lean: tuple[Signed, Signed]


class Tray(Record):
    camera: str
    frame_size: tuple[Length, Length]
    """Width and height. A picture of another size is not of this tray."""
    corners: Corners
    die_px: float = Field(ge=4, le=10_000)
    """The side of a die's top face."""
    white_gains: tuple[Gain, Gain, Gain] = NEUTRAL
    """What blue, green and red are multiplied by to make paper gray."""
    settings: LockedSettings = LockedSettings()
    flat_dice: tuple[FlatDie, ...] = ()
    walls: tuple[Level, ...] = ()
    """How its walls looked, as `calibration.drift` samples them."""

    def fits(self, shape: tuple[int, ...]) -> bool:
        return (shape[1], shape[0]) == self.frame_size


class Impression(Record):
    """What one model makes of a crop. Chances follow FACES and COLORS."""

    embedding: tuple[Signed, ...]
    faces: tuple[Share, ...] = Field(min_length=len(Face), max_length=len(Face))
    colors: tuple[Share, ...] = Field(min_length=len(Color), max_length=len(Color))
    die: Share
    body: tuple[Share, Share, Share]
    """The color of the die's body, in BGR."""


class Example(Record):
    """A person's word on one crop. A face or color of None was not spoken of."""

    id: str = Field(pattern=r"^[\w-]{1,80}$")
    origin: Origin
    face: Face | None = None
    color: Color | None = None
    is_die: bool = True
    crop: bytes = Field(repr=False)
    """A JPEG from `vision.examples.cut_out`, from which a new model learns it again."""
    impression: Impression = Field(repr=False)


class Profile(Record):
    version: Literal[1] = 1
    model: str = ""
    """The fingerprint of the classifier that the examples' impressions come from."""
    tray: Tray | None = None
    examples: tuple[Example, ...] = ()
    """Oldest first."""


def load_profile(path: Path) -> Profile:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_PROFILE_BYTES)
    except OSError as error:
        raise ProfileError(
            f"The profile {path} cannot be read ({error.strerror}): "
            "name one that the tray's page or `charmtray teach` made."
        ) from error
    damaged = f"The profile {path} is damaged or is no profile: restore a copy, or make a new one."
    try:
        # Unlike pydantic, `json` takes whatever encoding an editor saved the file in.
        fields = json.loads(content)
        version = fields["version"]
    except (ValueError, RecursionError, LookupError, TypeError) as error:
        raise ProfileError(damaged) from error
    if isinstance(version, int) and version > VERSION:
        raise ProfileError(f"The profile {path} is from a newer Charmtray: update this one.")
    try:
        if not {"model", "examples"} <= fields.keys():
            raise ProfileError(damaged)
        return Profile.model_validate_json(json.dumps(fields))
    except ValidationError as error:
        raise ProfileError(damaged) from error
