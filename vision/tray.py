"""Looks for dice only where a profile says that the tray is, and at their size."""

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


class TrayView:
    """The tray's part of a frame, white-balanced, and no larger than reading needs."""

    def __init__(self, frame: Image, tray: Tray) -> None:
        self.floor, margin = outline(tray.corners, frame.shape), MARGIN_SIDES * tray.die_px
        self._left, self._top = (max(0, int(low - margin)) for low in self.floor.min(axis=0))
        right, bottom = (int(high + margin) for high in self.floor.max(axis=0))
        image, self.shrink = frame[self._top : bottom, self._left : right], 1
        # OpenCV halves several times faster than it shrinks by any other factor.
        while tray.die_px / (2 * self.shrink) >= LEAST_DIE_PX:
            image, self.shrink = halve(image), 2 * self.shrink
        self.image = balanced(image, tray.white_gains)

    def in_frame(self, place: Square) -> Square:
        x = self._left + (place.x + 0.5) * self.shrink - 0.5
        y = self._top + (place.y + 0.5) * self.shrink - 0.5
        return Square(x, y, place.side * self.shrink, place.angle)
