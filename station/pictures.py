"""Each roll's picture, kept by roll id within a cap on the disk that they take."""

import re
import shutil
import threading
from collections import OrderedDict
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import cv2
from cv2.typing import MatLike
from pydantic import BaseModel, ValidationError

from hardware.files import write_atomically
from rules.dice import Source
from vision.jpeg import decode_jpeg, encode_jpeg
from vision.roll import PicturedRoll
from vision.seen import Image

# Some thousands of rolls: many evenings, and a small part of the smallest SD card.
CAP_BYTES = 256 * 1024 * 1024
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


class Picture(BaseModel, frozen=True):
    """What the reader saw in a roll's picture. Boxes are in pixels of `width` by `height`."""

    version: Literal[1] = 1
    roll: str
    source: Source
    width: int
    height: int
    dice: list[dict[str, Any]]

    @classmethod
    def of(cls, pictured: PicturedRoll) -> "Picture":
        roll, (height, width) = pictured.roll, pictured.image.shape[:2]
        dice = [{"status": die.motion, **die.to_json()} for die in roll.dice]
        return cls(roll=roll.id, source=roll.source, width=width, height=height, dice=dice)


def to_jpeg(image: Image) -> bytes:
    """The image at no more than the size that a page shows."""
    height, width = image.shape[:2]
    scale = LONGEST_SIDE_PX / max(height, width)
    small: MatLike = image
    if scale < 1:
        size = (max(1, round(width * scale)), max(1, round(height * scale)))
        # Averaging is several times slower, and only shows when shrinking by more than half.
        method = cv2.INTER_LINEAR if scale > 0.5 else cv2.INTER_AREA
        small = cv2.resize(image, size, interpolation=method)
    return encode_jpeg(small, JPEG_QUALITY)


class Pictures:
    """Drops the oldest first. Safe from any thread."""

    def __init__(self, folder: Path, cap_bytes: int = CAP_BYTES) -> None:
        self._folder = folder
        self._cap_bytes = cap_bytes
        self._lock = threading.Lock()
        self._newest: tuple[Picture, bytes] | None = None
        self._kept: OrderedDict[str, tuple[int, int]] = OrderedDict()
        """For each roll, oldest first: its files' number and their size in bytes."""
        self._bytes = 0
        self._last_number = 0
        self._find_kept()

    def keep(self, picture: Picture, jpeg: bytes) -> bool:
        """Whether it reached the disk. The newest picture can be fetched even if it did not."""
        description = picture.model_dump_json().encode()
        size = len(jpeg) + len(description)
        with self._lock:
            if picture.roll in self._kept:
                # A photo that is sent again counts once, and so is kept once.
                return True
            self._newest = (picture, jpeg)
            try:
                if not self._make_room(size):
                    return False
                self._last_number += 1
                self._note(picture.roll, self._last_number, size)
                write_atomically(self._path(picture.roll, "jpg"), jpeg, durable=False)
                write_atomically(self._path(picture.roll, "json"), description, durable=False)
            except OSError:
                self._drop(picture.roll)
                return False
            return True

    def rolls(self) -> list[str]:
        """The ids of those on the disk, oldest first."""
        with self._lock:
            return list(self._kept)

    def picture(self, roll_id: str) -> Picture | None:
        with self._lock:
            if self._newest and self._newest[0].roll == roll_id:
                return self._newest[0]
            try:
                return Picture.model_validate_json(self._read(roll_id, "json") or b"")
            except ValidationError:
                return None

    def jpeg(self, roll_id: str) -> bytes | None:
        with self._lock:
            if self._newest and self._newest[0].roll == roll_id:
                return self._newest[1]
            return self._read(roll_id, "jpg")

    def close_up(self, roll_id: str, index: int) -> bytes | None:
        """The part of a roll's picture round one of its dice."""
        picture, jpeg = self.picture(roll_id), self.jpeg(roll_id)
        image = decode_jpeg(jpeg) if jpeg else None
        if picture is None or image is None or not 0 <= index < len(picture.dice):
            return None
        scale = image.shape[1] / picture.width
        left, top, right, bottom = (edge * scale for edge in picture.dice[index]["box"])
        side = max(2, round(CLOSE_UP_BOXES * max(right - left, bottom - top)))
        part = cv2.getRectSubPix(image, (side, side), ((left + right) / 2, (top + bottom) / 2))
        shown = cv2.resize(part, (CLOSE_UP_PX, CLOSE_UP_PX), interpolation=cv2.INTER_CUBIC)
        return encode_jpeg(shown, JPEG_QUALITY)

    def room_bytes(self) -> int:
        """How much more can be kept before the oldest have to go."""
        with self._lock:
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
