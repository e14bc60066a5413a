"""Takes out the bands that a flickering lamp, such as a dimmed LED, draws across the picture.

A sensor is read line by line, so each line catches the lamp at another brightness. The bands lie
along the rows, or along the columns if the picture was turned.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from vision.seen import Floats, Image

# Each line's brightness is compared with the last frame's at about this many points.
SAMPLES = 24
# A band changes a whole line alike, and a hand or a die does not. These are shares of brightness:
# how far the line's points may typically differ, and the most that flicker changes between frames.
ALIKE = 0.04
MOST_CHANGE = 0.9
# Black and burnt-out points, out of 255, say nothing about the light.
USEFUL_LEVELS = (12, 250)
# A frame shows bands when this share of its lines has changed by this share of their brightness.
BANDED_LINES = 0.4
BANDED_CHANGE = 0.012
# Bands are taken out once this many frames show them, none further apart than this.
BANDED_FRAMES = 3
BANDED_S = 1.0
# What is left of the first frame's bands, and of mistakes, fades with this time constant.
FADE_S = 0.5


@dataclass(frozen=True)
class Bands:
    """The bands of one frame."""

    gains: Floats
    """How much brighter each line is than in steady light, as one column or one row."""
    ceiling: int
    """The brightest level that survives every band. More would burn out in some frames only."""

    def removed_from(self, image: Image) -> Image:
        height, width = image.shape[:2]
        size = (1, height) if self.gains.shape[1] == 1 else (width, 1)
        gains = cv2.resize(self.gains, size)[..., None]
        return np.minimum(image / gains + np.float32(0.5), 255).astype(np.uint8)


class BandFinder:
    def __init__(self) -> None:
        self._rows, self._columns = _Lines(), _Lines()

    def find(self, pixels: Image, time: float) -> Bands | None:
        """The bands in the next frame's thumbnail, or None while the light is steady."""
        gray = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), np.uint8)
        self._rows.follow(gray, time)
        self._columns.follow(gray.T, time)
        lines = max(self._rows, self._columns, key=lambda lines: (lines.banded, lines.strength))
        if not lines.banded:
            return None
        gains = np.exp(lines.log_gains)
        return Bands(
            gains[:, None] if lines is self._rows else gains[None],
            round(255 / math.exp(max(lines.strength, 0))),
        )


class _Lines:
    """Adds up how each line's brightness changes from frame to frame."""

    def __init__(self) -> None:
        self.log_gains: Floats = np.zeros(1, np.float32)
        self.strength = 0.0
        """The log gain of the brightest bands lately."""
        self._points: Image | None = None
        self._sums: Floats = np.zeros(1, np.float32)
        self._time = self._banded_at = -math.inf
        self._banded_frames = 0

    @property
    def banded(self) -> bool:
        return self._banded_frames >= BANDED_FRAMES

    def follow(self, gray: Image, time: float) -> None:
        earlier, self._points = self._points, gray[:, :: max(1, gray.shape[1] // SAMPLES)]
        earlier_sums, self._sums = self._sums, self._points.sum(axis=1, dtype=np.float32)
        kept, self._time = math.exp((self._time - time) / FADE_S), time
        if earlier is None:
            return
        # Most frames end here: so few lines have changed at all that there can be no bands.
        stirred = np.abs(self._sums - earlier_sums) > BANDED_CHANGE * earlier_sums
        if not self._banded_frames and np.count_nonzero(stirred) < BANDED_LINES * len(stirred):
            self.log_gains, self.strength = np.zeros(1, np.float32), 0.0
            return
        change, banded = _line_changes(_LOG_LEVELS.take(self._points) - _LOG_LEVELS.take(earlier))
        gains = self.log_gains * np.float32(kept) + change
        self.log_gains = gains.clip(-MOST_CHANGE, MOST_CHANGE).astype(np.float32)
        # The very highest may be an edge that the camera has moved across.
        highest = float(np.sort(self.log_gains)[len(change) * 9 // 10])
        self.strength = highest + max(self.strength - highest, 0) * kept**0.1
        if time - self._banded_at > BANDED_S:
            self._banded_frames = 0
        if banded:
            self._banded_frames, self._banded_at = self._banded_frames + 1, time


def _line_changes(changes: Floats) -> tuple[Floats, bool]:
    """Each line's change of light, less the whole picture's, and whether that amounts to bands."""
    lines = np.arange(len(changes))
    # Sorting puts the useless points, which are NaN, last.
    ordered, useful = np.sort(changes, axis=1), np.count_nonzero(~np.isnan(changes), axis=1)
    low, middle, high = (ordered[lines, useful * share // 6] for share in (2, 3, 4))
    known = (high - low < ALIKE) & (np.abs(middle) < MOST_CHANGE)
    if not known.any():
        return np.zeros_like(middle), False
    change = np.interp(lines, lines[known], middle[known]).astype(np.float32)
    change -= change.mean()
    clear = known & (np.abs(change) > np.maximum(BANDED_CHANGE, 2 * (high - low)))
    return change, bool(clear.mean() >= BANDED_LINES)


_LOG_LEVELS = np.full(256, np.nan, np.float32)
_LOG_LEVELS[slice(*USEFUL_LEVELS)] = np.log(np.arange(*USEFUL_LEVELS))
