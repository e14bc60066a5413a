"""A profile: what is known of one tray and one table's dice. `calibration/` works it out."""

import hashlib
import io
import json
from pathlib import Path
from typing import Annotated, Any, Literal

import cv2
import numpy as np
from PIL.JpegImagePlugin import JpegImageFile
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
)

from rules.dice import COLORS, FACES, SYMBOL_ON_ONE, SYMBOL_ON_SIX, Kind, Shape, Trait, Vocabulary
from vision.jpeg import decode_jpeg

VERSION = 2
# It takes what is taught without naming a set: corrections, confirmed symbols and version 1.
DEFAULT_SET = "My dice"
# A confirmed symbol is an example of one of these, which no set needs to list.
SYMBOL_KINDS = (SYMBOL_ON_SIX, SYMBOL_ON_ONE)
SIDES = 6
# The width and height of an example's picture.
KEPT_PX = 96
MAX_NAME_LENGTH = 80
MAX_FACE_NUMBER = 1000
MAX_EXAMPLES = 2000
MAX_CROP_BYTES = 20_000
# More than the most examples take, and far less than a video given by mistake.
MAX_PROFILE_BYTES = 64 * 1024 * 1024
# Each takes hundreds of bytes to parse and find fault with.
MAX_PROFILE_VALUES = 550_000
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
Name = Annotated[
    str,
    StringConstraints(
        min_length=1, max_length=MAX_NAME_LENGTH, pattern=r"^[^\x00-\x1f\x7f-\x9f]+$"
    ),
]
_NAME: TypeAdapter[str] = TypeAdapter(Name)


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


def _whole_picture(crop: bytes) -> bytes:
    try:
        # A few bytes can claim a size that fills the memory, so the header is looked at first.
        size = JpegImageFile(io.BytesIO(crop)).size if len(crop) <= MAX_CROP_BYTES else None
    except (OSError, SyntaxError):
        size = None
    if size != (KEPT_PX, KEPT_PX) or decode_jpeg(crop) is None:
        raise ValueError("a picture is damaged")
    return crop


class Example(Record):
    """What a person said of one picture of a die. A face or color of None was not spoken of."""

    id: str = Field(pattern=r"^[\w-]{1,80}$")
    origin: Origin
    face: Name | None = None
    color: Name | None = None
    is_die: bool = True
    kind: Name | None = None
    """The name of one of its set's kinds, or of one of `SYMBOL_KINDS`."""
    shape: Shape = Shape.D6
    crop: Annotated[bytes, AfterValidator(_whole_picture)] = Field(repr=False)
    """A JPEG from `vision.examples.cut_out`. No model's opinion of it is stored."""

    @property
    def is_numeral(self) -> bool:
        """Whether it shows one of the numbers of a die that is no d6."""
        return self.shape is not Shape.D6 and self.face in self.shape.faces


def _whole_kind(kind: Kind) -> Kind:
    for name in (kind.name, *kind.faces):
        _NAME.validate_python(name)
    if len(kind.sides) != SIDES or len(set(kind.sides)) != len(kind.faces):
        raise ValueError(f"a die has {SIDES} sides, and each face has one meaning")
    if any(abs(side.number or 0) > MAX_FACE_NUMBER for side in kind.sides):
        raise ValueError(f"a face counts as at most {MAX_FACE_NUMBER}")
    return kind


class DiceSet(Record):
    """Dice that are taught, put away and exported together."""

    name: Name
    put_away: bool = False
    kinds: tuple[Annotated[Kind, AfterValidator(_whole_kind)], ...] = ()
    colors: dict[Name, Trait | None] = {}
    """What each color stands for. One that is not listed keeps its usual meaning, or has none."""
    examples: tuple[Example, ...] = Field(default=(), max_length=MAX_EXAMPLES)
    """Oldest first."""

    def kind_of(self, example: Example) -> Kind | None:
        """With no kind named, a face that not every die has belongs to the first that has it."""
        if example.kind is None and example.face in FACES:
            return None
        having = (kind for kind in (*self.kinds, *SYMBOL_KINDS) if example.face in kind.faces)
        return next((kind for kind in having if example.kind in (None, kind.name)), None)


class Profile(Record):
    version: Literal[2] = 2
    tray: Tray | None = None
    sets: tuple[DiceSet, ...] = ()

    @property
    def sets_in_use(self) -> list[DiceSet]:
        return [dice for dice in self.sets if not dice.put_away]

    @property
    def examples(self) -> tuple[Example, ...]:
        """Those of the sets in use."""
        return tuple(example for dice in self.sets_in_use for example in dice.examples)

    @property
    def vocabulary(self) -> Vocabulary:
        """That of the sets in use."""
        sets, examples = self.sets_in_use, self.examples
        kinds = tuple(dict.fromkeys(kind for dice in sets for kind in dice.kinds))
        colors = dict(COLORS) | {e.color: COLORS.get(e.color) for e in examples if e.color}
        for dice in sets:
            colors |= dice.colors
        known = Vocabulary(kinds).faces
        faces = (e.face for e in examples if e.face and e.shape is Shape.D6)
        other_faces = dict.fromkeys(face for face in faces if face not in known)
        return Vocabulary(kinds, colors, tuple(other_faces))

    def set_named(self, name: str) -> DiceSet | None:
        return next((dice for dice in self.sets if dice.name == name), None)


def _from_version_1(fields: dict[str, Any]) -> dict[str, Any]:
    """It had one list of examples, each with the opinion of the model that `model` names."""
    del fields["model"]
    examples = fields["examples"]
    sets = [{"name": DEFAULT_SET, "examples": examples}] if examples != [] else []
    return {"version": 2, "tray": fields.get("tray"), "sets": sets}


def load_profile(path: Path) -> Profile:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_PROFILE_BYTES)
    except OSError as error:
        raise unusable(path, error) from error
    if content.count(b",") + content.count(b"{") > MAX_PROFILE_VALUES:
        raise unusable(path, ValueError("it holds too much"))
    return parse_profile(content, path)


def parse_profile(content: bytes | str, path: Path) -> Profile:
    """`path` is for the error's sake."""
    try:
        # Unlike pydantic, `json` takes whatever encoding an editor saved the file in.
        fields = json.loads(content)
        version, checksum = fields["version"], fields.pop("checksum", None)
        # As `hardware.small_file` works it out. Earlier releases wrote none.
        values = json.dumps(fields, sort_keys=True).encode()
        if checksum not in (None, hashlib.sha256(values).hexdigest()):
            raise ValueError("the checksum is wrong")
        if version > VERSION:
            raise ProfileError(f"The profile {path} is from a newer Charmtray: update this one.")
        if version == 1:
            fields = _from_version_1(fields)
        if "sets" not in fields:
            raise ValueError("it is some other file")
        return Profile.model_validate_json(json.dumps(fields))
    except (ValueError, RecursionError, LookupError, TypeError) as error:
        raise unusable(path, error) from error


def unusable(path: Path, cause: Exception) -> ProfileError:
    """The error to give for whatever went wrong in opening a profile."""
    if isinstance(cause, OSError):
        return ProfileError(
            f"The profile {path} cannot be read ({cause.strerror}): "
            "name one that the tray's page or `charmtray teach` made."
        )
    return ProfileError(
        str(cause)
        if isinstance(cause, ProfileError)
        else f"The profile {path} is damaged or is no profile: restore a copy, or make a new one."
    )
