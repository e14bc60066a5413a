"""The demo's tray, hand and paper, drawn once. Sprites are premultiplied BGRA."""

import functools

import cv2
import numpy as np
from numpy.typing import NDArray

from hardware.demo.scene import FLOOR, FRAME_SIZE
from hardware.source import Image

FELT_BGR = (74, 66, 62)
WOOD_BGR = (84, 128, 172)
TABLE_BGR = (38, 46, 58)
SKIN_BGR = (128, 160, 208)
PAPER_BGR = (226, 226, 226)

WALL_PX = 40
PAPER_SIZE = (680, 480)
HAND_SIZE = (300, 900)
PALM = (160, 200)
PALM_TO_CENTER_PX = HAND_SIZE[1] // 2 - PALM[1]
# From the knuckle to the tip, and the width: the thumb, then four fingers.
FINGERS = (
    ((110, 240), (40, 165), 44),
    ((112, 160), (98, 52), 38),
    ((147, 150), (145, 34), 39),
    ((182, 152), (190, 44), 37),
    ((212, 170), (232, 84), 32),
)


@functools.cache
def empty_tray() -> Image:
    """Felt between wooden walls, on a table."""
    width, height = FRAME_SIZE
    left, top, right, bottom = FLOOR
    chance = np.random.default_rng(1)
    picture = np.full((height, width, 3), TABLE_BGR, np.float32)

    along = _texture(chance, (6, height // 2), 0.06)
    across = _texture(chance, (width // 2, 6), 0.06)
    along[top:bottom] = across[top:bottom]
    walls = np.s_[top - WALL_PX : bottom + WALL_PX, left - WALL_PX : right + WALL_PX]
    picture[walls] = along[walls] * np.array(WOOD_BGR, np.float32)

    floor = np.s_[top:bottom, left:right]
    open_sky = np.zeros((height, width), np.float32)
    open_sky[floor] = 1
    shade = 0.55 + 0.45 * cv2.blur(open_sky, (31, 31))[..., None]
    felt = _texture(chance, (width // 2, height // 2), 0.035) * _texture(chance, (8, 6), 0.02)
    picture[floor] = (felt * shade)[floor] * np.array(FELT_BGR, np.float32)
    return picture.clip(0, 255).astype(np.uint8)


@functools.cache
def paper() -> Image:
    width, height = PAPER_SIZE
    return np.full((height, width, 4), (*PAPER_BGR, 255), np.uint8)


@functools.cache
def hand() -> Image:
    """The back of a hand, with an arm long enough to reach the far wall."""
    width, height = HAND_SIZE
    outline = np.zeros((height, width), np.uint8)
    cv2.ellipse(outline, PALM, (74, 88), 0, 0, 360, (255,), cv2.FILLED, cv2.LINE_AA)
    cv2.line(outline, PALM, (PALM[0] + 50, height), (255,), 112, cv2.LINE_AA)
    for knuckle, tip, thickness in FINGERS:
        cv2.line(outline, knuckle, tip, (255,), thickness, cv2.LINE_AA)
    depth = cv2.distanceTransform(outline, cv2.DIST_L2, 5)
    roundness = 1 - 0.45 * np.exp(-depth / 12)
    skin = (roundness * outline / 255)[..., None] * SKIN_BGR
    return np.dstack([skin, outline]).astype(np.uint8)


def _texture(
    chance: np.random.Generator, cells: tuple[int, int], strength: float
) -> NDArray[np.float32]:
    """Gains near 1 over the whole frame, changing from one of these cells to the next."""
    coarse = chance.normal(1, strength, cells[::-1]).astype(np.float32)
    fine = cv2.resize(coarse, FRAME_SIZE, interpolation=cv2.INTER_CUBIC)
    return np.asarray(fine, np.float32)[..., None]
