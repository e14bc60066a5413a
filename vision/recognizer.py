"""Runs both networks over a picture, and weighs their answers into one detection of each die."""

import math
import statistics
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from pathlib import Path

import numpy as np

from rules.dice import Square
from vision.classifier import Classifier, Prediction
from vision.detector import Candidate, Detector
from vision.focus import Focus
from vision.network import MODELS
from vision.seen import Floats, Image
from vision.shortlist import SAME_DIE_SIDES, shortlist, with_room

# Below this chance of being a die, a first look ends the matter.
WORTH_A_SECOND_LOOK = 0.003
# Below this chance, a detection is not worth a player's tap.
WORTH_REPORTING = 0.4
# The detector can take a whole cube, or the cup that it lies in, for the top face. So a candidate
# with this score that proves to be no die is tried again, at this share of its size.
WORTH_SHRINKING = 0.3
FACE_OF_OUTLINE = 0.6
# With this chance of being a die, a find rules out the other candidates at its place.
PLAINLY_A_DIE = 0.98
# A die whose face or being is less clear than this is looked at from all four sides.
CLEAR = 0.98
# One look is enough at a clear die whose color is this clear, that lay within this share of its
# side from where the detector put it, and that leans too little to be cocked.
CLEAR_COLOR = 0.95
CENTERED_SIDES = 0.08
HEAD_ON_LEAN = 0.25
# Two faces of one cube lean 1.4 apart; a die and the one that it rests on, about 0.5.
SAME_CUBE_LEAN = 0.85

# Further evidence of being a die, in logits, beside the classifier's. Each runs straight between
# two points, (measures, logits), and stays level beyond them.
BY_DETECTOR_SCORE = ((0.0, 0.7), (-2.0, 1.0))
BY_LIKELIEST_FACE = ((0.3, 0.9), (-0.5, 0.0))
# Scraps at the picture's edge leave too much to the imagination.
BY_SIDES_FROM_EDGE = ((0.1, 0.6), (-2.0, 0.0))
# A cocked die looks like a d8, or like the side of a die. It is better asked about than lost.
BY_CHANCE_OF_COCKED = ((0.2, 0.8), (0.0, 1.5))
# Against the clear dice in the picture. Never so much that a clear die of another size is lost.
BY_SIZE_RATIO = ((1.3, 2.0), (0.0, -2.5))
# From the sum of that evidence to a chance. The classifier was trained on dice that are past
# reading, so it gives more benefit of the doubt than real pictures deserve.
EVEN_DIE_LOGIT = 1.2
DIE_SLOPE = 1.5


@dataclass(frozen=True)
class Detection:
    """The evidence about one die, as chances. `faces` and `colors` follow FACES and COLORS."""

    place: Square
    faces: Floats
    colors: Floats
    die: float
    cocked: float
    """By the die's surroundings alone."""
    lean: complex
    """The top face's normal, less its part toward the camera: x real, y imaginary.

    Its length is the sine of the angle at which the face is seen.
    """
    hidden: float
    """That something covers enough of the face to hide a row of pips."""


class _Find:
    """The looks taken at one candidate so far, and what they come to."""

    def __init__(
        self, candidate: Candidate, first_look: Prediction, shape: tuple[int, ...]
    ) -> None:
        self.candidate, self.shape = candidate, shape
        self.looks: list[Prediction] = []
        self.add(first_look)

    def add(self, look: Prediction) -> None:
        self.looks.append(look)
        looks, count = self.looks, len(self.looks)
        faces = _softmax(reduce(add, (each.faces for each in looks)) / np.float32(count))
        # An early look may have straddled two faces of a cocked die, and seen no lean at all.
        latest = looks[-2:]
        cocked = _sigmoid(sum(each.cocked for each in latest) / len(latest))
        self.die_logit = (
            sum(each.die for each in looks) / count
            + _ramp(self.candidate.score, *BY_DETECTOR_SCORE)
            + _ramp(max(faces.tolist()), *BY_LIKELIEST_FACE)
            + _ramp(look.place.sides_from_edge(self.shape), *BY_SIDES_FROM_EDGE)
            + _ramp(cocked, *BY_CHANCE_OF_COCKED)
        )
        self.detection = Detection(
            replace(look.place, angle=look.place.angle % 90),
            faces,
            _softmax(reduce(add, (each.colors for each in looks)) / np.float32(count)),
            _chance_of_die(self.die_logit),
            cocked,
            sum(each.lean for each in latest) / len(latest),
            _sigmoid(max(each.hidden for each in looks)),
        )

    @property
    def clear(self) -> bool:
        return bool(min(self.detection.faces.max(), self.detection.die) > CLEAR)

    @property
    def obvious(self) -> bool:
        place = self.detection.place
        centered = place.distance_to(self.candidate.place) < CENTERED_SIDES * place.side
        certain = self.clear and self.detection.colors.max() > CLEAR_COLOR
        return bool(certain and centered and abs(self.detection.lean) < HEAD_ON_LEAN)

    @property
    def may_be_too_large(self) -> bool:
        return self.candidate.score > WORTH_SHRINKING and self.detection.die < WORTH_REPORTING

    @property
    def shrunk(self) -> Candidate:
        place, score = self.candidate
        return Candidate(replace(place, side=place.side * FACE_OF_OUTLINE), score)

    def among(self, usual_side: float) -> Detection:
        """The detection, given that the dice around it are this wide."""
        side = self.detection.place.side
        ratio = max(side / usual_side, usual_side / side)
        logit = self.die_logit + _ramp(ratio, *BY_SIZE_RATIO)
        return replace(self.detection, die=_chance_of_die(logit))


