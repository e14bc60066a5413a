"""Notices that the camera has moved or the light has changed since set-up.

It looks only across the tray's walls, where dice, hands and paper hide little.
"""

from enum import StrEnum

import cv2
import numpy as np

from vision.profile import Tray
from vision.seen import Floats, Image
from vision.tray import outline

# Each wall is sampled in two stretches: across it, as the median of many places along it.
STRETCHES = ((0.08, 0.5), (0.5, 0.92))
ALONG_SAMPLES = 25
ACROSS_SIDES = np.linspace(-1.5, 1.5, 25)
# In samples. With it, a wall is lost when it has shifted by about a third of a die.
EDGE_BLUR = 1.5
SAME_WALL_CORRELATION = 0.5
# The least change across a stretch, as a log ratio, by which it can be recognized.
LEAST_EDGE = 0.05
# An arm can hide one wall of four. A shift loses two, or one of three that are in view.
LOST_SHARE = 0.3
LEAST_STRETCHES = 3
# Out of 255. Keeps the noise in dark pixels out of ratios.
BLACK_LEVEL = 8
# Ratios, in all colors together and between any two.
BRIGHTNESS_CHANGE = 1.4
COLOR_CHANGE = 1.2
# Below this share of the light at set-up, no wall can be made out.
LIGHTS_OUT = 0.3

# Seconds between looks, and how many must agree: longer than a player leans over the tray.
LOOK_EVERY_S = 1.0
AGREEING_LOOKS = 4


class Drift(StrEnum):
    MOVED = (
        "The camera or the tray has moved since set-up, so the whole picture is being read. "
        "Put it back, or set the tray up again."
    )
    LIGHT = (
        "The light has changed since set-up, so colors may be misread. "
        "Put it back, or set the tray up again."
    )


def sample_walls(frame: Image, tray: Tray) -> Floats:
    """Stretches x samples across x BGR."""
    starts = outline(tray.corners, frame.shape) @ np.array([1, 1j])
    walls = np.roll(starts, -1) - starts
    along = np.array([np.linspace(*stretch, ALONG_SAMPLES) for stretch in STRETCHES])
    points = (starts[:, None, None] + walls[:, None, None] * along)[..., None]
    points = points + (1j * walls / abs(walls))[:, None, None, None] * ACROSS_SIDES * tray.die_px
    rows = points.imag.round().astype(int).clip(0, frame.shape[0] - 1)
    columns = points.real.round().astype(int).clip(0, frame.shape[1] - 1)
    samples = np.median(frame[rows, columns], axis=2)
    return np.asarray(samples.reshape(-1, len(ACROSS_SIDES), 3), np.float32)


def drift_in(frame: Image, tray: Tray) -> Drift | None:
    now = np.log(sample_walls(frame, tray) + BLACK_LEVEL)
    if len(tray.walls) != now.size:
        return None
    then = np.log(np.array(tray.walls, np.float32).reshape(now.shape) + BLACK_LEVEL)
    light = np.median(now - then, axis=(0, 1))
    if light.mean() > np.log(LIGHTS_OUT) and _walls_lost(_edges(then), _edges(now)):
        return Drift.MOVED
    if abs(light.mean()) > np.log(BRIGHTNESS_CHANGE) or np.ptp(light) > np.log(COLOR_CHANGE):
        return Drift.LIGHT
    return None


def _edges(samples: Floats) -> Floats:
    blurred = cv2.GaussianBlur(np.diff(samples, axis=1), (0, 1), EDGE_BLUR)
    return np.asarray(blurred, np.float32).reshape(len(samples), -1)


def _walls_lost(then: Floats, now: Floats) -> bool:
    strength = np.linalg.norm(then, axis=1)
    correlation = (then * now).sum(axis=1) / (strength * np.linalg.norm(now, axis=1) + 1e-9)
    lost = correlation[strength >= LEAST_EDGE] < SAME_WALL_CORRELATION
    return len(lost) >= LEAST_STRETCHES and bool(lost.mean() >= LOST_SHARE)


class DriftWatch:
    """Feed it every frame. `drift` changes only when several looks in a row agree."""

    def __init__(self, tray: Tray) -> None:
        self.tray = tray
        self.drift: Drift | None = None
        self._looks: list[Drift | None] = []
        self._looked_at = -np.inf

    def feed(self, frame: Image, time: float) -> None:
        if abs(time - self._looked_at) < LOOK_EVERY_S or not self.tray.fits(frame.shape):
            return
        self._looked_at = time
        self._looks = [*self._looks, drift_in(frame, self.tray)][-AGREEING_LOOKS:]
        if self._looks.count(self._looks[-1]) == AGREEING_LOOKS:
            self.drift = self._looks[-1]
