"""Lists the ways in which one rest's dice could have become the next one's, and weighs them.

An explanation is one gesture, and for each new die either the old die that it is, or none. Its
weight is the chance of the gesture, times the chance of each clue under the fate that it gives each
die. A die is thrown, or moved, only if nearly all the weight says so.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rules.dice import UNREAD, Doubt, Motion, Reading
from vision.pairing import nearest_first
from vision.watching.weights import FATES, GESTURES, Came, Fate, Gesture, Lies, Went

# The share of all the weight that settles what happened to a die.
SURE = 0.9
# For each gesture. With up to four old and four new dice, there are no more than this.
MOST_EXPLANATIONS = 256
# The bounds of `Lies.CLOSE` and `Lies.NEAR`, in sides.
CLOSE_SIDES = 0.75
NEAR_SIDES = 2.5
# The chance that one die is read as two colors or shapes, as when the light has changed.
MISTAKEN = 0.01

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
        stays = gesture.leaves_dice if others_stayed else 1 - gesture.leaves_dice
        sways = gesture.sways if swayed else 1 - gesture.sways
        listed.append(_explain(gesture, gesture.chance * stays * sways, old, new))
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
        elif i is None or moved[j].sum() < SURE or _toppled(old[i], arrival):
            motion = Motion.UNCLEAR
        else:
            motion = Motion.LYING if arrival.as_lay == i else Motion.MOVED
        verdicts.append((motion, i))
    return verdicts


def may_be_one_die(a: Reading, b: Reading) -> bool:
    """Whether their colors and shapes allow it."""
    doubts = {*a.doubts, *b.doubts}
    same_color = a.color == b.color or Doubt.COLOR in doubts
    return same_color and (a.shape == b.shape or Doubt.FACE in doubts)


def same_face(a: Reading, b: Reading) -> bool | None:
    """None where the reader could not tell."""
    if UNREAD in (a.face, b.face):
        return None
    if a.face == b.face:
        return True
    return None if Doubt.FACE in (*a.doubts, *b.doubts) else False


def lies(old: Reading, new: Reading) -> Lies:
    apart = old.square.sides_apart(new.square)
    return Lies.CLOSE if apart < CLOSE_SIDES else Lies.NEAR if apart < NEAR_SIDES else Lies.FAR


def _toppled(old: Departure, new: Arrival) -> bool:
    return not old.settled and old.reading.face != new.reading.face


def _explain(
    gesture: Gesture, chance: float, old: Sequence[Departure], new: Sequence[Arrival]
) -> tuple[Weights, NDArray[np.intp], NDArray[np.bool_]]:
    """Each explanation's log weight, and for each arrival its origin and whether it was thrown."""
    taken = np.array([gesture.taken * FATES["taken"].went[die.went] for die in old])
    # A row for each arrival. The last column is for a die that the gesture brought.
    weights = np.empty((len(new), len(old) + 1))
    for j, arrival in enumerate(new):
        weights[j, -1] = gesture.each_brought * FATES[gesture.brings or "jolted"].came[arrival.came]
        for i, departure in enumerate(old):
            moved = _weight_as_one_die(gesture, departure, arrival, as_it_lay=arrival.as_lay == i)
            weights[j, i] = moved / taken[i]
    logs, origins = _heaviest_pairings(weights)
    logs += np.log(chance) + np.log(taken).sum()
    brought = origins == len(old)
    if gesture.brings is None:
        return logs, origins, ~brought & gesture.rolls_them
    # A throw without a thrown die is none.
    return np.where(brought.any(axis=1), logs, -np.inf), origins, brought


def _weight_as_one_die(gesture: Gesture, old: Departure, new: Arrival, *, as_it_lay: bool) -> float:
    """The place and the face count by how much likelier they are than for a thrown die."""
    place = Lies.AS_IT_LAY if as_it_lay else lies(old.reading, new.reading)
    face = same_face(old.reading, new.reading)
    if_kept = 1 if face is None else face * len(new.reading.shape.faces)

    def clues(fate: Fate) -> float:
        shows = fate.turns + (1 - fate.turns) * if_kept
        there = fate.lies[place] / FATES["thrown"].lies[place]
        return fate.went[old.went] * fate.came[new.came] * there * shows

    weight = sum(chance * clues(FATES[name]) for name, chance in gesture.moves.items())
    return weight * (1 if may_be_one_die(old.reading, new.reading) else MISTAKEN)


def _heaviest_pairings(weights: Weights) -> tuple[Weights, NDArray[np.intp]]:
    """Ways to give each row a column, of which only the last may be shared, with their logs."""
    rows, columns = weights.shape
    logs, chosen = np.zeros(1), np.full((1, rows), columns - 1)
    # The plainest cases go first, so that no other die has taken their partner.
    for row in np.argsort(-weights.max(axis=1) / weights[:, -1]):
        longer = logs[:, None] + np.log(weights[row])
        shared = longer[:, -1].copy()
        np.put_along_axis(longer, chosen, -np.inf, axis=1)
        longer[:, -1] = shared
        best = np.argsort(-longer, axis=None)[:MOST_EXPLANATIONS]
        kept, column = np.divmod(best, columns)
        logs, chosen = longer[kept, column], chosen[kept]
        chosen[:, row] = column
        # They stand for the rest too: many like dice can be shaken up in very many ways.
        logs += _log_sum(longer) - _log_sum(logs)
    return logs, chosen


def _log_sum(logs: Weights) -> float:
    return float(logs.max() + np.log(np.exp(logs - logs.max()).sum()))
