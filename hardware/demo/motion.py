"""How things move in the demo tray: each function gives one scene a frame."""

import math
import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from hardware.demo.scene import CENTER, DIE_SIDE, FLOOR, FRAME_SIZE, LyingDie, Point, Scene

FPS = 20
TUMBLE_FRAMES = 12
SLIDE_FRAMES = 4
REACH_FRAMES = 4
GRIP_FRAMES = 2
# The last share of a tumble, in which a die spins on the face that it will keep.
SPIN_SHARE = 0.25
SPIN_DEGREES = 500.0
# The share of each frame's interval for which the shutter is open.
SHUTTER_SHARE = 0.3

# Squares whose centers are a diagonal apart cannot overlap.
CLEARANCE_SIDES = math.sqrt(2)
# Beyond this, a die has room enough and its place is left to chance.
ELBOW_ROOM_SIDES = 1.9
LANDING_TRIES = 400
KNOCK_DISTANCE = 0.6 * DIE_SIDE

# Far enough below the frame to hide a whole hand.
PLAYER: Point = (0.6 * FRAME_SIZE[0], FRAME_SIZE[1] + 260.0)


def landing(
    side: int, taken: Sequence[Point], just_left: Sequence[Point], chance: random.Random
) -> tuple[Point, float]:
    """A place and an angle that are clear of other dice and, room allowing, of `just_left`."""
    place = _roomy_place(side, [*taken, *just_left], chance)
    if _room(place, taken) < CLEARANCE_SIDES * side:
        place = _roomy_place(side, taken, chance)
    if _room(place, taken) >= CLEARANCE_SIDES * side:
        return place, chance.uniform(0, 360)
    # In a crowd, a die still fits with its side towards its neighbor.
    x, y = min(taken, key=lambda other: math.dist(place, other))
    return place, math.degrees(math.atan2(y - place[1], x - place[0]))


def knocked_place(die: LyingDie, taken: Sequence[Point]) -> Point:
    """A short way off, in the direction with the most room."""
    left, top, right, bottom = _landing_area(die.side)
    turns = (math.radians(degrees) for degrees in range(0, 360, 30))
    places = [
        (die.x + KNOCK_DISTANCE * math.cos(turn), die.y + KNOCK_DISTANCE * math.sin(turn))
        for turn in turns
    ]
    inside = [(x, y) for x, y in places if left <= x <= right and top <= y <= bottom]
    return max(inside, key=lambda place: _room(place, taken))


def tumble(scene: Scene, dice: Sequence[LyingDie], chance: random.Random) -> Iterator[Scene]:
    """`dice` roll in from the player's side and come to rest as given."""
    starts = [(die, (PLAYER[0] + chance.uniform(-150, 150), FRAME_SIZE[1])) for die in dice]
    for share in _shares(TUMBLE_FRAMES):
        rolling = [_rolling(die, start, 1 - share, chance) for die, start in starts]
        yield replace(scene, dice=(*scene.dice, *rolling))
    yield replace(scene, dice=(*scene.dice, *dice))


def slide(scene: Scene, before: LyingDie, after: LyingDie) -> Iterator[Scene]:
    others = tuple(die for die in scene.dice if die.id != before.id)
    for share in _shares(SLIDE_FRAMES):
        x, y = _between((before.x, before.y), (after.x, after.y), share)
        angle = before.angle + (after.angle - before.angle) * share
        yield replace(scene, dice=(*others, replace(before, x=x, y=y, angle=angle)))
    yield replace(scene, dice=(*others, after))


def reach(scene: Scene, to: Point | None) -> Iterator[Scene]:
    """The hand moves to a place, or with `None` out of the picture."""
    for share in _shares(REACH_FRAMES):
        yield replace(scene, hand=_between(scene.hand or PLAYER, to or PLAYER, share))
    yield replace(scene, hand=to)


def pick_up(scene: Scene, ids: Collection[int]) -> Iterator[Scene]:
    """The hand closes on each of these dice in turn, and leaves with them."""
    for target in [die for die in scene.dice if die.id in ids]:
        place = (target.x, target.y)
        yield from reach(scene, place)
        scene = replace(scene, hand=place, dice=tuple(d for d in scene.dice if d is not target))
        yield from [scene] * GRIP_FRAMES
    yield from reach(scene, None)


def sweep(scene: Scene) -> Iterator[Scene]:
    """The hand crosses the tray and draws every die out with it."""
    yield from reach(scene, CENTER)
    for share in _shares(REACH_FRAMES):
        gathered = [(die, _between((die.x, die.y), PLAYER, share)) for die in scene.dice]
        dice = tuple(replace(die, x=x, y=y) for die, (x, y) in gathered)
        yield replace(scene, dice=dice, hand=_between(CENTER, PLAYER, share))
    yield replace(scene, dice=(), hand=None)


def _shares(frames: int) -> list[float]:
    return [frame / frames for frame in range(1, frames)]


def _rolling(die: LyingDie, start: Point, left: float, chance: random.Random) -> LyingDie:
    """A die with the share `left` of its tumble still to go, slowing evenly."""
    x, y = _between((die.x, die.y), start, left**2)
    speed = 2 * left / TUMBLE_FRAMES * SHUTTER_SHARE
    smear = ((die.x - start[0]) * speed, (die.y - start[1]) * speed)
    moving = replace(die, x=x, y=y, angle=die.angle - SPIN_DEGREES * left**2, smear=smear)
    if left <= SPIN_SHARE:
        return moving
    return replace(moving, face=chance.choice(die.sides), cocked=chance.random() < 0.5)


def _roomy_place(side: int, taken: Sequence[Point], chance: random.Random) -> Point:
    """A random place on the felt with elbow room, or else the roomiest that was tried."""
    left, top, right, bottom = _landing_area(side)
    best, best_room = CENTER, -1.0
    for _ in range(LANDING_TRIES):
        place = (chance.uniform(left, right), chance.uniform(top, bottom))
        room = _room(place, taken)
        if room >= ELBOW_ROOM_SIDES * side:
            return place
        if room > best_room:
            best, best_room = place, room
    return best


def _landing_area(side: int) -> tuple[float, float, float, float]:
    left, top, right, bottom = FLOOR
    margin = CLEARANCE_SIDES * side / 2 + 4
    return left + margin, top + margin, right - margin, bottom - margin


def _room(place: Point, taken: Sequence[Point]) -> float:
    return min((math.dist(place, other) for other in taken), default=math.inf)


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
