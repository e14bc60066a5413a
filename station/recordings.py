"""Keeps each throw at full size, and exports them as folders that `eval` and other tools read.

A die's label is its reading, with what was said of it in a lesson, a trial or the journal.
"""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from calibration.scene import Scene
from calibration.teaching import Label
from rules.dice import Motion, Source, Square
from station.archive import Member, zipped
from station.labels import DieKey, labels_of
from station.picture_notes import Picture, PicturedDie
from station.pictures import FULL, Pictures, shrunk
from station.station import Station
from vision.jpeg import encode_jpeg
from vision.labels import label_files
from vision.labels.records import LabelledDie, SizedPhoto
from vision.roll import PicturedRoll
from vision.seen import Image

# Every camera's frame fits, and keeps the size by which a profile knows it. Photos are shrunk.
LONGEST_SIDE_PX = 2560
JPEG_QUALITY = 92
# Encoding a frame would share the processor with telling the pages of its roll.
PAGES_FIRST_S = 0.05
# A die that is this near to where it was, in sides, was not touched in between.
SAME_PLACE_SIDES = 0.1

Placed = list[tuple[Square | None, LabelledDie | None]]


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
            station.pictures.keep(picture, jpeg, FULL)

    station.rolls.add(record)


def record_scene(station: Station, scene: Scene, words: Mapping[int, Label]) -> None:
    """The journal does not hear of a lesson or a trial, so their labels stay with the pictures."""
    dice = [PicturedDie.of(die, words.get(at)) for at, die in enumerate(scene.dice)]
    width, height = scene.size
    picture = Picture(roll=scene.id, source=scene.source, width=width, height=height, dice=dice)
    station.pictures.keep(picture, scene.jpeg, FULL)


def export(station: Station) -> Iterator[bytes]:
    said = defaultdict(set)
    for campaign in station.table.view().campaigns:
        for key, word in labels_of(station.table.history.corrections(campaign.id)).items():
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
