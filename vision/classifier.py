"""Says what lies at a place: its shape, its face, its color, and whether it is a die at all."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from rules.dice import Square
from vision.chances import sigmoid, softmax
from vision.classes import D6
from vision.network import Network
from vision.poses import decode_pose, up_in
from vision.seen import Floats, Image

# Made from full/classifier.onnx, which keeps the weights for training.
CLASSIFIER_FILE = "classifier-int8.onnx"


@dataclass(frozen=True)
class Look:
    """The network's answer for one crop. Scores are logits, in the order of `vision.classes`."""

    place: Square
    """Where the die really is: a d6's top face, or the middle of any other shape."""
    shift: float
    """How far that is from the crop's own place, in sides."""
    shapes: Floats
    faces: Floats
    colors: Floats
    die: float
    cocked: float
    """By the die's surroundings alone."""
    hidden: float
    """That something covers enough of the face to hide a row of pips."""
    lean: complex
    """The top face's normal, less its part toward the camera: x real, y imaginary.

    Its length is the sine of the angle at which the face is seen.
    """

    @classmethod
    def mean(cls, looks: Sequence[Self]) -> Self:
        """At the place that the last of them gives."""
        scores: dict[str, Any] = {
            it.name: sum(getattr(look, it.name) for look in looks) / len(looks)
            for it in fields(cls)[1:]
        }
        return cls(looks[-1].place, **scores)

    @property
    def is_d6(self) -> bool:
        return bool(self.shapes.argmax() == D6)

    @property
    def die_chance(self) -> float:
        return sigmoid(self.die)

    @cached_property
    def shape_chances(self) -> Floats:
        return softmax(self.shapes)

    @cached_property
    def face_chances(self) -> Floats:
        return softmax(self.faces)

    @cached_property
    def color_chances(self) -> Floats:
        return softmax(self.colors)


class Classifier:
    def __init__(self, models: Path, threads: int | None) -> None:
        self._network = Network(models / CLASSIFIER_FILE, threads)

    def look(self, image: Image, places: Sequence[Square]) -> list[Look]:
        answers = self._network.look(image, places, up=up_in)
        return [
            Look(
                decode_pose(pose, place),
                math.hypot(*pose[:3].tolist()),
                shapes,
                faces,
                colors,
                die.item(),
                cocked.item(),
                hidden.item(),
                complex(*lean) * cmath.rect(1, math.radians(place.angle)),
            )
            for place, faces, colors, die, cocked, pose, lean, hidden, shapes in answers
        ]
