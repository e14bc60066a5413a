"""From a picture to candidates, to looks at them, to one detection of each die."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from rules.dice import Shape, Square
from vision.chances import sigmoid
from vision.classes import D6, SHAPES
from vision.classifier import Classifier, Look
from vision.detector import Candidate, Detector
from vision.die_score import evidence_of_dice, one_die
from vision.focus import Focus
from vision.looks import Find, look_at
from vision.network import MODELS
from vision.scores import Score
from vision.seen import Floats, Image


@dataclass(frozen=True)
class Detection:
    """The evidence about one die. It is as in a `Look`, but in chances."""

    place: Square
    shape: Shape
    faces: Floats
    """That it is a d6 with each face up."""
    colors: Floats
    die: float
    cocked: float
    lean: complex
    hidden: float

    @classmethod
    def of(cls, look: Look, die: float) -> Self:
        return cls(
            replace(look.place, angle=look.place.angle % 90),
            SHAPES[look.shapes.argmax()],
            look.face_chances * look.shape_chances[D6],
            look.color_chances,
            die,
            sigmoid(look.cocked),
            look.lean,
            sigmoid(look.hidden),
        )


class Recognizer:
    def __init__(self, threads: int | None = None, models: Path = MODELS) -> None:
        self.models = models
        self.detector = Detector(models, threads)
        self.classifier = Classifier(models, threads)
        self._die_score = Score(models, "die")

    def recognize(self, image: Image, focus: Focus | None = None) -> list[Detection]:
        """Whatever may be a die, however unlikely, the likeliest first."""
        finds = look_at(self.classifier, image, self.detector.find(image, focus))
        kept: list[Detection] = []
        for die, look in self._ranked(finds, image):
            if not any(one_die(look.place, other.place) for other in kept):
                kept.append(Detection.of(look, die))
        return kept

    def locate(self, image: Image, guesses: Sequence[Square]) -> Detection:
        """The die that a person says is at one of these places, whatever the networks think."""
        finds = look_at(self.classifier, image, [Candidate(guess, 0.5) for guess in guesses])
        near = [find for find in finds if one_die(find.look.place, find.candidate.place)]
        if near:
            return Detection.of(self._ranked(near, image)[0][1], die=1)
        [look] = self.classifier.look(image, guesses[:1])
        return Detection.of(replace(look, place=guesses[0]), die=1)

    def _ranked(self, finds: Sequence[Find], image: Image) -> list[tuple[float, Look]]:
        logits = self._die_score.logits(evidence_of_dice(finds, image.shape))
        ranked = sorted(zip(logits, finds, strict=True), key=lambda pair: -pair[0])
        return [(sigmoid(logit), find.look) for logit, find in ranked]
