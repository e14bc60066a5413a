"""Compares each rest of the tray with the last, and keeps each die's id."""

import itertools
import math
import secrets
import statistics
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rules.dice import Doubt, Motion, Reading, Roll
from vision.seen import Image
from vision.watching.alignment import (
    NO_MOVE,
    USUAL_SIDE_SHARE,
    CameraMove,
    Landmarks,
    moves_between,
)
from vision.watching.floor import Floor
from vision.watching.footage import Footage
from vision.watching.matching import BARE_FRAMES, Arrival, Departure, match
from vision.watching.reads import TrayRead, close_up, looks_same, pair_in_place
from vision.watching.rests import FOOTAGE_FRAMES
from vision.watching.search import Expected
from vision.watching.thumbnail import Mask, Thumbnail
from vision.watching.tracked_die import TrackedDie
from vision.watching.unread import unread_things

# A missing die is only hidden with this share of its place covered, and a new one is still in a
# hand with this share of its surroundings.
HIDDEN_SHARE = 0.4
HELD_SHARE = 0.12
# Dice that lie on a "cover" this large lie on a new floor: the light or the camera has changed.
NEW_FLOOR_SHARE = 0.6
# For this long, a die that was taken out may be the one that a hand puts down.
IN_HAND_S = 15.0


@dataclass(frozen=True)
class _Taken:
    die: TrackedDie
    time: float
    seen_bare: bool
    """If not, it may be lying there still, under something that we failed to notice."""
    others_stayed: bool


