"""Marks what was read on a copy of the picture."""

from collections.abc import Sequence

import cv2

from rules.dice import Reading, Shape
from vision.jpeg import encode_jpeg
from vision.seen import Image

SURE_BGR = (110, 220, 80)
UNSURE_BGR = (30, 180, 255)
_TEXT_BGR = (20, 20, 20)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
# A die this many pixels wide gets lettering at the font's natural size.
_NATURAL_SIDE_PX = 130
_SMALLEST_FONT_SCALE = 0.4


def caption(die: Reading) -> str:
    """Such as `red 4`, or `red 4?` when the reader is unsure, or `red d20?`."""
    return f"{die.color} {shown(die.shape, die.face)}{'' if die.sure else '?'}"


def shown(shape: Shape, face: str | None) -> str:
    """A d6 goes by its face alone."""
    return (face or "die") if shape is Shape.D6 else f"{shape} {face or ''}".strip()


def marked_jpeg(image: Image, dice: Sequence[Reading]) -> bytes:
    marked = image.copy()
    for die in dice:
        left, top, right, bottom = die.box or die.square.box
        ink = SURE_BGR if die.sure else UNSURE_BGR
        scale = max(_SMALLEST_FONT_SCALE, die.square.side / _NATURAL_SIDE_PX)
        stroke = max(1, round(2 * scale))
        cv2.rectangle(marked, (left, top), (right, bottom), ink, stroke + 1)

        text = caption(die)
        (width, height), descent = cv2.getTextSize(text, _FONT, scale, stroke)
        height += descent + stroke
        x = max(0, min(left, marked.shape[1] - width))
        y = top if top >= height else bottom + height
        cv2.rectangle(marked, (x, y - height), (x + width, y), ink, cv2.FILLED)
        cv2.putText(marked, text, (x, y - descent), _FONT, scale, _TEXT_BGR, stroke, cv2.LINE_AA)
    return encode_jpeg(marked)
