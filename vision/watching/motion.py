"""The cheap test that runs on every frame: is anything moving?"""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.seen import Floats, Image
from vision.watching.light import CHANGE_LEVELS, LIGHT_GAINS, NOISE_LEVELS, detail_of
from vision.watching.thumbnail import LEAST_PIXELS, Mask, Thumbnail

Region = Sequence[tuple[float, float]]
"""The corners of a polygon, as shares of the frame's width and height."""

# A frame is compared with one at least this much older, so that fast cameras are no less sensitive.
LAG_S = 0.025
# Flicker, automatic exposure and white balance are evened out against a light that follows slowly.
BRIGHTNESS_FOLLOWS = 0.05
# A trembling mount stirs at least this share of all edges, and shifts them by no more than a
# pixel from frame to frame.
SHAKEN_EDGE_SHARE = 0.2
# Two pixels are allowed when this share of the edges stirs, across this share of the picture.
JOLTED_SHARE = 0.5
_ONE_PIXEL = np.ones((3, 3), np.uint8)
# Movement that has kept to a small patch at the edge for this long is a player waiting, not a die.
FIDGET_S = 1.0
FIDGET_SHARE = 0.15
_FIDGET_JOIN = np.ones((9, 9), np.uint8)


class MotionTest:
    def __init__(self, first: Thumbnail, region: Region | None = None) -> None:
        self.watched = _watched_pixels(first, region)
        inner = cv2.erode(self.watched, _FIDGET_JOIN, borderValue=(0,))
        self._edge = self.watched > inner
        self._brightness = _brightness(first.pixels)
        self._ceiling = np.full(3, 255.0)
        self._recent = deque([(first.time, self._detail(first.pixels))])
        self.changed: Mask = np.zeros_like(self._edge)
        """The pixels that moved in the latest frame."""
        self._moved_at = np.full(self.watched.shape, -np.inf)
        self._stirred_at = self._stirring_since = -np.inf

    def moves(self, thumbnail: Thumbnail) -> bool:
        """Whether the next frame shows movement, other than light, shake and fidgeting."""
        detail = self._detail(thumbnail.pixels)
        while len(self._recent) > 1 and thumbnail.time - self._recent[1][0] >= LAG_S:
            self._recent.popleft()
        earlier = self._recent[0][1]
        self._recent.append((thumbnail.time, detail))

        changed = self.changed = self._changed(earlier, detail)
        if np.count_nonzero(changed) < LEAST_PIXELS or self._is_shake(earlier, detail):
            return False
        return not self._is_fidgeting(changed, thumbnail.time)

    @property
    def detail(self) -> Image:
        """The latest frame as it is compared, for `differs_from`."""
        return self._recent[-1][1]

    def differs_from(self, detail: Image) -> bool:
        """Whether the picture has changed since then, however slowly."""
        return bool(np.count_nonzero(self._changed(detail, self.detail)) >= LEAST_PIXELS)

    def _detail(self, pixels: Image) -> Image:
        brightness = _brightness(pixels)
        self._brightness += BRIGHTNESS_FOLLOWS * (brightness - self._brightness)
        gains = np.clip(self._brightness / brightness, *LIGHT_GAINS)
        # What burns out in some frames only would seem to move, so it is cut off in all of them.
        self._ceiling = np.minimum(self._ceiling + 1, 255 * gains.clip(max=1))
        evened = cv2.min(cv2.transform(pixels, np.diag(gains)), self._ceiling)
        return detail_of(np.asarray(evened, np.uint8))

    def _changed(self, earlier: Image, later: Image) -> Mask:
        return self._exceeds(cv2.absdiff(earlier, later), CHANGE_LEVELS)

    def _exceeds(self, gaps: MatLike, levels: int) -> Mask:
        """The watched pixels that are over `levels` in any color."""
        return np.greater(self.watched, cv2.inRange(gaps, np.zeros(3), np.full(3, float(levels))))

    def _is_shake(self, earlier: Image, later: Image) -> bool:
        """Whether many of the picture's edges have stirred, and none has gone far."""
        contrast = cv2.morphologyEx(earlier, cv2.MORPH_GRADIENT, _ONE_PIXEL)
        edges = self._exceeds(contrast, 2 * CHANGE_LEVELS)
        stirred = edges & self._exceeds(cv2.absdiff(earlier, later), NOISE_LEVELS)
        share = np.count_nonzero(stirred) / (np.count_nonzero(edges) + 1)
        if share < SHAKEN_EDGE_SHARE:
            return False
        _, _, width, height = cv2.boundingRect(stirred.astype(np.uint8))
        jolted = share >= JOLTED_SHARE and width * height >= JOLTED_SHARE * stirred.size
        lowest = cv2.erode(earlier, _ONE_PIXEL, iterations=2 if jolted else 1)
        highest = cv2.dilate(earlier, _ONE_PIXEL, iterations=2 if jolted else 1)
        beyond = cv2.max(cv2.subtract(later, highest), cv2.subtract(lowest, later))
        return bool(np.count_nonzero(self._exceeds(beyond, CHANGE_LEVELS)) < LEAST_PIXELS)

    def _is_fidgeting(self, changed: Mask, now: float) -> bool:
        if now - self._stirred_at > FIDGET_S / 2:
            self._stirring_since = now
        self._moved_at[changed] = self._stirred_at = now
        if now - self._stirring_since < FIDGET_S:
            return False
        stirred = self._moved_at > now - FIDGET_S
        patches = cv2.dilate(stirred.astype(np.uint8), _FIDGET_JOIN)
        if np.count_nonzero(patches) > FIDGET_SHARE * np.count_nonzero(self.watched):
            return False
        count, labels = cv2.connectedComponents(patches)
        return len(np.unique(labels[self._edge & stirred])) == count - 1


def _brightness(pixels: Image) -> Floats:
    """Of each color."""
    return np.array(cv2.mean(pixels)[:3], np.float32) + 1


def _watched_pixels(thumbnail: Thumbnail, region: Region | None) -> Image:
    height, width = thumbnail.pixels.shape[:2]
    if region is None:
        return np.full((height, width), 255, np.uint8)
    watched = np.zeros((height, width), np.uint8)
    cv2.fillPoly(watched, [np.round(np.array(region) * (width, height)).astype(np.int32)], 255)
    return watched
