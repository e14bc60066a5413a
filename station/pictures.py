"""The pictures of rolls, each with a note of what was read, within a cap on the disk they take."""

import io
import math
import shutil
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

import cv2
import numpy as np
import PIL.Image
from pydantic import BaseModel, Field, model_validator

from calibration.teaching import Label
from hardware import damage
from rules.dice import Motion, Reading, Shape, Source, Square
from station.picture_files import Part, PictureFiles
from vision.jpeg import decode_jpeg, encode_jpeg
from vision.profile import Length
from vision.roll import PicturedRoll
from vision.seen import Image

PAGE: Part = "jpg"
"""A picture at the size that a page shows."""
FULL: Part = "full.jpg"
"""A recorded throw, to teach from and to export."""
NOTE: Part = "json"

# Some thousands of rolls with their notes, and about a thousand throws under a Pi camera.
CAP_BYTES = {PAGE: 256 * 1024 * 1024, FULL: 400 * 1024 * 1024}
# Several times what a tray full of dice takes.
MAX_NOTE_BYTES = 256 * 1024
# Of each size. All of them would keep an SD card busy for a minute.
CHECKED_AT_START = 30
# Pictures never take the last of the disk, which the journal needs more.
KEEP_FREE_BYTES = 64 * 1024 * 1024
# Fills the picture's place on a tablet.
LONGEST_SIDE_PX = 1024
JPEG_QUALITY = 80
# A close-up's side: in sides of the die's box, and as it is sent.
CLOSE_UP_BOXES = 1.2
CLOSE_UP_PX = 192

DAMAGED = "A roll's picture was damaged or missing, and is set aside. The roll itself still counts."

Edge = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]
Content = TypeVar("Content")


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


def size_of(jpeg: bytes) -> tuple[int, int]:
    """Its width and height, by its header alone. Raises `ValueError`."""
    try:
        with PIL.Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as image:
            return image.size
    except (OSError, PIL.Image.DecompressionBombError) as error:
        raise ValueError("that is no picture of a roll") from error


def is_page_sized(jpeg: bytes) -> bool:
    """A small file can claim more pixels than there is memory for."""
    with suppress(ValueError):
        return max(size_of(jpeg)) <= LONGEST_SIDE_PX
    return False


