"""How the networks say where a top face lies, relative to a square that they were shown."""

import cmath
import math

from rules.dice import Square
from vision.seen import Floats


def encode_pose(place: Square, within: Square) -> tuple[float, float, float, float, float]:
    """Offset and log size in sides of `within`, then the angle as a point on a circle.

    The angle is multiplied by four, so that a square's four alike turns are one point.
    """
    offset = complex(place.x - within.x, place.y - within.y) / _frame(within)
    turn = cmath.rect(1, 4 * math.radians(place.angle - within.angle))
    return offset.real, offset.imag, math.log(place.side / within.side), turn.real, turn.imag


def decode_pose(pose: Floats, within: Square) -> Square:
    right, down, log_size, cos, sin = pose.tolist()
    offset = complex(right, down) * _frame(within)
    return Square(
        within.x + offset.real,
        within.y + offset.imag,
        within.side * math.exp(log_size),
        within.angle + math.degrees(math.atan2(sin, cos)) / 4,
    )


def up_in(place: Square) -> tuple[float, float]:
    """The direction of the picture's top edge, in a crop of this place."""
    turn = math.radians(place.angle)
    return -math.sin(turn), -math.cos(turn)


def _frame(place: Square) -> complex:
    return cmath.rect(place.side, math.radians(place.angle))
