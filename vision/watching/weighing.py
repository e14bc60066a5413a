"""Lists the ways in which one rest's dice could have become the next one's, and weighs them.

An explanation is one gesture, and for each new die either the old die that it is, or none. Its
weight is the odds of the gesture, times the chance of each clue under the fate that it gives each
die. A die is thrown, or moved, only if nearly all the weight says so.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rules.dice import UNREAD, Doubt, Motion, Reading
from vision.pairing import nearest_first
from vision.watching.gestures import GESTURES, RARELY, SELDOM, Came, Fate, Gesture, Lies, Went

# The share of all the weight that settles what happened to a die.
SURE = 0.9
# For each gesture. With up to four old and four new dice, there are no more than this.
MOST_EXPLANATIONS = 256
# The bound of `Lies.CLOSE`, in sides. That of `Lies.NEAR` takes in as much more of the tray as
# makes it `SELDOM` that a die thrown near lands close.
CLOSE_SIDES = 0.75

Weights = NDArray[np.float64]


@dataclass(frozen=True)
class Departure:
    """A die that is no longer where it lay."""

    reading: Reading
    went: Went
    settled: bool = True
    """If not, it left so soon after its roll that it may not have finished rolling."""


@dataclass(frozen=True)
class Arrival:
    """A die in a place where the last rest did not show it."""

    reading: Reading
    came: Came
    as_lay: int | None = None
    """The departure in whose very place and pose it lies."""


Verdict = tuple[Motion, int | None]
"""What happened to an arrival, and the departure that it is or may be."""


def weigh(
    old: Sequence[Departure], new: Sequence[Arrival], *, others_stayed: bool, swayed: bool
) -> list[Verdict]:
    """`swayed` is whether the tray or the camera swung about in between."""
    listed = []
    for gesture in GESTURES:
        stays = RARELY**2 if others_stayed and gesture.rolls_all else 1
        sways = RARELY if swayed and not gesture.sways else 1
        listed.append(_explain(gesture, gesture.odds * stays * sways, old, new))
    logs, origins, thrown = (np.concatenate(part) for part in zip(*listed, strict=True))
    shares = np.exp(logs - logs.max())
    shares /= shares.sum()
    thrown_share = shares @ thrown
    # For each arrival and each departure, the share that says that this is that one, moved.
    moved = np.tensordot(shares, (origins[..., None] == range(len(old))) & ~thrown[..., None], 1)
    rivals = {
        (j, i): -share
        for (j, i), share in np.ndenumerate(moved)
        if thrown_share[j] < SURE and share > (1 - SURE) / (2 * len(old))
    }
    chosen = nearest_first(rivals)
    verdicts: list[Verdict] = []
    for j, arrival in enumerate(new):
        i = chosen.get(j)
        if thrown_share[j] >= SURE:
            motion = Motion.THROWN
        elif i is None or moved[j].sum() < SURE:
            motion = Motion.UNCLEAR
        elif arrival.as_lay == i:
            motion = Motion.LYING
        else:
            motion = Motion.MOVED if _keeps_its_value(old[i], arrival) else Motion.UNCLEAR
        verdicts.append((motion, i))
    return verdicts


def may_be_one_die(a: Reading, b: Reading) -> bool:
    """Whether their colors and shapes allow it."""
    doubts = {*a.doubts, *b.doubts}
    same_color = a.color == b.color or Doubt.COLOR in doubts
    return same_color and (a.shape == b.shape or Doubt.FACE in doubts)


def _odds_of_face(old: Reading, new: Reading) -> float:
    """If they are one die that has kept its face. It is 1 where the reader could not tell."""
    if UNREAD in (old.face, new.face):
        return 1
    if old.face == new.face:
        return len(new.shape.faces)
    return 1 if Doubt.FACE in (*old.doubts, *new.doubts) else RARELY


def lies(old: Reading, new: Reading) -> Lies:
    apart = old.square.sides_apart(new.square)
    area = (apart / CLOSE_SIDES) ** 2
    return Lies.CLOSE if area < 1 else Lies.NEAR if area < 1 / SELDOM else Lies.FAR


def _keeps_its_value(old: Departure, new: Arrival) -> bool:
    """Only the players can say so of a die that left the tray, or toppled just after its roll."""
    toppled = not old.settled and old.reading.face != new.reading.face
    return not toppled and old.went is not Went.OUT_OF_THE_PICTURE


def _explain(
    gesture: Gesture, odds: float, old: Sequence[Departure], new: Sequence[Arrival]
) -> tuple[Weights, NDArray[np.intp], NDArray[np.bool_]]:
    """Each explanation's log weight, and for each arrival its origin and whether it was thrown."""
    taken = np.array([_weight_as_taken(gesture, die) for die in old])
    # A row for each arrival. The last column is for a die that the gesture brought.
    weights = np.empty((len(new), len(old) + 1))
    for j, arrival in enumerate(new):
        weights[j, -1] = _weight_as_brought(gesture, arrival)
        for i, departure in enumerate(old):
            moved = _weight_as_one_die(gesture, departure, arrival, as_it_lay=arrival.as_lay == i)
            weights[j, i] = moved / taken[i]
    logs, origins = _heaviest_pairings(weights)
    logs += np.log(odds) + np.log(taken).sum()
    brought = origins == len(old)
    if not gesture.brings:
        return logs, origins, ~brought & gesture.rolls_all
    # A throw without a thrown die is none.
    return np.where(brought.any(axis=1), logs, -np.inf), origins, brought


