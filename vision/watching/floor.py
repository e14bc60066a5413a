"""What the bare tray looks like, so that a hand over a die is not taken for its absence."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from rules.dice import Square
from vision.seen import Floats, Image
from vision.watching.alignment import CameraMove
from vision.watching.thumbnail import Mask, Thumbnail

# A die with its sides and its shadow lies within this many sides of its center.
DIE_RADIUS = 1.1
# The band beyond that, which shows what the die lies on.
SURROUND_RADIUS = 1.7
# Automatic exposure and lamps scale a color by no more than this. A hand that fills the frame does.
LIGHT_GAINS = (0.6, 1.6)
# A shadow darkens a surface to no less than this share, and keeps its hue.
DEEPEST_SHADOW = 0.35
# How far a color may stray from its hue: levels out of 255, plus a share of its brightness.
HUE_LEVELS = 14.0
HUE_SHARE = 0.1
# Out of 255. A place that is this close to the floor's picture has nothing on it.
BARE_LEVELS = 12.0
# A finger over a die shows at least this many squares of the die's side.
COVER_AREA = 1.5
# What has lain there this long is no hand but a new part of the tray.
FURNITURE_S = 20.0

_SPECKS = np.ones((3, 3), np.uint8)
_CHANNEL_SUM = np.ones(3, np.float32)


def light_gains(reference: Image, pixels: Image) -> Floats:
    """By how much the light of `pixels` is stronger than that of `reference`, in each color."""
    sample = np.s_[::8, ::8]
    gains = ((pixels[sample] + np.float32(1)) / (reference[sample] + np.float32(1))).reshape(-1, 3)
    return np.asarray(np.sort(gains, axis=0)[len(gains) // 2].clip(*LIGHT_GAINS), np.float32)


def relit(reference: Image, pixels: Image) -> Floats:
    """`reference` as it would look in the light of `pixels`."""
    gains = np.diag(light_gains(reference, pixels))
    return np.asarray(cv2.transform(reference.astype(np.float32), gains), np.float32)


def foreign(pixels: Image, reference: Floats, brightest: float = 1 / DEEPEST_SHADOW) -> Mask:
    """Where the picture is something other than the reference in more or less light."""
    seen = pixels.astype(np.float32)
    power = (reference * reference) @ _CHANNEL_SUM + 1
    overlap = (seen * reference) @ _CHANNEL_SUM
    light = np.clip(overlap / power, DEEPEST_SHADOW, brightest)
    seen_power = (seen * seen) @ _CHANNEL_SUM
    stray_power = seen_power - 2 * light * overlap + light * light * power
    return np.asarray(stray_power > (HUE_LEVELS + HUE_SHARE * np.sqrt(seen_power)) ** 2)


def difference(patches: Image | Floats, patch: Image | Floats) -> Floats:
    """The mean difference in levels from `patch`, of one patch or of each in a stack."""
    gaps = np.abs(patches.astype(np.float32) - patch)
    return np.asarray(gaps.mean(axis=(-3, -2, -1)), np.float32)


class Floor:
    def __init__(self, thumbnail: Thumbnail, dice: Sequence[Square]) -> None:
        unknown = thumbnail.discs(dice, DIE_RADIUS).astype(np.uint8)
        self.pixels = np.asarray(
            cv2.inpaint(thumbnail.pixels, unknown, 2, cv2.INPAINT_TELEA), np.uint8
        )
        self._now = thumbnail
        self._expected: Floats = self.pixels.astype(np.float32)
        self._dice = unknown.astype(np.bool_)
        self._cover = self._reaching_in = np.zeros_like(self._dice)
        self._covered_since = np.full(self._dice.shape, np.inf)

    def measure_tray(self, thumbnail: Thumbnail, dice: Sequence[Square], side: float) -> None:
        """Find what covers the floor at this rest, and learn the part that is in the open."""
        self._now, self._dice = thumbnail, thumbnail.discs(dice, DIE_RADIUS)
        self._expected = expected = relit(self.pixels, thumbnail.pixels)
        # A hand that was there when the floor was learned leaves the tray's main color behind.
        main_color = np.median(expected[::4, ::4].reshape(-1, 3), axis=0).astype(np.float32)
        strange = foreign(thumbnail.pixels, expected) & ~self._dice
        strange &= foreign(thumbnail.pixels, np.broadcast_to(main_color, expected.shape))
        strange &= self._covered_since > thumbnail.time - FURNITURE_S
        least_area = COVER_AREA * (side * thumbnail.scale) ** 2
        self._cover, self._reaching_in = _large_parts(strange, least_area)
        since = np.minimum(self._covered_since, thumbnail.time)
        self._covered_since = np.where(self._cover, since, np.inf)

        unseen = cv2.dilate(self._cover.astype(np.uint8), _SPECKS).astype(np.bool_) | self._dice
        # With most of the floor out of sight, what looked like a change of light was the cover.
        remembered = self.pixels if self.covered_share > 0.5 else expected.clip(0, 255)
        self.pixels = np.where(unseen[..., None], remembered, thumbnail.pixels).astype(np.uint8)

    def follow(self, move: CameraMove, now: Thumbnail, dice: Sequence[Square]) -> None:
        """Go along with the camera. What has come into view is floor, but for these dice."""
        self.pixels = move.picture(self.pixels, Floor(now, dice).pixels, now.scale)

    @property
    def open(self) -> Mask:
        """Where nothing reaches in over the floor."""
        return ~self._reaching_in

    @property
    def covered_share(self) -> float:
        return _share(self._cover[~self._dice])

    def cover_over(self, place: Square) -> float:
        """The share of a place that something other than a die covers."""
        square = self._now.square(place)
        return _share(self._cover[square][~self._dice[square]])

    def cover_around(self, place: Square) -> float:
        """The share of a die's surroundings that something other than a die covers."""
        return _share(self._cover[self._around(place)])

    def hand_around(self, place: Square, after: float = -np.inf) -> float:
        """The share of a die's surroundings under a cover that reached in after some time."""
        return _share((self._reaching_in & (self._covered_since > after))[self._around(place)])

    def shows_at(self, place: Square) -> bool:
        """Whether a place is beyond doubt bare."""
        square = self._now.square(place)
        return bool(difference(self._now.pixels[square], self._expected[square]) < BARE_LEVELS)

    def _around(self, place: Square) -> Mask:
        return self._now.discs([place], SURROUND_RADIUS) & ~self._dice


def _share(mask: Mask) -> float:
    return float(mask.mean()) if mask.size else 0.0


def _large_parts(mask: Mask, least_area: float) -> tuple[Mask, Mask]:
    """All of them, and those that touch the picture's edge."""
    solid = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, _SPECKS)
    _, parts, stats, _ = cv2.connectedComponentsWithStats(solid)
    labels = np.asarray(parts, np.int32)
    large = np.asarray(stats[:, cv2.CC_STAT_AREA] >= least_area, np.bool_)
    large[0] = False
    return large[labels], (large & at_edge(labels))[labels]


def at_edge(labels: NDArray[np.int32]) -> Mask:
    """For each label of a picture's connected parts, whether that part touches its edge."""
    rim = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    return np.asarray(np.bincount(rim, minlength=labels.max() + 1) > 0, np.bool_)
