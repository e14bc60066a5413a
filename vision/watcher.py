"""Turns timed frames into rolls."""

from collections.abc import Callable, Sequence

import numpy as np

from rules.dice import Reading
from vision.roll import PicturedRoll
from vision.seen import Image
from vision.watching.motion import MotionTest, Region
from vision.watching.reads import TrayRead, agree
from vision.watching.thumbnail import Thumbnail
from vision.watching.tracker import Tracker

ReadDice = Callable[[Image], Sequence[Reading]]

# The tray is read once it has been still for the first of these, and again after the second.
# Together they outlast the moment for which a die hangs on an edge.
FIRST_READ_S = 0.06
SECOND_READ_S = 0.12
# A stalled camera repeats a frame of dice in the air, so identical frames must last this long.
FROZEN_S = 0.4
# Dice spin for seconds. One that shimmers for longer than this is reported with a doubt.
PATIENCE_S = 5.0
# The reads of a picture that only creeps or trembles are at least this far apart.
DRIFT_READ_S = 0.5


class Watcher:
    """Watches one camera. Feed it every frame, from one thread, and leave the images unchanged."""

    def __init__(self, read: ReadDice, region: Region | None = None) -> None:
        """Movement outside `region` is ignored."""
        self._read = read
        self._region = region
        self._tracker = Tracker()
        self._motion: MotionTest | None = None
        self._latest: Thumbnail | None = None
        self._shape: tuple[int, ...] = ()
        self._first_read: TrayRead | None = None
        self._moved_at = 0.0
        self._settled_at: float | None = None
        self._frozen = True
        self._moving = False

    @property
    def moving(self) -> bool:
        """Whether something has moved and the tray is yet to settle."""
        return self._moving

    def reset(self) -> None:
        """Call after a gap in the frames. Nothing that happened unseen counts as thrown."""
        self._motion = None
        self._moving = False

    def watch_only(self, region: Region | None) -> None:
        """Ignore movement outside `region` from now on. This is also a `reset`."""
        self._region = region
        self.reset()

    def feed(self, image: Image, time: float) -> PicturedRoll | None:
        """Take a frame and its monotonic time in seconds; return each change once, at rest."""
        previous, thumbnail = self._latest, Thumbnail.of(image, time)
        self._latest = thumbnail
        if not self._motion or not previous or image.shape != self._shape or time < previous.time:
            self._motion, self._shape = MotionTest(thumbnail, self._region), image.shape
            self._tracker.restart(image, thumbnail)
            self._wait_for_rest(time)
            return None

        moves = self._motion.moves(thumbnail)
        if self._settled_at is not None:
            due = time - self._settled_at >= DRIFT_READ_S
            if not moves and not (due and self._motion.drifted()):
                return None
            self._tracker.record(previous)
            self._wait_for_rest(time)
        self._tracker.record(thumbnail)
        if moves:
            self._moving = True
            self._wait_for_rest(time)
            return None

        self._frozen = self._frozen and np.array_equal(thumbnail.pixels, previous.pixels)
        agreed = self._read_twice(image, thumbnail)
        if agreed is None:
            return None
        self._settled_at, self._first_read, self._moving = time, None, False
        self._motion.mark()
        roll = self._tracker.settle(agreed)
        return PicturedRoll(roll, image) if roll else None

    def _wait_for_rest(self, time: float) -> None:
        self._moved_at, self._settled_at, self._first_read, self._frozen = time, None, None, True

    def _read_twice(self, image: Image, thumbnail: Thumbnail) -> TrayRead | None:
        """Read this still frame if it is time to, and return the dice once two reads agree."""
        first, still_for = self._first_read, thumbnail.time - self._moved_at
        if still_for < (FROZEN_S - SECOND_READ_S if self._frozen else FIRST_READ_S):
            return None
        if first and thumbnail.time - first.time < SECOND_READ_S:
            return None
        self._first_read = TrayRead(image, thumbnail, self._read(image))
        return agree(first, self._first_read, insist=still_for > PATIENCE_S) if first else None