class Pictures:
    """A roll has one note, and its picture in either size or both. Of each size, the oldest go
    first. Safe from any thread."""

    def __init__(self, folder: Path) -> None:
        self._files = PictureFiles(folder)
        self._lock = threading.RLock()
        self._newest: tuple[Picture, bytes] | None = None
        self._take_in(PictureFiles(folder.with_name("fixtures")))
        pictured = {*self.rolls(PAGE), *self.rolls(FULL)}
        for roll_id in pictured.symmetric_difference(self.rolls(NOTE)):
            self._set_aside(roll_id, NOTE)

    def rolls(self, size: Part = PAGE) -> list[str]:
        """The ids of those on the disk, oldest first."""
        return self._files.rolls(size)

    def keep(self, picture: Picture, jpeg: bytes, size: Part = PAGE) -> bool:
        """Whether it reached the disk. The newest picture can be shown even if it did not."""
        note = picture.model_dump_json().encode()
        with self._lock:
            if self._files.has(picture.roll, size):
                # A photo that is sent again counts once, and so is kept once.
                return True
            if size == PAGE:
                self._newest = (picture, jpeg)
            try:
                if not self._make_room(size, len(jpeg) + len(note)):
                    return False
                self._files.write(picture.roll, size, jpeg)
                if not self._files.has(picture.roll, NOTE):
                    self._files.write(picture.roll, NOTE, note)
            except OSError:
                self._drop(picture.roll, size)
                return False
            return True

    def forget(self, roll_id: str, size: Part) -> None:
        with self._lock:
            if size == PAGE and self._newest and self._newest[0].roll == roll_id:
                self._newest = None
            self._drop(roll_id, size)

    def forget_damaged(self) -> None:
        self._files.delete_set_aside()

    def check_newest(self) -> None:
        """They are the ones that a power cut damages. The others are checked as they are used."""
        for size in (PAGE, FULL):
            for roll_id in self.rolls(size)[-CHECKED_AT_START:]:
                self.note(roll_id)
                self._read(roll_id, size, len)

    def note(self, roll_id: str) -> Picture | None:
        """Whichever sizes of it are kept."""
        return self._read(roll_id, NOTE, lambda note: parse_note(note, roll_id))

    def picture(self, roll_id: str) -> Picture | None:
        """The note of one that a page can show."""
        if (newest := self._newest) and newest[0].roll == roll_id:
            return newest[0]
        return self.note(roll_id) if self._files.has(roll_id, PAGE) else None

    def jpeg(self, roll_id: str) -> bytes | None:
        if (newest := self._newest) and newest[0].roll == roll_id:
            return newest[1]
        return self._read(roll_id, PAGE, bytes)

    def each(self, roll_ids: Iterable[str]) -> Iterator[tuple[Picture, bytes]]:
        """Those of them that a page can show."""
        for roll_id in roll_ids:
            if (picture := self.picture(roll_id)) and (jpeg := self.jpeg(roll_id)):
                yield picture, jpeg

    def recorded(self, roll_ids: Iterable[str]) -> Iterator[tuple[Picture, bytes]]:
        """Those of them that are kept at full size, with their notes in those pixels."""
        for roll_id in roll_ids:
            full = self._read(roll_id, FULL, lambda jpeg: (jpeg, size_of(jpeg)))
            if full and (picture := self.note(roll_id)):
                yield picture.scaled_to(*full[1]), full[0]

    def close_up(self, roll_id: str, index: int) -> bytes | None:
        """The part of a roll's picture round one of its dice."""
        picture, jpeg = self.picture(roll_id), self.jpeg(roll_id)
        image = decode_jpeg(jpeg) if jpeg and is_page_sized(jpeg) else None
        if picture is None or image is None or not 0 <= index < len(picture.dice):
            return None
        scale = image.shape[1] / picture.width
        left, top, right, bottom = (edge * scale for edge in picture.dice[index].box)
        side = round(np.clip(CLOSE_UP_BOXES * max(right - left, bottom - top), 2, max(image.shape)))
        part = cv2.getRectSubPix(image, (side, side), ((left + right) / 2, (top + bottom) / 2))
        shown = cv2.resize(part, (CLOSE_UP_PX, CLOSE_UP_PX), interpolation=cv2.INTER_CUBIC)
        return encode_jpeg(shown, JPEG_QUALITY)

    def room_bytes(self, size: Part = PAGE) -> int:
        """How much more can be kept before the oldest have to go."""
        try:
            self._files.folder.mkdir(exist_ok=True)
            free = shutil.disk_usage(self._files.folder).free
        except OSError:
            return -self._used_bytes(size)
        return min(CAP_BYTES[size] - self._used_bytes(size), free - KEEP_FREE_BYTES)

    def _used_bytes(self, size: Part) -> int:
        return self._files.used[size] + (self._files.used[NOTE] if size == PAGE else 0)

    def _make_room(self, size: Part, needed: int) -> bool:
        most_left = self._used_bytes(size) + self.room_bytes(size) - needed
        if most_left < 0:
            return False
        while self._used_bytes(size) > most_left and (oldest := self._files.oldest(size)):
            self._drop(oldest, size)
        return True

    def _drop(self, roll_id: str, size: Part) -> None:
        self._files.delete(roll_id, size)
        if not (self._files.has(roll_id, PAGE) or self._files.has(roll_id, FULL)):
            self._files.delete(roll_id, NOTE)

    def _read(self, roll_id: str, part: Part, parse: Callable[[bytes], Content]) -> Content | None:
        with self._lock:
            try:
                return parse(self._files.read(roll_id, part))
            except KeyError:
                return None
            except (FileNotFoundError, ValueError):
                self._set_aside(roll_id, part)
                return None
            except OSError:
                return None

    def _set_aside(self, roll_id: str, part: Part) -> None:
        """A picture is no use without its note."""
        for each in (PAGE, FULL, NOTE) if part == NOTE else (part,):
            self._files.set_aside(roll_id, each)
        self._drop(roll_id, part)
        damage.report(self._files.folder, DAMAGED)

    def _take_in(self, old: PictureFiles) -> None:
        """The second release kept its recordings apart, with notes of their own."""
        for roll_id in old.rolls(PAGE):
            with suppress(OSError):
                with suppress(KeyError, ValueError):
                    note = _merged(self.note(roll_id), parse_note(old.read(roll_id, NOTE), roll_id))
                    self._files.write(roll_id, NOTE, note.model_dump_json().encode())
                old.hand_over(roll_id, self._files, FULL)
        if not old.rolls(PAGE):
            for roll_id in old.rolls(NOTE):
                old.delete(roll_id, NOTE)
            with suppress(OSError):
                old.folder.rmdir()


def parse_note(note: bytes, roll_id: str) -> Picture:
    """Raises `ValueError`."""
    picture = Picture.model_validate_json(note) if len(note) <= MAX_NOTE_BYTES else None
    if picture is None or picture.roll != roll_id:
        raise ValueError("that is not the roll's note")
    return picture


def _merged(shown: Picture | None, recorded: Picture) -> Picture:
    """Only the recording's note had the places, and only the page's was in the table's pixels."""
    if shown is None:
        return recorded
    pairs = zip(shown.dice, recorded.scaled_to(shown.width, shown.height).dice, strict=True)
    dice = [die.model_copy(update={"place": other.place}) for die, other in pairs]
    return shown.model_copy(update={"dice": dice})
