"""Decides on a color by the taught dice that are nearest in shade."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from vision.classes import COLORS
from vision.judging import Guess, Guesses
from vision.network import Score
from vision.recognizer import Detection
from vision.seen import Floats
from vision.shades import TWIN_SHADE, distances
from vision.taught.known import Known
from vision.taught.weighing import Claim, weigh

# Any further is simply another color.
FARTHEST_SHADE = 0.5


class Palette:
    """Pictures to compare a die's body with. Those of one color share an answer."""

    def __init__(self, known: Sequence[Known], answers: Sequence[Hashable]) -> None:
        self._known = known
        self._shades = np.array([each.shade for each in known]).reshape(-1, 4)
        self._groups = [
            np.flatnonzero([each == answer for each in answers])
            for answer in dict.fromkeys(answers)
        ]

    def nearest(self, die: Detection, shade: Floats) -> tuple[list[Known], Floats]:
        """Each answer's nearest picture, and the evidence that the die has its color."""
        apart = np.minimum(distances(self._shades, shade), FARTHEST_SHADE)
        nearest, evidence = [], []
        for group in self._groups:
            first, *others = group[np.argsort(apart[group])[:2]].tolist()
            known = self._known[first]
            colors = known.detection.colors
            nearest.append(known)
            evidence.append(
                [
                    apart[first],
                    apart[(others or [first])[0]],
                    abs(known.shade[-1] - shade[-1]),
                    shade[-1],
                    shade[:3].std(),
                    np.minimum(colors, die.colors).sum(),
                    die.colors.max(),
                ]
            )
        return nearest, np.array(evidence, np.float32)


def _has_a_say(known: Known, shade: Floats, read: Guess) -> bool:
    """To swap one common color for another would change other people's dice too."""
    swaps = read.sure and known.example.color in COLORS and known.example.color != read.name
    return not swaps or bool(distances(known.shade, shade) < TWIN_SHADE)


class TaughtColors:
    def __init__(self, known: Sequence[Known], score: Score) -> None:
        names = [each.example.color for each in known]
        self._palette, self._pictures, self._score = Palette(known, names), Counter(names), score

    def amend(self, guesses: Guesses, shade: Floats) -> Guesses:
        nearest, evidence = self._palette.nearest(guesses.detection, shade)
        claims = [
            Claim(str(known.example.color), logit, self._may_be_slip(known))
            for known, logit in zip(nearest, self._score.logits(evidence), strict=True)
            if _has_a_say(known, shade, guesses.color)
        ]
        network = dict(zip(COLORS, guesses.detection.colors.tolist(), strict=True))
        return replace(guesses, color=Guess.of(weigh(network, claims), Guess.sure_color))

    def _may_be_slip(self, known: Known) -> bool:
        name, read = known.example.color, Guess.of_color(known.detection.colors)
        return name in COLORS and self._pictures[name] == 1 and read.sure and read.name != name
