"""Follows every frame, cheaply, and picks out the still ones that are worth a read."""

import threading
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.seen import Image
from vision.watching.bands import BandFinder, Bands
from vision.watching.motion import MotionTest, Region
from vision.watching.thumbnail import Mask, Thumbnail
from vision.watching.trouble import Trouble, Unrest

# The tray is read once it has been still for the first of these, and again after the second.
# Together they outlast the moment for which a die hangs on an edge.
FIRST_READ_S = 0.06
SECOND_READ_S = 0.12
# A stalled camera repeats a frame of dice in the air, so identical frames must last this long.
FROZEN_S = 0.4
# The reads of a picture that only creeps or trembles are at least this far apart.
DRIFT_READ_S = 0.5
# Ten seconds of movement at 30 frames a second, in about 20 MB.
FOOTAGE_FRAMES = 300
# Whole frames that may wait for a slow reader: the two of each rest, for this many rests.
WAITING_RESTS = 4


@dataclass(frozen=True)
class Pause:
    """A time in which nothing moves. It is a rest if two reads of it agree."""

    began: float


@dataclass(frozen=True)
class Still:
    """A whole frame to read."""

    pause: Pause
    image: Image
    thumbnail: Thumbnail
    bands: Bands | None
    detail: Image
    """What the motion test saw in it."""
    footage: Sequence[Thumbnail] = ()
    """The frames since the last still that was given out, ending with this one."""

    def steady_image(self) -> Image:
        return self.bands.removed_from(self.image) if self.bands else self.image


class RestFinder:
    """Follows one unbroken run of frames. One thread calls `follow`; another may read."""

    def __init__(self, image: Image, time: float, region: Region | None) -> None:
        self.first_image, self.first = image, Thumbnail.of(image, time)
        self.latest = self._raw = self.first
        self._bands = BandFinder()
        self._bands.find(self.first.pixels, time)
        self._motion = MotionTest(self.first, region)
        self._unrest = Unrest(time)
        self._lock = threading.Lock()
        self._footage: deque[Thumbnail] = deque(maxlen=FOOTAGE_FRAMES)
        self._waiting: deque[Still] = deque()
        self._rest: Still | None = None
        self._frozen = True
        self.moving = False
        """Whether something has moved and the tray is yet to settle."""
        self._begin_pause(time)

    @property
    def trouble(self) -> Trouble | None:
        return self._unrest.trouble

    @property
    def watched(self) -> Mask:
        """The pixels of a thumbnail that are inside the region."""
        return self._motion.watched > 0

    @property
    def has_stills(self) -> bool:
        return bool(self._waiting)

    def follow(self, image: Image, time: float) -> None:
        previous, thumbnail = self.latest, Thumbnail.of(image, time)
        repeated = np.array_equal(thumbnail.pixels, self._raw.pixels)
        self._raw = thumbnail
        if bands := self._bands.find(thumbnail.pixels, time):
            steady = bands.removed_from(thumbnail.pixels).clip(max=bands.ceiling)
            thumbnail = replace(thumbnail, pixels=steady)
        moves = self._motion.moves(thumbnail)
        with self._lock:
            self.latest = thumbnail
            if self._rest:
                if not moves and not self._has_drifted(self._rest):
                    return
                self._footage.append(previous)
                self._unrest = Unrest(time)
                self._begin_pause(time)
            self._footage.append(thumbnail)
            if moves:
                self.moving = True
                self._begin_pause(time)
                self._unrest.see(previous, thumbnail, self._motion.changed)
                return
            self._frozen = self._frozen and repeated
            if self._is_read_due(time):
                self._offer(Still(self._pause, image, thumbnail, bands, self._motion.detail))

    def next_still(self) -> Still | None:
        """The oldest that is waiting to be read."""
        with self._lock:
            return self._waiting.popleft() if self._waiting else None

    def is_last_of_its_pause(self, still: Still) -> bool:
        with self._lock:
            others = (self._pause, *(waiting.pause for waiting in self._waiting))
            return not any(pause is still.pause for pause in others)

    def settled(self, still: Still) -> None:
        """This still's pause was a rest, and needs no more reads."""
        with self._lock:
            while self._waiting and self._waiting[0].pause is still.pause:
                self._waiting.popleft()
            self._unrest = Unrest(self.latest.time)
            if still.pause is self._pause:
                self._rest, self.moving = still, False
                self._footage.clear()

    def _begin_pause(self, time: float) -> None:
        self._pause, self._rest, self._frozen = Pause(time), None, True
        self._offered_at = -np.inf

    def _has_drifted(self, rest: Still) -> bool:
        due = self.latest.time - rest.thumbnail.time >= DRIFT_READ_S
        return due and self._motion.differs_from(rest.detail)

    def _is_read_due(self, time: float) -> bool:
        wait = FROZEN_S - SECOND_READ_S if self._frozen else FIRST_READ_S
        due = time - self._pause.began >= wait and time - self._offered_at >= SECOND_READ_S
        of_this_pause = sum(still.pause is self._pause for still in self._waiting)
        return due and of_this_pause < 2 and len(self._waiting) < 2 * WAITING_RESTS

    def _offer(self, still: Still) -> None:
        self._waiting.append(replace(still, footage=tuple(self._footage)))
        self._footage.clear()
        self._offered_at = still.thumbnail.time
