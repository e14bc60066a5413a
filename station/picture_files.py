"""A folder of files that belong to rolls. Each has its checksum in its name, being written once."""

import re
import zlib
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from hardware.files import write_atomically

Part = Literal["json", "jpg", "full.jpg"]

# The number orders the files, since a Pi's clock cannot be trusted to. The first two releases gave
# no checksum.
NAME = re.compile(r"(?P<number>\d+)-(?P<roll>\w+)(-(?P<crc>\w{8}))?\.(?P<part>json|jpg|full\.jpg)")
SET_ASIDE = ".damaged"
# More than the largest photo that a lesson keeps.
MAX_BYTES = 64 * 1024 * 1024


class _File(NamedTuple):
    path: Path
    size: int
    crc: str | None


class PictureFiles:
    """Its owner lets one thread at a time change it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.used: Counter[str] = Counter()
        """Bytes, by part."""
        self._files: dict[str, dict[str, _File]] = defaultdict(dict)
        """By part and then by roll, oldest first."""
        self._last_number = 0
        for path in sorted(folder.glob("*")):
            with suppress(OSError):
                self._list(path)

    def rolls(self, part: Part) -> list[str]:
        return list(self._files[part])

    def oldest(self, part: Part) -> str | None:
        return next(iter(self._files[part]), None)

    def has(self, roll: str, part: Part) -> bool:
        return roll in self._files[part]

    def read(self, roll: str, part: Part) -> bytes:
        """Raises `KeyError` if there is none, `ValueError` if it is damaged, and `OSError`."""
        file = self._files[part][roll]
        content = file.path.read_bytes() if file.size <= MAX_BYTES else b""
        # A power cut can leave a file empty.
        if not content or file.crc not in (None, _crc(content)):
            raise ValueError(f"{file.path} is damaged")
        return content

    def write(self, roll: str, part: Part, content: bytes) -> None:
        """Raises `OSError`."""
        path = self._next_path(f"{roll}-{_crc(content)}.{part}")
        write_atomically(path, content, durable=False)
        self._list(path)

    def hand_over(self, roll: str, other: "PictureFiles", part: Part) -> None:
        """Move its picture to the other folder, as this part there. Raises `OSError`."""
        other._list(self._files["jpg"][roll].path.rename(other._next_path(f"{roll}.{part}")))
        self._unlist(roll, "jpg")

    def delete(self, roll: str, part: str) -> None:
        if path := self._unlist(roll, part):
            with suppress(OSError):
                path.unlink()

    def set_aside(self, roll: str, part: Part) -> None:
        if path := self._unlist(roll, part):
            with suppress(OSError):
                path.rename(f"{path}{SET_ASIDE}")

    def delete_set_aside(self) -> None:
        for path in self.folder.glob(f"*{SET_ASIDE}"):
            with suppress(OSError):
                path.unlink()

    def _next_path(self, name: str) -> Path:
        self.folder.mkdir(exist_ok=True)
        return self.folder / f"{self._last_number + 1:09}-{name}"

    def _list(self, path: Path) -> None:
        """It takes the place of an older file of the same roll and part."""
        if named := NAME.fullmatch(path.name):
            file = _File(path, path.stat().st_size, named["crc"])
            self.delete(named["roll"], named["part"])
            self._files[named["part"]][named["roll"]] = file
            self.used[named["part"]] += file.size
            self._last_number = int(named["number"])

    def _unlist(self, roll: str, part: str) -> Path | None:
        if file := self._files[part].pop(roll, None):
            self.used[part] -= file.size
        return file.path if file else None


def _crc(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"
