"""Says what lies at a place: its face, its color, and whether it is a die at all."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rules.dice import Square
from vision.crops import CROP_PX, FACE_PX, crop
from vision.network import Network
from vision.poses import decode_pose
from vision.seen import Floats, Image

# Made from classifier.onnx, which keeps the full weights for training.
CLASSIFIER_FILE = "classifier-int8.onnx"
# Larger batches run no faster, and the runtime keeps the memory that they took.
BATCH = 16
# A real camera keeps less of a dark body's hue than the renderer does. Between these levels of a
# face's brightest channel, the network's word on its color rises to its full weight.
DARK_LEVELS = (35, 60)
DARK_WEIGHTS = (0.4, 1)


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
            crops = np.stack([crop(image, place) for place in batch])
            answers = zip(*self._network.run(crops), strict=True)
            for place, weight, answer in zip(batch, _color_weights(crops), answers, strict=True):
                faces, colors, die, cocked, pose, lean, hidden = answer
                predictions.append(
                    Prediction(
                        decode_pose(pose, place),
                        faces,
                        colors * weight,
                        die.item(),
                        cocked.item(),
                        complex(*lean) * cmath.rect(1, math.radians(place.angle)),
                        hidden.item(),
                    )
                )
        return predictions


def _color_weights(crops: Image) -> list[float]:
    face = slice((CROP_PX - FACE_PX) // 2, (CROP_PX + FACE_PX) // 2, 4)
    samples = np.sort(crops[:, face, face].max(axis=3).reshape(len(crops), -1))
    return list(np.interp(samples[:, samples.shape[1] // 2], DARK_LEVELS, DARK_WEIGHTS).tolist())
