"""Reads a d4 to a d20: finds its top face on the whole die, then reads that face close up."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rules.dice import Square
from vision.chances import softmax
from vision.classes import D6, NUMERALS, SHAPES
from vision.looks import CENTERED_SIDES, CLEAR
from vision.network import Network
from vision.poses import decode_pose, outward_at, point_at
from vision.seen import Floats, Image
from vision.tops import CLOSE, SAME_TURN, SPOTS, TURNS, bearings, close_side, face_reach, peak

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

    @property
    def is_d6(self) -> bool:
        return bool(softmax(self.shapes)[D6] > CLEAR)


def _top_of(whole: Sequence[Look], close: Sequence[Look]) -> Top:
    """From the looks at the whole die, and those at its top face if there are any yet."""
    outline = decode_pose(whole[-1].pose, whole[-1].shown)
    shapes = np.mean([look.shapes for look in (*whole, *close)], axis=0)
    shape = SHAPES[shapes.argmax()]
    reach, side = face_reach(outline, shape), close_side(outline, shape)
    # Where in the picture its top face may be, and the chance of each.
    points = np.concatenate([point_at(SPOTS, look.shown) for look in whole])
    chances = np.concatenate([softmax(look.spots) for look in whole]) / len(whole)
    if close:
        last = close[-1]
        turn = math.degrees(cmath.phase(peak(softmax(last.turns), TURNS, SAME_TURN)))
        face = decode_pose(last.pose, last.shown)
        place = Square(face.x, face.y, side, last.shown.angle + turn)
        # The later looks are upright, and so count double.
        numerals = np.average([look.numerals for look in close], 0, [1, *[2] * (len(close) - 1)])
    else:
        aside = abs(points - complex(outline.x, outline.y)) / outline.side
        point = peak(chances * np.interp(aside, *ODDS_OF_ASIDE), points, reach)
        place, numerals = Square(point.real, point.imag, side), np.zeros(len(NUMERALS), np.float32)
    chance = float(chances @ (abs(points - complex(place.x, place.y)) < reach))
    steepness = float(np.mean([look.steepness for look in whole]))
    return Top(outline, place, chance, shapes, softmax(numerals), steepness)


class _Die:
    """The looks that were taken at one die, and the `top` that they come to."""

    def __init__(self, first: Look) -> None:
        self._whole = [first]
        self._close: list[Look] = []
        self.top = _top_of(self._whole, self._close)

    def add(self, look: Look, *, close: bool = False) -> None:
        (self._close if close else self._whole).append(look)
        self.top = _top_of(self._whole, self._close)

    @property
    def is_placed(self) -> bool:
        centered = np.linalg.norm(self._whole[-1].pose) < CENTERED_SIDES
        least = min(softmax(self.top.shapes).max(), self.top.chance)
        return self.top.is_d6 or bool(centered and least > CLEAR)

    @property
    def is_read(self) -> bool:
        return self.top.is_d6 or (len(self._close) > 1 and self.top.numerals.max() > CLEAR)


class NumeralReader:
    def __init__(self, models: Path, threads: int | None) -> None:
        self._network = Network(models / NUMERALS_FILE, threads)

    def read(self, image: Image, places: Sequence[Square]) -> list[Top]:
        dice = list(map(_Die, self._look_at_whole(image, places, angle=0)))
        for turn in range(1, MOST_LOOKS):
            unclear = [die for die in dice if not die.is_placed]
            outlines = [die.top.outline for die in unclear]
            looks = self._look_at_whole(image, outlines, TURN_ON_DEGREES * turn)
            for die, look in zip(unclear, looks, strict=True):
                die.add(look)
        for _ in range(MOST_LOOKS):
            unclear = [die for die in dice if not die.is_read]
            faces = [die.top.place for die in unclear]
            answers = self._network.look(image, faces, bearings=lambda _: CLOSE)
            for die, answer in zip(unclear, answers, strict=True):
                die.add(Look(*answer), close=True)
        return [die.top for die in dice]

    def _look_at_whole(self, image: Image, places: Sequence[Square], angle: float) -> list[Look]:
        shown = [replace(place, angle=angle) for place in places]
        answers = self._network.look(
            image, shown, bearings=lambda at: bearings(at, outward_at(at, image.shape))
        )
        return [Look(*answer) for answer in answers]
