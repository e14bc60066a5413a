"""Measures the color of a die's body, so that dice can be compared by it."""

import numpy as np

from vision.crops import CROP_PX, FACE_PX
from vision.seen import Floats, Image

# Distances between shades. Red is about 0.4 from orange. One die varies by up to the first from
# throw to throw, and by up to the second under another lamp.
SAME_SHADE = 0.13
NEAR_SHADE = 0.22
# A color must be this much nearer than any other to be sure.
SHADE_LEAD = 0.05
# Shadows and lamps change brightness far more than hue, so a doubling counts as this distance.
BRIGHTNESS_WEIGHT = 0.1
# Of full brightness. Below it, hue is mostly noise.
DARK = 0.08
# Sides from the middle of a face: beyond most of its ink, and short of its edge.
BODY_RING = (0.34, 0.45)

_SIDES_OUT = np.hypot(*(np.indices((CROP_PX, CROP_PX)) - (CROP_PX - 1) / 2)) / FACE_PX
_BODY = np.nonzero((BODY_RING[0] < _SIDES_OUT) & (BODY_RING[1] > _SIDES_OUT))


def body_color(crop: Image) -> Image:
    """Blue, green and red."""
    ring = np.sort(crop[_BODY], axis=0)
    return np.asarray(ring[len(ring) // 2], np.uint8)


def shade_of(crop: Image) -> Floats:
    """A point whose distance from another says how unlike two dice look under changing light."""
    body = body_color(crop) / 255 + DARK
    brightness = np.linalg.norm(body)
    return np.array([*body / brightness, BRIGHTNESS_WEIGHT * np.log2(brightness)], np.float32)


def distances(shades: Floats, shade: Floats) -> Floats:
    return np.asarray(np.linalg.norm(shades - shade, axis=-1), np.float32)
