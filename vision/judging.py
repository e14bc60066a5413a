"""Turns evidence into readings, and decides what is sure."""

from collections.abc import Sequence

import numpy as np

from rules.dice import Color, Doubt, Face
from vision.classes import COLORS, FACES
from vision.recognizer import Detection
from vision.seen import SeenDie

# The least chances that count as sure. docs/accuracy.md says how they were set.
SURE_FACE = 0.9
# Higher, since a charm is any emblem, and so whatever is unfamiliar tends to be read as one.
SURE_CHARM = 0.95
SURE_COLOR = 0.85
# Lower, since a game that needs a color asks about such a die anyway.
SURE_OTHER_COLOR = 0.6
SURE_DIE = 0.97
# With its center nearer than this many sides to the picture's edge, a face may have lost a pip.
WHOLE_FACE_SIDES = 0.42


def judge(
    detections: Sequence[Detection], cocked: Sequence[bool], shape: tuple[int, ...]
) -> list[SeenDie]:
    """The dice of a picture of this shape, left to right."""
    dice = [_judge(*pair, shape) for pair in zip(detections, cocked, strict=True)]
    return sorted(dice, key=lambda die: die.box[0] + die.box[2])


def _judge(detection: Detection, cocked: bool, shape: tuple[int, ...]) -> SeenDie:
    place, (height, width) = detection.place, shape[:2]
    face, next_face = np.argsort(-detection.faces)[:2]
    color, next_color = np.argsort(-detection.colors)[:2]
    cut_off = place.sides_from_edge(shape) < WHOLE_FACE_SIDES
    sure_face = SURE_CHARM if FACES[face] is Face.CHARM else SURE_FACE
    sure_color = SURE_OTHER_COLOR if COLORS[color] is Color.OTHER else SURE_COLOR
    doubted = {
        Doubt.FACE: detection.faces[face] < sure_face or cut_off,
        Doubt.COLOR: detection.colors[color] < sure_color,
        Doubt.COCKED: cocked,
        Doubt.DIE: detection.die < SURE_DIE,
    }
    left, top, right, bottom = np.clip(place.box, 0, [width, height] * 2).tolist()
    return SeenDie(
        square=place,
        box=(left, top, right, bottom),
        face=FACES[face],
        color=COLORS[color],
        confidence=float(detection.faces[face] * detection.colors[color] * detection.die),
        doubts=tuple(doubt for doubt, is_doubted in doubted.items() if is_doubted),
        runner_up_face=FACES[next_face] if doubted[Doubt.FACE] else None,
        runner_up_color=COLORS[next_color] if doubted[Doubt.COLOR] else None,
    )
