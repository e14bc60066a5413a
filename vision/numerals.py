"""Reads a d4 to a d20: finds its top face on the whole die, then reads that face close up."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules.dice import Shape, Square
from vision.chances import softmax
from vision.classes import D6, NUMERALS, SHAPES
from vision.looks import CENTERED_SIDES, CLEAR
from vision.network import Network
from vision.poses import decode_pose, point_at
from vision.seen import Floats, Image
from vision.tops import (
    CLOSE,
    SAME_TURN,
    SPOTS,
    TURNS,
    bearings,
    close_side,
    face_reach,
    outward_at,
    peak,
)

# Made from full/numerals.onnx, which keeps the weights for training.
NUMERALS_FILE = "numerals-int8.onnx"
MOST_LOOKS = 3
# Each look at the whole die is turned this far from the last, so that their errors differ.
TURN_ON_DEGREES = 130
# A table has fewer views from aside than training shows, so a face that lies this many sides from
# the die's middle counts this much. That picks the guess, and never makes it surer.
ODDS_OF_ASIDE = ((0.15, 0.3), (1, 0.3))


class Look(NamedTuple):
    """The network's answer for one crop, which was cut at `shown`."""

    shown: Square
    shapes: Floats
    numerals: Floats
    spots: Floats
    turns: Floats
    pose: Floats
    steepness: Floats


@dataclass(frozen=True)
class Top:
    """What the looks at one die come to."""

    outline: Square
    place: Square
    """Of its top face, turned so that the numeral is upright."""
    chance: float
    """That this is the top face, and not one beside it."""
    shapes: Floats
    """Logits, in the order of `vision.classes`."""
    numerals: Floats
    """Chances, likewise."""
    steepness: float
    """The sine of the angle from straight above at which the die is seen."""


@dataclass
class _Die:
    outline: Square
    whole: list[Look] = field(default_factory=list)
    close: list[Look] = field(default_factory=list)

    @property
    def shapes(self) -> Floats:
        return np.asarray(np.mean([look.shapes for look in self.whole + self.close], axis=0))

    @property
    def shape(self) -> Shape:
        return SHAPES[self.shapes.argmax()]

    @property
    def is_d6(self) -> bool:
        return bool(softmax(self.shapes)[D6] > CLEAR)

    @property
    def numerals(self) -> Floats:
        """The later looks are upright, and so count double."""
        if not self.close:
            return softmax(np.zeros(len(NUMERALS), np.float32))
        weights = [1, *[2] * (len(self.close) - 1)]
        return softmax(np.average([look.numerals for look in self.close], 0, weights))

    def spots(self) -> tuple[NDArray[Any], Floats]:
        """Where in the picture its top face may be, and the chance of each."""
        points = np.concatenate([point_at(SPOTS, look.shown) for look in self.whole])
        chances = np.concatenate([softmax(look.spots) for look in self.whole]) / len(self.whole)
        return points, chances

    def likeliest_top(self) -> complex:
        points, chances = self.spots()
        aside = abs(points - complex(self.outline.x, self.outline.y)) / self.outline.side
        weighed = chances * np.interp(aside, *ODDS_OF_ASIDE)
        return peak(weighed, points, face_reach(self.outline, self.shape))

    def chance_of_top(self, at: complex) -> float:
        points, chances = self.spots()
        return float(chances @ (abs(points - at) < face_reach(self.outline, self.shape)))

    @property
    def is_placed(self) -> bool:
        centered = np.linalg.norm(self.whole[-1].pose) < CENTERED_SIDES
        least = min(softmax(self.shapes).max(), self.chance_of_top(self.likeliest_top()))
        return self.is_d6 or bool(centered and least > CLEAR)

    @property
    def is_read(self) -> bool:
        return self.is_d6 or (len(self.close) > 1 and self.numerals.max() > CLEAR)

    @property
    def upright(self) -> Square:
        side = close_side(self.outline, self.shape)
        if not self.close:
            point = self.likeliest_top()
            return Square(point.real, point.imag, side)
        last = self.close[-1]
        turn = peak(softmax(last.turns), TURNS, SAME_TURN)
        angle = last.shown.angle + math.degrees(cmath.phase(turn))
        return replace(decode_pose(last.pose, last.shown), side=side, angle=angle)

    def top(self) -> Top:
        place = self.upright
        chance = self.chance_of_top(complex(place.x, place.y))
        steepness = float(np.mean([look.steepness for look in self.whole]))
        return Top(self.outline, place, chance, self.shapes, self.numerals, steepness)


class NumeralReader:
    def __init__(self, models: Path, threads: int | None) -> None:
        self._network = Network(models / NUMERALS_FILE, threads)

    def read(self, image: Image, places: Sequence[Square]) -> list[Top]:
        def hint(place: Square) -> Sequence[float]:
            return bearings(place, outward_at(place, image.shape))

        dice = unclear = [_Die(place) for place in places]
        for turn in range(MOST_LOOKS):
            shown = [replace(die.outline, angle=TURN_ON_DEGREES * turn) for die in unclear]
            looks = starmap(Look, self._network.look(image, shown, bearings=hint))
            for die, look in zip(unclear, looks, strict=True):
                die.whole.append(look)
                die.outline = decode_pose(look.pose, look.shown)
            unclear = [die for die in unclear if not die.is_placed]
        for _ in range(MOST_LOOKS):
            unclear = [die for die in dice if not die.is_read]
            shown = [die.upright for die in unclear]
            looks = starmap(Look, self._network.look(image, shown, bearings=lambda _: CLOSE))
            for die, look in zip(unclear, looks, strict=True):
                die.close.append(look)
        return [die.top() for die in dice]
