"""Decides on a color by the taught dice that are nearest in shade."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.classes import COLORS
from vision.judging import Guess, Guesses
from vision.seen import Floats
from vision.shades import NEAR_SHADE, SAME_SHADE, SHADE_LEAD, TWIN_SHADE, distances
from vision.taught.known import MATCHED_CHANCE, Known, overlap

# How much the network's chances for two colors must overlap for it to see them alike.
ALIKE_COLORS = 0.4
# How many of the examples nearest in shade are asked for a color.
NEAREST_SHADES = 30


class TaughtColors:
    def __init__(self, known: Sequence[Known]) -> None:
        self._known = known
        self._shades = np.array([each.shade for each in known]).reshape(-1, 4)
        self._chances = np.array([each.colors for each in known]).reshape(-1, len(COLORS))

    def amend(self, guesses: Guesses, shade: Floats) -> Guesses:
        apart = distances(self._shades, shade)
        alike = (overlap(self._chances, guesses.detection.colors) >= ALIKE_COLORS).tolist()
        read = guesses.color
        near: dict[str, list[float]] = {}
        for at in np.argsort(apart)[:NEAREST_SHADES].tolist():
            known, distance = self._known[at], float(apart[at])
            if distance > NEAR_SHADE + SHADE_LEAD:
                break
            if known.example.color and _has_a_say(known, distance, read, seen_alike=alike[at]):
                near.setdefault(known.example.color, []).append(distance)
        return replace(guesses, color=_by_shade(read, near)) if near else guesses


def _has_a_say(known: Known, distance: float, read: Guess, *, seen_alike: bool) -> bool:
    """An example speaks against the network only where the network made the same mistake on it."""
    name, its = known.example.color, known.read_color
    if name == read.name:
        return True
    if not seen_alike:
        return False
    if not read.sure or name not in COLORS:
        return True
    # To swap one common color for another changes other people's dice too.
    return (its.sure and its.name == read.name) or (distance <= TWIN_SHADE and its.name != name)


def _by_shade(read: Guess, near: dict[str, list[float]]) -> Guess:
    """`near` has the distances to each color's examples, nearest first."""
    (name, [nearest, *_]), *others = near.items()
    rival = others[0][0] if others and others[0][1][0] - nearest < SHADE_LEAD else None
    taught = read.replaced_by(name, MATCHED_CHANCE)
    if nearest > SAME_SHADE:
        if name == read.name or nearest > NEAR_SHADE:
            return read
        return read.doubted(name) if name in COLORS else taught.doubted()
    # As with faces, one slip of the finger must not change every die of a common color.
    slips = {it for it, apart in near.items() if read.sure and it in COLORS and len(apart) == 1}
    if name != read.name and name in slips:
        return read if rival == read.name else read.doubted(name)
    if rival and not (name == read.name and rival in slips):
        return taught.doubted(rival)
    return taught
