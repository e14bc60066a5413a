"""Pictures made of the demo tray's dice, at any size and place."""

from pathlib import Path

import cv2
import numpy as np

from rules.dice import COLORS, FACES

ROOT = Path(__file__).parents[2]
SPRITES = cv2.imread(str(ROOT / "hardware" / "demo" / "sprites.png"), cv2.IMREAD_UNCHANGED)
SPRITE_COLUMNS = {face: FACES.index(face) for face in FACES} | {
    "blank": SPRITES.shape[1] // 160 - 1
}
FELTS = {"gray": (120, 120, 120), "red": (35, 30, 175), "green": (55, 125, 30)}


def tray(dice, side, felt="gray", size=(1640, 1232)):
    """`dice` holds a face, a color, x, y and degrees for each."""
    grain = np.random.default_rng(0).normal(0, 3, (size[1], size[0], 1))
    image = np.array(FELTS[felt]) + grain
    for face, color, x, y, degrees in dice:
        row, column = list(COLORS).index(color) * 160, SPRITE_COLUMNS[face] * 160
        width = round(160 * side / 96)
        sprite = SPRITES[row : row + 160, column : column + 160]
        sprite = cv2.resize(sprite, (width, width), interpolation=cv2.INTER_AREA)
        placing = cv2.getRotationMatrix2D((width / 2, width / 2), degrees, 1)
        placing[:, 2] += (x - width / 2, y - width / 2)
        layer = cv2.warpAffine(sprite, placing, size)
        left, top, wide, high = cv2.boundingRect(layer[..., 3])
        area = np.s_[top : top + high, left : left + wide]
        image[area] += (layer[area][..., :3] - image[area]) * layer[area][..., 3:] / 255
    return image.clip(0, 255).astype(np.uint8)


def shown(dice):
    return [(die.face, die.color) for die in dice]
