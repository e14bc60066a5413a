"""Convex solids: dice, other polyhedra, beads and walls. A die's side is the unit of length."""

import itertools
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from training.render.glyphs import Mask
from training.render.marks import FACE_PX
from vision.seen import Floats

Vectors = NDArray[np.float64]

UP = np.array([0.0, 0.0, 1.0])
GOLDEN = (1 + 5**0.5) / 2


class Shape(NamedTuple):
    """The space behind every face's plane and within a ball, about the solid's own center."""

    axes: Vectors
    """Faces x (outward normal, the print's right, the print's down) x 3. The top face is first."""
    distances: Vectors
    corners: Vectors
    ball_radius: float
    edge_radius: float


class Solid(NamedTuple):
    shape: Shape
    center: Vectors
    rotation: Vectors
    prints: Floats
    """Faces x (ink, depth of engraving) x FACE_PX x FACE_PX. Further faces reuse them in turn."""

    def to_world(self, points: Vectors) -> Vectors:
        return points @ self.rotation.T + self.center


def unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def rotation_about(axis: Vectors, degrees: float) -> Vectors:
    return np.asarray(cv2.Rodrigues(unit(axis) * np.radians(degrees))[0], np.float64)


def heading(degrees: float) -> Vectors:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 0.0])


def _axes(normals: Vectors) -> Vectors:
    right = unit(np.cross(np.where(np.abs(normals[:, 2:]) > 0.99, [0, 1, 0], UP), normals))
    return np.stack([normals, right, np.cross(right, normals)], axis=1)


_SIGNS = np.array(list(itertools.product((1.0, -1.0), repeat=3)))
_BOX_AXES = _axes(np.array([UP, -UP, [1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]]))


def box(size: Vectors, ball_radius: float, edge_radius: float) -> Shape:
    corners = _SIGNS * size / 2
    # Shadows are cast from the corners, so pull them in where the ball trims them.
    corners *= min(1, 1.1 * ball_radius / float(np.linalg.norm(size / 2)))
    distances = np.abs(_BOX_AXES[:, 0]) @ size / 2
    return Shape(_BOX_AXES, distances, corners, ball_radius, edge_radius)


def slab(size: Vectors, edge_radius: float) -> Shape:
    """A box of any proportions, with each face's print stretched over it."""
    shape = box(size, 9.0, edge_radius)
    axes = shape.axes.copy()
    axes[:, 1:] /= (np.abs(axes[:, 1:]) @ size)[..., None]
    return shape._replace(axes=axes)


def _cycles(a: float, b: float) -> Vectors:
    signed = [(0, a * first, b * second) for first in (1, -1) for second in (1, -1)]
    return np.array([np.roll(point, shift) for point in signed for shift in range(3)], float)


@cache
def polyhedron(sides: int) -> Shape:
    """A d8, d10, d12 or d20 that lies on a face."""
    kites = [heading(36 * i) * 0.75 + UP * 0.66 * (-1) ** i for i in range(10)]
    normals = unit(
        {
            8: _SIGNS,
            10: np.array(kites),
            12: _cycles(1, GOLDEN),
            20: np.vstack([_SIGNS, _cycles(1 / GOLDEN, GOLDEN)]),
        }[sides]
    )
    upright = rotation_about(np.cross(normals[0], UP), np.degrees(np.arccos(normals[0, 2])))
    normals = normals @ upright.T
    distance = 0.56 if sides > 10 else 0.46
    triples = normals[np.array(list(itertools.combinations(range(sides), 3)))]
    meeting = np.linalg.inv(triples[np.abs(np.linalg.det(triples)) > 1e-3]).sum(axis=2) * distance
    corners = np.unique(
        meeting[(meeting @ normals.T).max(axis=1) < distance + 1e-6].round(4), axis=0
    )
    return Shape(_axes(normals), np.full(sides, distance), corners, 2.0, 0.02)


def engrave(masks: list[Mask], softness_px: int) -> Floats:
    prints = np.empty((len(masks), 2, FACE_PX, FACE_PX), np.float32)
    for layers, mask in zip(prints, masks, strict=True):
        np.multiply(mask, np.float32(1 / 255), out=layers[0])
        cv2.blur(layers[0], (softness_px, softness_px), layers[1])
    return prints


BLANK = np.zeros((1, 2, FACE_PX, FACE_PX), np.float32)
