"""What the network makes of a taught picture. It is worked out on loading, and never stored."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from rules.dice import BLANK, NUMBERS, Kind
from vision.classifier import Classifier
from vision.examples import KEPT_PLACE, face_in, pixels_of
from vision.judging import Guess, Guesses
from vision.profile import MAX_EXAMPLES, Example
from vision.seen import Floats
from vision.shades import shades_in

# How much the network's chances for two faces must overlap for it to see them alike.
ALIKE_FACES = 0.1
# What is claimed for a sure match, by docs/teaching.md's trials.
MATCHED_CHANCE = 0.99


@dataclass(frozen=True)
class Known:
    """An example, and what the network makes of it."""

    example: Example
    kind: Kind | None
    faces: Floats
    colors: Floats
    shade: Floats

    @functools.cached_property
    def read(self) -> Guess:
        return Guess.of_face(self.faces)

    @functools.cached_property
    def read_color(self) -> Guess:
        return Guess.of_color(self.colors)

    @property
    def is_blank(self) -> bool:
        """A blank face may go by any name."""
        return self.example.face == BLANK or (self.read.name == BLANK and self.read.sure)

    @property
    def is_plain_number(self) -> bool:
        """Whether the network is sure of it, and right, without being taught."""
        return self.read.sure and self.read.name == self.example.face in NUMBERS

    @functools.cached_property
    def number(self) -> int | None:
        """What its face counts as, which tells the charm for a 1 from that for a 6."""
        sides = self.kind.sides if self.kind else ()
        return next((side.number for side in sides if side.face == self.example.face), None)

    def is_like(self, guesses: Guesses) -> bool:
        """Whether the network sees anything in common between its face and this one."""
        return bool(overlap(self.faces, guesses.detection.faces) >= ALIKE_FACES)

    def contradicts(self, other: "Known") -> bool:
        numbers = {self.number, other.number} - {None}
        return self.example.face != other.example.face or len(numbers) > 1


@functools.lru_cache(MAX_EXAMPLES)
def examine(picture: bytes, classifier: Classifier) -> tuple[Floats, Floats, Floats]:
    looks = classifier.predict(pixels_of(picture), [KEPT_PLACE, replace(KEPT_PLACE, angle=90)])
    return (
        _chances([look.faces for look in looks]),
        _chances([look.colors for look in looks]),
        shades_in(face_in(picture)[None])[0],
    )


def _chances(logits: list[Floats]) -> Floats:
    mean = np.mean(logits, axis=0)
    return np.asarray(np.exp(mean - np.logaddexp.reduce(mean)), np.float32)


def overlap(chances: Floats, others: Floats) -> Floats:
    return np.asarray(np.minimum(chances, others).sum(axis=-1))
