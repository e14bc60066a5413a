"""The evidence that a die shows what a taught picture shows. `training/scores/` weighs it."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from vision.examples import template_of
from vision.face_match import Gallery, patterns_in
from vision.recognizer import Detection
from vision.seen import Floats, Image
from vision.shades import distances
from vision.taught.colors import FARTHEST_SHADE
from vision.taught.known import Known

Opinion = Callable[[Detection], tuple[Floats, Floats]]
"""A network's chances for a die: of every face, and of the numbers among them."""


def closeness(scores: Sequence[float]) -> float:
    """Of the best match. 0.99 is much better than 0.9, and 0.5 hardly better than 0.4."""
    return -math.log(1.03 - max(scores, default=0))


class Prints:
    """Pictures to compare what is printed on a face with."""

    def __init__(self, known: Sequence[Known], faces: Sequence[Hashable], opinion: Opinion) -> None:
        self._known, self._faces, self._opinion = known, faces, opinion
        self._galleries = {
            by_color: Gallery(
                [template_of(it.example.crop, it.face_place, by_color=by_color) for it in known],
                faces,
            )
            for by_color in (False, True)
        }

    def nearest(
        self, dice: Sequence[Detection], crops: Image, shades: Floats
    ) -> list[tuple[list[Known], Floats]]:
        """For each die, the best pictures of a few faces, and the evidence that it shows each."""
        matches = self._galleries[False].likeliest(patterns_in(crops))
        # Glare changes brightness more than color. Numbers are not worth the time.
        symbols = [
            at
            for at, (faces, numbers) in enumerate(map(self._opinion, dice))
            if faces.max() > numbers.max()
        ]
        by_color: list[list[tuple[int, float]]] = [[] for _ in dice]
        if symbols:
            again = self._galleries[True].likeliest(patterns_in(crops[symbols], by_color=True))
            for at, scores in zip(symbols, again, strict=True):
                by_color[at] = scores
        return [self._evidence(*each) for each in zip(dice, shades, matches, by_color, strict=True)]

    def _evidence(
        self, die: Detection, shade: Floats, *matches: list[tuple[int, float]]
    ) -> tuple[list[Known], Floats]:
        best: dict[Hashable, Known] = {}
        scores: dict[Hashable, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
        for way, ranked in enumerate(matches):
            for at, score in ranked:
                best.setdefault(self._faces[at], self._known[at])
                scores[self._faces[at]][way].append(score)
        evidence, closest = [], closeness([score for _, score in matches[0]])
        for face, known in best.items():
            (plain, by_color), its = scores[face], known.detection
            (all_ours, ours), (all_theirs, theirs) = self._opinion(die), self._opinion(its)
            evidence.append(
                [
                    closeness(plain),
                    closeness(plain + by_color),
                    closeness(plain) - closest,
                    min(distances(known.shade, shade).item(), FARTHEST_SHADE),
                    np.minimum(all_theirs, all_ours).sum(),
                    ours.max(),
                    theirs.max(),
                    # That they are two different numbers, whose pips may well match.
                    ours.sum() * theirs.sum() - ours @ theirs,
                    max(0, its.die - die.die),
                ]
            )
        return list(best.values()), np.array(evidence, np.float32)
