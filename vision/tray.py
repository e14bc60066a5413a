"""Looks for dice only where a profile says that the tray is, and at their size."""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from rules.dice import Square
from vision.crops import halve
from vision.examples import balanced
from vision.profile import Point, Tray
from vision.seen import Floats, Image

# Seen from the middle, the top of a die against a wall is up to this many sides beyond the floor.
OVERHANG_SIDES = 0.4
# Room for the classifier to see all round such a die.
MARGIN_SIDES = 1.4
# Shrinking stops while a d6 is this wide, and so a d8 or a d20 of its set still has 70 to 90 px.
LEAST_DIE_PX = 60


def outline(corners: tuple[Point, ...], shape: tuple[int, ...]) -> Floats:
    """The corners in pixels of a frame of this shape."""
    return np.asarray(np.array(corners) * shape[1::-1], np.float32)


def holds(floor: Floats, place: Square) -> bool:
    """Whether a die is in the tray with this outline."""
    return cv2.pointPolygonTest(floor, (place.x, place.y), True) >= -OVERHANG_SIDES * place.side


@dataclass(frozen=True)
class TrayView:
    """The tray's part of a frame, white-balanced, and no larger than reading needs."""

    image: Image
    die_px: float
    left: int
    top: int
    shrink: int

    @classmethod
    def of(cls, frame: Image, tray: Tray) -> Self:
        floor, margin = outline(tray.corners, frame.shape), MARGIN_SIDES * tray.die_px
        left, top = (max(0, int(low - margin)) for low in floor.min(axis=0))
        right, bottom = (int(high + margin) for high in floor.max(axis=0))
        image = frame[top:bottom, left:right]
        # OpenCV halves several times faster than it shrinks by any other factor.
        shrink = 1
        while tray.die_px / (2 * shrink) >= LEAST_DIE_PX:
            image, shrink = halve(image), 2 * shrink
        return cls(balanced(image, tray.white_gains), tray.die_px / shrink, left, top, shrink)

    def in_frame(self, place: Square) -> Square:
        return replace(
            place,
            x=self.left + (place.x + 0.5) * self.shrink - 0.5,
            y=self.top + (place.y + 0.5) * self.shrink - 0.5,
            side=place.side * self.shrink,
        )
