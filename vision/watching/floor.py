"""What the bare tray looks like, and what reaches in over it, in whatever color."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from rules.dice import Square
from vision.seen import Image
from vision.watching.alignment import CameraMove
from vision.watching.light import NOISE_LEVELS, differs, foreign, largest, relit
from vision.watching.thumbnail import Mask, Thumbnail

# The least that a die shows, in sides: its pips on a floor of its own color, or its blur in flight.
LEAST_WIDTH = 0.4
# A die with its sides and its shadow lies within this many sides of its center.
DIE_RADIUS = 1.1
# The band beyond that, which shows what the die lies on.
SURROUND_RADIUS = 1.7
# In squares of a die's side: the least that a hand shows at the picture's edge, and elsewhere.
FINGER_AREA = 2.0
HAND_AREA = 10.0
# A place, or the whole floor, is out of sight with this share of it covered.
MOSTLY = 0.5
# At most this share of a shifted rim is the table that it has uncovered.
UNCOVERED_SHARE = 0.25
# A hand is done within this time. What has lain there longer is a new part of the tray, and a die
# that has been out for longer is not being put back.
HAND_S = 20.0

_SPECKS = np.ones((3, 3), np.uint8)


def hands_in(changed: Mask, side_px: float) -> list[Mask]:
    """The parts of a change that are too large for dice: hands, cups and their shadows.

    A hand may have the very color of the floor, so what lies between its creases is filled in.
    """
    solid = cv2.medianBlur(changed.astype(np.uint8), 3)
    solid = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, np.ones((int(side_px) | 1,) * 2, np.uint8))
    _, parts, stats, _ = cv2.connectedComponentsWithStats(solid)
    labels = np.asarray(parts, np.int32)
    least = np.where(at_edge(labels), FINGER_AREA, HAND_AREA) * side_px**2
    large = np.flatnonzero(stats[:, cv2.CC_STAT_AREA] >= least)
    return [labels == label for label in large if label]


def _is_a_thing(part: Mask, pixels: Image, floor: Image, dice: Mask, side_px: float) -> bool:
    """Whether it has an outline or a hue of its own, as a soft shadow has not."""
    rim = cv2.morphologyEx(part.astype(np.uint8), cv2.MORPH_GRADIENT, _SPECKS).astype(np.bool_)
    rim &= ~dice
    now, bare = (
        largest(cv2.morphologyEx(it, cv2.MORPH_GRADIENT, _SPECKS)) for it in (pixels, floor)
    )
    outline = np.median(now[rim].astype(np.int16) - bare[rim]) if rim.any() else 0
    # What was there when the floor was learned leaves an outline in the floor's picture as it goes,
    # and the tray's main color in this one.
    main_color = np.median(floor[::4, ::4], axis=(0, 1)).astype(np.uint8)
    strange = foreign(pixels[part], floor[part]) & foreign(pixels[part], main_color[None])
    other_hue = strange.sum() > FINGER_AREA * side_px**2
    return bool(outline > (-NOISE_LEVELS if other_hue else NOISE_LEVELS) / 2)


def _is_the_rim(part: Mask, pixels: Image, floor: Image, side_px: float) -> bool:
    """Whether it only shows that the tray has shifted, by less than a die's width.

    It is then long and thin, and has the colors that the floor had close by.
    """
    changed, die = part & differs(pixels, floor), np.ones((int(side_px) | 1,) * 2, np.uint8)
    long = max(part.any(axis).mean() for axis in (0, 1)) > MOSTLY
    if not long or cv2.erode(changed.astype(np.uint8), die, borderValue=(0,)).any():
        return False
    darkest, lightest = (spread(floor, die, iterations=2) for spread in (cv2.erode, cv2.dilate))
    likest = np.asarray(pixels.clip(darkest, lightest), np.uint8)
    return _share(differs(pixels, likest)[changed]) < UNCOVERED_SHARE


class Cover:
    """What lies over the floor in one frame."""

    def __init__(self, mask: Mask, thumbnail: Thumbnail, dice: Sequence[Square]) -> None:
        self.mask, self._thumbnail = mask, thumbnail
        self.dice = thumbnail.discs(dice, DIE_RADIUS)
        labels = np.asarray(cv2.connectedComponents(mask.astype(np.uint8))[1], np.int32)
        self._reaching_in = mask & at_edge(labels)[labels]

    @property
    def share(self) -> float:
        return _share(self.mask[~self.dice])

    @property
    def widened(self) -> Mask:
        """With the blur at its rim."""
        return cv2.dilate(self.mask.astype(np.uint8), _SPECKS, iterations=2).astype(np.bool_)

    def over(self, place: Square) -> float:
        """The share of a place that something other than a die covers."""
        square = self._thumbnail.square(place)
        return _share(self.mask[square][~self.dice[square]])

    def around(self, place: Square) -> float:
        """The share of a die's surroundings that it covers."""
        return _share(self.mask[self._surroundings(place)])

    def holds(self, place: Square) -> float:
        """The same, of what reaches in from outside the picture."""
        return _share(self._reaching_in[self._surroundings(place)])

    def _surroundings(self, place: Square) -> Mask:
        return self._thumbnail.discs([place], SURROUND_RADIUS) & ~self.dice


