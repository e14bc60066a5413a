"""What the frames between two rests show of how each die left or came."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.seen import Floats, Image, Place
from vision.watching.floor import difference, foreign, relit
from vision.watching.thumbnail import Mask, Thumbnail

# A place shows its die, or the bare floor, when this close to it. Both are shares of the
# difference between the two, so they hold for a faint die as for a bold one.
SHOWS_DIE_SHARE = 0.6
SHOWS_FLOOR_SHARE = 0.35
# Out of 255. A die that differs less from the floor could move without being noticed.
VISIBLE_LEVELS = 15.0
# Anything this much brighter than at both rests is an object, even in the floor's own hue.
BRIGHTEST_LIGHT = 1.1
# In squares of a die's side: the least that a die shows, the most when it is blurred at the
# frame's edge, and the most anywhere. Beyond those it is a hand.
SMALLEST_DIE_AREA = 0.25
EDGE_HAND_AREA = 3.0
HAND_AREA = 10.0
# A hand within this many sides of a die's center may be touching it.
TOUCH_RADIUS = 1.0
# How far a die is looked for from one frame to the one before: sides, plus sides a second.
STEP_SIDES = 1.0
SPEED_SIDES_S = 60.0
# A die that is followed may be lost for this long, in blur or as it settles into its place.
LOST_S = 0.11
# The cosine between the ways in which a blob and a die differ from the floor, if they are one.
SAME_TINT = 0.6


@dataclass(frozen=True)
class Step:
    time: float
    place: Place


@dataclass(frozen=True)
class Trail:
    """The way that a die came to its place, as far back as it was in the open."""

    steps: Sequence[Step]
    set_down: bool
    """Whether a hand was at its place as it got there."""

    @property
    def flight(self) -> float:
        """How far it came by itself, in sides."""
        end = self.steps[-1].place
        return max(step.place.distance_to(end) for step in self.steps) / end.side


@dataclass(frozen=True)
class _Blob:
    x: float
    y: float
    tint: Floats


@dataclass(frozen=True)
class _Passing:
    """What one frame shows that was there at neither rest."""

    hand: Mask
    blobs: list[_Blob]


class Footage:
    def __init__(self, frames: Sequence[Thumbnail], floor: Image, side: float) -> None:
        """`frames` run from one rest to the next. `side` is a typical die's, in frame pixels."""
        self._frames = frames
        self._end = frames[-1]
        self._times = np.array([frame.time for frame in frames])
        self._floor = floor
        self._die_area = (side * self._end.scale) ** 2
        self._passing: dict[int, _Passing] = {}

    def left_at(self, place: Place, rest: Thumbnail) -> float:
        """When the die that lay there at `rest` was last seen there."""
        first, _ = self._longest_absence(place, rest)
        return float(self._times[max(first - 1, 0)])

    def bare(self, place: Place, rest: Thumbnail) -> Mask:
        """For each frame, whether the floor shows where a die lies at `rest`."""
        patches, die, floor = self._patches(place, rest)
        contrast = difference(die, floor)
        shows_floor = difference(patches, floor) < SHOWS_FLOOR_SHARE * contrast
        return np.asarray(shows_floor & (contrast >= VISIBLE_LEVELS), np.bool_)

    def nowhere(self, old: Place, rest: Thumbnail, new: Place, start: float, end: float) -> bool:
        """Whether at some moment both places were bare, with no die or hand on the move."""
        both_bare = self.bare(old, rest) & self.bare(new, self._end)
        moments = (self._passing_in(i) for i in self._between(start, end) if both_bare[i])
        return any(not moment.blobs and not moment.hand.any() for moment in moments)

    def trail(self, place: Place) -> Trail:
        """Follow a die of the last frame back through time."""
        _, arrival = self._longest_absence(place, self._end)
        arrival = min(arrival, len(self._frames) - 1)
        _, die, floor = self._patches(place, self._end)
        tint = (die.astype(np.float32) - floor).mean(axis=(0, 1))
        steps = [Step(float(self._times[arrival]), place)]
        for index in reversed(range(arrival)):
            step = self._step_before(steps[-1], index, tint)
            if step:
                steps.append(step)
            elif (
                self._hand_at(index, steps[-1].place)
                or steps[-1].time - self._times[index] > LOST_S
            ):
                break
        return Trail(steps[::-1], set_down=self._hand_at(max(arrival - 1, 0), place))

    def _step_before(self, step: Step, index: int, tint: Floats) -> Step | None:
        time, side = float(self._times[index]), step.place.side
        places = [
            Place(blob.x, blob.y, side)
            for blob in self._passing_in(index).blobs
            if blob.tint @ tint >= SAME_TINT * math.hypot(*blob.tint) * math.hypot(*tint)
        ]
        nearest = min(places, key=step.place.distance_to, default=None)
        # Next to a hand, a blob further off is another die, and this one is in the hand.
        speed = 0 if self._hand_at(index, step.place) else SPEED_SIDES_S
        reach = (STEP_SIDES + speed * min(step.time - time, LOST_S / 2)) * side
        return Step(time, nearest) if nearest and nearest.distance_to(step.place) <= reach else None

    def _between(self, start: float, end: float) -> list[int]:
        return [int(i) for i in np.flatnonzero((self._times >= start) & (self._times <= end))]

    def _patches(self, place: Place, rest: Thumbnail) -> tuple[Image, Image, Image]:
        """A place in every frame, at a rest, and bare."""
        square = rest.square(place)
        patches = np.stack([frame.pixels[square] for frame in self._frames])
        return patches, rest.pixels[square], self._floor[square]

    def _longest_absence(self, place: Place, rest: Thumbnail) -> tuple[int, int]:
        """The range of frames in which a place did not show its die. A passing arm is briefer."""
        patches, die, floor = self._patches(place, rest)
        absent = difference(patches, die) > SHOWS_DIE_SHARE * difference(floor, die)
        runs = np.flatnonzero(np.diff(absent, prepend=False, append=False)).reshape(-1, 2)
        if not len(runs):
            return 0, 0
        first, beyond = runs[np.argmax(runs[:, 1] - runs[:, 0])]
        return int(first), int(beyond)

    def _hand_at(self, index: int, place: Place) -> bool:
        return bool(self._passing_in(index).hand[self._end.square(place, TOUCH_RADIUS)].any())

    def _passing_in(self, index: int) -> _Passing:
        if index not in self._passing:
            self._passing[index] = self._find_passing(self._frames[index].pixels)
        return self._passing[index]

    def _find_passing(self, pixels: Image) -> _Passing:
        passing = foreign(pixels, relit(self._frames[0].pixels, pixels), BRIGHTEST_LIGHT)
        passing &= foreign(pixels, relit(self._end.pixels, pixels), BRIGHTEST_LIGHT)
        count, labels, stats, centers = cv2.connectedComponentsWithStats(passing.astype(np.uint8))
        height, width = passing.shape
        is_hand = np.zeros(count, np.bool_)
        blobs = []
        areas = stats[:, cv2.CC_STAT_AREA] / self._die_area
        for label in np.flatnonzero(areas[1:] >= SMALLEST_DIE_AREA) + 1:
            left, top, wide, high = stats[label, :4]
            at_edge = left == 0 or top == 0 or left + wide == width or top + high == height
            if areas[label] >= (EDGE_HAND_AREA if at_edge else HAND_AREA):
                is_hand[label] = True
                continue
            inside = labels == label
            tint = (pixels[inside].astype(np.float32) - self._floor[inside]).mean(axis=0)
            x, y = (centers[label] + 0.5) / self._end.scale
            blobs.append(_Blob(float(x), float(y), tint))
        return _Passing(is_hand[np.asarray(labels, np.int32)], blobs)
