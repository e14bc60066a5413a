"""Packs recorded rolls as folders that `charmtray eval` scores."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from calibration.teaching import Word
from station.archive import Member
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


def fixture_files(fixtures: Iterable[Fixture]) -> Iterator[Member]:
    lines = defaultdict(list)
    for fixture in fixtures:
        yield f"{fixture.folder}/{fixture.name}", fixture.jpeg
        dice = [die.model_dump(mode="json") for die in fixture.dice]
        lines[fixture.folder].append(json.dumps({"image": fixture.name, "dice": dice}) + "\n")
    for folder, labels in lines.items():
        yield f"{folder}/{LABELS_FILE}", "".join(labels)