class Tracker:
    def __init__(self) -> None:
        # The table remembers ids across restarts, so each tracker's are its own.
        prefix = secrets.token_hex(8)
        self._ids = (f"{prefix}-{number}" for number in itertools.count(1))
        self._tracked: list[TrackedDie] = []
        self._taken: list[_Taken] = []
        self._floor: Floor | None = None
        self._before: TrayRead | None = None
        self._watched: Mask = np.zeros(0, np.bool_)
        self._frames: deque[Thumbnail] = deque(maxlen=FOOTAGE_FRAMES)
        self.expected: Expected | None = None
        """None until a die has shown how large dice are."""
        self.held_since = math.inf
        """Since when a hand on a new die has kept back a roll."""

    def restart(self, image: Image, thumbnail: Thumbnail, watched: Mask) -> None:
        """Begin from this frame, knowing nothing of how the tray came to be so."""
        if self._before and self._before.image.shape != image.shape:
            self._tracked = [replace(die, rest=thumbnail) for die in self._tracked]
        self._floor = self.expected = None
        self._watched = watched
        self._taken.clear()
        self._begin_at(TrayRead(image, thumbnail, []))

    def record(self, frames: Sequence[Thumbnail]) -> None:
        """Keep frames from between two rests."""
        self._frames.extend(frames)

    def settle(self, now: TrayRead) -> Roll | None:
        """What changed since the last rest, if anything did."""
        assert self._before is not None
        side = self._typical_side(now)
        move = self._follow_camera(now, side)
        floor, unseen = self._survey(now, side)
        footage = Footage([self._before.thumbnail, *self._frames], floor.pixels, side)

        stayed, hidden, gone, newcomers = self._split(now, floor, footage, unseen=unseen)
        known = [*now.dice, *(die.reading for die in (*stayed, *hidden))]
        newcomers += unread_things(now, self._before, known, self._watched & floor.open, side)
        arrivals = [Arrival(reading, footage.trail(reading.square)) for reading in newcomers]
        held = any(self._is_held(arrival, floor) for arrival in arrivals)
        self.held_since = min(self.held_since, now.time) if held else math.inf
        if held or (hidden and not any(arrival.flew for arrival in arrivals)):
            # A hand is at work, and the next rest will show what it did.
            return None

        found, arrivals = self._sort_out(arrivals, gone, now, footage, move, unseen=unseen)
        departures = [] if unseen else self._departures(gone, footage, now.time)
        if not stayed and (gone or arrivals):
            # The tray was cleared, most likely of the dice that the camera has lost too.
            gone += [die for die in self._tracked if die.out_of_view]
        else:
            stayed += [die for die in self._tracked if die.out_of_view]
        dice = [(die, Motion.LYING) for die in (*stayed, *hidden, *found)]
        for arrival, (motion, die_id) in zip(
            arrivals, match(departures, arrivals, footage), strict=True
        ):
            thrown_at = now.time if motion is Motion.THROWN else -math.inf
            dice.append((self._track(die_id, arrival.reading, now, thrown_at), motion))
        return self._commit(dice, gone, now, floor)

    def _follow_camera(self, now: TrayRead, side: float) -> CameraMove:
        """Redraw all that is remembered as the camera would have seen it from where it is now."""
        before = self._before
        assert before is not None
        guesses = moves_between([die.reading for die in self._tracked], now.dice)
        moves = Landmarks(before.thumbnail, side).follow(list(self._frames), guesses)
        move = moves[-1]
        for index, so_far in enumerate(moves):
            if so_far != move:
                rest_of_the_way = so_far.undone().then(move)
                self._frames[index] = rest_of_the_way.thumbnail(self._frames[index], now.thumbnail)
        if move == NO_MOVE:
            return move
        image = move.picture(before.image, now.image)
        self._before = before = TrayRead(image, move.thumbnail(before.thumbnail, now.thumbnail), [])
        self._tracked = [die.after(move, before) for die in self._tracked]
        self._taken = [replace(each, die=each.die.after(move, before)) for each in self._taken]
        if self._floor:
            self._floor.follow(move, now.thumbnail, [die.square for die in now.dice])
        return move

    def _survey(self, now: TrayRead, side: float) -> tuple[Floor, bool]:
        """The floor, and whether it is a new one, on which earlier frames tell us little."""
        assert self._before is not None
        places = [die.square for die in now.dice]
        fresh = self._floor is None
        floor = self._floor = self._floor or Floor(self._before.thumbnail, places)
        floor.measure_tray(now.thumbnail, places, side)
        if floor.covered_share > NEW_FLOOR_SHARE and any(
            die.sure and floor.hand_around(die.square) > NEW_FLOOR_SHARE for die in now.dice
        ):
            self._floor = Floor(now.thumbnail, places)
            return self._floor, True
        return floor, fresh

    def _split(
        self, now: TrayRead, floor: Floor, footage: Footage, *, unseen: bool
    ) -> tuple[list[TrackedDie], list[TrackedDie], list[TrackedDie], list[Reading]]:
        """The tracked dice that stayed, are hidden and are gone, and the readings that are new."""
        pairs = pair_in_place([die.square for die in self._tracked], [d.square for d in now.dice])
        stayed, hidden, gone = [], [], []
        for index, die in enumerate(self._tracked):
            place, reading = die.square, now.dice[pairs[index]] if index in pairs else None
            if die.out_of_view:
                continue
            if not die.lies_still(reading, now.image):
                half_hidden = reading and floor.cover_around(place) > HELD_SHARE
                if half_hidden or floor.cover_over(place) >= HIDDEN_SHARE:
                    hidden.append(die)
                    continue
            elif reading is None:
                # The reader overlooked it, but the pixels are there.
                stayed.append(die)
                continue
            elif unseen or not _thrown_back(die, reading, footage):
                stayed.append(self._track(die.id, reading, now, die.thrown_at))
                continue
            gone.append(die)
            pairs.pop(index, None)
        new = [die for index, die in enumerate(now.dice) if index not in pairs.values()]
        return stayed, hidden, gone, new

    def _is_held(self, arrival: Arrival, floor: Floor) -> bool:
        """A die can roll onto something that lay in the tray, but not onto what came with it."""
        assert self._before is not None
        after = self._before.time if arrival.flew else -math.inf
        return floor.hand_around(arrival.reading.square, after) > HELD_SHARE

    def _sort_out(
        self,
        arrivals: Sequence[Arrival],
        gone: Sequence[TrackedDie],
        now: TrayRead,
        footage: Footage,
        move: CameraMove,
        *,
        unseen: bool,
    ) -> tuple[list[TrackedDie], list[Arrival]]:
        """Part the dice that were there all along from those that came, and drop false ones."""
        assert self._before is not None
        found, came = [], []
        any_flew = any(arrival.flew for arrival in arrivals)
        for arrival in arrivals:
            reading = arrival.reading
            uncovered = None if arrival.flew else self._uncovered(reading, now)
            replaces = pair_in_place([reading.square], [die.square for die in gone])
            was_there = not replaces and looks_same(
                close_up(now.image, reading.square), close_up(self._before.image, reading.square)
            )
            if move.reveals(reading.square, now.image.shape):
                # The last rest did not show this place.
                was_there = not arrival.flew
            elif unseen and not any_flew:
                was_there = not footage.began_bare(reading.square)
            if not was_there and uncovered is None:
                came.append(arrival)
            elif uncovered is not None or Doubt.DIE not in reading.doubts:
                found.append(self._track(uncovered, reading, now))
        if not gone and not any(a.flew or Doubt.DIE not in a.reading.doubts for a in came):
            # Something was put down, and it is probably no die.
            came = []
        return found, came

    def _uncovered(self, reading: Reading, now: TrayRead) -> str | None:
        """The id of a die that was given up as taken out, and lies here just as it did."""
        for taken in self._taken:
            in_place = pair_in_place([reading.square], [taken.die.square])
            if not taken.seen_bare and in_place and taken.die.lies_still(reading, now.image):
                return taken.die.id
        return None

    def _departures(
        self, gone: Sequence[TrackedDie], footage: Footage, time: float
    ) -> list[Departure]:
        return [
            *(
                Departure(d.id, d.reading, d.rest, footage.left_at(d.square, d.rest), d.thrown_at)
                for d in gone
            ),
            *(
                Departure(
                    t.die.id, t.die.reading, t.die.rest, t.time, t.die.thrown_at, taken_out=True
                )
                for t in self._taken
                if t.others_stayed and time - t.time < IN_HAND_S
            ),
        ]

    def _commit(
        self,
        dice: list[tuple[TrackedDie, Motion]],
        gone: Sequence[TrackedDie],
        now: TrayRead,
        floor: Floor,
    ) -> Roll | None:
        dice.sort(key=lambda entry: entry[0].reading.square.x)
        ids = {die.id for die, _ in dice}
        earlier_ids = {die.id for die in self._tracked}
        left = [die for die in gone if die.id not in ids]
        if any(motion is Motion.THROWN for _, motion in dice):
            self._taken.clear()
        else:
            self._taken = [taken for taken in self._taken if taken.die.id not in ids]
            self._taken += [
                _Taken(die, now.time, floor.shows_at(die.square), bool(dice)) for die in left
            ]
            if not dice:
                self._taken = [replace(taken, others_stayed=False) for taken in self._taken]
        self._tracked = [die for die, _ in dice]
        self._begin_at(now)
        sides = [die.square.side for die in self._tracked if Doubt.DIE not in die.reading.doubts]
        if sides or self.expected:
            side = statistics.median(sides) if sides else self._typical_side(now)
            self.expected = Expected(floor.pixels, side, [die.square for die in self._tracked])
        if ids == earlier_ids and all(motion is Motion.LYING for _, motion in dice):
            return None
        return Roll(
            dice=tuple(replace(die.reading, motion=motion, tray_id=die.id) for die, motion in dice),
            taken_out=tuple(die.id for die in left),
            time=now.time,
        )

    def _begin_at(self, rest: TrayRead) -> None:
        self._before, self.held_since = rest, math.inf
        self._frames.clear()

    def _track(
        self, die_id: str | None, reading: Reading, now: TrayRead, thrown_at: float = -math.inf
    ) -> TrackedDie:
        picture = close_up(now.image, reading.square)
        return TrackedDie(die_id or next(self._ids), reading, picture, now.thumbnail, thrown_at)

    def _typical_side(self, now: TrayRead) -> float:
        dice = [*now.dice, *(die.reading for die in self._tracked)]
        usual = self.expected.side if self.expected else USUAL_SIDE_SHARE * now.image.shape[1]
        return statistics.median(
            [d.square.side for d in dice if Doubt.DIE not in d.doubts] or [usual]
        )


def _thrown_back(die: TrackedDie, reading: Reading, footage: Footage) -> bool:
    """Whether a die that lies just as it did has been away, and came back by itself."""
    lifted = footage.bare(die.square, die.rest).sum() >= BARE_FRAMES
    return bool(lifted) and Arrival(reading, footage.trail(reading.square)).flew
