"""Cuts a die out of a picture, the same way in training and in play."""

import math

import cv2
import numpy as np

from rules.dice import Square
from vision.seen import Image

CROP_PX = 64
# The top face's side within a crop. The margin shows the die's sides and what it lies on.
FACE_PX = 36
# Sampling in longer steps would skip pixels of a big die, and turn its glitter into pips.
LONGEST_STEP_PX = 1.5


def crop(image: Image, place: Square, width_px: int = CROP_PX) -> Image:
    """The die at `place`, upright. A narrower crop only has less margin."""
    x, y, step = place.x, place.y, place.side / FACE_PX
    if step >= LONGEST_STEP_PX:
        reach = int(width_px * step * 0.75)
        height, width = image.shape[:2]
        left, top = min(max(0, int(x) - reach), width - 1), min(max(0, int(y) - reach), height - 1)
        image, x, y = image[top : top + 2 * reach, left : left + 2 * reach], x - left, y - top
    while step >= LONGEST_STEP_PX:
        image, x, y, step = halve(image), x / 2 - 0.25, y / 2 - 0.25, step / 2
    turn = math.radians(place.angle)
    cos, sin, middle = step * math.cos(turn), step * math.sin(turn), (width_px - 1) / 2
    to_image = np.array(
        [[cos, -sin, x - (cos - sin) * middle], [sin, cos, y - (sin + cos) * middle]]
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    size = (width_px, width_px)
    cut = cv2.warpAffine(image, to_image, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cut, np.uint8)


def halve(image: Image) -> Image:
    """Average blocks of 2 x 2 pixels, at which OpenCV is many times quicker than at other sizes."""
    height, width = (max(1, length // 2) for length in image.shape[:2])
    whole_blocks = image[: height * 2, : width * 2]
    return np.asarray(cv2.resize(whole_blocks, (width, height), interpolation=cv2.INTER_AREA))