def _weight_as_taken(gesture: Gesture, die: Departure) -> float:
    steps = _steps(die.went, [Went.UNDER_A_STAYING_HAND, Went.OUT_OF_THE_PICTURE])
    return RARELY**steps * (RARELY if gesture.rolls_all else 1)


def _weight_as_brought(gesture: Gesture, die: Arrival) -> float:
    """Where the gesture brings no dice, this one can only have been overlooked until now."""
    return SELDOM ** _steps(die.came, gesture.brings) if gesture.brings else RARELY**2


def _weight_as_one_die(gesture: Gesture, old: Departure, new: Arrival, *, as_it_lay: bool) -> float:
    """The place and the face count by how much likelier they are than for a thrown die.

    The reader `RARELY` gives one die two faces, colors or shapes.
    """
    place = Lies.AS_IT_LAY if as_it_lay else lies(old.reading, new.reading)
    if_kept = _odds_of_face(old.reading, new.reading)

    def clues(fate: Fate) -> float:
        shows = fate.turns + (1 - fate.turns) * if_kept
        there = RARELY ** max(fate.lies - place, 0) / SELDOM**fate.lies
        went = RARELY ** _steps(old.went, fate.went)
        came = SELDOM ** _steps(new.came, fate.came)
        return went * came * there * shows

    weight = sum(fate.odds * clues(fate) for fate in gesture.fates)
    return weight * (1 if may_be_one_die(old.reading, new.reading) else RARELY)


def _steps(clue: int, fitting: Collection[int]) -> int:
    """How far a clue is along its scale from fitting."""
    return min(abs(clue - each) for each in fitting)


def _heaviest_pairings(weights: Weights) -> tuple[Weights, NDArray[np.intp]]:
    """Ways to give each row a column, of which only the last may be shared, with their logs."""
    rows, columns = weights.shape
    logs, chosen = np.zeros(1), np.full((1, rows), columns - 1)
    # The plainest cases go first, so that no other die has taken their partner. Ties are many, and
    # only a stable sort breaks them alike on every processor.
    for row in np.argsort(-weights.max(axis=1) / weights[:, -1], kind="stable"):
        longer = logs[:, None] + np.log(weights[row])
        shared = longer[:, -1].copy()
        np.put_along_axis(longer, chosen, -np.inf, axis=1)
        longer[:, -1] = shared
        best = np.argsort(-longer, axis=None, kind="stable")[:MOST_EXPLANATIONS]
        kept, column = np.divmod(best, columns)
        logs, chosen = longer[kept, column], chosen[kept]
        chosen[:, row] = column
        # They stand for the rest too: many like dice can be shaken up in very many ways.
        logs += _log_sum(longer) - _log_sum(logs)
    return logs, chosen


def _log_sum(logs: Weights) -> float:
    return float(logs.max() + np.log(np.exp(logs - logs.max()).sum()))
