"""Sets a rest beside the last one: which dice stayed, went and came, and what roll that makes."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from rules.dice import UNREAD, Doubt, Motion, Reading, Roll, Square
from vision.watching.alignment import NO_MOVE, Landmarks, moves_between
from vision.watching.floor import HAND_S, MOSTLY, Floor
from vision.watching.footage import KNOCK_S, Footage
from vision.watching.gestures import Came, Went
from vision.watching.memory import Memory, TrackedDie
from vision.watching.reads import TrayRead, close_up, looks_same, pair_in_place
from vision.watching.thumbnail import Mask, Thumbnail
from vision.watching.unread import unread_things
from vision.watching.weighing import Arrival, Departure, may_be_one_die, weigh

# A die is still in a hand with this share of its surroundings covered.
HELD_SHARE = 0.12

Dice = dict[TrackedDie, Motion]


class Changes:
    def __init__(
        self, memory: Memory, since: Sequence[Thumbnail], now: TrayRead, watched: Mask
    ) -> None:
        """`since` are the frames after the last rest, ending with this one."""
        side = memory.typical_side(now)
        self._now, self.before = now, memory
        frames = self._take_out_the_camera(since, side)
        rest = self.before.rest
        self._survey(side)
        hands = self.cover.mask ^ self.before.covered
        self.footage = Footage([rest.thumbnail, *frames], self.floor.pixels, hands, side)

        self.stayed: list[TrackedDie] = []
        self.found: list[Reading] = []
        """Dice that were there all along, and had been overlooked."""
        self.hidden: list[TrackedDie] = []
        self.gone: list[TrackedDie] = []
        new = self._sort_old_dice()
        self.places = [die.square for die in now.dice]
        """Wherever a die is, or is thought to be."""
        self.places += [die.square for die in self.before.dice if die not in self.gone]
        things = list(unread_things(now, rest, self.places, watched & ~self.cover.widened, side))
        self.places += [thing.square for thing in things]
        self._passed_over: list[Reading] = []
        self.arrivals = self._sort_new_dice([*new, *things])

    @property
    def any_rolled(self) -> bool:
        return any(arrival.came is Came.IN_THE_OPEN for arrival in self.arrivals)

    @property
    def is_hand_at_work(self) -> bool:
        """If so, the next rest will show what it did."""
        placed = (it.reading.square for it in self.arrivals if it.came is not Came.IN_THE_OPEN)
        touched = (place for place in placed if self.cover.holds(place) > HELD_SHARE)
        held = not all(map(self.footage.lay_alone, touched))
        return held or (bool(self.hidden) and not self.any_rolled)

    @property
    def missed_a_throw(self) -> bool:
        """Whether dice may have been thrown that are not among the arrivals."""
        if self._new_floor:
            return bool(self.before.floor and self.found)
        if any(self.cover.around(thing.square) < HELD_SHARE for thing in self._passed_over):
            return True
        return self._move == NO_MOVE and not self.arrivals and self.footage.shows_dice_picked_up()

    def weigh_arrivals(self) -> Dice:
        """What happened to each. It takes the id of the old die that it is, or may be."""
        if not self.arrivals:
            return {}
        now = self._now
        old = {die: self._departure(die) for die in self.gone}
        for die, bare_at in self.before.taken.items():
            if bare_at is None:
                old[die] = Departure(die.reading, Went.UNDER_A_STAYING_HAND)
            elif now.time - bare_at < HAND_S:
                old[die] = Departure(die.reading, Went.OUT_OF_THE_PICTURE)

        def as_lay(new: Reading) -> int | None:
            return next((i for i, die in enumerate(old) if die.lies_still(new, now.image)), None)

        new = [replace(it, as_lay=as_lay(it.reading)) for it in self.arrivals]
        verdicts = weigh([*old.values()], new, others_stayed=bool(self.stayed), swayed=self.swayed)
        arrived, ids = {}, [die.id for die in old]
        for arrival, (motion, origin) in zip(new, verdicts, strict=True):
            die_id = None if origin is None else ids[origin]
            thrown = motion is Motion.THROWN
            die = TrackedDie.of(arrival.reading, now, die_id, now.time if thrown else -math.inf)
            arrived[die] = Motion.UNCLEAR if thrown and self.is_hand_at_work else motion
        return arrived

    def conclude(self, arrived: Dice) -> tuple[Memory, Roll | None]:
        """What to remember of this rest, and its roll unless the dice all lie as they did."""
        now, before = self._now, self.before
        lying = [*self.stayed, *self.hidden, *(TrackedDie.of(it, now, None) for it in self.found)]
        gone, out_of_view = list(self.gone), [die for die in before.dice if die.out_of_view]
        # A tray that was cleared was most likely cleared of the dice that the camera has lost too.
        (gone if not self.stayed and (gone or arrived) else lying).extend(out_of_view)
        motions = dict.fromkeys(lying, Motion.LYING) | arrived
        dice = sorted(motions, key=lambda die: die.square.x)
        ids = {die.id for die in dice}
        left = [die for die in gone if die.id not in ids]

        is_bare = self.footage.ends_bare
        taken = {die: bare_at for die, bare_at in before.taken.items() if die.id not in ids}
        taken |= {die: now.time if is_bare(die.square) else None for die in left}
        cleared = not dice and all(is_bare(die.square) for die in taken)
        if cleared or Motion.THROWN in arrived.values():
            taken = {}
        self.floor.learn(now.thumbnail, self.cover, self.places)
        memory = Memory(now, self.cover.mask, dice, taken, self.floor, before.side)
        if before.side or any(Doubt.DIE not in die.reading.doubts for die in dice):
            memory = replace(memory, side=memory.typical_side(now))

        if ids == {die.id for die in before.dice} and {*motions.values()} <= {Motion.LYING}:
            return memory, None
        readings = tuple(replace(it.reading, motion=motions[it], tray_id=it.id) for it in dice)
        return memory, Roll(dice=readings, taken_out=tuple(die.id for die in left), time=now.time)

    def _take_out_the_camera(self, since: Sequence[Thumbnail], side: float) -> list[Thumbnail]:
        """Turns the last rest and the frames since to how the camera stands now."""
        before, now = self.before, self._now
        guesses = moves_between([die.reading for die in before.dice], now.dice)
        moves = Landmarks(before.rest.thumbnail, side).follow(since, guesses)
        move = self._move = moves[-1]
        self.before = before if move == NO_MOVE else before.after(move, now)
        # Whether the picture has been well away from where it is at both rests.
        self.swayed = any(min(abs(it.shift), abs(it.shift - move.shift)) > side / 2 for it in moves)
        return [
            frame if so_far == move else so_far.undone().then(move).thumbnail(frame, now.thumbnail)
            for frame, so_far in zip(since, moves, strict=True)
        ]

    def _survey(self, side: float) -> None:
        thumbnail, dice = self._now.thumbnail, self._now.dice
        places = [die.square for die in dice]
        self.floor = self.before.floor or Floor(self.before.rest.thumbnail, places)
        self.cover = self.floor.cover_in(thumbnail, places, side)
        # Dice that lie on so large a "cover" lie on a new floor, or in a new light.
        if self.cover.share > MOSTLY and any(
            die.sure and self.cover.holds(die.square) > MOSTLY for die in dice
        ):
            self.floor = Floor(thumbnail, places)
            self.cover = self.floor.cover_in(thumbnail, places, side)
        # On a new floor, earlier frames tell us little.
        self._new_floor = self.floor is not self.before.floor
        self.floor.note(self.cover, self._now.time)

    def _sort_old_dice(self) -> list[Reading]:
        """Gives the readings that are of none of them."""
        now, cover = self._now, self.cover
        old = [die for die in self.before.dice if not die.out_of_view]
        pairs = pair_in_place([die.square for die in old], [die.square for die in now.dice])
        for index, die in enumerate(old):
            place, reading = die.square, now.dice[pairs[index]] if index in pairs else None
            if die.lies_still(reading, now.image):
                # One that has been away may have been thrown back onto its very place.
                if not reading or self._new_floor or not self.footage.was_bare(place, die.rest):
                    again = reading and TrackedDie.of(reading, now, die.id, die.thrown_at)
                    self.stayed.append(again or die)
                    continue
            elif cover.over(place) >= MOSTLY or (reading and cover.around(place) > HELD_SHARE):
                self.hidden.append(die)
                continue
            self.gone.append(die)
            pairs.pop(index, None)
        return [die for index, die in enumerate(now.dice) if index not in pairs.values()]

    def _sort_new_dice(self, readings: Sequence[Reading]) -> list[Arrival]:
        """Gives those that came. Others were there all along, or are no dice."""
        new = [Arrival(reading, self.footage.came(reading.square)) for reading in readings]
        any_rolled = any(each.came is Came.IN_THE_OPEN for each in new)
        arrivals = []
        for each in new:
            if not self._was_there(each.reading.square, any_rolled=any_rolled):
                arrivals.append(each)
            elif Doubt.DIE not in each.reading.doubts:
                self.found.append(each.reading)
        if any(each.came is Came.IN_THE_OPEN for each in arrivals):
            return arrivals
        plain = [each for each in arrivals if Doubt.DIE not in each.reading.doubts]
        with_face = [each for each in arrivals if each.reading.face != UNREAD]
        if Counter(it.reading.face for it in plain) == Counter(it.reading.face for it in self.gone):
            # With every die accounted for, a doubtful thing is probably a finger or a coin.
            self._passed_over = [each.reading for each in with_face if each not in plain]
            return plain
        return arrivals if plain else with_face

    def _was_there(self, place: Square, *, any_rolled: bool) -> bool:
        now = self._now
        if self._move.reveals(place, now.image.shape):
            # The last rest did not show this place.
            return not self.footage.was_bare(place, now.thumbnail)
        if self._new_floor and not any_rolled:
            return not self.footage.began_bare(place)
        replaces = pair_in_place([place], [die.square for die in self.gone])
        looks = (close_up(read.image, place) for read in (now, self.before.rest))
        return not replaces and looks_same(*looks)

    def _departure(self, die: TrackedDie) -> Departure:
        alike = [a.reading.square for a in self.arrivals if may_be_one_die(a.reading, die.reading)]
        went = self.footage.went(die.square, die.rest, alike)
        soon = self.footage.left_at(die.square, die.rest) - die.thrown_at < KNOCK_S
        return Departure(die.reading, went, settled=not soon or went is not Went.BY_ITSELF)
