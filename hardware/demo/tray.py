"""The demo tray's controls, and its frames."""

import itertools
import random
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from hardware.demo import motion
from hardware.demo.painter import Painter
from hardware.demo.scene import (
    CENTER,
    COLORS,
    DIE_SIDE,
    KINDS,
    SHAPES,
    DemoDie,
    LyingDie,
    Point,
    Scene,
)
from hardware.source import Frame, FrameSource, Pacer, Traits

MAX_DICE = 60
# A larger throw is of small dice, as are any that are added to it.
MAX_FULL_SIZE_DICE = 30
# The dice that wargamers throw by the dozen.
SMALL_DIE_SIDE = 47
# The stillness after each action, so that a watcher sees one before the next begins.
REST_FRAMES = round(0.8 * motion.FPS)
ALL_FACES = tuple(dict.fromkeys(face for sides in KINDS.values() for face in sides))
KNOCK_DEGREES = 20.0

# Brighter than this, the whole picture is white.
Gain = Annotated[float, Field(ge=0, le=4)]


class DemoError(ValueError):
    """The demo tray cannot do that. The message is one sentence with the cause and the cure."""


@dataclass(frozen=True)
class DemoState:
    dice: list[LyingDie]
    busy: bool
    kinds: dict[str, tuple[str, ...]]
    """The kinds of dice that it can throw, with their sides."""
    colors: tuple[str, ...]


