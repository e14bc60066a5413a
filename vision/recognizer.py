"""From a picture to candidates, to looks at them, to one detection of each die."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path
from typing import Self

import numpy as np

from rules.dice import Shape, Square
from vision.chances import sigmoid, softmax
from vision.classes import D6, NUMERALS, SHAPES, SYMBOL
from vision.classifier import Classifier, Look
from vision.detector import Candidate, Detector, Focus
from vision.die_score import evidence_of_dice, one_die
from vision.looks import Find, look_at
from vision.network import MODELS, Score
from vision.numerals import NumeralReader, Top
from vision.seen import Floats, Image

# The numeral network is spared a die with this chance of being a d6, and a find under that of
# being a die.
PLAINLY_D6 = 0.993
WORTH_READING = 0.3
# The weight of the classifier's word on which other shape it is. It sees them smaller.
CLASSIFIER_SAY = 0.25
# The chance that a shape and a numeral are both misread. It wins when the two do not fit together.
AT_ODDS = 0.02
CAN_SHOW = np.array(
    [[it is not Shape.D6 and face in (*it.faces, SYMBOL) for face in NUMERALS] for it in SHAPES]
)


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
    shapes: Floats = field(default_factory=lambda: np.eye(len(SHAPES), dtype=np.float32)[D6])
    """By the classifier alone."""
    top: Top | None = None
    """The numeral network's evidence, for a die that may have another shape."""
    numerals: Mapping[str, float] = field(default_factory=dict)
    """If it has: that it is of `shape` with each number on the face taken for its top."""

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
            look.shape_chances,
        )

    def with_top(self, top: Top) -> Self:
        """Each shape can show only its own numbers, so the two are settled together."""
        own = np.log(self.shapes + 1e-6)
        shapes = softmax(top.shapes + CLASSIFIER_SAY * own)
        d6 = sigmoid((_log_odds_of_d6(own) + _log_odds_of_d6(top.shapes)) / 2)
        faces = self.faces * min(1, d6 / (self.faces.sum() + 1e-9))
        if d6 > 0.5:
            return replace(self, shape=Shape.D6, faces=faces, top=top)
        both = np.outer(shapes, top.numerals) * CAN_SHOW
        both *= (1 - d6) / (both.sum() + AT_ODDS * (1 - shapes[D6]) + 1e-9)
        likeliest = both.sum(axis=1).argmax()
        numerals = dict(zip(NUMERALS, both[likeliest].tolist(), strict=True))
        shape = SHAPES[likeliest]
        return replace(
            self,
            # Turned so that its box holds the whole die.
            place=replace(top.outline, angle=45),
            shape=shape,
            faces=faces,
            hidden=0,
            top=top,
            numerals={face: numerals[face] for face in (*shape.faces, SYMBOL)},
        )


def _log_odds_of_d6(logits: Floats) -> float:
    return float(logits[D6] - np.logaddexp.reduce(np.delete(logits, D6)))


class Recognizer:
    def __init__(self, threads: int | None = None, models: Path = MODELS) -> None:
        self.models = models
        self.detector = Detector(models, threads)
        self.classifier = Classifier(models, threads)
        self.numerals = NumeralReader(models, threads)
        self._die_score = Score(models, "die")

    def recognize(self, image: Image, focus: Focus | None = None) -> list[Detection]:
        """Whatever may be a die, however unlikely, the likeliest first."""
        finds = look_at(self.classifier, image, self.detector.find(image, focus))
        kept: list[Detection] = []
        for die, look in self._ranked(finds, image):
            if not any(one_die(look.place, other.place) for other in kept):
                kept.append(Detection.of(look, die))
        return self._with_tops(kept, image)

    def locate(self, image: Image, guesses: Sequence[Square]) -> Detection:
        """The die that a person says is at one of these places, whatever the networks think."""
        finds = look_at(self.classifier, image, [Candidate(guess, 0.5) for guess in guesses])
        near = [find for find in finds if one_die(find.look.place, find.candidate.place)]
        if near:
            look = self._ranked(near, image)[0][1]
        else:
            look = replace(self.classifier.look(image, guesses[:1])[0], place=guesses[0])
        return self._with_tops([Detection.of(look, die=1)], image)[0]

    def _with_tops(self, found: list[Detection], image: Image) -> list[Detection]:
        wanted = [it.shapes[D6] < PLAINLY_D6 and it.die > WORTH_READING for it in found]
        tops = iter(self.numerals.read(image, [it.place for it in compress(found, wanted)]))
        return [
            it.with_top(next(tops)) if read else it for it, read in zip(found, wanted, strict=True)
        ]

    def _ranked(self, finds: Sequence[Find], image: Image) -> list[tuple[float, Look]]:
        logits = self._die_score.logits(evidence_of_dice(finds, image.shape))
        ranked = sorted(zip(logits, finds, strict=True), key=lambda pair: -pair[0])
        return [(sigmoid(logit), find.look) for logit, find in ranked]
