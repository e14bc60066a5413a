"""Measures the color of a die's body, so that dice can be compared by it."""

import numpy as np

from vision.crops import FACE_PX
from vision.face_match import PATTERN_PX
from vision.seen import Floats, Image

# Distances between shades. Red is about 0.4 from orange. One die nearly always stays within this
# from throw to throw.
SAME_SHADE = 0.13
# It mostly stays within this.
TWIN_SHADE = 0.06
# A color must be this much nearer than any other to be sure.
SHADE_LEAD = 0.05
# Shadows and lamps change brightness far more than hue, so a doubling counts as this distance.
BRIGHTNESS_WEIGHT = 0.1
# Of full brightness. Below it, hue is mostly noise.
DARK = 0.08
# Sides from the middle of a face: beyond most of its ink, and short of its edge.
BODY_RING = (0.34, 0.45)

_SIDES_OUT = np.hypot(*(np.indices((PATTERN_PX,) * 2) - (PATTERN_PX - 1) / 2)) / FACE_PX
_BODY = np.flatnonzero((BODY_RING[0] < _SIDES_OUT) & (BODY_RING[1] > _SIDES_OUT))


def body_colors(crops: Image) -> Image:
    """Blue, green and red, for each of the faces that `vision.face_match.patterns_in` takes."""
    rings = np.sort(crops.reshape(len(crops), -1, 3).take(_BODY, axis=1), axis=1, kind="stable")
    return rings[:, len(_BODY) // 2]


def shades_in(crops: Image) -> Floats:
    """Points whose distances say how unlike two dice look under changing light."""
    bodies = body_colors(crops) / 255 + DARK
    brightness = np.linalg.norm(bodies, axis=1, keepdims=True)
    shades = np.hstack([bodies / brightness, BRIGHTNESS_WEIGHT * np.log2(brightness)])
    return np.asarray(shades, np.float32)


def distances(shades: Floats, shade: Floats) -> Floats:
    return np.asarray(np.sqrt(np.square(shades - shade).sum(axis=-1)))
