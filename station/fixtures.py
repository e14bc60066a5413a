"""Packs recorded rolls as folders that `charmtray eval` and other tools read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from calibration.teaching import Label
from station.archive import Member
from vision.labels import LabelledDie, SizedPhoto, label_files


@dataclass(frozen=True)
class Fixture:
    folder: str
    name: str
    jpeg: bytes
    size: tuple[int, int]
    dice: list[LabelledDie]


def final_label(read: LabelledDie, word: Label | None) -> LabelledDie | None:
    """What a die is labelled as after a person's word, if any. None if it was no die."""
    if word is None:
        return read.model_copy(update={"confirmed": False})
    if not word.is_die:
        return None
    if word.face is None:
        return read.model_copy(update={"color": word.color or read.color, "confirmed": False})
    # A color that nobody spoke of is only the reader's, and must not count as confirmed.
    return LabelledDie(box=read.box, face=word.face, color=word.color, confirmed=True)


def fixture_files(fixtures: Iterable[Fixture]) -> Iterator[Member]:
    folders = defaultdict(list)
    for fixture in fixtures:
        yield f"{fixture.folder}/{fixture.name}", fixture.jpeg
        width, height = fixture.size
        folders[fixture.folder].append(
            SizedPhoto(
                path=Path(fixture.name), dice=tuple(fixture.dice), width=width, height=height
            )
        )
    for folder, photos in folders.items():
        yield from ((f"{folder}/{name}", text) for name, text in label_files(photos))
