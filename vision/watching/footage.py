"""What the frames between two rests show of how each die left or came."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from rules.dice import Square
from vision.seen import Image
from vision.watching.floor import DIE_RADIUS, LEAST_WIDTH, at_edge, hands_in
from vision.watching.gestures import Came, Went
from vision.watching.light import (
    CHANGE_LEVELS,
    difference,
    difference_in_shade,
    differs,
    relit,
)
from vision.watching.rests import REST_S
from vision.watching.thumbnail import Mask, Thumbnail

# A place is bare when this close to the floor, and its die is away when it is as far from the die
# as that. It is a share of the difference between the two, so it holds for a faint die too.
BARE_SHARE = 0.37
# A knocked die is at rest again within this time. Picking one up and throwing it takes longer.
KNOCK_S = 0.5


@dataclass(frozen=True)
class _Passing:
    """What one frame shows that was there at neither rest."""

    hand: Mask
    dice: bool

    @property
    def empty(self) -> bool:
        return not self.dice and not self.hand.any()


class Footage:
    def __init__(self, frames: Sequence[Thumbnail], floor: Image, hands: Mask, side: float) -> None:
        """`frames` run from one rest to the next, and `hands` is what only one rest has covered.

        `side` is a typical die's, in frame pixels.
        """
        self._hands = hands
        self._frames = frames
        self._end = frames[-1]
        self._times = np.array([frame.time for frame in frames])
        self._floor = relit(floor, self._end.pixels)
        self._side_px = side * self._end.scale
        self._passing: dict[int, _Passing] = {}

    def came(self, place: Square) -> Came:
        """How a die of the last frame got to its place."""
        before = max(self._arrival(place) - 1, 0)
        lately = range(before, np.searchsorted(self._times, self._times[before] - KNOCK_S) - 1, -1)
        flight = any(self._passing_in(index).dice for index in lately)
        if self._hand_at(before, place):
            return Came.NEAR_A_HAND if flight else Came.FROM_UNDER_A_HAND
        return Came.IN_THE_OPEN if flight else Came.AT_A_JUMP

    def went(self, place: Square, rest: Thumbnail, like_it: Sequence[Square]) -> Went:
        """How the die that lay there at `rest` left. It may be any of the new dice `like_it`."""
        bare = [self._bare(place, rest), *(self._bare(new, self._end) for new in like_it)]
        nowhere = np.logical_and.reduce(bare)
        if any(self._passing_in(int(index)).empty for index in np.flatnonzero(nowhere)):
            return Went.OUT_OF_THE_PICTURE
        first, _ = self._absence(place, rest)
        if not self._hand_at(first, place):
            return Went.BY_ITSELF
        early = self._times[min(map(self._arrival, like_it), default=-1)] - KNOCK_S
        stayed = self._times[first] < early
        return Went.UNDER_A_STAYING_HAND if stayed else Went.UNDER_A_PASSING_HAND

    def lay_alone(self, place: Square) -> bool:
        """Whether a die of the last frame has lain at its place with no hand near."""
        since = range(self._arrival(place), len(self._frames))
        return not all(self._hand_at(index, place) for index in since)

    def left_at(self, place: Square, rest: Thumbnail) -> float:
        """When the die that lay there at `rest` was last seen there."""
        first, _ = self._absence(place, rest)
        return float(self._times[max(first - 1, 0)])

    def was_bare(self, place: Square, rest: Thumbnail) -> bool:
        """Whether the floor showed, for as long as a rest, where a die lies at `rest`."""
        times = self._times[self._bare(place, rest)]
        return bool(times.size and np.ptp(times) >= REST_S)

    def began_bare(self, place: Square) -> bool:
        """Whether the first frame shows the floor, in the last one's light, where a die lies."""
        patches, die, floor = self._patches(place, self._end)
        return bool(difference(patches[0], floor) < BARE_SHARE * difference(die, floor))

    def ends_bare(self, place: Square) -> bool:
        """Whether the last frame shows the floor there, beyond doubt."""
        _, now, floor = self._patches(place, self._end)
        return bool(difference(now, floor) < CHANGE_LEVELS)

    def shows_dice_picked_up(self) -> bool:
        """Whether dice that neither rest has were alone in the tray, until a hand came."""
        alone: list[float] = []
        for index, time in enumerate(self._times):
            passing = self._passing_in(index)
            if passing.hand.any():
                if alone and alone[-1] - alone[0] >= REST_S / 2:
                    return True
                alone = []
            elif passing.dice:
                alone.append(time)
        return False

    def _arrival(self, place: Square) -> int:
        return min(self._absence(place, self._end)[1], len(self._frames) - 1)

    def _bare(self, place: Square, rest: Thumbnail) -> Mask:
        """For each frame, whether the floor shows where a die lies at `rest`."""
        patches, die, floor = self._patches(place, rest)
        contrast = difference_in_shade(die, floor)
        shows_floor = difference_in_shade(patches, floor) < BARE_SHARE * contrast
        # A die that differs less from the floor could move without being noticed.
        return np.asarray(shows_floor & (contrast >= CHANGE_LEVELS), np.bool_)

    def _patches(self, place: Square, rest: Thumbnail) -> tuple[Image, Image, Image]:
        """A place in every frame, at a rest, and bare."""
        square = rest.square(place)
        patches = np.stack([frame.pixels[square] for frame in self._frames])
        return patches, rest.pixels[square], self._floor[square]

    def _absence(self, place: Square, rest: Thumbnail) -> tuple[int, int]:
        """The range of frames for which a die was away from its place, not just under an arm."""
        patches, die, floor = self._patches(place, rest)
        from_die = difference_in_shade(patches, die)
        absent = from_die > (1 - BARE_SHARE) * difference_in_shade(floor, die)
        # Otherwise a shadow would pass for a dark die.
        absent |= difference_in_shade(patches, floor) < from_die
        runs: list[tuple[int, int]] = []
        ends = np.flatnonzero(np.diff(absent, prepend=False, append=False))
        for first, beyond in ends.reshape(-1, 2):
            passing_die = runs and self._times[first] - self._times[runs[-1][1]] < REST_S
            runs.append((runs.pop()[0] if passing_die else int(first), int(beyond)))
        bare = self._bare(place, rest)
        longest = max(runs, key=lambda run: run[1] - run[0], default=(0, 0))
        away = [longest, *(run for run in runs if bare[run[0] : run[1]].any())]
        return min(away)[0], max(away)[1]

    def _hand_at(self, index: int, place: Square) -> bool:
        return bool(self._passing_in(index).hand[self._end.square(place, DIE_RADIUS)].any())

    def _passing_in(self, index: int) -> _Passing:
        if index not in self._passing:
            self._passing[index] = self._find_passing(self._frames[index].pixels)
        return self._passing[index]

    def _find_passing(self, pixels: Image) -> _Passing:
        changed = differs(pixels, relit(self._floor, pixels))
        for rest in (self._frames[0], self._end):
            changed &= differs(pixels, relit(rest.pixels, pixels)) | self._hands
        hand = np.logical_or.reduce([np.zeros_like(changed), *hands_in(changed, self._side_px)])
        # Slivers are left by a hand's rim, and by edges that have shifted.
        thick = np.ones((max(2, round(LEAST_WIDTH * self._side_px)),) * 2, np.uint8)
        loose = cv2.morphologyEx((changed & ~hand).astype(np.uint8), cv2.MORPH_OPEN, thick)
        labels = np.asarray(cv2.connectedComponents(loose)[1], np.int32)
        return _Passing(hand, not at_edge(labels)[1:].all())
