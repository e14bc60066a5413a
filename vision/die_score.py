"""The evidence that a find is a die. `training/scores/` fits the weight of each piece."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rules.dice import BLANK, CHARM, Square
from vision.classes import D6, FACES
from vision.looks import Find
from vision.seen import Floats

# Dice cannot overlap: centers nearer than this share of the larger side are one die's.
SAME_DIE_SIDES = 0.62
CLEAR_LOGIT = 3


def one_die(place: Square, other: Square) -> bool:
    return place.sides_apart(other) < SAME_DIE_SIDES


def evidence_of_dice(finds: Sequence[Find], shape: tuple[int, ...]) -> Floats:
    """A row for each find: what the networks say of it, then how it lies among the others."""
    if not finds:
        return np.zeros(0, np.float32)
    own = np.array([_by_itself(find, shape) for find in finds])
    return np.hstack([own, _among_others(finds)]).astype(np.float32)


def _by_itself(find: Find, shape: tuple[int, ...]) -> list[float]:
    look = find.look
    d6 = look.shape_chances[D6]
    faces, lean = look.face_chances * d6, look.lean * d6
    return [
        look.die,
        min(each.die for each in find.looks),
        np.log(find.candidate.score),
        look.shift,
        d6,
        look.shape_chances.max(),
        faces.max(),
        faces[FACES.index(CHARM)],
        faces[FACES.index(BLANK)],
        look.cocked * d6,
        look.hidden * d6,
        # From a chair, a top face leans toward the picture's top, and a side face away from it.
        abs(lean),
        lean.imag,
        # Scraps at the edge leave much to the imagination, and what fills a picture may be a tray.
        min(1, look.place.sides_from_edge(shape)),
        max(0.3, look.place.side / min(shape[:2])),
    ]


def _among_others(finds: Sequence[Find]) -> NDArray[Any]:
    """In each matrix, a row is the find that is judged and a column another."""
    looks = [find.look for find in finds]
    centers = np.array([complex(look.place.x, look.place.y) for look in looks])
    sides = np.array([look.place.side for look in looks])
    cubes = np.array([look.shape_chances[D6] for look in looks])
    leans = np.array([look.lean for look in looks]) * cubes
    logits = np.array([look.die for look in looks])
    # The chance that another find is beyond doubt.
    clear = (1 - np.eye(len(looks))) / (1 + np.exp(CLEAR_LOGIT - logits))
    apart = abs(centers[:, None] - centers) / np.maximum.outer(sides, sides)
    larger = np.log2(sides[:, None] / sides)
    company = clear * (apart > SAME_DIE_SIDES)
    # Two faces of one cube lean far apart.
    other_face = (apart < 1.1) * np.maximum(0, abs(leans[:, None] - leans) - 0.6)
    return np.stack(
        [
            # A die contains no die: what does is a cup or a tray.
            (clear * cubes * (apart < 0.5) * (larger > 0.9)).max(axis=1) * cubes,
            (clear * other_face * (logits > logits[:, None])).max(axis=1),
            # Dice that are thrown together are of about one size.
            (company * np.clip(abs(larger) - 0.3, 0, 1.5)).sum(axis=1)
            / (company.sum(axis=1) + 0.3),
        ],
        axis=1,
    )
