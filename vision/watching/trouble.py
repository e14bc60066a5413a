"""Why a tray gives no roll."""

import statistics
from collections import deque
from enum import Enum

import cv2
import numpy as np

from vision.watching.alignment import Landmarks
from vision.watching.bands import BANDED_LINES
from vision.watching.thumbnail import Mask, Thumbnail

# Dice are shaken, thrown and done spinning in less than this.
TROUBLE_AFTER_S = 5.0
# The cause is that of most of the samples in that time.
SAMPLES = 7
# The noise of dim light changes the picture all over, in this share of the cells of a grid.
GRID = (8, 8)
ALL_OVER_SHARE = 0.7
# Flicker changes the brightness of whole rows or columns by this share in one frame.
FLICKER_CHANGE = 0.08


class Trouble(Enum):
    """Each value is what the players are told."""

    MOVEMENT = (
        "Something keeps moving in the camera's view, so no roll can be read. "
        "Keep it clear, or set up the tray so that only the tray is watched."
    )
    CAMERA = "The camera keeps moving, so no roll can be read. Stand it on something steady."
    LIGHT = (
        "The light is flickering or too dim, so no roll can be read. "
        "Turn the lamp fully up, or use another."
    )
    COVERED = "A hand or something else is touching a die, so the roll is waiting. Take it away."
    SLOW = (
        "The camera gives too few pictures a second, so throws may be missed. "
        "Add light, or check the camera's connection."
    )
    BEHIND = "The reading has fallen behind, so throws may be missed. Wait before the next one."
    UNREAD = (
        "A throw could not be read. Let the dice lie in the open for a moment next time, "
        "or type them in."
    )


class Unrest:
    """One spell in which the tray has not come to rest."""

    def __init__(self, began: float) -> None:
        self.trouble: Trouble | None = None
        self._began = self._sampled_at = began
        self._causes: deque[Trouble] = deque(maxlen=SAMPLES)

    def see(self, earlier: Thumbnail, later: Thumbnail, changed: Mask) -> None:
        """Take two frames in a row that show movement, and the pixels that changed."""
        if later.time - self._sampled_at >= TROUBLE_AFTER_S / SAMPLES:
            self._sampled_at = later.time
            self._causes.append(_cause(earlier, later, changed))
        if later.time - self._began >= TROUBLE_AFTER_S:
            self.trouble = statistics.mode(self._causes)


def _cause(earlier: Thumbnail, later: Thumbnail, changed: Mask) -> Trouble:
    # First, since deep bands that roll down the picture would pass for the camera's movement.
    gains = np.log((later.pixels.sum(axis=2) + 1) / (earlier.pixels.sum(axis=2) + 1))
    for axis in (0, 1):
        if np.mean(np.abs(np.median(gains, axis)) > FLICKER_CHANGE) >= BANDED_LINES:
            return Trouble.LIGHT
    if Landmarks(earlier).shows_movement_in(later):
        return Trouble.CAMERA
    cells = cv2.resize(changed.astype(np.float32), GRID, interpolation=cv2.INTER_AREA)
    noisy = np.count_nonzero(cells) >= ALL_OVER_SHARE * cells.size
    return Trouble.LIGHT if noisy else Trouble.MOVEMENT
