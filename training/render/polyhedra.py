"""The rest of the dice bag, numbered as it is really made."""

import itertools
from functools import cache

import cv2
import numpy as np

from rules.dice import Shape as DieShape
from training.render.chance import Random, happens, pick
from training.render.glyphs import DIGITS, Glyphs, Mask
from training.render.marks import FACE_PX, stamp
from training.render.ornament import set_in_ornament
from training.render.solids import SIGNS, UP, Shape, Vectors, engrave, heading, rotation_about, unit
from vision.seen import Floats

GOLDEN = (1 + 5**0.5) / 2
# From the middle to a face, beside a d6 whose side is 1.
FACE_DISTANCES = {4: 0.25, 8: 0.46, 10: 0.49, 12: 0.56, 20: 0.6}
# A numeral's height, as a share of the largest circle that fits on the face.
NUMERAL_HEIGHTS = {
    4: (0.36, 0.48),
    8: (0.55, 0.9),
    10: (0.55, 0.9),
    12: (0.45, 0.7),
    20: (0.5, 0.8),
}
# So many faces are printed. The others, which lie out of sight or far apart, repeat them.
PRINTED_FACES = 10


def _cycles(a: float, b: float) -> Vectors:
    signed = [(0, a * first, b * second) for first in (1, -1) for second in (1, -1)]
    return np.array([np.roll(point, shift) for point in signed for shift in range(3)], float)


def _normals(sides: int) -> Vectors:
    """Of a solid that lies on a face, from the highest face to the lowest."""
    normals = unit(
        {
            4: SIGNS[SIGNS.prod(axis=1) > 0],
            8: SIGNS,
            10: np.array([heading(36 * i) * 0.75 + UP * 0.66 * (-1) ** i for i in range(10)]),
            12: _cycles(1, GOLDEN),
            20: np.vstack([SIGNS, _cycles(1 / GOLDEN, GOLDEN)]),
        }[sides]
    )
    lying = rotation_about(np.cross(normals[0], -UP), np.degrees(np.arccos(-normals[0, 2])))
    normals = normals @ lying.T
    return np.asarray(normals[np.argsort(-normals[:, 2].round(3), kind="stable")])


@cache
def polyhedron(sides: int) -> tuple[Shape, Vectors]:
    """The solid, and a face's outline in shares of its print, with its sharpest corner up."""
    normals, distance = _normals(sides), FACE_DISTANCES[sides]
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


def random_polyhedron(rng: Random, shape: DieShape, glyphs: Glyphs) -> tuple[Shape, Floats]:
    """The solid and its prints."""
    sides = len(shape.faces)
    solid, outline = polyhedron(sides)
    font = glyphs.numerals[rng.integers(len(glyphs.numerals))]
    corners = (outline * FACE_PX).astype(np.float32)
    circle = 2 * cv2.pointPolygonTest(corners, (FACE_PX / 2, FACE_PX / 2), True) / FACE_PX
    height, six_mark = circle * rng.uniform(*NUMERAL_HEIGHTS[sides]), pick(rng, "._")
    ornate, bordered, bolder = happens(rng, 0.25), happens(rng, 0.12), happens(rng, 0.4)
    panel = (corners - FACE_PX / 2) * rng.uniform(0.72, 0.92) + FACE_PX / 2
    # On a d%, the number often runs along the face.
    turns = pick(rng, [0, 1]) if shape is DieShape.PERCENT else 0
    masks = []
    for number in rng.permutation(shape.faces)[:PRINTED_FACES].tolist():
        if sides == 4:
            mask = _three_numbers(rng, font, height)
        else:
            mask = np.rot90(_number(font, number, height, six_mark), turns).copy()
        if bolder or ornate:
            cv2.dilate(mask, np.ones((2, 2), np.uint8), mask)
        if ornate:
            mask = set_in_ornament(rng, mask, glyphs, panel)
        elif bordered:
            cv2.polylines(mask, [panel.astype(np.int32)], True, 255, 2)
        masks.append(mask)
    size = rng.uniform(0.85, 1.15)
    solid = solid._replace(
        axes=solid.axes / np.array([1, size, size])[:, None],
        distances=solid.distances * size,
        corners=solid.corners * size,
        edge_radius=rng.uniform(0.01, 0.45) * min(0.3, FACE_DISTANCES[sides] * 0.7),
    )
    return solid, engrave(masks, 3)


def _number(font: Mask, number: str, height: float, six_mark: str = "") -> Mask:
    sheet = np.zeros((FACE_PX, FACE_PX), np.uint8)
    height *= 1 if len(number) == 1 else 0.82
    for place, digit in enumerate(number):
        x = 0.5 + (place - (len(number) - 1) / 2) * height * 0.64
        stamp(sheet, font[DIGITS.index(digit)], x, 0.5, height, 1 if len(number) == 1 else 0.85)
    if number in {"6", "9"} and six_mark:
        ends = [(0.45, 0.45)] * 2 if six_mark == "." else [(-0.25, 0.64), (0.25, 0.64)]
        stroke = ((np.array(ends) * height + 0.5) * FACE_PX).astype(np.int32)
        cv2.polylines(sheet, [stroke], False, 255, max(2, round(height * 11)))
    return sheet


def _three_numbers(rng: Random, font: Mask, height: float) -> Mask:
    """A d4's face has one at each corner."""
    sheet = np.zeros((FACE_PX, FACE_PX), np.uint8)
    for corner, number in enumerate(rng.permutation(list("1234"))[:3].tolist()):
        raised = np.roll(_number(font, number, height), -round(FACE_PX * 0.2), axis=0)
        turn = cv2.getRotationMatrix2D((FACE_PX / 2, FACE_PX / 2), 120 * corner, 1)
        np.maximum(sheet, cv2.warpAffine(raised, turn, sheet.shape), out=sheet)
    return sheet
