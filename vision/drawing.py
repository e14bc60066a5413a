"""Marks what was read on a copy of the picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from rules.dice import Reading
from vision.jpeg import encode_jpeg
from vision.lettering import lettering
from vision.seen import Image

SURE_BGR = (110, 220, 80)
UNSURE_BGR = (30, 180, 255)
_TEXT_BGR = (20, 20, 20)
# As a share of the die's side.
_TEXT_SIZE = 0.24
_SMALLEST_TEXT_PX = 12


def caption(die: Reading) -> str:
    """Such as `red 4`, or `red 4?` when the reader is unsure, or `red d20?`."""
    return die.name if die.sure else f"{die.name}?"


def marked_jpeg(image: Image, dice: Sequence[Reading]) -> bytes:
    marked = image.copy()
    for die in dice:
        left, top, right, bottom = die.box or die.square.box
        ink = SURE_BGR if die.sure else UNSURE_BGR
        size_px = max(_SMALLEST_TEXT_PX, round(_TEXT_SIZE * die.square.side))
        cv2.rectangle(marked, (left, top), (right, bottom), ink, 1 + size_px // 12)

        text = lettering(caption(die), size_px)[: image.shape[0], : image.shape[1], None] / 255
        height, width = text.shape[:2]
        x = max(0, min(left, image.shape[1] - width))
        y = min(top - height if top >= height else bottom, image.shape[0] - height)
        marked[y : y + height, x : x + width] = ink + text * np.subtract(_TEXT_BGR, ink)
    return encode_jpeg(marked)
