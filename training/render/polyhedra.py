"""The rest of the dice bag, numbered as it is really made."""

import itertools
import math
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from rules.dice import Shape as DieShape
from training.render.chance import Random, happens, pick
from training.render.glyphs import Glyphs, Mask
from training.render.marks import FACE_PX
from training.render.numbering import Numbering
from training.render.ornament import set_in_ornament
from training.render.solids import SIGNS, UP, Shape, Vectors, engrave, heading, rotation_about, unit
from vision.classes import SYMBOL
from vision.seen import Floats

GOLDEN = (1 + 5**0.5) / 2
# From the middle to a face, beside a d6 whose side is 1.
FACE_DISTANCES = {4: 0.25, 8: 0.46, 10: 0.49, 12: 0.56, 20: 0.6}
# A numeral's height, as a share of the largest circle that fits on the face.
NUMERAL_HEIGHTS = {
    4: (0.34, 0.5),
    8: (0.5, 0.92),
    10: (0.5, 0.9),
    12: (0.42, 0.74),
    20: (0.44, 0.84),
}
# Makers' d10s are squatter or more pointed.
D10_SLOPES = (0.66, 0.56, 0.61, 0.71)
ORNATE_SHARE = 0.06
BORDERED_SHARE = 0.11
# Dice with a maker's mark on one of their upper faces.
SYMBOL_SHARE = 0.12
# They are the hardest to tell apart.
EXTRA_6_OR_9 = 0.1
# So many faces are printed. The others, which lie out of sight or far apart, repeat them.
PRINTED_FACES = 10


def _cycles(a: float, b: float) -> Vectors:
    signed = [(0, a * first, b * second) for first in (1, -1) for second in (1, -1)]
    return np.array([np.roll(point, shift) for point in signed for shift in range(3)], float)


def _normals(sides: int, slope: float) -> Vectors:
    """Of a solid that lies on a face, from the highest face to the lowest."""
    normals = unit(
        {
            4: SIGNS[SIGNS.prod(axis=1) > 0],
            8: SIGNS,
            10: np.array([heading(36 * i) * 0.75 + UP * slope * (-1) ** i for i in range(10)]),
            12: _cycles(1, GOLDEN),
            20: np.vstack([SIGNS, _cycles(1 / GOLDEN, GOLDEN)]),
        }[sides]
    )
    lying = rotation_about(np.cross(normals[0], -UP), np.degrees(np.arccos(-normals[0, 2])))
    normals = normals @ lying.T
    return np.asarray(normals[np.argsort(-normals[:, 2].round(3), kind="stable")])


@cache
def polyhedron(sides: int, slope: float = D10_SLOPES[0]) -> tuple[Shape, Vectors]:
    """The solid, and a face's outline in shares of its print, with its sharpest corner up."""
    normals, distance = _normals(sides, slope), FACE_DISTANCES[sides]
    triples = normals[np.array(list(itertools.combinations(range(sides), 3)))]
    meeting = np.linalg.inv(triples[np.abs(np.linalg.det(triples)) > 1e-3]).sum(axis=2) * distance
    inside = (meeting @ normals.T).max(axis=1) < distance + 1e-6
    corners = np.unique(meeting[inside].round(4) + 0.0, axis=0)
    axes = []
    for normal in normals:
        rim = corners[corners @ normal > distance - 1e-3] - normal * distance
        tip = rim[np.linalg.norm(rim, axis=1).argmax()]
        down = -tip / (2 * tip @ tip)
        axes.append([normal, np.cross(normal, down), down])
    outline = rim @ np.array(axes[-1][1:]).T
    outline = outline[np.argsort(np.arctan2(*outline.T))] + 0.5
    return Shape(np.array(axes), np.full(sides, distance), corners, 2.0, 0.02), outline


class Polyhedron(NamedTuple):
    solid: Shape
    prints: Floats
    numeral: str
    """What is uppermost: a number, or `SYMBOL`."""
    turn: float
    """Of that numeral on its print, in degrees clockwise."""


def random_polyhedron(rng: Random, shape: DieShape, glyphs: Glyphs) -> Polyhedron:
    """Its numbers are shuffled, so that no maker's order is relied on, nor a spindown's."""
    sides = len(shape.faces)
    solid, outline = polyhedron(sides, pick(rng, D10_SLOPES) if sides == 10 else D10_SLOPES[0])
    corners = (outline * FACE_PX).astype(np.float32)
    circle = 2 * cv2.pointPolygonTest(corners, (FACE_PX / 2, FACE_PX / 2), True) / FACE_PX
    style = Numbering.random(rng, shape, glyphs, circle * rng.uniform(*NUMERAL_HEIGHTS[sides]))
    numbers = rng.permutation(shape.faces)[:PRINTED_FACES].tolist()
    if "6" in shape.faces[:-2] and shape is not DieShape.PERCENT and happens(rng, EXTRA_6_OR_9):
        numbers[0] = pick(rng, "69") if sides > 8 else "6"
    if sides == 4:
        masks = _d4_prints(rng, style, solid, numbers)
    else:
        if happens(rng, SYMBOL_SHARE):
            numbers[rng.integers(4)] = SYMBOL
        masks = [style.draw(rng, number) for number in numbers]
    panel = (corners - FACE_PX / 2) * rng.uniform(0.72, 0.98) + FACE_PX / 2
    if happens(rng, ORNATE_SHARE):
        masks = [set_in_ornament(rng, mask, glyphs, panel) for mask in masks]
    elif happens(rng, BORDERED_SHARE):
        ink, pen = int(rng.integers(70, 256)), int(rng.integers(1, 4))
        for mask in masks:
            cv2.polylines(mask, [panel.round().astype(np.int32)], True, ink, pen)
    size = rng.uniform(0.85, 1.15)
    solid = solid._replace(
        axes=solid.axes / np.array([1, size, size])[:, None],
        distances=solid.distances * size,
        corners=solid.corners * size,
        edge_radius=rng.uniform(0.01, 0.7) * min(0.3, FACE_DISTANCES[sides] * 0.5),
    )
    return Polyhedron(solid, engrave(masks, 3), numbers[0], style.turn)


def _d4_prints(rng: Random, style: Numbering, solid: Shape, numbers: list[str]) -> list[Mask]:
    """Each corner has a number. It stands by that corner, or by the edge across from it."""
    corners = solid.corners[np.argsort(-solid.corners[:, 2], kind="stable")]
    outward = rng.uniform(0.15, 0.24) if happens(rng, 0.7) else -rng.uniform(0.1, 0.13)
    sheets = []
    for normal, right, down in solid.axes:
        sheet = np.zeros((FACE_PX, FACE_PX), np.uint8)
        for corner, number in zip(corners, numbers, strict=True):
            if corner @ normal > 0:
                turn = math.degrees(math.atan2(corner @ right, -corner @ down))
                printed = replace(style, turn=turn, raised=outward).draw(rng, number)
                np.maximum(sheet, printed, out=sheet)
        sheets.append(sheet)
    return sheets
