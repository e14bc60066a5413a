"""Amends the network's guesses by what people have taught.

A face is compared with the taught pictures by its print, and a color by its shade. A fitted score
turns each comparison into odds. docs/teaching.md has the method in words.
"""

from collections.abc import Sequence

import numpy as np

from rules.dice import Shape
from vision.crops import crop
from vision.face_match import PATTERN_PX
from vision.judging import Guesses
from vision.network import Score
from vision.profile import Profile
from vision.recognizer import Detection, Recognizer
from vision.seen import Image
from vision.shades import shades_in
from vision.taught.colors import TaughtColors
from vision.taught.faces import TaughtFaces
from vision.taught.known import Known, examine
from vision.taught.numerals import TaughtNumerals


class Taught:
    """The examples of a profile's sets in use, ready to be compared with dice."""

    def __init__(self, profile: Profile, recognizer: Recognizer) -> None:
        known = [
            Known(example, dice.kind_of(example), *examine(example.crop, example.shape, recognizer))
            for dice in profile.sets_in_use
            for example in dice.examples
        ]
        cubes = [each for each in known if each.example.shape is Shape.D6]
        faces = [each for each in cubes if each.example.face or not each.example.is_die]
        numerals = [each for each in known if each.example.is_numeral]
        face_score = Score(recognizer.models, "face")
        color_score = Score(recognizer.models, "color")
        self._faces = TaughtFaces(faces, face_score, color_score)
        self._numerals = TaughtNumerals(numerals, face_score)
        self._colors = TaughtColors([each for each in known if each.example.color], color_score)
        self.has_blanks = self._faces.has_blanks

    def amend(self, found: Sequence[Guesses], image: Image) -> list[Guesses]:
        crops = faces_of([guesses.detection for guesses in found], image)
        shades = shades_in(crops)
        found = [self._numerals.amend(*pair, image) for pair in zip(found, shades, strict=True)]
        found = self._faces.amend(found, crops, shades)
        return [self._colors.amend(*pair) for pair in zip(found, shades, strict=True)]


def faces_of(dice: Sequence[Detection], image: Image) -> Image:
    return np.array([crop(image, die.place, PATTERN_PX) for die in dice])
