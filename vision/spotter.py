"""Runs both networks over a picture, and weighs their answers into one sighting of each die."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from vision.classifier import Classifier, Look
from vision.detector import Candidate, Detector
from vision.network import MODELS
from vision.seen import Floats, Image, Place

# Below this chance of being a die, a first look ends the matter.
WORTH_A_SECOND_LOOK = 0.03
# Below this chance, a sighting is not worth a player's tap.
WORTH_REPORTING = 0.3
# A die that is not yet this plain is looked at from its other two sides as well.
PLAIN = 0.99
# Top faces cannot overlap: centers nearer than this share of the larger side are one die.
SAME_DIE_SIDES = 0.62


@dataclass(frozen=True)
class Sighting:
    """The evidence about one die, as chances. `faces` and `colors` follow FACES and COLORS."""

    place: Place
    faces: Floats
    colors: Floats
    die: float
    cocked: float
    """By the die's surroundings alone."""
    lean: complex
    """The top face's normal, less its part toward the camera: x real, y imaginary.

    Its length is the sine of the angle at which the face is seen.
    """
    embedding: Floats


class Spotter:
    def __init__(self, threads: int | None = None, models: Path = MODELS) -> None:
        self.detector = Detector(models, threads)
        self.classifier = Classifier(models, threads)

    def spot(self, image: Image, side_px: float | None = None) -> list[Sighting]:
        return self.examine(image, self.detector.find(image, side_px))

    def examine(self, image: Image, candidates: list[Candidate]) -> list[Sighting]:
        first_looks = self.classifier.look(image, [candidate.place for candidate in candidates])
        cases = [
            _Case(candidate.score, [look])
            for candidate, look in zip(candidates, first_looks, strict=True)
        ]
        cases = [case for case in cases if case.sighting.die > WORTH_A_SECOND_LOOK]
        self._look_again(image, cases)
        cases = _one_for_each_die(cases)
        unplain = [case for case in cases if not case.plain]
        for _ in range(2):
            self._look_again(image, unplain)
        return [case.sighting for case in cases if case.sighting.die > WORTH_REPORTING]

    def _look_again(self, image: Image, cases: list["_Case"]) -> None:
        """From where the last look put the die, and a quarter turn on: errors then differ."""
        places = [case.looks[-1].place for case in cases]
        turned = [replace(place, angle=place.angle + 90) for place in places]
        for case, look in zip(cases, self.classifier.look(image, turned), strict=True):
            case.add(look)


class _Case:
    """The looks taken at one candidate so far."""

    def __init__(self, score: float, looks: list[Look]) -> None:
        self.score, self.looks = score, looks
        self.sighting = self._weigh()

    def add(self, look: Look) -> None:
        self.looks.append(look)
        self.sighting = self._weigh()

    @property
    def plain(self) -> bool:
        sighting = self.sighting
        return bool(min(sighting.faces.max(), sighting.die) > PLAIN)

    def _weigh(self) -> Sighting:
        looks, last = self.looks, self.looks[-1]
        count = len(looks)
        embedding = np.sum([look.embedding for look in looks], axis=0)
        die = sum(look.die for look in looks) / count + DETECTOR_SAY * (self.score - 0.5)
        return Sighting(
            replace(last.place, angle=last.place.angle % 90),
            _softmax(np.sum([look.faces for look in looks], axis=0) / count),
            _softmax(np.sum([look.colors for look in looks], axis=0) / count),
            _sigmoid(die),
            _sigmoid(sum(look.cocked for look in looks) / count),
            sum(look.lean for look in looks) / count,
            embedding / np.linalg.norm(embedding),
        )


DETECTOR_SAY = 6


def _one_for_each_die(cases: list[_Case]) -> list[_Case]:
    kept: list[_Case] = []
    for case in sorted(cases, key=lambda case: -case.sighting.die):
        place = case.sighting.place
        rivals = (other.sighting.place for other in kept)
        if all(place.distance_to(r) > SAME_DIE_SIDES * max(place.side, r.side) for r in rivals):
            kept.append(case)
    return kept


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max())
    return np.asarray(odds / odds.sum(), np.float32)


def _sigmoid(logit: float) -> float:
    return float(0.5 + 0.5 * np.tanh(logit / 2))
