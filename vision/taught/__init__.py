"""Amends the network's guesses by what people have taught.

A face is compared with the taught pictures by its print, and a color by its shade. The network's
opinion of each picture is worked out afresh: it shows where the network needs correcting, and so
keeps examples from spoiling dice that it reads well. docs/teaching.md has the rules in words.
"""

from collections.abc import Sequence

import numpy as np

from vision.classifier import Classifier
from vision.crops import crop
from vision.examples import balanced
from vision.face_match import PATTERN_PX
from vision.judging import Guesses
from vision.profile import Bgr, Profile
from vision.seen import Image
from vision.shades import shades_in
from vision.taught.colors import TaughtColors
from vision.taught.faces import TaughtFaces
from vision.taught.known import Known, examine

# A find that is too weak to report may still be a taught die of which the network thinks little.
WORTH_MATCHING = 0.05


class Taught:
    """The examples of a profile's sets in use, ready to be compared with dice."""

    def __init__(self, profile: Profile, classifier: Classifier) -> None:
        known = [
            Known(example, dice.kind_of(example), *examine(example.crop, classifier))
            for dice in profile.sets_in_use
            for example in dice.examples
        ]
        self._faces = TaughtFaces([k for k in known if k.example.face or not k.example.is_die])
        self.has_blanks = self._faces.has_blanks
        self._colors = TaughtColors([each for each in known if each.example.color])

    def amend(self, found: Sequence[Guesses], image: Image, white_gains: Bgr) -> list[Guesses]:
        places = (guesses.detection.place for guesses in found)
        crops = np.array([balanced(crop(image, at, PATTERN_PX), white_gains) for at in places])
        matches, shades = self._faces.matches(crops, found), shades_in(crops)
        return [
            self._colors.amend(self._faces.amend(guesses, own, shade), shade)
            for guesses, own, shade in zip(found, matches, shades, strict=True)
        ]
