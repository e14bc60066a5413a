"""Follows every frame, cheaply, and picks out the still ones that are worth a read."""

import threading
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.seen import Image
from vision.watching.bands import BandFinder, Bands
from vision.watching.light import differs, relit
from vision.watching.motion import MotionTest, Region
from vision.watching.pace import Pace, is_torn
from vision.watching.reads import TrayRead
from vision.watching.thumbnail import Thumbnail
from vision.watching.trouble import Trouble, Unrest

# The shortest rest, which outlasts the moment for which a die hangs on an edge. The tray is read
# halfway through it, and at its end.
REST_S = 0.12
# A stalled camera repeats a frame of dice in the air, so identical frames must last this long.
FROZEN_S = 1.0
# Any movement of a die shows between frames this far apart. So a tray at rest needs no more of
# them, and a die in a lull is at rest if it looks the same this long before or after.
GLANCE_S = 0.07
# The reads of a picture that only creeps or trembles are at least this far apart.
DRIFT_READ_S = 0.5
# A lull lies between two bursts of movement, each this many times its own, and of this many pixels.
BURST_RATIO = 4
BURST_PIXELS = 240
# Ten seconds of movement at 30 frames a second, in about 20 MB.
FOOTAGE_FRAMES = 300
# Whole frames that may wait for a slow reader: the two of each rest, for this many rests.
WAITING_RESTS = 4


@dataclass(frozen=True)
class Still:
    """A whole frame to read."""

    paused_at: float
    """When the last movement ended. The pause is a rest if two reads of it agree."""
    image: Image
    thumbnail: Thumbnail
    bands: Bands | None
    detail: Image
    """What the motion test saw in it."""
    witnesses: Sequence[Image] = ()
    """If it gets no second read, other frames that show which of its dice lay still."""
    frozen: bool = False
    """Whether the camera has done nothing but repeat it since the last movement."""
    footage: Sequence[Thumbnail] = ()
    """The frames since the last still that was given out."""

    @property
    def time(self) -> float:
        return self.thumbnail.time

    def steady_image(self) -> Image:
        return self.bands.removed_from(self.image) if self.bands else self.image


class Lulls:
    """Finds the calmest frame between two bursts of movement. The dice may have been at rest."""

    def __init__(self) -> None:
        self._recent: deque[Still] = deque()
        self._calmest: Still | None = None
        self._least = self._most = 0
        self._over = False

    def see(self, still: Still, moved: int) -> Still | None:
        """Take a frame and how many of its pixels moved. Gives an earlier one, with witnesses."""
        self._recent.append(still)
        while len(self._recent) > 1 and still.time - self._recent[1].time >= GLANCE_S:
            self._recent.popleft()
        calmest = self._calmest
        if calmest is None or (moved <= self._least and not self._over):
            self._most = max(self._most, moved)
            if _is_burst(self._most, moved):
                self._calmest = replace(still, witnesses=[self._recent[0].image])
                self._least = moved
            return None
        if len(calmest.witnesses) == 1 and still.time - calmest.time >= GLANCE_S:
            calmest = self._calmest = replace(calmest, witnesses=[*calmest.witnesses, still.image])
        self._over |= _is_burst(moved, self._least)
        if not self._over or len(calmest.witnesses) == 1:
            return None
        self._calmest, self._most, self._over = None, moved, False
        return calmest


def _is_burst(moved: int, calm: int) -> bool:
    return moved >= max(BURST_PIXELS, BURST_RATIO * calm)


