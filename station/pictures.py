"""Pictures of rolls with notes of what was read, kept within a cap on the disk that they take."""

import math
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, Self

import cv2
import numpy as np
from pydantic import BaseModel, ValidationError, model_validator

from calibration.teaching import Label
from hardware.files import write_atomically
from rules.dice import Box, Motion, Reading, Shape, Source, Square
from vision.jpeg import decode_jpeg, encode_jpeg
from vision.profile import Length
from vision.roll import PicturedRoll
from vision.seen import Image

# Some thousands of rolls: many evenings, and a small part of the smallest SD card.
CAP_BYTES = 256 * 1024 * 1024
# About a thousand throws at the full size of a Pi camera.
RECORDINGS_CAP_BYTES = 400 * 1024 * 1024
# Pictures never take the last of the disk, which the journal needs more.
KEEP_FREE_BYTES = 64 * 1024 * 1024
# Fills the picture's place on a tablet.
LONGEST_SIDE_PX = 1024
JPEG_QUALITY = 80
# A close-up's side: in sides of the die's box, and as it is sent.
CLOSE_UP_BOXES = 1.2
CLOSE_UP_PX = 192

# The number orders the files, since a Pi's clock cannot be trusted to.
FILE_NAME = re.compile(r"(\d+)-(\w+)\.(jpg|json)")


class PicturedDie(BaseModel, frozen=True, allow_inf_nan=False):
    box: Box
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
        """Its recordings had the reading apart, and the place as a list."""
        match fields:
            case {"read": dict(read), "place": [x, y, side, angle]}:
                return fields | read | {"place": {"x": x, "y": y, "side": side, "angle": angle}}
        return fields

    def scaled(self, scale: float) -> Self:
        left, top, right, bottom = (math.floor(edge * scale) for edge in self.box)
        at = self.place
        place = at and Square(at.x * scale, at.y * scale, at.side * scale, at.angle)
        return self.model_copy(update={"box": (left, top, right + 1, bottom + 1), "place": place})


class Picture(BaseModel, frozen=True):
    """What the reader saw in a roll's picture, in pixels of `width` by `height`."""

    version: Literal[1] = 1
    roll: str
    source: Source
    width: Length
    height: Length
    dice: list[PicturedDie]

    @classmethod
    def of(cls, pictured: PicturedRoll) -> Self:
        roll, (height, width) = pictured.roll, pictured.image.shape[:2]
        dice = [PicturedDie.of(die) for die in roll.dice]
        return cls(roll=roll.id, source=roll.source, width=width, height=height, dice=dice)

    def scaled_to(self, shape: tuple[int, ...]) -> Self:
        dice = [die.scaled(shape[1] / self.width) for die in self.dice]
        return self.model_copy(update={"width": shape[1], "height": shape[0], "dice": dice})


def shrunk(image: Image, longest_side_px: int) -> Image:
    height, width = image.shape[:2]
    scale = longest_side_px / max(height, width)
    if scale >= 1:
        return image
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    # Averaging is several times slower, and only shows when shrinking by more than half.
    method = cv2.INTER_LINEAR if scale > 0.5 else cv2.INTER_AREA
    return np.asarray(cv2.resize(image, size, interpolation=method), np.uint8)


def to_jpeg(image: Image) -> bytes:
    """The image at no more than the size that a page shows."""
    return encode_jpeg(shrunk(image, LONGEST_SIDE_PX), JPEG_QUALITY)


