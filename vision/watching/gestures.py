"""What a player may do between two rests, what that does to each die, and the clues that it leaves.

Each clue is a scale. A fate names the values that fit it, and every step away from them divides its
weight by the same amount. So the odds are all powers of one number.
"""

from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum, auto

# The odds of an unusual thing against the usual one, and of a rare one.
SELDOM = 0.07
RARELY = SELDOM**2
# The chance that a die tumbles when a thrown one hits it.
TUMBLES = 0.3


class Came(IntEnum):
    """How a die got to its new place, by how much of its way was seen."""

    IN_THE_OPEN = auto()
    NEAR_A_HAND = auto()
    """A hand or its shadow was at the place, but loose dice had just been on their way."""
    FROM_UNDER_A_HAND = auto()
    AT_A_JUMP = auto()
    """No frame shows anything on its way."""


class Went(IntEnum):
    """How a die left its old place, by how surely it was picked up."""

    BY_ITSELF = auto()
    UNDER_A_PASSING_HAND = auto()
    """A like die came to rest too soon afterwards for this one to have been thrown again."""
    UNDER_A_STAYING_HAND = auto()
    OUT_OF_THE_PICTURE = auto()


class Lies(IntEnum):
    """Where a new die is, from an old one's place. A thrown die `SELDOM` lands a step nearer."""

    FAR = 0
    NEAR = auto()
    CLOSE = auto()
    AS_IT_LAY = auto()


@dataclass(frozen=True)
class Fate:
    """What may become of a die that is in the tray at both rests, and the clues that fit it."""

    odds: float
    went: Collection[Went]
    came: Collection[Came]
    lies: Lies = Lies.FAR
    """The furthest that fits."""
    turns: float = 0
    """The chance that it shows a random face, and not the one that it had."""


@dataclass(frozen=True)
class Gesture:
    odds: float
    fates: Collection[Fate]
    brings: Collection[Came] = ()
    """How the dice come that it throws into the tray."""
    rolls_all: bool = False
    """Whether it throws all the dice that are in the tray."""
    sways: bool = False
    """Whether it may swing the whole picture out and back."""


def _gestures() -> list[Gesture]:
    itself, passing, staying, out = Went
    rolling, by_hand = [Came.IN_THE_OPEN], [Came.FROM_UNDER_A_HAND]
    untouched, unseen = [*rolling, Came.AT_A_JUMP], [*by_hand, Came.AT_A_JUMP]

    covered = Fate(SELDOM, [itself, passing, staying], unseen, Lies.AS_IT_LAY)
    nudged = Fate(SELDOM, [itself, passing], untouched, Lies.CLOSE, turns=SELDOM)
    knocked = Fate(RARELY, [itself], untouched, turns=SELDOM)
    struck = Fate(SELDOM, [itself, passing], untouched, Lies.NEAR, turns=TUMBLES)
    jolted = Fate(1, [itself], untouched)
    slid = Fate(1, [passing, staying], by_hand)
    turned = Fate(SELDOM, [passing, staying], by_hand, Lies.CLOSE, turns=1)
    carried = Fate(SELDOM, [passing, staying, out], by_hand, turns=1)
    # A tray's rim passes for a hand as it swings.
    shaken = Fate(1, [itself, passing, staying], rolling, turns=1)
    swirled = Fate(1, [passing, staying], by_hand, turns=1)

    throw = Gesture(1, [covered, nudged, struck], brings=rolling)
    pour = Gesture(SELDOM, [covered], brings=by_hand)
    handling = Gesture(1, [covered, nudged, knocked, slid, turned, carried])
    jolt = Gesture(RARELY, [covered, jolted], sways=True)
    shake = Gesture(SELDOM, [shaken], rolls_all=True, sways=True)
    swirl_under_a_cup = Gesture(RARELY, [swirled], rolls_all=True)
    return [throw, pour, handling, jolt, shake, swirl_under_a_cup]


GESTURES = _gestures()
