"""Convex solids: dice, other polyhedra, beads and walls. A die's side is the unit of length."""

import itertools
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from training.render.glyphs import Mask
from training.render.marks import FACE_PX
from vision.seen import Floats

Vectors = NDArray[np.float64]

UP = np.array([0.0, 0.0, 1.0])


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


SIGNS = np.array(list(itertools.product((1.0, -1.0), repeat=3)))
_BOX_AXES = _axes(np.array([UP, -UP, [1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]]))


def box(size: Vectors, ball_radius: float, edge_radius: float) -> Shape:
    corners = SIGNS * size / 2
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


def engrave(masks: list[Mask], softness_px: int) -> Floats:
    prints = np.empty((len(masks), 2, FACE_PX, FACE_PX), np.float32)
    for layers, mask in zip(prints, masks, strict=True):
        np.multiply(mask, np.float32(1 / 255), out=layers[0])
        cv2.blur(layers[0], (softness_px, softness_px), layers[1])
    return prints


BLANK = np.zeros((1, 2, FACE_PX, FACE_PX), np.float32)