class Pictures:
    """Drops the oldest first. One thread may `keep`, and any may read."""

    def __init__(self, folder: Path, cap_bytes: int = CAP_BYTES) -> None:
        self._folder = folder
        self._cap_bytes = cap_bytes
        self._newest: tuple[Picture, bytes] | None = None
        self._kept: dict[str, tuple[int, int]] = {}
        """For each roll, oldest first: its files' number and their size in bytes."""
        self._bytes = 0
        self._last_number = 0
        self._find_kept()

    @property
    def count(self) -> int:
        return len(self._kept)

    def keep(self, picture: Picture, jpeg: bytes) -> bool:
        """Whether it reached the disk. The newest picture can be fetched even if it did not."""
        if picture.roll in self._kept:
            # A photo that is sent again counts once, and so is kept once.
            return True
        self._newest = (picture, jpeg)
        note = picture.model_dump_json().encode()
        try:
            if not self._make_room(size := len(jpeg) + len(note)):
                return False
            self._last_number += 1
            self._note(picture.roll, self._last_number, size)
            write_atomically(self._path(picture.roll, "jpg"), jpeg, durable=False)
            write_atomically(self._path(picture.roll, "json"), note, durable=False)
        except OSError:
            self._drop(picture.roll)
            return False
        return True

    def rolls(self) -> list[str]:
        """The ids of those on the disk, oldest first."""
        return list(self._kept)

    def picture(self, roll_id: str) -> Picture | None:
        if (newest := self._newest) and newest[0].roll == roll_id:
            return newest[0]
        try:
            return Picture.model_validate_json(self._read(roll_id, "json") or b"")
        except ValidationError:
            return None

    def jpeg(self, roll_id: str) -> bytes | None:
        if (newest := self._newest) and newest[0].roll == roll_id:
            return newest[1]
        return self._read(roll_id, "jpg")

    def each(self, roll_ids: Iterable[str]) -> Iterator[tuple[Picture, bytes]]:
        """Those of them that are kept whole."""
        for roll_id in roll_ids:
            if (picture := self.picture(roll_id)) and (jpeg := self.jpeg(roll_id)):
                yield picture, jpeg

    def close_up(self, roll_id: str, index: int) -> bytes | None:
        """The part of a roll's picture round one of its dice."""
        picture, jpeg = self.picture(roll_id), self.jpeg(roll_id)
        image = decode_jpeg(jpeg) if jpeg else None
        if picture is None or image is None or not 0 <= index < len(picture.dice):
            return None
        scale = image.shape[1] / picture.width
        left, top, right, bottom = (edge * scale for edge in picture.dice[index].box)
        side = round(np.clip(CLOSE_UP_BOXES * max(right - left, bottom - top), 2, max(image.shape)))
        part = cv2.getRectSubPix(image, (side, side), ((left + right) / 2, (top + bottom) / 2))
        shown = cv2.resize(part, (CLOSE_UP_PX, CLOSE_UP_PX), interpolation=cv2.INTER_CUBIC)
        return encode_jpeg(shown, JPEG_QUALITY)

    def room_bytes(self) -> int:
        """How much more can be kept before the oldest have to go."""
        try:
            return self._allowed_bytes() - self._bytes
        except OSError:
            return 0

    def _allowed_bytes(self) -> int:
        self._folder.mkdir(exist_ok=True)
        free = shutil.disk_usage(self._folder).free
        return min(self._cap_bytes, self._bytes + free - KEEP_FREE_BYTES)

    def _make_room(self, size: int) -> bool:
        allowed = self._allowed_bytes()
        if size > allowed:
            return False
        while self._bytes + size > allowed:
            self._drop(next(iter(self._kept)))
        return True

    def _note(self, roll_id: str, number: int, size: int) -> None:
        self._kept[roll_id] = (number, self._kept.get(roll_id, (0, 0))[1] + size)
        self._bytes += size

    def _drop(self, roll_id: str) -> None:
        if roll_id in self._kept:
            for kind in ("json", "jpg"):
                with suppress(OSError):
                    self._path(roll_id, kind).unlink()
            self._bytes -= self._kept.pop(roll_id)[1]

    def _path(self, roll_id: str, kind: str) -> Path:
        return self._folder / f"{self._kept[roll_id][0]:09}-{roll_id}.{kind}"

    def _read(self, roll_id: str, kind: str) -> bytes | None:
        try:
            # A power cut can leave a file empty.
            return self._path(roll_id, kind).read_bytes() or None
        except (KeyError, OSError):
            return None

    def _find_kept(self) -> None:
        for path in sorted(self._folder.glob("*")):
            with suppress(OSError):
                if named := FILE_NAME.fullmatch(path.name):
                    self._last_number = int(named[1])
                    self._note(named[2], self._last_number, path.stat().st_size)
                elif path.suffix == ".draft":
                    path.unlink()