class DemoTray(FrameSource):
    """A tray on a simulated clock, which ticks once with each frame that is read.

    One thread may use the controls, which return at once, while another reads. Actions play in the
    order given, each followed by a rest; `dice` tells what will lie there when all have played.
    """

    traits = Traits(simulated=True)
    name = "demo tray"

    def __init__(self, *, seed: int | None = None, paced: bool = False) -> None:
        self._chance = random.Random(seed)
        self._pacer = Pacer() if paced else None
        self._painter = Painter()
        self._ids = itertools.count(1)
        self._script: deque[Scene] = deque()
        self._shown = self._final = Scene()
        self._frames_read = 0

    def read(self) -> Frame:
        if self._pacer:
            self._pacer.wait_for((self._frames_read + 1) / motion.FPS)
        if self._script:
            self._shown = self._script.popleft()
        self._frames_read += 1
        return Frame(self._painter.paint(self._shown), self.now())

    def now(self) -> float:
        return self._frames_read / motion.FPS

    @property
    def busy(self) -> bool:
        """Whether an action, or the rest after it, has frames still to be read."""
        return bool(self._script)

    @property
    def backlog_s(self) -> float:
        return len(self._script) / motion.FPS

    @property
    def dice(self) -> list[LyingDie]:
        """Left to right."""
        return sorted(self._final.dice, key=lambda die: die.x)

    @property
    def state(self) -> DemoState:
        return DemoState(self.dice, self.busy, KINDS, COLORS)

    def play(self) -> Iterator[Frame]:
        """The frames of all the actions given so far."""
        while self.busy:
            yield self.read()

    def throw(self, dice: Sequence[DemoDie], clear: bool = True) -> list[LyingDie]:
        """Into a cleared tray, or among the dice there. Returns them as they land, in order."""
        _check(dice)
        side = _side_for(dice, () if clear else self._final.dice)
        if clear:
            self.clear()
        return self._land({next(self._ids): die for die in dice}, side)

    def rethrow(self, faces: Mapping[int, str | None], *, cocked: bool = False) -> list[LyingDie]:
        """Lift the dice with these ids and throw them together, each onto the face given."""
        lifted = [self._lying(die_id) for die_id in faces]
        dice = {
            die.id: DemoDie(faces[die.id], die.color, cocked, die.kind, die.shape) for die in lifted
        }
        _check(dice.values())
        self._queue(motion.pick_up(self._final, faces), rest=False)
        return self._land(dice, lifted[0].side, just_left=[(die.x, die.y) for die in lifted])

    def knock(self, id: int, face: str | None = None) -> LyingDie:
        """Shove a die a short way, and with `face`, tip it over onto that face."""
        before = self._lying(id)
        _check([DemoDie(face, shape=before.shape)])
        others = [(die.x, die.y) for die in self._final.dice if die is not before]
        x, y = motion.knocked_place(before, others)
        angle = before.angle + KNOCK_DEGREES
        after = replace(before, x=x, y=y, angle=angle, face=face or before.face, cocked=False)
        self._queue(motion.slide(self._final, before, after))
        return after

    def take(self, ids: Sequence[int]) -> None:
        """Take these dice out of the tray."""
        self._queue(motion.pick_up(self._final, {self._lying(die_id).id for die_id in ids}))

    def clear(self) -> None:
        """Take out every die, and the paper."""
        if self._final.dice or self._final.paper:
            self._queue(motion.sweep(replace(self._final, paper=False)))

    def show_hand(self, shown: bool = True) -> None:
        """Hold a hand over the middle of the tray until it is withdrawn or has to throw."""
        self._queue(motion.reach(self._final, CENTER if shown else None))

    def lay_paper(self, laid: bool = True) -> None:
        """Lay a white sheet over most of the floor and whatever lies there, or take it away."""
        self._queue([replace(self._final, paper=laid)])

    def set_light(self, blue: Gain = 1.0, green: Gain = 1.0, red: Gain = 1.0) -> None:
        """Change the room's light. 1 is the usual strength of each color."""
        self._queue([replace(self._final, light=(blue, green, red))])

    def _land(
        self, dice: Mapping[int, DemoDie], side: int, just_left: Sequence[Point] = ()
    ) -> list[LyingDie]:
        taken = [(die.x, die.y) for die in self._final.dice]
        landed = []
        for die_id, die in dice.items():
            (x, y), angle = motion.landing(side, taken, just_left, self._chance)
            taken.append((x, y))
            fallen = replace(die, face=die.face or self._chance.choice(die.sides))
            landed.append(LyingDie(**vars(fallen), id=die_id, x=x, y=y, angle=angle, side=side))
        open_tray = replace(self._final, hand=None, paper=False)
        self._queue(motion.tumble(open_tray, landed, self._chance))
        return landed

    def _lying(self, die_id: int) -> LyingDie:
        for die in self._final.dice:
            if die.id == die_id:
                return die
        raise DemoError("That die is not in the demo tray; pick one that lies there.")

    def _queue(self, scenes: Iterable[Scene], *, rest: bool = True) -> None:
        action = list(scenes)
        self._final = action[-1]
        self._script.extend(action + [self._final] * (REST_FRAMES if rest else 0))


def _side_for(dice: Sequence[DemoDie], lying: Sequence[LyingDie]) -> int:
    count = len(dice) + len(lying)
    if count > MAX_DICE:
        raise DemoError(f"The demo tray holds {MAX_DICE} dice; throw fewer.")
    if count <= MAX_FULL_SIZE_DICE:
        return lying[0].side if lying else DIE_SIDE
    if lying and lying[0].side == DIE_SIDE:
        raise DemoError(
            f"The demo tray holds {MAX_FULL_SIZE_DICE} dice of this size; "
            f"to have up to {MAX_DICE}, throw them all at once."
        )
    return SMALL_DIE_SIDE


def _check(dice: Collection[DemoDie]) -> None:
    if not dice:
        raise DemoError("There are no dice to throw; choose at least one.")
    for die in dice:
        for given, known in ((die.shape, ("d6", *SHAPES)), (die.kind, KINDS), (die.color, COLORS)):
            if given not in known:
                raise DemoError(f"The demo tray has no {given!r} dice; use {', '.join(known)}.")
        faces = SHAPES.get(die.shape, ALL_FACES)
        if die.face is not None and die.face not in faces:
            raise DemoError(f"No {die.shape} has the face {die.face!r}; use {', '.join(faces)}.")
