"""Reads the stills of a tray, settles which of them are rests, and turns those into rolls."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from rules.dice import Motion
from vision.roll import PicturedRoll
from vision.watching.changes import Changes
from vision.watching.floor import Floor
from vision.watching.footage import KNOCK_S
from vision.watching.memory import Memory
from vision.watching.reads import TrayRead, agree, pair_in_place, witnessed
from vision.watching.rests import FOOTAGE_FRAMES, RestFinder, Still
from vision.watching.search import ReadDice, Search
from vision.watching.thumbnail import Thumbnail
from vision.watching.trouble import TROUBLE_AFTER_S, Trouble

# A lull is not worth a read with this share of the picture under a hand.
COVERED_SHARE = 0.15


class Tracker:
    """Reads one unbroken run of frames, as its `finder` picks them out."""

    def __init__(self, finder: RestFinder, read: ReadDice, earlier: "Tracker | None") -> None:
        """Of an `earlier` run it keeps the dice, knowing nothing of what happened to them since."""
        self.finder, self._search = finder, Search(read)
        self.ready: deque[PicturedRoll] = earlier.ready if earlier else deque()
        known = earlier._memory.dice if earlier else ()
        dice = [replace(die, rest=finder.first.thumbnail) for die in known]
        self._memory: Memory = Memory(finder.first, np.zeros_like(finder.watched), dice, {})
        self._frames: deque[Thumbnail] = deque(maxlen=FOOTAGE_FRAMES)
        """Those since the last rest."""
        self._first_read: TrayRead | None = None
        self._glimpse: tuple[Still, TrayRead] | None = None
        """A read with a doubt or a hand in it. It counts only if its dice get no better one."""
        self._held_since = math.inf
        """Since when a hand on a new die has kept back a roll."""
        self._missed_at = -math.inf
        """When a throw may last have been missed, with none counted since."""

    @property
    def trouble(self) -> Trouble | None:
        now = self.finder.latest.time
        if now - self._held_since >= TROUBLE_AFTER_S:
            return Trouble.COVERED
        return Trouble.UNREAD if now - self._missed_at < 2 * TROUBLE_AFTER_S else None

    def read(self, still: Still) -> None:
        self._frames.extend(still.footage)
        if not still.witnesses:
            self._read_pause(still)
        elif still.frozen:
            self._settle(still, witnessed(self._read(still), still.witnesses))
        elif still.time > self._memory.rest.time:
            self._read_lull(still)

    def count_glimpse(self) -> None:
        glimpse, self._glimpse = self._glimpse, None
        if glimpse:
            self._report(*glimpse, brief=True, last=True)

    def _read_pause(self, still: Still) -> None:
        first = self._first_read
        if first is None or first.time <= still.paused_at:
            if not self.finder.is_last_of_its_pause(still):
                self._first_read = self._read(still)
            return
        read = self._first_read = self._read(still)
        # A die that shimmers for longer than any can spin is reported with a doubt.
        if rest := agree(first, read, insist=read.time - still.paused_at > TROUBLE_AFTER_S):
            self._settle(still, rest)

    def _read_lull(self, still: Still) -> None:
        memory = self._memory
        floor = memory.floor or Floor(memory.rest.thumbnail, [])
        covered = floor.cover_in(still.thumbnail, [], memory.typical_side(memory.rest)).share
        if covered > COVERED_SHARE:
            return
        read = witnessed(self._read(still), still.witnesses)
        self._count_glimpse_before(read)
        if covered or not all(die.sure for die in read.dice):
            self._glimpse = still, read
        else:
            self._report(still, read, brief=True)

    def _read(self, still: Still) -> TrayRead:
        # A tray that was set up has a region, and its reader already searches only there.
        memory = None if self.finder.region else self._memory
        return self._search.read(still.steady_image(), still.thumbnail, memory)

    def _settle(self, still: Still, rest: TrayRead) -> None:
        self._first_read = None
        try:
            self._count_glimpse_before(rest)
            self._report(still, rest)
            if self._memory.rest.time < rest.time:
                self._glimpse = still, rest
        finally:
            self.finder.settled(still)

    def _count_glimpse_before(self, later: TrayRead) -> None:
        if self._glimpse and not _shows_the_same_throw(later, self._glimpse[1]):
            self.count_glimpse()

    def _report(
        self, still: Still, now: TrayRead, *, brief: bool = False, last: bool = False
    ) -> None:
        """What changed since the last rest, if anything did. A `brief` rest counts only a throw.

        A hand at work puts the answer off, unless this is the `last` that was seen of these dice.
        Then they are unclear.
        """
        if self.finder.ended or now.time <= self._memory.rest.time:
            return
        since = [*(frame for frame in self._frames if frame.time < now.time), now.thumbnail]
        changes = Changes(self._memory, since, now, self.finder.watched)
        waits = changes.is_hand_at_work and not (last and changes.any_rolled)
        held = waits and changes.arrivals
        self._held_since = min(self._held_since, now.time) if held else math.inf
        if waits:
            # Dice that never rolled may only have been shown in a hand, so nothing is asked.
            if last and len(now.dice) > len(changes.before.dice):
                self._missed_at = self._frames[-1].time
            return
        arrived = changes.weigh_arrivals()
        if {Motion.THROWN, Motion.UNCLEAR} & {*arrived.values()}:
            self._missed_at = -math.inf
        elif brief:
            return
        elif changes.missed_a_throw:
            self._missed_at = now.time
        self._memory, roll = changes.conclude(arrived)
        while self._frames and self._frames[0].time <= now.time:
            self._frames.popleft()
        if roll:
            self.ready.append(PicturedRoll(roll, still.image))


def _shows_the_same_throw(later: TrayRead, earlier: TrayRead) -> bool:
    """No die was picked up in between, and there was no time to throw them all again."""
    in_place = pair_in_place(*([die.square for die in read.dice] for read in (earlier, later)))
    # One die in an old place is often chance, but a doubtful one may not have stopped yet.
    left = any(die.sure and index not in in_place for index, die in enumerate(earlier.dice))
    soon = later.time - earlier.time < 2 * KNOCK_S
    return len(later.dice) >= len(earlier.dice) and (soon or (bool(in_place) and not left))
