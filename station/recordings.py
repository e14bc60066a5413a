"""Keeps each throw at full size. Its labels are its reading, with the journal's corrections."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter

from calibration.teaching import Label
from rules.dice import Motion, Source, Square
from station.archive import zipped
from station.fixtures import Fixture, final_label, fixture_files
from station.pictures import Picture, Pictures
from table.table import Table
from vision.detector import resize
from vision.examples import cut_out
from vision.jpeg import decode_jpeg, encode_jpeg
from vision.labels import LabelledDie
from vision.profile import Bgr
from vision.roll import PicturedRoll
from vision.seen import Image

# About a thousand throws under a Pi camera.
CAP_BYTES = 400 * 1024 * 1024
# Every camera's frame fits, and keeps the size by which a profile knows it. Photos are shrunk.
LONGEST_SIDE_PX = 2560
JPEG_QUALITY = 92
LOG_PAGE = 500
# A die that is this near to where it was, in sides, was not touched in between.
SAME_PLACE_SIDES = 0.1

DieKey = tuple[str, int]
"""A roll's id, and a die's position in it."""


class RecordingsState(BaseModel, frozen=True):
    count: int


def corrected_labels(
    table: Table, campaign: int, *, latest_only: bool = False
) -> dict[DieKey, Label]:
    """What players have said that dice really showed. A "count it as" says nothing of that."""
    entries = page = table.history.entries(
        campaign, limit=LOG_PAGE, kinds=["correction"], standing_only=True
    )
    while len(page) == LOG_PAGE and not latest_only:
        page = table.history.entries(
            campaign, before=page[-1].id, limit=LOG_PAGE, kinds=["correction"], standing_only=True
        )
        entries = entries + page
    words: dict[DieKey, Label] = {}
    for entry in reversed(entries):
        if (said := entry.correction) and said.kind == "misread":
            key = (said.roll_id, said.index)
            earlier = words.get(key, Label())
            face, color = said.face or earlier.face, said.color or earlier.color
            kind = said.die_kind.name if said.face and said.die_kind else None
            words[key] = Label(face, color, not said.removed, kind if said.face else earlier.kind)
    return words


def recording_of(
    pictured: PicturedRoll, words: Mapping[str | None, Label] | None = None
) -> tuple[Picture, Image]:
    """`words` are a lesson's, by each die's tray id: the journal does not hear of those."""
    roll, image = pictured
    height, width = image.shape[:2]
    scale = min(1, LONGEST_SIDE_PX / max(height, width))
    if scale < 1:
        width, height = max(1, round(width * scale)), max(1, round(height * scale))
        image = resize(image, (width, height))
    dice = []
    for die in roll.dice:
        word = (words or {}).get(die.tray_id)
        x, y, side, angle = astuple(die.square)
        left, top, right, bottom = (edge * scale for edge in die.box or die.square.box)
        box = (math.floor(left), math.floor(top), math.floor(right) + 1, math.floor(bottom) + 1)
        dice.append(
            {
                "status": die.motion,
                "place": [x * scale, y * scale, side * scale, angle],
                "read": {"box": box, "face": die.face, "color": die.color},
                "word": word and asdict(word),
            }
        )
    return Picture(roll=roll.id, source=roll.source, width=width, height=height, dice=dice), image


class Recorder:
    def __init__(self, folder: Path, table: Table, cap_bytes: int = CAP_BYTES) -> None:
        self._pictures = Pictures(folder, cap_bytes)
        self._table = table

    @property
    def count(self) -> int:
        return len(self._pictures.rolls())

    def keep(self, picture: Picture, image: Image) -> None:
        self._pictures.keep(picture, encode_jpeg(image, JPEG_QUALITY))

    def crop(self, key: DieKey, white_gains: Bgr) -> bytes | None:
        """None if its roll is no longer kept."""
        roll_id, index = key
        picture, jpeg = self._pictures.picture(roll_id), self._pictures.jpeg(roll_id)
        if not picture or not jpeg or index >= len(picture.dice):
            return None
        image = decode_jpeg(jpeg)
        if image is None:
            return None
        place = Square(*picture.dice[index]["place"])
        return cut_out(image, place, white_gains)

    def export(self) -> Iterator[bytes]:
        said = defaultdict(set)
        for campaign in self._table.view().campaigns:
            for key, word in corrected_labels(self._table, campaign.id).items():
                said[key].add(word)
        # A campaign and its imported copy can disagree on a die, and then neither is evidence.
        words = {key: each.pop() for key, each in said.items() if len(each) == 1}
        return zipped(fixture_files(self._fixtures(words)))

    def _fixtures(self, words: Mapping[DieKey, Label]) -> Iterator[Fixture]:
        lying: list[tuple[Square, LabelledDie | None]] = []
        for number, roll_id in enumerate(self._pictures.rolls(), 1):
            picture, jpeg = self._pictures.picture(roll_id), self._pictures.jpeg(roll_id)
            if not picture or not jpeg:
                continue
            labelled = [
                (Square(*die["place"]), _label(die, words.get((roll_id, index)), lying))
                for index, die in enumerate(picture.dice)
            ]
            lying = lying if picture.source is Source.PHOTO else labelled
            # Apart, so that simulated dice neither flatter a score nor teach a real profile.
            folder = "demo-fixtures" if picture.source is Source.SIMULATED else "fixtures"
            labels = [label for _, label in labelled if label]
            size = picture.width, picture.height
            yield Fixture(folder, f"{number:05}-{roll_id}.jpg", jpeg, size, labels)


def _label(
    die: Mapping[str, Any], word: Label | None, earlier: list[tuple[Square, LabelledDie | None]]
) -> LabelledDie | None:
    """A die that has lain still keeps the label that it had, but was only confirmed that once."""
    read, place = LabelledDie.model_validate(die["read"]), Square(*die["place"])
    if die["word"]:
        word = TypeAdapter(Label).validate_python(die["word"])
    if word is None and die["status"] == Motion.LYING:
        for was, label in earlier:
            if was.distance_to(place) < SAME_PLACE_SIDES * place.side:
                return label and label.model_copy(update={"box": read.box, "confirmed": False})
    return final_label(read, word)
