"""Says what lies at a place: its face, its color, and whether it is a die at all."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rules.dice import Square
from vision.crops import crop
from vision.network import Network
from vision.poses import decode_pose
from vision.seen import Floats, Image

# Made from classifier.onnx, which keeps the full weights for training.
CLASSIFIER_FILE = "classifier-int8.onnx"
# Larger batches run no faster, and the runtime keeps the memory that they took.
BATCH = 16


@dataclass(frozen=True)
class Prediction:
    """The network's answer for one crop. Scores are logits, in the order of `vision.classes`."""

    place: Square
    """Where the top face really is, by this prediction."""
    faces: Floats
    colors: Floats
    die: float
    cocked: float
    lean: complex
    """As `Detection.lean`."""
    hidden: float


class Classifier:
    def __init__(self, models: Path, threads: int | None) -> None:
        self._network = Network(models / CLASSIFIER_FILE, threads)

    def predict(self, image: Image, places: Sequence[Square]) -> list[Prediction]:
        predictions = []
        for start in range(0, len(places), BATCH):
            batch = places[start : start + BATCH]
            outputs = self._network.run(np.stack([crop(image, place) for place in batch]))
            for place, answer in zip(batch, zip(*outputs, strict=True), strict=True):
                faces, colors, die, cocked, pose, lean, hidden = answer
                predictions.append(
                    Prediction(
                        decode_pose(pose, place),
                        faces,
                        colors,
                        die.item(),
                        cocked.item(),
                        complex(*lean) * cmath.rect(1, math.radians(place.angle)),
                        hidden.item(),
                    )
                )
        return predictions