class RestFinder:
    """Follows one unbroken run of frames. One thread calls `follow`; another may read."""

    def __init__(self, image: Image, time: float, region: Region | None) -> None:
        self.latest = self._raw = Thumbnail.of(image, time)
        self.first, self.region = TrayRead(image, self.latest, []), region
        self._bands = BandFinder()
        self._banded = bool(self._bands.find(self.latest.pixels, time))
        self._motion = MotionTest(self.latest, region)
        self.watched = self._motion.watched > 0
        """The pixels of a thumbnail that are inside the region."""
        self._unrest, self._pace, self._lulls = Unrest(time), Pace(), Lulls()
        self._lock = threading.Lock()
        self._footage: deque[Thumbnail] = deque(maxlen=FOOTAGE_FRAMES)
        self._waiting: deque[Still] = deque()
        self._rest: Still | None = None
        self._image = image
        self._unconfirmed: Still | None = None
        """A frame that moved, until a fresh one follows it."""
        self.ended = False
        """Once it has, a read that is under way no longer counts."""
        self.moving = False
        """Whether something has moved and the tray is yet to settle."""
        self._begin_pause(time)

    @property
    def trouble(self) -> Trouble | None:
        if len(self._waiting) >= 2 * WAITING_RESTS:
            return Trouble.BEHIND
        return Trouble.SLOW if self._pace.too_slow else self._unrest.trouble

    @property
    def has_stills(self) -> bool:
        return bool(self._waiting)

    @property
    def idle_s(self) -> float:
        """For how long after the latest frame no other is needed. Bands need every frame."""
        return GLANCE_S if self._rest and not self._banded else 0.0

    def follow(self, image: Image, time: float) -> None:
        waited = time - self.latest.time - self.idle_s
        if waited < 0:
            return
        previous, thumbnail = self.latest, Thumbnail.of(image, time)
        if is_torn(thumbnail):
            self._pace.too_slow |= waited > FROZEN_S
            return
        self._pace.see(waited)
        repeated = np.array_equal(thumbnail.pixels, self._raw.pixels)
        # Dice slow down before they stop, and no sensor gives the same noise twice.
        if repeated and self._unconfirmed:
            self.latest = replace(previous, time=time)
            if time - self._paused_at >= FROZEN_S:
                self.stop_waiting()
            return
        self._raw = thumbnail
        if bands := self._bands.find(thumbnail.pixels, time):
            steady = bands.removed_from(thumbnail.pixels).clip(max=bands.ceiling)
            thumbnail = replace(thumbnail, pixels=steady)
        moves, self._banded = self._motion.moves(thumbnail), bool(bands)
        if not repeated:
            self._pace.see_fresh(time, moves)
        last_image, self._image, self._unconfirmed = self._image, image, None
        with self._lock:
            self.latest = thumbnail
            if self._rest:
                if not moves and not self._has_drifted(self._rest):
                    return
                self._footage.append(previous)
                self._unrest, self._lulls = Unrest(time), Lulls()
                self._begin_pause(time)
            self._footage.append(thumbnail)
            if moves:
                self.moving = True
                self._begin_pause(time)
                self._unrest.see(previous, thumbnail, self._motion.changed)
            still = Still(self._paused_at, image, thumbnail, bands, self._motion.detail)
            if lull := self._lulls.see(still, int(self._motion.changed.sum())):
                self._offer(lull)
            elif self._is_read_due(time):
                self._offer(still)
            if moves and not repeated:
                self._unconfirmed = replace(still, witnesses=[last_image], frozen=True)

    def stop_waiting(self) -> None:
        """If the camera has only repeated the last frame that moved, have that one read."""
        still, self._unconfirmed = self._unconfirmed, None
        if still and self.latest.time - still.time >= REST_S:
            with self._lock:
                self._offer(still)

    def next_still(self) -> Still | None:
        """The oldest that is waiting to be read."""
        with self._lock:
            return self._waiting.popleft() if self._waiting else None

    def is_last_of_its_pause(self, still: Still) -> bool:
        with self._lock:
            waiting = [it.paused_at for it in self._waiting if not it.witnesses]
            return still.paused_at not in (self._paused_at, *waiting)

    def settled(self, still: Still) -> None:
        """This still's pause was a rest, and needs no more reads."""
        with self._lock:
            while self._waiting and self._waiting[0].paused_at == still.paused_at:
                self._waiting.popleft()
            self._unrest = Unrest(self.latest.time)
            if still.paused_at == self._paused_at:
                self._rest, self.moving = still, False
                self._footage.clear()

    def _begin_pause(self, time: float) -> None:
        self._rest = None
        self._paused_at = self._offered_at = self._compared_at = time

    def _has_drifted(self, rest: Still) -> bool:
        """Whether it has changed too slowly or softly for the motion test, as a shadow may."""
        if self.latest.time - self._compared_at < DRIFT_READ_S:
            return False
        self._compared_at, pixels = self.latest.time, self.latest.pixels
        shaded = np.count_nonzero(differs(pixels, relit(rest.thumbnail.pixels, pixels)))
        return bool(shaded >= BURST_PIXELS) or self._motion.differs_from(rest.detail)

    def _is_read_due(self, time: float) -> bool:
        of_this_pause = sum(still.paused_at == self._paused_at for still in self._waiting)
        return time - self._offered_at >= REST_S / 2 and of_this_pause < 2

    def _offer(self, still: Still) -> None:
        # A lull only takes a place in the queue that no pause can need.
        if len(self._waiting) < WAITING_RESTS * (1 if still.witnesses else 2):
            self._waiting.append(replace(still, footage=tuple(self._footage)))
            self._footage.clear()
            self._offered_at = max(self._offered_at, still.time)
