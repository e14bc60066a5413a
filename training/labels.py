"""What is known about the things in a training picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rules.dice import UNREAD, Square
from vision.classes import D6, FACES, NUMERALS, SYMBOL
from vision.seen import Image

# A color that fewer players than this would agree on is not scored.
AGREED_COLOR = 0.95
# In place of a face's index:
NOT_A_DIE = -1
UNKNOWN_FACE = -2
# A die of another shape is placed by its outline, so that a crop shows all of it. This share of
# the outline's width stands for its side.
OUTLINE_SHARE = 0.72

LABEL = np.dtype(
    [
        ("x", "f4"),
        ("y", "f4"),
        ("side", "f4"),
        ("angle", "f4"),
        ("face", "i4"),
        ("shape", "i4"),  # Its index in SHAPES.
        ("colors", "f4", 4),  # Shares of blue, green, red and other; all zero if unknown.
        ("design", "i4"),  # Which drawing the face shows; negative if unknown.
        ("lean", "f4", 2),  # As `Detection.lean`.
        ("tilt", "f4"),  # Degrees from lying flat.
        ("visible", "f4"),  # The share of the top face that nothing hides.
        ("numeral", "i4"),  # What another shape shows: its index in NUMERALS; negative if unknown.
        ("top", "f4", 3),  # That numeral's x, y and angle. The angle is NaN if unknown.
        ("exact", "?"),  # False where place and lean are a model's estimate.
    ]
)
Labels = NDArray[Any]


@dataclass(frozen=True)
class Scene:
    image: Image
    labels: Labels


def place_of(label: Any) -> Square:
    return Square(*(float(label[key]) for key in ("x", "y", "side", "angle")))


def face_of(label: Any) -> str:
    """As a reading gives it."""
    if label["shape"] == D6:
        return FACES[int(label["face"])]
    numeral = NUMERALS[int(label["numeral"])]
    return UNREAD if numeral == SYMBOL else numeral


def place_within(box: Sequence[float], share: float = OUTLINE_SHARE) -> Square:
    left, top, right, bottom = box
    extent = ((right - left) * (bottom - top)) ** 0.5
    return Square((left + right) / 2, (top + bottom) / 2, extent * share)


def make_label(place: Square, face: int, **known: Any) -> Labels:
    label = np.zeros(1, LABEL)
    usual = {"shape": D6, "design": -1, "numeral": -1, "visible": 1}
    fields = {**vars(place), "face": face, **usual, **known}
    for key, value in fields.items():
        label[key] = value
    return label


def join_labels(labels: list[Labels]) -> Labels:
    return np.concatenate([np.zeros(0, LABEL), *labels])
