"""What the network makes of a taught picture. It is worked out on loading, and never stored."""

import functools
from dataclasses import dataclass, replace

from rules.dice import BLANK, NUMBERS, Kind, Shape, Square
from vision.classes import NUMERALS, SYMBOL
from vision.classifier import Look
from vision.examples import KEPT_PLACE, face_in, pixels_of
from vision.judging import SURE_NUMERAL, SURE_TOP, Guess
from vision.profile import MAX_EXAMPLES, Example
from vision.recognizer import Detection, Recognizer
from vision.seen import Floats
from vision.shades import shades_in


@dataclass(frozen=True)
class Known:
    """An example, and what the network makes of it."""

    example: Example
    kind: Kind | None
    detection: Detection
    shade: Floats

    @property
    def face_place(self) -> Square:
        """Where its picture has the print."""
        return self.detection.top.place if self.detection.top else KEPT_PLACE

    @functools.cached_property
    def read(self) -> Guess:
        return Guess.of_face(self.detection.faces)

    @property
    def is_blank(self) -> bool:
        """A blank face may go by any name."""
        return self.example.face == BLANK or (self.read.name == BLANK and self.read.sure)

    @property
    def sure_number(self) -> str | None:
        """As the networks read it. They cannot know which number a symbol stands for."""
        if top := self.detection.top:
            numbers = top.numerals[: NUMERALS.index(SYMBOL)]
            sure = numbers.max() > SURE_NUMERAL and top.chance >= SURE_TOP
            return NUMERALS[numbers.argmax()] if sure else None
        return self.read.name if self.read.sure and self.read.name in NUMBERS else None

    @property
    def disputes(self) -> bool:
        return self.sure_number not in (None, self.example.face)

    @property
    def number(self) -> int | None:
        """What its face counts as, which tells the charm for a 1 from that for a 6."""
        sides = self.kind.sides if self.kind and self.example.face not in NUMBERS else ()
        return next((side.number for side in sides if side.face == self.example.face), None)


@functools.lru_cache(MAX_EXAMPLES)
def examine(picture: bytes, shape: Shape, recognizer: Recognizer) -> tuple[Detection, Floats]:
    pixels, places = pixels_of(picture), [KEPT_PLACE, replace(KEPT_PLACE, angle=90)]
    look = Look.mean(recognizer.classifier.look(pixels, places))
    found = Detection.of(look, look.die_chance)
    if shape is not Shape.D6:
        found = found.with_top(recognizer.numerals.read(pixels, [KEPT_PLACE])[0])
    return found, shades_in(face_in(picture)[None])[0]
