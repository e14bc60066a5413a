"""What the score for being a die is fitted to: every find in scenes whose dice are known."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from rules.dice import Square
from training.classifier_task import COCKED_FROM_DEGREES
from training.labels import NOT_A_DIE, Scene, join_labels, place_of
from training.render.chance import happens, log_uniform, pick
from training.scores.fitting import Case
from vision.die_score import evidence_of_dice
from vision.looks import Find

# A find is of a die if it is off by less than this, in sides and in the log of its size together.
FOUND = 0.6
# A cocked die looks like a d8, or like the side of a die. It is better asked about than lost.
COCKED_WEIGHT = 4
MIXED_SHARE = 0.02


def with_mixed_sizes(scenes: Sequence[Scene]) -> Iterator[Scene]:
    """A scene's dice are all of about one size, and a real table's may not be."""
    rng = np.random.default_rng(0)
    for scene in scenes:
        if not happens(rng, MIXED_SHARE):
            yield scene
            continue
        other, scale = pick(rng, scenes), log_uniform(rng, 1.2, 3)
        image, labels = cv2.resize(other.image, None, fx=scale, fy=scale), other.labels.copy()
        for length in ("x", "y", "side"):
            labels[length] *= scale
        height, width = scene.image.shape[:2]
        labels["x"] += width
        below = cv2.copyMakeBorder(scene.image, 0, len(image) - height, 0, 0, cv2.BORDER_CONSTANT)
        yield Scene(np.hstack([below, image]), join_labels([scene.labels, labels]))


def die_cases(scene: Scene, finds: Sequence[Find]) -> Iterator[Case]:
    verdicts: dict[int, bool | None] = {}
    weights: dict[int, int] = {}
    for label in scene.labels[scene.labels["face"] != NOT_A_DIE] if finds else ():
        errors = [_error(find.look.place, place_of(label)) for find in finds]
        cocked = label["tilt"] > COCKED_FROM_DEGREES
        # Further finds of one die count neither way, since the reader keeps only one.
        # A cocked die may be found by either upper face, and a covered one by what shows of it.
        reach = FOUND * (2 if cocked else 1)
        either = FOUND if label["visible"] > 0.6 else 1.5 * FOUND
        verdicts = {at: None for at, error in enumerate(errors) if error < either} | verdicts
        if label["visible"] > 0.6 and min(errors) < reach:
            best = errors.index(min(errors))
            verdicts[best], weights[best] = True, COCKED_WEIGHT if cocked else 1
    for at, row in enumerate(evidence_of_dice(finds, scene.image.shape)):
        if (is_die := verdicts.get(at, False)) is not None:
            yield from [Case(row[None], [not is_die, is_die])] * weights.get(at, 1)


def _error(found: Square, die: Square) -> float:
    return math.hypot(found.distance_to(die) / die.side, math.log(found.side / die.side))
