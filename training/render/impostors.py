"""Solid things that are no dice, but could pass for one.

Dominoes are left out: half of one is so like a white die that real dice would be doubted.
"""

import cv2
import numpy as np

from training.render.chance import Random, happens, log_uniform, pick, pick_weighted
from training.render.colors import from_hsv, random_body, random_ink
from training.render.glyphs import Glyphs
from training.render.marks import FACE_PX, stamp
from training.render.materials import Material, plain_material, random_material
from training.render.solids import BLANK, Shape, box, engrave, slab
from vision.seen import Floats

Impostor = tuple[Shape, Floats, Material]


def random_impostor(rng: Random, glyphs: Glyphs) -> Impostor:
    makers = {_bead: 2, _brick: 5, _gadget: 6}
    return pick_weighted(rng, makers)(rng, glyphs)


def _bead(rng: Random, glyphs: Glyphs) -> Impostor:
    return box(np.ones(3), rng.uniform(0.4, 0.5), 0.02), BLANK, random_material(rng)


def _brick(rng: Random, glyphs: Glyphs) -> Impostor:
    """Its studs lie like pips, but show only by their shading."""
    columns, rows = pick(rng, [(2, 2), (2, 2), (3, 2), (4, 2), (2, 1), (4, 1)])
    pitch, masks = rng.uniform(0.42, 0.6), np.zeros((6, FACE_PX, FACE_PX), np.uint8)
    stud = np.zeros((64, 64), np.uint8)
    cv2.circle(stud, (32, 32), 21, 255, -1, cv2.LINE_AA)
    cv2.circle(stud, rng.integers(27, 38, 2).tolist(), 18, int(rng.integers(90)), -1, cv2.LINE_AA)
    for column, row in np.ndindex(columns, rows):
        stamp(
            masks[0], stud, (column + 0.5) / columns, (row + 0.5) / rows, 1 / rows, rows / columns
        )
    body = random_body(rng)
    shading = body * rng.uniform(0.3, 0.7) if happens(rng, 0.7) else body * 0.6 + 0.35
    shape = slab(np.array([columns, rows, pick(rng, [0.4, 1.2])]) * pitch, 0.02)
    return shape, engrave(list(masks), 5), plain_material(body, shading, rng.uniform(0.3, 1.5))


def _gadget(rng: Random, glyphs: Glyphs) -> Impostor:
    """A memory stick, a plug, an eraser or a lighter: longer than wide, and lettered."""
    width = rng.uniform(0.7, 1.3)
    length, masks = width * log_uniform(rng, 1.45, 3.5), np.zeros((6, FACE_PX, FACE_PX), np.uint8)
    top, squeeze = masks[0], width / length
    for _ in range(rng.integers(1, 4)):
        emblem = glyphs.emblems[rng.integers(len(glyphs.emblems))]
        stamp(top, emblem, rng.uniform(0.15, 0.85), 0.5, rng.uniform(0.3, 0.7), squeeze)
    seam = int(FACE_PX * squeeze * rng.uniform(0.7, 1.1))
    if happens(rng, 0.5):
        top[:, seam : seam + 2] = 255
    elif happens(rng, 0.8):  # A plug, with its two holes.
        top[:, :seam] = 0
        top[10:-10, :seam] = 255
        for row in (26, 56):
            top[row : row + 14, seam // 3 : seam // 2 + 1] = 0
    body = from_hsv(rng.uniform(0, 360), rng.uniform(0, 0.2), rng.uniform(0.05, 0.9))
    body = random_body(rng) if happens(rng, 0.4) else body
    material = plain_material(body, random_ink(rng, body), log_uniform(rng, 0.2, 1.5))
    shape = slab(np.array([length, width, rng.uniform(0.25, 0.6)]), rng.uniform(0.02, 0.12))
    return shape, engrave(list(masks), 3), material