class Floor:
    def __init__(self, thumbnail: Thumbnail, dice: Sequence[Square]) -> None:
        unknown = thumbnail.discs(dice, DIE_RADIUS).astype(np.uint8)
        self.pixels = np.asarray(
            cv2.inpaint(thumbnail.pixels, unknown, 2, cv2.INPAINT_TELEA), np.uint8
        )
        self._covered_since = np.full(unknown.shape, np.inf)

    def cover_in(self, thumbnail: Thumbnail, dice: Sequence[Square], side: float) -> Cover:
        bare = relit(self.pixels, thumbnail.pixels)
        discs = thumbnail.discs(dice, DIE_RADIUS)
        changed = differs(thumbnail.pixels, bare) & ~discs
        changed &= self._covered_since > thumbnail.time - HAND_S
        hands = np.zeros_like(changed)
        side_px = side * thumbnail.scale
        for part in hands_in(changed, side_px):
            is_a_thing = _is_a_thing(part, thumbnail.pixels, bare, discs, side_px)
            if is_a_thing and not _is_the_rim(part, thumbnail.pixels, bare, side_px):
                hands |= part
        return Cover(hands, thumbnail, dice)

    def note(self, cover: Cover, time: float) -> None:
        """Keep count of how long each cover has lain there."""
        self._covered_since = np.where(cover.mask, np.minimum(self._covered_since, time), np.inf)

    def learn(self, rest: Thumbnail, cover: Cover, dice: Sequence[Square]) -> None:
        """Take from a rest the part of the floor that is in the open."""
        unseen = cover.widened | rest.discs(dice, DIE_RADIUS)
        # With most of the floor out of sight, what looked like a change of light was the cover.
        remembered = self.pixels if cover.share > MOSTLY else relit(self.pixels, rest.pixels)
        self.pixels = np.where(unseen[..., None], remembered, rest.pixels)

    def after(self, move: CameraMove, now: Thumbnail, dice: Sequence[Square]) -> "Floor":
        """As the camera would see it now. What has come into view is floor, but for these dice."""
        moved = Floor(now, dice)
        moved.pixels = move.picture(self.pixels, moved.pixels, now.scale)
        moved._covered_since = self._covered_since
        return moved


def _share(mask: Mask) -> float:
    return float(mask.mean()) if mask.size else 0.0


def at_edge(labels: NDArray[np.int32]) -> Mask:
    """For each label of a picture's connected parts, whether that part touches its edge."""
    rim = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    return np.asarray(np.bincount(rim, minlength=labels.max() + 1) > 0, np.bool_)
