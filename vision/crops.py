"""Cuts a die out of a picture, the same way in training and in play."""

import math

import cv2
import numpy as np

from vision.seen import Image, Place

CROP_PX = 64
# The top face's side within a crop. The margin shows the die's sides and what it lies on.
FACE_PX = 36


def crop(image: Image, place: Place) -> Image:
    """The die at `place`, upright and CROP_PX wide."""
    x, y, step = place.x, place.y, place.side / FACE_PX
    # Interpolation alone would skip pixels of a big die, and turn its glitter into pips.
    if (shrink := int(step + 0.5)) > 1:
        reach = int(CROP_PX * step * 0.72) + shrink
        height, width = image.shape[:2]
        left = min(max(0, int(x) - reach), max(0, width - shrink))
        top = min(max(0, int(y) - reach), max(0, height - shrink))
        image = shrink_by(image[top : top + 2 * reach, left : left + 2 * reach], shrink)
        x, y = (x - left + 0.5) / shrink - 0.5, (y - top + 0.5) / shrink - 0.5
        step /= shrink
    turn = math.radians(place.angle)
    cos, sin, middle = step * math.cos(turn), step * math.sin(turn), (CROP_PX - 1) / 2
    to_image = np.array(
        [[cos, -sin, x - (cos - sin) * middle], [sin, cos, y - (sin + cos) * middle]]
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    size = (CROP_PX, CROP_PX)
    cut = cv2.warpAffine(image, to_image, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cut, np.uint8)


def shrink_by(image: Image, factor: int) -> Image:
    """Average blocks of pixels. OpenCV is many times quicker at this when they fit exactly."""
    height, width = (max(1, length // factor) for length in image.shape[:2])
    whole_blocks = image[: height * factor, : width * factor]
    return np.asarray(cv2.resize(whole_blocks, (width, height), interpolation=cv2.INTER_AREA))
