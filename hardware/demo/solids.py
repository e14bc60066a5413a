"""Draws the demo's dice of other shapes from above, each as the space inside its faces."""

import functools
import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from hardware.demo.scene import DIE_SIDE, SHAPES
from hardware.source import Image

Vectors = NDArray[np.float64]

GOLDEN = (1 + math.sqrt(5)) / 2
LAMP = np.array([-0.3, -0.4, 0.87])
COCKED_RADIANS = 0.45
# Drawn larger and shrunk, for smooth edges.
OVERSIZE = 2
GLYPH_PX = 128


def _signed(*corner: float) -> list[tuple[float, ...]]:
    """With every sign, and its axes in each of their three turns."""
    turns = (corner[at:] + corner[:at] for at in range(3))
    return sorted({one for turn in turns for one in itertools.product(*((x, -x) for x in turn))})


class Solid(NamedTuple):
    """Lengths are in sides of a d6."""

    normals: Sequence[tuple[float, ...]]
    distance: float
    """Of its faces from its middle."""
    room: float
    """For a numeral."""
    rise: float = 0.04
    """How far up its face a numeral lies."""


TENTH = math.tau / 10
KITES = [(math.cos(n * TENTH), math.sin(n * TENTH), 0.75 * (-1) ** n) for n in range(10)]
SOLIDS = {
    "d4": Solid([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)], 0.25, 0.5, rise=0.15),
    "d8": Solid(_signed(1, 1, 1), 0.43, 0.62),
    "d10": Solid(KITES, 0.48, 0.56, rise=-0.07),
    "d%": Solid(KITES, 0.48, 0.68, rise=0.02),
    "d12": Solid(_signed(0, 1, GOLDEN), 0.56, 0.6, rise=0),
    "d20": Solid(_signed(1, 1, 1) + _signed(0, 1 / GOLDEN, GOLDEN), 0.57, 0.44, rise=0),
}


@functools.lru_cache(maxsize=256)
def draw(shape: str, face: str, body: tuple[int, ...], cocked: bool, size: int) -> Image:
    """A premultiplied BGRA sprite, `size` pixels square."""
    normals, tops = _posed(shape, cocked)
    distance, room, rise = (OVERSIZE * DIE_SIDE * share for share in SOLIDS[shape][1:])
    middle = OVERSIZE * size / 2
    y, x = np.mgrid[: OVERSIZE * size, : OVERSIZE * size] - middle
    # At each pixel, the height at which each face's plane lies.
    heights = np.array([(distance - a * x - b * y) / (c or 1e-9) for a, b, c in normals])
    above = normals[:, 2] >= 0
    showing = np.flatnonzero(above)[heights[above].argmin(axis=0)]
    inside = heights[above].min(axis=0) >= heights[~above].max(axis=0)

    ink, faces = np.zeros(x.shape), SHAPES[shape]
    for at in np.flatnonzero(normals[:, 2] > 0.2):
        # A d4 shows its number three times, around its apex.
        number = face if shape == "d4" else faces[(faces.index(face) + 7 * at) % len(faces)]
        center = distance * normals[at] + rise * tops[at]
        # Two digits fit only along a kite.
        top = np.cross(normals[at], tops[at]) if shape == "d%" else tops[at]
        axes = np.array([np.cross(normals[at], top), -top])[:, :2].T * room / GLYPH_PX
        place = np.column_stack([axes, middle + center[:2] - axes.sum(axis=1) * GLYPH_PX / 2])
        ink += cv2.warpAffine(_glyph(number, len(faces)), place, x.shape) / 255 * (showing == at)
    paint = (1 - ink[..., None]) * body + ink[..., None] * (20 if min(body) > 150 else 245)
    lit = paint * (0.6 + 0.45 * (normals @ LAMP).clip(0))[showing, None]
    sprite = np.dstack([lit.clip(0, 255), np.full(x.shape, 255)]) * inside[..., None]
    return np.asarray(cv2.resize(sprite, (size, size), interpolation=cv2.INTER_AREA), np.uint8)


def _posed(shape: str, cocked: bool) -> tuple[Vectors, Vectors]:
    """Where each face points, and where its numeral's top does. The first is up, or a d4's down."""
    normals = _unit(np.array(SOLIDS[shape].normals, float))
    if shape == "d4":
        toward = np.array([-normals[1], *[-normals[0]] * 3])
    elif len(normals) == len(KITES):
        toward = normals * (0, 0, 1)
    else:
        toward = -normals[(normals @ normals.T - 2 * np.eye(len(normals))).argmax(axis=1)]
    tops = _unit(toward - normals * (toward * normals).sum(axis=1, keepdims=True))
    up = -normals[0] if shape == "d4" else normals[0]
    tilt = cv2.Rodrigues(np.array([COCKED_RADIANS * cocked, 0, 0]))[0]
    turn = tilt @ np.array([np.cross(up, tops[0]), -tops[0], up])
    return normals @ turn.T, tops @ turn.T


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def _glyph(number: str, sides: int) -> Image:
    """A dot tells a 6 from a 9, on a die that has both."""
    text = f"{number}." if number in ("6", "9") and sides > 8 else number
    font, stroke = cv2.FONT_HERSHEY_DUPLEX, 7
    scale = 0.8 * GLYPH_PX / max(cv2.getTextSize(text, font, 1, 1)[0])
    (width, height), _ = cv2.getTextSize(text, font, scale, stroke)
    corner = ((GLYPH_PX - width) // 2, (GLYPH_PX + height) // 2 - stroke // 2)
    glyph = np.zeros((GLYPH_PX, GLYPH_PX), np.uint8)
    cv2.putText(glyph, text, corner, font, scale, (255,), stroke, cv2.LINE_AA)
    return glyph
