"""How the numeral network is shown a die of another shape, and how it says where its top is.

It looks in two ways. At the whole die, it gives a chance for each spot that the top face may be at,
since two faces of a d20 can be about as likely. Close up, it gives one for each turn of the
numeral, since an 8 stands upright both ways.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rules.dice import Shape, Square
from vision.poses import up_in, way_in
from vision.seen import Floats

_STEPS = np.linspace(-0.5, 0.5, 11)
SPOTS = (_STEPS + 1j * _STEPS[:, None]).ravel()
"""In sides from the crop's middle: x real, y imaginary."""
TURNS = np.exp(1j * np.radians(np.arange(0, 360, 15)))
# Turns this near together are one.
SAME_TURN = 0.6
# What a close look is given in place of bearings.
CLOSE = (0.0, 0.0, 0.0, 0.0)


def face_reach(outline: Square, shape: Shape) -> float:
    """Halfway from the middle of its top face to that of the next."""
    return outline.side * (0.2 if shape is Shape.D20 else 0.27)


def close_side(outline: Square, shape: Shape) -> float:
    """Of a close look, whose crop then holds the top face and a part of those around it."""
    return outline.side * (0.42 if shape is Shape.D20 else 0.52)


def bearings(place: Square, outward: complex) -> tuple[float, float, float, float]:
    """Two hints at which way a die leans: the picture's top, and the way out from its middle."""
    return *up_in(place), *way_in(outward, place)


def peak(chances: Floats, values: NDArray[Any], reach: float) -> complex:
    """The mean of the values round the likeliest one."""
    near = chances * (abs(values - values[chances.argmax()]) < reach)
    return complex(near @ values / near.sum())
