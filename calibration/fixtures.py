"""Packs recorded rolls as folders that `charmtray eval` scores."""

import io
import json
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from calibration.teaching import Word
from vision.labels import LABELS_FILE, LabelledDie


@dataclass(frozen=True)
class Fixture:
    folder: str
    name: str
    jpeg: bytes
    dice: list[LabelledDie]


def final_label(read: LabelledDie, word: Word | None) -> LabelledDie | None:
    """What a die is labelled as after a person's word, if any. None if it was no die."""
    if word is None:
        return read.model_copy(update={"confirmed": False})
    if not word.is_die:
        return None
    if word.face is None:
        return read.model_copy(update={"color": word.color or read.color, "confirmed": False})
    # A color that nobody spoke of is only the reader's, and must not count as confirmed.
    return LabelledDie(box=read.box, face=word.face, color=word.color, confirmed=True)


class _Outlet(io.RawIOBase):
    """Holds what has been written until it is taken."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, content: Any) -> int:
        self._written += content
        return len(content)

    def take(self) -> bytes:
        taken, self._written = bytes(self._written), bytearray()
        return taken


def zipped(fixtures: Iterable[Fixture]) -> Iterator[bytes]:
    """A ZIP file, a picture at a time: all of it would not fit in a Pi's memory."""
    outlet, lines = _Outlet(), defaultdict(list)
    with zipfile.ZipFile(outlet, "w") as archive:

        def add(name: str, content: bytes | str) -> None:
            # A Pi's clock can be before 1980, where ZIP's dates begin, so none is given.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            # Some unzippers cannot stream an entry that is merely stored.
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=0)

        for fixture in fixtures:
            add(f"{fixture.folder}/{fixture.name}", fixture.jpeg)
            dice = [die.model_dump(mode="json") for die in fixture.dice]
            lines[fixture.folder].append(json.dumps({"image": fixture.name, "dice": dice}) + "\n")
            yield outlet.take()
        for folder, labels in lines.items():
            add(f"{folder}/{LABELS_FILE}", "".join(labels))
    yield outlet.take()
