"""Decides on the numeral of a d4 to a d20 by the pictures that it matches.

The dice of a set share their numerals, so a picture says which number a die shows, and not which
shape it has.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.classes import NUMERALS
from vision.crops import crop
from vision.face_match import PATTERN_PX
from vision.judging import SURE_TOP, Guesses
from vision.network import Score
from vision.numerals import Top
from vision.recognizer import Detection
from vision.seen import Floats, Image
from vision.shades import SAME_SHADE, distances
from vision.taught.known import Known
from vision.taught.prints import Prints
from vision.taught.weighing import Claim, weigh

# Each is the other upside down, but for a mark that is too small to count in a match.
SIX_AND_NINE = [NUMERALS.index("6"), NUMERALS.index("9")]


class TaughtNumerals:
    def __init__(self, known: Sequence[Known], score: Score) -> None:
        self._known = known
        self._prints = Prints(known, [it.example.face for it in known], _opinion)
        self._disputed = Counter(it.example.face for it in known if it.disputes)
        self._score = score

    def amend(self, guesses: Guesses, shade: Floats, image: Image) -> Guesses:
        die = guesses.detection
        if not (self._known and die.numerals):
            return guesses
        top = _top(die)
        crops = crop(image, top.place, PATTERN_PX)[None]
        [(nearest, evidence)] = self._prints.nearest([die], crops, shade[None])
        # Only a likely match on a die of the same shade may dispute a sure number.
        claims = [
            Claim(NUMERALS.index(str(known.example.face)), logit, self._may_be_slip(known))
            for known, logit in zip(nearest, self._score.logits(evidence), strict=True)
            if distances(known.shade, shade) < SAME_SHADE and (logit > 0 or not guesses.face.sure)
        ]
        weighed = weigh(dict(enumerate(top.numerals.tolist())), claims)
        chances = np.array(list(weighed.values()), np.float32)
        if not any(claim.may_be_slip for claim in claims):
            either = top.numerals[SIX_AND_NINE] + 1e-6
            chances[SIX_AND_NINE] = chances[SIX_AND_NINE].sum() * either / either.sum()
        return Guesses.of(die.with_top(replace(top, numerals=chances)))

    def _may_be_slip(self, known: Known) -> bool:
        face, top = known.example.face, _top(known.detection)
        if top.chance < SURE_TOP:
            # The person may have spoken of another face than the one that was found.
            return NUMERALS[top.numerals.argmax()] != face
        return known.disputes and (self._disputed[face] == 1 or face in ("6", "9"))


def _top(die: Detection) -> Top:
    assert die.top
    return die.top


def _opinion(die: Detection) -> tuple[Floats, Floats]:
    """The last of the numerals is a symbol."""
    return _top(die).numerals, _top(die).numerals[:-1]
