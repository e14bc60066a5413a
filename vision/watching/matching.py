"""Decides which of the dice in new places are dice that were merely moved there."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from rules.dice import Doubt, Motion, Reading
from vision.watching.footage import Footage, Trail
from vision.watching.thumbnail import Thumbnail

# In sides. A nudge ends this near to where it began, and a die turned by hand nearer still.
NUDGE_SIDES = 1.5
TURN_SIDES = 1.0
# A die that came this many sides by itself was thrown or knocked; one under the second was placed.
FLIGHT_SIDES = 1.5
PLACED_SIDES = 0.5
# A knocked die is on its way within this time. Picking one up and throwing it takes longer.
KNOCK_S = 0.22
# A die that comes from outside the picture is searched for this far back. Each frame costs time.
LOOK_BACK_S = 1.0
# One frame of a bare place may be a glitch; this many show that its die was away.
BARE_FRAMES = 2
# A die that changes its face by itself this soon after its roll had not finished rolling.
TOPPLE_S = 0.4


@dataclass(frozen=True)
class Departure:
    """A die that is no longer where it lay."""

    id: str
    reading: Reading
    rest: Thumbnail
    """A picture of it lying there."""
    left_at: float
    thrown_at: float
    taken_out: bool = False
    """Whether an earlier rest already showed the tray without it."""


@dataclass(frozen=True)
class Arrival:
    """A die in a place where it did not lie before."""

    reading: Reading
    trail: Trail

    @property
    def flew(self) -> bool:
        return self.trail.flight >= FLIGHT_SIDES

    @property
    def placed(self) -> bool:
        return self.trail.set_down and self.trail.flight < PLACED_SIDES


class _Link(Enum):
    """How an arrival could be a departed die that was not thrown, the most convincing first."""

    NUDGED = auto()
    KNOCKED = auto()
    TURNED = auto()
    PUSHED = auto()
    UNCLEAR = auto()


def match(
    departures: Sequence[Departure], arrivals: Sequence[Arrival], footage: Footage
) -> list[tuple[Motion, str | None]]:
    """For each arrival, its motion and the id of the die that it is or may be."""
    links = {
        (old, new): link
        for old, departure in enumerate(departures)
        for new, arrival in enumerate(arrivals)
        if (link := _link(departure, arrival, arrivals, footage))
    }

    def rank(pair: tuple[int, int]) -> tuple[bool, int, float]:
        before, after = departures[pair[0]].reading, arrivals[pair[1]].reading
        apart = before.square.sides_apart(after.square)
        return before.face != after.face, links[pair].value, apart

    origins: dict[int, int] = {}
    for old, new in sorted(links, key=lambda pair: (links[pair] is _Link.UNCLEAR, rank(pair))):
        if new not in origins and old not in origins.values():
            origins[new] = old

    unclear = {new for new, old in origins.items() if links[old, new] is _Link.UNCLEAR}
    if unclear:
        # Among dice that may have been thrown, a far one with an old face may be mere chance.
        unclear |= {new for new, old in origins.items() if links[old, new] is _Link.PUSHED}
    for (old, rival), link in links.items():
        # Two like dice came out of one collision, and neither shows the face that went in.
        chosen = next((new for new, origin in origins.items() if origin == old), None)
        if link is _Link.KNOCKED and rival not in origins and chosen is not None:
            faces = {departures[old].reading.face, arrivals[rival].reading.face}
            if arrivals[chosen].reading.face not in faces:
                unclear |= {chosen, rival}

    for new, arrival in enumerate(arrivals):
        if new not in origins and not _seen_to_arrive(arrival, departures, footage):
            unclear.add(new)

    return [
        (
            Motion.UNCLEAR if new in unclear else Motion.MOVED if new in origins else Motion.THROWN,
            departures[origins[new]].id if new in origins else None,
        )
        for new in range(len(arrivals))
    ]


def _seen_to_arrive(new: Arrival, departures: Sequence[Departure], footage: Footage) -> bool:
    """A slow camera may miss the flight, but then nothing else has jumped in the same instant."""
    if new.flew or footage.anything_passes():
        return True
    return all(old.taken_out for old in departures) and footage.began_bare(new.reading.square)


def _may_share_color(a: Reading, b: Reading) -> bool:
    return a.color == b.color or Doubt.COLOR in a.doubts or Doubt.COLOR in b.doubts


def _link(
    old: Departure, new: Arrival, arrivals: Sequence[Arrival], footage: Footage
) -> _Link | None:
    """`None` when the arrival is another die, or this one thrown again."""
    same_face = old.reading.face == new.reading.face
    distance = old.reading.square.sides_apart(new.reading.square)
    if not _may_share_color(old.reading, new.reading):
        # A change of light can change a color, but cannot exchange one die for another.
        untouched = not (new.flew or new.trail.set_down or old.taken_out)
        return _Link.NUDGED if untouched and distance <= NUDGE_SIDES else None
    start, end = new.trail.steps[0], new.trail.steps[-1]
    if old.taken_out:
        return _Link.UNCLEAR if new.placed else None
    in_a_handful = any(_flew_with(other, new, old) for other in arrivals)
    both_bare = footage.bare(old.reading.square, old.rest) & footage.bare(new.reading.square)
    if in_a_handful and both_bare.sum() >= BARE_FRAMES and not _set_off_from(old, new.trail):
        return None
    if same_face and distance <= NUDGE_SIDES and not new.flew:
        return _Link.NUDGED
    since = max(old.left_at, start.time - LOOK_BACK_S)
    if footage.nothing_passes(both_bare, since, end.time):
        return _Link.UNCLEAR if new.placed else None
    if _set_off_from(old, new.trail):
        toppled = not same_face and old.left_at - old.thrown_at < TOPPLE_S
        return _Link.UNCLEAR if toppled else _Link.KNOCKED
    if new.flew:
        if start.time - old.left_at <= KNOCK_S:
            return _Link.UNCLEAR
        from_its_place = (
            start.place.distance_to(old.reading.square) <= NUDGE_SIDES * start.place.side
        )
        return _Link.UNCLEAR if same_face and from_its_place else None
    if in_a_handful:
        return None
    if same_face:
        return _Link.PUSHED
    turned = distance <= TURN_SIDES and new.trail.flight < PLACED_SIDES
    return _Link.TURNED if turned else _Link.UNCLEAR


def _set_off_from(old: Departure, trail: Trail) -> bool:
    """Whether the trail passes the die's place at the moment that it left."""
    return any(
        abs(step.time - old.left_at) <= KNOCK_S
        and step.place.distance_to(old.reading.square) <= NUDGE_SIDES * step.place.side
        for step in trail.steps
    )


def _flew_with(other: Arrival, new: Arrival, old: Departure) -> bool:
    """Whether `new` is one of a handful thrown after `old` left, that landed under the hand."""
    release = other.trail.steps[0].time
    return other.flew and old.left_at + KNOCK_S < release <= new.trail.steps[-1].time + KNOCK_S
