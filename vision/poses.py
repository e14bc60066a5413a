"""How the networks say where a top face lies, relative to a square that they were shown."""

import cmath
import math
from typing import Any, TypeVar

from numpy.typing import NDArray

from rules.dice import Square
from vision.seen import Floats

Spots = TypeVar("Spots", complex, NDArray[Any])


def encode_pose(place: Square, within: Square) -> tuple[float, float, float, float, float]:
    """Offset and log size in sides of `within`, then the angle as a point on a circle.

    The angle is multiplied by four, so that a square's four alike turns are one point.
    """
    offset = spot_of(complex(place.x, place.y), within)
    turn = cmath.rect(1, 4 * math.radians(place.angle - within.angle))
    return offset.real, offset.imag, math.log(place.side / within.side), turn.real, turn.imag


def decode_pose(pose: Floats, within: Square) -> Square:
    """The numeral network's poses have no angle."""
    right, down, log_size, *turn = pose.tolist()
    point = point_at(complex(right, down), within)
    angle = within.angle + math.degrees(cmath.phase(complex(*turn))) / 4 if turn else 0.0
    return Square(point.real, point.imag, within.side * math.exp(log_size), angle)


def up_in(place: Square) -> tuple[float, float]:
    """The direction of the picture's top edge, in a crop of this place."""
    return way_in(-1j, place)


def outward_at(place: Square, shape: tuple[int, ...]) -> complex:
    """From the picture's middle to the place. A corner is 1 away."""
    middle = complex(shape[1], shape[0]) / 2
    return (complex(place.x, place.y) - middle) / abs(middle)


def way_in(way: complex, place: Square) -> tuple[float, float]:
    """A direction in the picture, as a crop of this place shows it."""
    turned = way / cmath.rect(1, math.radians(place.angle))
    return turned.real, turned.imag


def spot_of(point: complex, place: Square) -> complex:
    """A point of the picture, in sides from the middle of this place. `point_at` goes back."""
    return (point - complex(place.x, place.y)) / _frame(place)


def point_at(spot: Spots, place: Square) -> Spots:
    point: Spots = spot * _frame(place)
    point += complex(place.x, place.y)
    return point


def _frame(place: Square) -> complex:
    return cmath.rect(place.side, math.radians(place.angle))
