"""Has the classifier look at each candidate, and again while its answers are unclear."""

from collections.abc import Sequence
from dataclasses import replace

from vision.classifier import Classifier, Look
from vision.detector import Candidate, repeats
from vision.seen import Image

MOST_LOOKS = 4
# Below this logit of being a die, a look ends the matter. The detector's score counts this many
# times beside it, since a likely candidate may only have been framed badly.
HOPELESS = -2
DETECTOR_WEIGHT = 10
# An answer with this chance needs no further look.
CLEAR = 0.97
# A look is at the die that it names if that lies within this share of a side from its middle.
CENTERED_SIDES = 0.12


class Find:
    """A candidate, the looks that were taken at it, and the one that they come to."""

    def __init__(self, candidate: Candidate, look: Look) -> None:
        self.candidate, self.looks, self.look = candidate, [look], look

    def add(self, look: Look) -> None:
        """One that was off the mark counts only until there is another."""
        self.look = Look.mean([*(it for it in self.looks if it.shift < CENTERED_SIDES), look])
        self.looks.append(look)

    @property
    def has_hope(self) -> bool:
        return self.looks[-1].die + DETECTOR_WEIGHT * self.candidate.score > HOPELESS

    @property
    def is_clear(self) -> bool:
        look = self.look
        face = look.face_chances.max() if look.is_d6 else 1
        least = min(face, look.color_chances.max(), look.shape_chances.max(), look.die_chance)
        return bool(least > CLEAR and self.looks[-1].shift < CENTERED_SIDES)


def look_at(classifier: Classifier, image: Image, candidates: Sequence[Candidate]) -> list[Find]:
    """Those that may be dice."""
    looks = classifier.look(image, [candidate.place for candidate in candidates])
    finds = _hopeful(list(map(Find, candidates, looks)))
    for _ in range(MOST_LOOKS - 1):
        unclear = [find for find in finds if not find.is_clear]
        # Where the last look put the die, and a quarter turn on: errors then differ.
        places = [replace(it.look.place, angle=it.look.place.angle + 90) for it in unclear]
        for find, look in zip(unclear, classifier.look(image, places), strict=True):
            find.add(look)
        finds = _hopeful(finds)
    return finds


def _hopeful(finds: list[Find]) -> list[Find]:
    """Of several that prove to be the same, only the best is kept."""
    finds = sorted((it for it in finds if it.has_hope), key=lambda find: -find.looks[-1].die)
    repeated = repeats([find.look.place for find in finds])
    return [find for find, drop in zip(finds, repeated, strict=True) if not drop]
