"""Has the classifier look at each candidate, and again while its answers are unclear."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rules.dice import Square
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


@dataclass
class Find:
    """A candidate, and the looks that were taken at it."""

    candidate: Candidate
    looks: list[Look] = field(default_factory=list)

    @property
    def next_place(self) -> Square:
        """Where the last look put the die, and a quarter turn on: errors then differ."""
        if not self.looks:
            return self.candidate.place
        place = self.looks[-1].place
        return replace(place, angle=place.angle + 90)

    @property
    def look(self) -> Look:
        """What its looks come to. One that was off the mark counts only until there is another."""
        *earlier, last = self.looks
        return Look.mean([*(each for each in earlier if each.shift < CENTERED_SIDES), last])


def look_at(classifier: Classifier, image: Image, candidates: Sequence[Candidate]) -> list[Find]:
    """Those that may be dice. Of several that prove to be the same, only the best is kept."""
    finds = unclear = [Find(candidate) for candidate in candidates]
    for _ in range(MOST_LOOKS):
        looks = classifier.look(image, [find.next_place for find in unclear])
        for find, look in zip(unclear, looks, strict=True):
            find.looks.append(look)
        finds = _distinct([find for find in finds if _has_hope(find)])
        unclear = [find for find in finds if not _is_clear(find)]
    return finds


def _has_hope(find: Find) -> bool:
    return find.looks[-1].die + DETECTOR_WEIGHT * find.candidate.score > HOPELESS


def _is_clear(find: Find) -> bool:
    look = find.look
    face = look.face_chances.max() if look.is_d6 else 1
    least = min(face, look.color_chances.max(), look.shape_chances.max(), look.die_chance)
    return bool(least > CLEAR and find.looks[-1].shift < CENTERED_SIDES)


def _distinct(finds: list[Find]) -> list[Find]:
    finds = sorted(finds, key=lambda find: -find.looks[-1].die)
    repeated = repeats([find.looks[-1].place for find in finds])
    return [find for find, drop in zip(finds, repeated, strict=True) if not drop]
