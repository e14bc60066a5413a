"""Keeps each throw at full size, and exports them as folders that `eval` and other tools read.

A die's label is its reading, with what was said of it in a lesson or in the journal.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from calibration.lessons.lesson import Lesson
from calibration.teaching import Label
from rules.dice import Motion, Source, Square
from station.archive import Member, zipped
from station.pictures import FULL, Picture, PicturedDie, Pictures, shrunk
from station.station import Station
from table.table import Table
from vision.jpeg import encode_jpeg
from vision.labels import LabelledDie, SizedPhoto, label_files
from vision.roll import PicturedRoll
from vision.seen import Image

# Every camera's frame fits, and keeps the size by which a profile knows it. Photos are shrunk.
LONGEST_SIDE_PX = 2560
JPEG_QUALITY = 92
# Encoding a frame would share the processor with telling the pages of its roll.
PAGES_FIRST_S = 0.05
# A die that is this near to where it was, in sides, was not touched in between.
SAME_PLACE_SIDES = 0.1

DieKey = tuple[str, int]
"""A roll's id, and a die's position in it."""
Placed = list[tuple[Square | None, LabelledDie | None]]


class RecordingsState(BaseModel, frozen=True):
    count: int


def record_throws(station: Station) -> None:
    def record(pictured: PicturedRoll) -> None:
        if pictured.roll.is_throw:
            # Shrunk at once, since photos at their full size must not queue.
            image = shrunk(pictured.image, LONGEST_SIDE_PX)
            station.chores.post(keep, pictured.roll.id, image, time.monotonic() + PAGES_FIRST_S)

    def keep(roll_id: str, image: Image, not_before: float) -> None:
        time.sleep(max(0, not_before - time.monotonic()))
        jpeg = encode_jpeg(image, JPEG_QUALITY)
        # Its campaign may have been deleted meanwhile.
        if picture := station.pictures.picture(roll_id):
            _keep(station, picture, jpeg)

    station.rolls.add(record)
    show_count(station)


def record_lesson(station: Station, lesson: Lesson) -> None:
    """The journal does not hear of a lesson, so its labels are kept with the pictures."""
    source = Source.SIMULATED if lesson.file is station.calibrator.demo else Source.CAMERA
    for scene, words in lesson.labelled_throws():
        dice = [PicturedDie.of(die, words.get(at)) for at, die in enumerate(scene.dice)]
        width, height = scene.size
        picture = Picture(roll=scene.id, source=source, width=width, height=height, dice=dice)
        _keep(station, picture, scene.jpeg)


def _keep(station: Station, picture: Picture, jpeg: bytes) -> None:
    station.pictures.keep(picture, jpeg, FULL)
    show_count(station)


def show_count(station: Station) -> None:
    station.show("recordings", RecordingsState(count=len(station.pictures.rolls(FULL))))


def corrected_labels(table: Table, campaign: int) -> dict[DieKey, Label]:
    """What players have said that dice really showed. A "count it as" says nothing of that."""
    entries = table.history.entries(
        campaign, limit=sys.maxsize, kinds=["correction"], standing_only=True
    )
    words: dict[DieKey, Label] = {}
    for entry in reversed(entries):
        if (said := entry.correction) and said.kind == "misread":
            key = (said.roll_id, said.index)
            earlier = words.get(key, Label())
            face = said.face or (earlier.face if said.shape is earlier.shape else None)
            color = said.color or earlier.color
            kind = said.die_kind.name if said.face and said.die_kind else None
            kind = kind if said.face else earlier.kind
            words[key] = Label(face, color, not said.removed, kind, said.shape)
    return words


def export(station: Station) -> Iterator[bytes]:
    said = defaultdict(set)
    for campaign in station.table.view().campaigns:
        for key, word in corrected_labels(station.table, campaign.id).items():
            said[key].add(word)
    # A campaign and its imported copy can disagree on a die, and then neither is evidence.
    words = {key: each.pop() for key, each in said.items() if len(each) == 1}
    return zipped(labelled_files(station.pictures, words))


def labelled_files(pictures: Pictures, words: Mapping[DieKey, Label]) -> Iterator[Member]:
    folders = defaultdict(list)
    lying: Placed = []
    for number, (picture, jpeg) in enumerate(pictures.recorded(pictures.rolls(FULL)), 1):
        labelled = [
            (die.place, _label(die, die.word or words.get((picture.roll, index)), lying))
            for index, die in enumerate(picture.dice)
        ]
        lying = lying if picture.source is Source.PHOTO else labelled
        # Apart, so that simulated dice neither flatter a score nor teach a real profile.
        folder = "demo-fixtures" if picture.source is Source.SIMULATED else "fixtures"
        name = f"{number:05}-{picture.roll}.jpg"
        yield f"{folder}/{name}", jpeg
        dice = tuple(label for _, label in labelled if label)
        folders[folder].append(
            SizedPhoto(path=Path(name), dice=dice, width=picture.width, height=picture.height)
        )
    for folder, photos in folders.items():
        yield from ((f"{folder}/{name}", text) for name, text in label_files(photos))


def _label(die: PicturedDie, word: Label | None, earlier: Placed) -> LabelledDie | None:
    """None if it was no die."""
    if word is None and die.status is Motion.LYING and die.place:
        # It keeps the label that it had, but was only confirmed that once.
        for was, label in earlier:
            if was and was.distance_to(die.place) < SAME_PLACE_SIDES * die.place.side:
                return label and label.model_copy(update={"box": die.box, "confirmed": False})
    word = word or Label(shape=die.shape)
    if not word.is_die:
        return None
    labelled = partial(LabelledDie, box=die.box, shape=word.shape)
    if word.face:
        # A color that nobody spoke of is only the reader's, and must not count as confirmed.
        return labelled(face=word.face, color=word.color, confirmed=True)
    face = die.face if die.face and word.shape is die.shape else None
    return labelled(face=face, color=word.color or die.color, confirmed=False)
