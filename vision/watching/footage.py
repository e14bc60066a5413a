"""What the frames between two rests show of how each die left or came."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from rules.dice import Square
from vision.seen import Floats, Image
from vision.watching.floor import DEEPEST_SHADOW, at_edge, difference, foreign, light_gains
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
# Blur thins a die's color, but to no less than this share.
FAINTEST_TINT = 0.3
_UNCHANGED = np.zeros(3), np.full(3, 8.0)


@dataclass(frozen=True)
class TrailPoint:
    time: float
    place: Square


@dataclass(frozen=True)
class Trail:
    """The way that a die came to its place, as far back as it was in the open."""

    steps: Sequence[TrailPoint]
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

    def could_be(self, tint: Floats) -> bool:
        ours, theirs = math.hypot(*self.tint), math.hypot(*tint)
        alike = float(self.tint @ tint) >= SAME_TINT * ours * theirs
        return alike and ours >= FAINTEST_TINT * theirs


@dataclass(frozen=True)
class _Passing:
    """What one frame shows that was there at neither rest."""

    hand: Mask
    blobs: list[_Blob]

    @property
    def empty(self) -> bool:
        return not self.blobs and not self.hand.any()


class Footage:
    def __init__(self, frames: Sequence[Thumbnail], floor: Image, side: float) -> None:
        """`frames` run from one rest to the next. `side` is a typical die's, in frame pixels."""
        self._frames = frames
        self._end = frames[-1]
        self._times = np.array([frame.time for frame in frames])
        self._floor = floor
        self._die_area = (side * self._end.scale) ** 2
        self._passing: dict[int, _Passing] = {}

    def left_at(self, place: Square, rest: Thumbnail) -> float:
        """When the die that lay there at `rest` was last seen there."""
        first, _ = self._absence(place, rest)
        return float(self._times[max(first - 1, 0)])

    def bare(self, place: Square, rest: Thumbnail | None = None) -> Mask:
        """For each frame, whether the floor shows where a die lies at `rest`, or at the end."""
        patches, die, floor = self._patches(place, rest or self._end)
        contrast = _from_shaded(floor, die)
        shows_floor = _from_shaded(floor, patches) < SHOWS_FLOOR_SHARE * contrast
        return np.asarray(shows_floor & (contrast >= VISIBLE_LEVELS), np.bool_)

    def began_bare(self, place: Square) -> bool:
        """Whether the first frame shows the floor, in the last one's light, where a die lies."""
        patches, die, floor = self._patches(place, self._end)
        return bool(difference(patches[0], floor) < SHOWS_FLOOR_SHARE * difference(die, floor))

    def nothing_passes(self, among: Mask, start: float, end: float) -> bool:
        """Whether any of these frames, within these times, shows no die or hand on the move."""
        frames = np.flatnonzero(among & (self._times >= start) & (self._times <= end))
        return any(self._passing_in(int(index)).empty for index in frames)

    def anything_passes(self) -> bool:
        """Whether any frame shows a die or a hand on the move."""
        return not all(self._passing_in(index).empty for index in range(len(self._frames))[::-1])

    def trail(self, place: Square) -> Trail:
        """Follow a die of the last frame back through time."""
        _, arrival = self._absence(place, self._end)
        arrival = min(arrival, len(self._frames) - 1)
        _, die, floor = self._patches(place, self._end)
        tint = (die.astype(np.float32) - floor).mean(axis=(0, 1))
        steps = [TrailPoint(float(self._times[arrival]), place)]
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

    def _step_before(self, step: TrailPoint, index: int, tint: Floats) -> TrailPoint | None:
        time, side = float(self._times[index]), step.place.side
        places = [
            Square(blob.x, blob.y, side)
            for blob in self._passing_in(index).blobs
            if blob.could_be(tint)
        ]
        nearest = min(places, key=step.place.distance_to, default=None)
        # Next to a hand, a blob further off is another die, and this one is in the hand.
        speed = 0 if self._hand_at(index, step.place) else SPEED_SIDES_S
        reach = (STEP_SIDES + speed * min(step.time - time, LOST_S / 2)) * side
        return (
            TrailPoint(time, nearest)
            if nearest and nearest.distance_to(step.place) <= reach
            else None
        )

    def _patches(self, place: Square, rest: Thumbnail) -> tuple[Image, Image, Image]:
        """A place in every frame, at a rest, and bare."""
        square = rest.square(place)
        patches = np.stack([frame.pixels[square] for frame in self._frames])
        return patches, rest.pixels[square], self._floor[square]

    def _absence(self, place: Square, rest: Thumbnail) -> tuple[int, int]:
        """The range of frames for which a die was away from its place, not just under an arm."""
        patches, die, floor = self._patches(place, rest)
        from_die = difference(patches, die)
        absent = from_die > SHOWS_DIE_SHARE * difference(floor, die)
        # Otherwise a shadow would pass for a dark die.
        absent |= _from_shaded(floor, patches) < from_die
        runs: list[tuple[int, int]] = []
        for first, beyond in np.flatnonzero(np.diff(absent, prepend=False, append=False)).reshape(
            -1, 2
        ):
            passing_die = runs and self._times[first] - self._times[runs[-1][1]] < LOST_S
            runs.append((runs.pop()[0] if passing_die else int(first), int(beyond)))
        bare = self.bare(place, rest)
        longest = max(runs, key=lambda run: run[1] - run[0], default=(0, 0))
        away = [longest, *(run for run in runs if bare[run[0] : run[1]].any())]
        return min(away)[0], max(away)[1]

    def _hand_at(self, index: int, place: Square) -> bool:
        return bool(self._passing_in(index).hand[self._end.square(place, TOUCH_RADIUS)].any())

    def _passing_in(self, index: int) -> _Passing:
        if index not in self._passing:
            self._passing[index] = self._find_passing(self._frames[index].pixels)
        return self._passing[index]

    def _find_passing(self, pixels: Image) -> _Passing:
        rests = self._frames[0].pixels, self._end.pixels
        # Few pixels differ from both rests at all, and only those are worth the closer test.
        same = [cv2.inRange(cv2.absdiff(pixels, rest), *_UNCHANGED) for rest in rests]
        passing = np.equal(cv2.bitwise_or(same[0], same[1]), 0)
        changed = np.nonzero(passing)
        for rest in rests:
            lit = rest[changed] * light_gains(rest, pixels)
            passing[changed] &= foreign(pixels[changed], lit, BRIGHTEST_LIGHT)
        _, parts, stats, centers = cv2.connectedComponentsWithStats(passing.astype(np.uint8))
        labels = np.asarray(parts, np.int32)
        areas = stats[:, cv2.CC_STAT_AREA] / self._die_area
        areas[0] = 0
        is_hand = areas >= np.where(at_edge(labels), EDGE_HAND_AREA, HAND_AREA)
        blobs = []
        for label in np.flatnonzero((areas >= SMALLEST_DIE_AREA) & ~is_hand):
            inside = (labels == label).view(np.uint8)
            tint = np.subtract(cv2.mean(pixels, inside), cv2.mean(self._floor, inside))[:3]
            x, y = (centers[label] + 0.5) / self._end.scale
            blobs.append(_Blob(float(x), float(y), tint.astype(np.float32)))
        return _Passing(is_hand[labels], blobs)


def _from_shaded(floor: Image, patches: Image) -> Floats:
    """How far each patch is from the floor in whatever shade fits it best."""
    bare = floor.astype(np.float32)
    light = (patches * bare).sum(axis=(-3, -2, -1), keepdims=True) / ((bare * bare).sum() + 1)
    return difference(patches, bare * np.clip(light, DEEPEST_SHADOW, BRIGHTEST_LIGHT))
