"""Notices frames that are the camera's fault, and a camera that gives too few good ones."""

import statistics
from collections import deque

import numpy as np

from vision.watching.thumbnail import Thumbnail

# With fewer frames a second, a throw or a short rest can fall between two of them.
LEAST_FPS = 8
# A rate is the median of this many gaps, so that one stall is no slow camera.
GAPS = 11


def is_torn(thumbnail: Thumbnail) -> bool:
    """Whether the frame was cut short. Decoders fill the rest with a flat mid-gray."""
    last_rows = thumbnail.pixels[-2:].reshape(-1, 3)
    return bool(np.ptp(last_rows, axis=0).max() <= 1 and np.allclose(last_rows[0], 128, atol=6))


class Pace:
    """Some cameras make up their rate with repeats, which only movement shows up."""

    def __init__(self) -> None:
        self._all: deque[float] = deque([0.0] * GAPS, GAPS)
        self._moving: deque[float] = deque([0.0] * GAPS, GAPS)
        self._moved_at: float | None = None
        self.too_slow = False

    def see(self, waited: float) -> None:
        """Take the time for which a whole frame kept us waiting."""
        self._all.append(waited)
        slowest = max(statistics.median(self._all), statistics.median(self._moving))
        self.too_slow = slowest > 1 / LEAST_FPS

    def see_fresh(self, time: float, moves: bool) -> None:
        """Take a frame that is no repeat."""
        if moves and self._moved_at is not None:
            self._moving.append(time - self._moved_at)
        self._moved_at = time if moves else None
