"""The pictures of rolls, each with a note of what was read, within a cap on the disk they take."""

import io
import re
import shutil
import threading
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

import cv2
import numpy as np
import PIL.Image

from hardware import damage
from hardware.files import write_atomically
from station.picture_notes import Picture, merged, parse_note
from vision.jpeg import decode_jpeg, encode_jpeg
from vision.seen import Image

Part = Literal["json", "jpg", "full.jpg"]
PAGE: Part = "jpg"
"""A picture at the size that a page shows."""
FULL: Part = "full.jpg"
"""A recorded throw, to teach from and to export."""
NOTE: Part = "json"

# The number orders the files, since a Pi's clock cannot be trusted to. Each is written once, and so
# has its checksum in its name. The first two releases gave none.
NAME = re.compile(r"(?P<number>\d+)-(?P<roll>\w+)(-(?P<crc>\w{8}))?\.(?P<part>json|jpg|full\.jpg)")
SET_ASIDE = ".damaged"

# Some thousands of rolls with their notes, and about a thousand throws under a Pi camera.
CAP_BYTES = {PAGE: 256 * 1024 * 1024, FULL: 400 * 1024 * 1024}
# More than the largest photo that a lesson keeps.
MAX_FILE_BYTES = 64 * 1024 * 1024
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

Content = TypeVar("Content")


class _File(NamedTuple):
    path: Path
    size: int
    crc: str | None = None

    def read(self) -> bytes:
        """Raises `ValueError` if it is damaged, and `OSError`."""
        content = self.path.read_bytes() if self.size <= MAX_FILE_BYTES else b""
        # A power cut can leave a file empty.
        if not content or self.crc not in (None, _crc(content)):
            raise ValueError(f"{self.path} is damaged")
        return content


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
        self._folder = folder
        self._lock = threading.RLock()
        self._files: dict[str, dict[str, _File]] = {PAGE: {}, FULL: {}, NOTE: {}}
        """By part and then by roll, oldest first."""
        self._used: Counter[str] = Counter()
        """Bytes, by part."""
        self._last_number = 0
        self._newest: tuple[Picture, bytes] | None = None
        for path in sorted(folder.glob("*")):
            with suppress(OSError):
                self._list(path)
        self._take_in(folder.with_name("fixtures"))
        pictured = {*self.rolls(PAGE), *self.rolls(FULL)}
        for roll_id in pictured.symmetric_difference(self.rolls(NOTE)):
            self._set_aside(roll_id, NOTE)

    def rolls(self, size: Part = PAGE) -> list[str]:
        """The ids of those on the disk, oldest first."""
        return list(self._files[size])

    def count(self, size: Part) -> int:
        return len(self._files[size])

    def keep(self, picture: Picture, jpeg: bytes, size: Part = PAGE) -> bool:
        """Whether it reached the disk. The newest picture can be shown even if it did not."""
        note = picture.model_dump_json().encode()
        with self._lock:
            if picture.roll in self._files[size]:
                # A photo that is sent again counts once, and so is kept once.
                return True
            if size == PAGE:
                self._newest = (picture, jpeg)
            try:
                if not self._make_room(size, len(jpeg) + len(note)):
                    return False
                self._write(picture.roll, size, jpeg)
                if picture.roll not in self._files[NOTE]:
                    self._write(picture.roll, NOTE, note)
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
        for path in self._folder.glob(f"*{SET_ASIDE}"):
            with suppress(OSError):
                path.unlink()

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
        return self.note(roll_id) if roll_id in self._files[PAGE] else None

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
            self._folder.mkdir(exist_ok=True)
            free = shutil.disk_usage(self._folder).free
        except OSError:
            return -self._used_bytes(size)
        return min(CAP_BYTES[size] - self._used_bytes(size), free - KEEP_FREE_BYTES)

    def _used_bytes(self, size: Part) -> int:
        return self._used[size] + (self._used[NOTE] if size == PAGE else 0)

    def _make_room(self, size: Part, needed: int) -> bool:
        most_left = self._used_bytes(size) + self.room_bytes(size) - needed
        if most_left < 0:
            return False
        while self._used_bytes(size) > most_left and self._files[size]:
            self._drop(next(iter(self._files[size])), size)
        return True

    def _drop(self, roll_id: str, size: Part) -> None:
        self._remove(roll_id, size)
        if roll_id not in self._files[PAGE] and roll_id not in self._files[FULL]:
            self._remove(roll_id, NOTE)

    def _read(self, roll_id: str, part: Part, parse: Callable[[bytes], Content]) -> Content | None:
        with self._lock, suppress(KeyError, OSError):
            try:
                return parse(self._files[part][roll_id].read())
            except (FileNotFoundError, ValueError):
                self._set_aside(roll_id, part)
        return None

    def _set_aside(self, roll_id: str, part: Part) -> None:
        """A picture is no use without its note."""
        for each in (PAGE, FULL, NOTE) if part == NOTE else (part,):
            self._remove(roll_id, each, lambda path: path.rename(f"{path}{SET_ASIDE}"))
        self._drop(roll_id, part)
        damage.report(self._folder, DAMAGED)

    def _write(self, roll_id: str, part: Part, content: bytes) -> None:
        path = self._next_path(f"{roll_id}-{_crc(content)}.{part}")
        write_atomically(path, content, durable=False)
        self._list(path)

    def _next_path(self, name: str) -> Path:
        self._folder.mkdir(exist_ok=True)
        return self._folder / f"{self._last_number + 1:09}-{name}"

    def _list(self, path: Path) -> None:
        """It takes the place of an older file of the same roll and part."""
        if named := NAME.fullmatch(path.name):
            file = _File(path, path.stat().st_size, named["crc"])
            self._remove(named["roll"], named["part"])
            self._files[named["part"]][named["roll"]] = file
            self._used[named["part"]] += file.size
            self._last_number = int(named["number"])

    def _remove(self, roll_id: str, part: str, how: Callable[[Path], object] = Path.unlink) -> None:
        if file := self._files[part].pop(roll_id, None):
            self._used[part] -= file.size
            with suppress(OSError):
                how(file.path)

    def _take_in(self, old: Path) -> None:
        """The second release kept its recordings apart, with notes of their own."""
        for jpeg in sorted(path for path in old.glob("*.jpg") if NAME.fullmatch(path.name)):
            roll_id, beside = jpeg.stem.partition("-")[2], jpeg.with_suffix(".json")
            with suppress(OSError):
                with suppress(FileNotFoundError, ValueError):
                    recorded = parse_note(_File(beside, beside.stat().st_size).read(), roll_id)
                    note = merged(self.note(roll_id), recorded)
                    self._write(roll_id, NOTE, note.model_dump_json().encode())
                self._list(jpeg.rename(self._next_path(f"{roll_id}.{FULL}")))
                beside.unlink()
        with suppress(OSError):
            old.rmdir()


def _crc(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"
