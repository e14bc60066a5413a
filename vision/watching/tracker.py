"""Turns each rest of the tray into a roll, and keeps each die's id."""

import itertools
import math
import secrets
import statistics
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rules.dice import Doubt, Motion, Reading, Roll
from vision.seen import Image
from vision.watching.alignment import USUAL_SIDE_SHARE
from vision.watching.changes import Changes
from vision.watching.floor import Floor
from vision.watching.memory import Memory, TakenDie, TrackedDie
from vision.watching.reads import TrayRead, close_up
from vision.watching.rests import FOOTAGE_FRAMES
from vision.watching.search import Expected
from vision.watching.thumbnail import Mask, Thumbnail
from vision.watching.weighing import weigh

Dice = list[tuple[TrackedDie, Motion]]


class Tracker:
    """Follows one unbroken run of frames, from its first."""

    def __init__(
        self, image: Image, first: Thumbnail, watched: Mask, earlier: "Tracker | None" = None
    ) -> None:
        """Of an `earlier` run it keeps the dice, knowing nothing of what happened to them since."""
        self._ids: Iterator[str] = earlier._ids if earlier else _new_ids()
        dice = [replace(die, rest=first) for die in earlier._memory.dice] if earlier else []
        self._memory: Memory = Memory(TrayRead(image, first, []), np.zeros_like(watched), dice)
        self._watched = watched
        self._frames: deque[Thumbnail] = deque(maxlen=FOOTAGE_FRAMES)
        self.expected: Expected | None = None
        """None until a die has shown how large dice are."""
        self.held_since = math.inf
        """Since when a hand on a new die has kept back a roll."""
        self.missed_at = -math.inf
        """When a throw may last have been missed, with none counted since."""

    @property
    def rested_at(self) -> float:
        return self._memory.rest.time

    def record(self, frames: Sequence[Thumbnail]) -> None:
        """Keep frames from between two rests."""
        self._frames.extend(frames)

    def covered_share(self, thumbnail: Thumbnail) -> float:
        """How much of a frame that has not been read is under a hand."""
        floor = self._memory.floor or Floor(self._memory.rest.thumbnail, [])
        return floor.cover_in(thumbnail, [], self._typical_side(self._memory.rest)).share

    def settle(self, now: TrayRead, *, brief: bool = False, last: bool = False) -> Roll | None:
        """What changed since the last rest, if anything did. A `brief` rest counts only a throw.

        A hand at work puts the answer off, unless this is the `last` that was seen of these dice.
        Then they are unclear.
        """
        if now.time <= self.rested_at:
            return None
        since = [*(frame for frame in self._frames if frame.time < now.time), now.thumbnail]
        changes = Changes(self._memory, since, now, self._watched, self._typical_side(now))
        changes.floor.note(changes.cover, now.time)
        waits = changes.is_hand_at_work and not (last and changes.any_rolled)
        self.held_since = min(self.held_since, now.time) if waits and changes.arrivals else math.inf
        if waits:
            # Dice that never rolled may only have been shown in a hand, so nothing is asked.
            if last and len(now.dice) > len(changes.before.dice):
                self.missed_at = self._frames[-1].time
            return None
        arrived = self._explain(changes, now)
        if any(motion in (Motion.THROWN, Motion.UNCLEAR) for _, motion in arrived):
            self.missed_at = -math.inf
        elif brief:
            return None
        elif changes.missed_a_throw:
            self.missed_at = now.time

        lying = [*changes.stayed, *changes.hidden]
        lying += [self._track(None, reading, now) for reading in changes.found]
        gone, out_of_view = list(changes.gone), [d for d in changes.before.dice if d.out_of_view]
        # A tray that was cleared was most likely cleared of the dice that the camera has lost too.
        (gone if not changes.stayed and (gone or arrived) else lying).extend(out_of_view)
        dice = [*((die, Motion.LYING) for die in lying), *arrived]
        dice.sort(key=lambda entry: entry[0].square.x)
        ids = {die.id for die, _ in dice}
        left = [die for die in gone if die.id not in ids]
        self._remember(dice, left, changes, now)
        same_dice = ids == {die.id for die in changes.before.dice}
        if same_dice and all(motion is Motion.LYING for _, motion in dice):
            return None
        return Roll(
            dice=tuple(replace(die.reading, motion=motion, tray_id=die.id) for die, motion in dice),
            taken_out=tuple(die.id for die in left),
            time=now.time,
        )

    def _explain(self, changes: Changes, now: TrayRead) -> Dice:
        if not changes.arrivals:
            return []
        ids, departures, arrivals = changes.candidates()
        stayed = bool(changes.stayed)
        verdicts = weigh(departures, arrivals, others_stayed=stayed, swayed=changes.swayed)
        dice = []
        for arrival, (motion, origin) in zip(arrivals, verdicts, strict=True):
            die_id = None if origin is None else ids[origin]
            thrown_at = now.time if motion is Motion.THROWN else -math.inf
            die = self._track(die_id, arrival.reading, now, thrown_at)
            in_doubt = motion is Motion.THROWN and changes.is_hand_at_work
            dice.append((die, Motion.UNCLEAR if in_doubt else motion))
        return dice

    def _remember(
        self, dice: Dice, left: Sequence[TrackedDie], changes: Changes, now: TrayRead
    ) -> None:
        tracked, is_bare = [die for die, _ in dice], changes.footage.ends_bare
        ids = {die.id for die in tracked}
        taken = [each for each in changes.before.taken if each.die.id not in ids]
        taken += [TakenDie(die, now.time, is_bare(die.square)) for die in left]
        cleared = not dice and all(is_bare(each.die.square) for each in taken)
        if cleared or any(motion is Motion.THROWN for _, motion in dice):
            taken = []
        changes.floor.learn(now.thumbnail, changes.cover, changes.places)
        self._memory = Memory(now, changes.cover.mask, tracked, taken, changes.floor)
        while self._frames and self._frames[0].time <= now.time:
            self._frames.popleft()
        if self.expected or any(Doubt.DIE not in die.reading.doubts for die in tracked):
            places = [die.square for die in tracked]
            self.expected = Expected(changes.floor.pixels, self._typical_side(now), places)

    def _track(
        self, die_id: str | None, reading: Reading, now: TrayRead, thrown_at: float = -math.inf
    ) -> TrackedDie:
        picture = close_up(now.image, reading.square)
        return TrackedDie(die_id or next(self._ids), reading, picture, now.thumbnail, thrown_at)

    def _typical_side(self, now: TrayRead) -> float:
        dice = [*now.dice, *(die.reading for die in self._memory.dice)]
        usual = self.expected.side if self.expected else USUAL_SIDE_SHARE * now.image.shape[1]
        return statistics.median(
            [d.square.side for d in dice if Doubt.DIE not in d.doubts] or [usual]
        )


def _new_ids() -> Iterator[str]:
    """The table remembers ids across restarts, so each watcher's are its own."""
    prefix = secrets.token_hex(8)
    return (f"{prefix}-{number}" for number in itertools.count(1))