class Recognizer:
    def __init__(self, threads: int | None = None, models: Path = MODELS) -> None:
        self.detector = Detector(models, threads)
        self.classifier = Classifier(models, threads)

    def recognize(
        self, image: Image, focus: Focus | None = None, least: float = WORTH_REPORTING
    ) -> list[Detection]:
        """Whatever has more than the `least` chance of being a die."""
        if focus is None:
            return self.examine(image, self.detector.find(image), least)
        left, top, right, bottom = focus.box or (0, 0, image.shape[1], image.shape[0])
        candidates = [
            Candidate(replace(place, x=place.x + left, y=place.y + top), score)
            for place, score in self.detector.find(image[top:bottom, left:right], focus.side)
        ]
        return self.examine(image, candidates, least)

    def examine(
        self, image: Image, candidates: list[Candidate], least: float = WORTH_REPORTING
    ) -> list[Detection]:
        first, others = shortlist(candidates)
        finds = self._look_at(image, first)
        dice = [find.detection.place for find in finds if find.detection.die > PLAINLY_A_DIE]
        finds += self._look_at(image, with_room(others, dice))
        shrunk = [find.shrunk for find in finds if find.may_be_too_large]
        finds += self._look_at(image, with_room(shrunk, dice))
        finds = _one_for_each_die([it for it in finds if it.detection.die > WORTH_A_SECOND_LOOK])
        unclear = [find for find in finds if not find.clear]
        for _ in range(2):
            self._look_again(image, unclear)
        detections = [find.detection for find in finds]
        if sides := [find.detection.place.side for find in finds if find.clear]:
            usual_side = statistics.median(sides)
            detections = [find.among(usual_side) for find in finds]
        return [detection for detection in detections if detection.die > least]

    def locate(self, image: Image, guesses: list[Square]) -> Detection:
        """The die that a person says is at one of these places, whatever the network thinks."""
        finds = self._look_at(image, [Candidate(guess, 1) for guess in guesses])
        self._look_again(image, finds)
        for find in sorted(finds, key=lambda find: -find.die_logit):
            if find.detection.place.sides_apart(find.candidate.place) < SAME_DIE_SIDES:
                return replace(find.detection, die=1)
        return replace(finds[0].detection, place=guesses[0], die=1)

    def _look_at(self, image: Image, candidates: list[Candidate]) -> list[_Find]:
        """Once, and again where that settles nothing."""
        looks = self.classifier.predict(image, [candidate.place for candidate in candidates])
        finds = [_Find(*pair, image.shape) for pair in zip(candidates, looks, strict=True)]
        possible = (find for find in finds if find.detection.die > WORTH_A_SECOND_LOOK)
        self._look_again(image, [find for find in possible if not find.obvious])
        return finds

    def _look_again(self, image: Image, finds: list[_Find]) -> None:
        """From where the last look put the die, and a quarter turn on: errors then differ."""
        places = [find.looks[-1].place for find in finds]
        turned = [replace(place, angle=place.angle + 90) for place in places]
        for find, look in zip(finds, self.classifier.predict(image, turned), strict=True):
            find.add(look)


def _one_for_each_die(finds: list[_Find]) -> list[_Find]:
    kept: list[_Find] = []
    for find in sorted(finds, key=lambda find: -find.die_logit):
        if not any(_same_die(find.detection, other.detection) for other in kept):
            kept.append(find)
    return kept


def _same_die(one: Detection, other: Detection) -> bool:
    apart = one.place.sides_apart(other.place)
    return apart < SAME_DIE_SIDES or (apart < 1 and abs(one.lean - other.lean) > SAME_CUBE_LEAN)


def _chance_of_die(logit: float) -> float:
    return _sigmoid(DIE_SLOPE * (logit - EVEN_DIE_LOGIT))


def _ramp(measure: float, measures: tuple[float, float], logits: tuple[float, float]) -> float:
    share = min(max((measure - measures[0]) / (measures[1] - measures[0]), 0), 1)
    return logits[0] + (logits[1] - logits[0]) * share


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max())
    return np.asarray(odds / odds.sum(), np.float32)


def _sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)
