"""Real training photos: as backdrops for renders, and as scenes of their own."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vision.labels import load_labels
from vision.labels.jsonl import LABELS_FILE
from vision.labels.records import LabelledDie, LabelledPhoto
from vision.photo import load_photo
from vision.seen import Image

BACKDROP_PX = 128
BACKDROP_TRIES = 10
# A patch flatter than this, in gray levels, adds nothing to the rendered surfaces.
LEAST_BACKDROP_SPREAD = 7


@dataclass(frozen=True)
class Photo:
    image: Image
    dice: tuple[LabelledDie, ...]


def load_photos(root: Path) -> Iterator[Photo]:
    for labels in sorted(root.glob(f"*/{LABELS_FILE}")):
        for record in load_labels(labels):
            if isinstance(record, LabelledPhoto):
                yield Photo(load_photo(record.path), record.dice)


def backdrops(photos: list[Photo]) -> list[Image]:
    """Patches of the photos that hold no die."""
    rng = np.random.default_rng(0)
    patches = []
    for photo in photos:
        room = np.array(photo.image.shape[1::-1]) - BACKDROP_PX
        if room.min() <= 0:
            continue
        boxes = np.array([die.box for die in photo.dice]).reshape(-1, 4)
        for corner in rng.integers(0, room, (BACKDROP_TRIES, 2)):
            overlaps = (boxes[:, :2] < corner + BACKDROP_PX) & (boxes[:, 2:] > corner)
            left, top = corner
            patch = photo.image[top : top + BACKDROP_PX, left : left + BACKDROP_PX]
            if (
                not overlaps.all(axis=1).any()
                and patch.std(axis=(0, 1)).max() > LEAST_BACKDROP_SPREAD
            ):
                patches.append(patch)
    return patches
