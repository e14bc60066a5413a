"""Scores what was read in photos against their labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rules.dice import Face
from vision.labels import LabelledDie
from vision.pairing import nearest_first
from vision.seen import SeenDie

# Labels hold the whole die, loosely, and the reader's box holds only its top face.
WIDTH_RATIOS = (0.3, 2.0)


@dataclass(frozen=True)
class Verdict:
    """A label with the die read there, a label that was missed, or an extra die."""

    label: LabelledDie | None
    seen: SeenDie | None

    @property
    def face_right(self) -> bool:
        return bool(self.label and self.seen and self.seen.face is self.label.face)

    @property
    def color_right(self) -> bool:
        return bool(self.label and self.seen and self.label.color in (None, self.seen.color))

    @property
    def fault(self) -> bool:
        return not (self.face_right and self.color_right)

    @property
    def silent(self) -> bool:
        return bool(self.fault and self.seen and self.seen.sure)

    @property
    def asked(self) -> bool:
        return bool(self.label and self.seen and not self.seen.sure)


@dataclass(frozen=True)
class ScoredPhoto:
    path: Path
    verdicts: Sequence[Verdict]


@dataclass(frozen=True)
class DiceFigures:
    dice: int
    right: int
    missed: int
    extra: int
    silent: int
    asked: int
    charms: int
    charms_right: int
    false_charms: int
    colors: int
    """Dice that were found and have a color in their label."""
    colors_right: int

    @classmethod
    def of(cls, verdicts: Sequence[Verdict]) -> "DiceFigures":
        labelled = [v for v in verdicts if v.label]
        charms = [v for v in verdicts if v.label and v.label.face is Face.CHARM]
        read_as_charms = [v for v in labelled if v.seen and v.seen.face is Face.CHARM]
        colors = [v for v in verdicts if v.label and v.label.color and v.seen]
        return cls(
            dice=len(labelled),
            right=sum(v.face_right for v in labelled),
            missed=sum(v.seen is None for v in labelled),
            extra=len(verdicts) - len(labelled),
            silent=sum(v.silent for v in verdicts),
            asked=sum(v.asked for v in verdicts),
            charms=len(charms),
            charms_right=sum(v.face_right for v in charms),
            false_charms=sum(v.silent and not v.face_right for v in read_as_charms),
            colors=len(colors),
            colors_right=sum(v.color_right for v in colors),
        )


@dataclass(frozen=True)
class PhotoSet:
    name: str
    photos: Sequence[ScoredPhoto]

    @property
    def verdicts(self) -> list[Verdict]:
        return [verdict for photo in self.photos for verdict in photo.verdicts]

    @property
    def photos_right(self) -> int:
        return sum(not any(v.fault for v in photo.verdicts) for photo in self.photos)

    @property
    def figures(self) -> DiceFigures:
        return DiceFigures.of(self.verdicts)

    @property
    def by_confirmation(self) -> dict[str, DiceFigures]:
        """Empty unless the labels say. An unconfirmed label may be the reader's own opinion."""
        said = [(v, v.label.confirmed) for v in self.verdicts if v.label]
        if all(confirmed is None for _, confirmed in said):
            return {}
        return {
            "confirmed": DiceFigures.of([v for v, confirmed in said if confirmed]),
            "unconfirmed": DiceFigures.of([v for v, confirmed in said if not confirmed]),
        }


def judge_photo(labels: Sequence[LabelledDie], dice: Sequence[SeenDie]) -> list[Verdict]:
    """Give each label the nearest die that it could hold. Labels with no face are left out."""
    offsets = {
        (i, j): offset
        for i, label in enumerate(labels)
        for j, die in enumerate(dice)
        if (offset := _offset_within(label, die)) is not None
    }
    partners = nearest_first(offsets)
    scored = [
        Verdict(label, dice[partners[i]] if i in partners else None)
        for i, label in enumerate(labels)
        if label.face is not None
    ]
    return scored + [Verdict(None, die) for j, die in enumerate(dice) if j not in partners.values()]


def _offset_within(label: LabelledDie, die: SeenDie) -> float | None:
    """The distance between their centers, if the die is centered in the label and of its size."""
    left, top, right, bottom = label.box
    x, y = (die.box[0] + die.box[2]) / 2, (die.box[1] + die.box[3]) / 2
    ratio = (die.box[2] - die.box[0]) / (right - left)
    if left <= x <= right and top <= y <= bottom and WIDTH_RATIOS[0] <= ratio <= WIDTH_RATIOS[1]:
        return math.dist((x, y), ((left + right) / 2, (top + bottom) / 2))
    return None
