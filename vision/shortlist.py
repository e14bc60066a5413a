"""Picks the candidates that are worth the classifier's time."""

import numpy as np

from rules.dice import Square
from vision.detector import LIKELY_SCORE, Candidate

# Top faces cannot overlap: centers nearer than this share of the larger side are one die.
SAME_DIE_SIDES = 0.62
# An unlikely candidate gets no look if every die found is this many times larger or smaller.
LIKE_SIZE_RATIO = 2.5


def shortlist(candidates: list[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
    """Those to look at first, and the others.

    Of two likely ones at a place, the smaller goes first, since a finer search frames a die better.
    """
    likely = [candidate for candidate in candidates if candidate.score > LIKELY_SCORE]
    centers = np.array([complex(place.x, place.y) for place, _ in likely])
    sides = np.array([place.side for place, _ in likely])[:, None]
    covers = (np.abs(centers[:, None] - centers) < SAME_DIE_SIDES * sides) & (sides > sides.T)
    first: list[Candidate] = []
    others = [candidate for candidate in candidates if candidate.score <= LIKELY_SCORE]
    for candidate, covers_another in zip(likely, covers.any(axis=1), strict=True):
        (others if covers_another else first).append(candidate)
    return first, others


def with_room(candidates: list[Candidate], dice: list[Square]) -> list[Candidate]:
    """Those that could be further dice, beside these that are beyond doubt."""
    return [candidate for candidate in candidates if not dice or _has_room(candidate, dice)]


def _has_room(candidate: Candidate, dice: list[Square]) -> bool:
    place, score = candidate
    if any(place.sides_apart(die) < SAME_DIE_SIDES for die in dice):
        return False
    return score > LIKELY_SCORE or any(
        1 / LIKE_SIZE_RATIO < place.side / die.side < LIKE_SIZE_RATIO for die in dice
    )
