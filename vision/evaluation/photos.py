"""Scores what was read in photos against their labels."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rules.dice import CHARM, Reading, Shape
from vision.labels import LabelledDie, LabelledPhoto
from vision.pairing import nearest_first

# A label may hold the whole die, loosely, and the reader's box holds only its top face.
LEAST_WIDTH_RATIO = 0.3


@dataclass(frozen=True)
class DieVerdict:
    """A label with the die read there, a label that was missed, or an extra die."""

    label: LabelledDie | None
    seen: Reading | None

    @property
    def face_right(self) -> bool:
        label, seen = self.label, self.seen
        if not label or not seen:
            return False
        return label.face is None or (label.shape, label.face) == (seen.shape, seen.face)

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
    verdicts: Sequence[DieVerdict]

    @classmethod
    def of(cls, photo: LabelledPhoto, dice: Sequence[Reading]) -> "ScoredPhoto":
        verdicts = judge_photo(photo.dice, dice)
        if photo.unlabelled_shapes:
            verdicts = [v for v in verdicts if v.label or (v.seen and v.seen.shape is Shape.D6)]
        return cls(photo.path, verdicts)


@dataclass(frozen=True)
class DiceFigures:
    dice: int
    faces: int
    """Dice that have a face in their label."""
    right: int | None
    """None if the labels say only where the dice are."""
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
    def of(cls, verdicts: Sequence[DieVerdict]) -> "DiceFigures":
        labelled = [v for v in verdicts if v.label]
        charms = [v for v in verdicts if v.label and v.label.face == CHARM]
        read_as_charms = [v for v in labelled if v.seen and v.seen.face == CHARM]
        colors = [v for v in verdicts if v.label and v.label.color and v.seen]
        faces = [v for v in verdicts if v.label and v.label.face]
        return cls(
            dice=len(labelled),
            faces=len(faces),
            right=sum(v.face_right for v in faces) if faces or not labelled else None,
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
    unscored: Mapping[str, int] = field(default_factory=dict)
    """How many boxes each class has that was left out."""

    @property
    def verdicts(self) -> list[DieVerdict]:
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


def judge_photo(labels: Sequence[LabelledDie], dice: Sequence[Reading]) -> list[DieVerdict]:
    """Give each label the nearest die that it could hold. Unscored labels get no verdict."""
    partners: dict[int, int] = {}
    # A class that is left out, such as "pip", may lie on a die that another label scores.
    for left_out in (False, True):
        partners |= nearest_first(
            {
                (i, j): offset
                for i, label in enumerate(labels)
                if left_out == bool(label.class_name and not label.scored)
                for j, die in enumerate(dice)
                if j not in partners.values() and (offset := _offset(label, die)) is not None
            }
        )
    scored = [
        DieVerdict(label, dice[partners[i]] if i in partners else None)
        for i, label in enumerate(labels)
        if label.scored
    ]
    return scored + [
        DieVerdict(None, die) for j, die in enumerate(dice) if j not in partners.values()
    ]


def _offset(label: LabelledDie, die: Reading) -> float | None:
    """The distance between their centers, if the narrower is centered within the wider."""
    box = die.box or die.square.box
    ratio = (box[2] - box[0]) / (label.box[2] - label.box[0])
    inner, outer = (label.box, box) if ratio > 1 else (box, label.box)
    (x, y), (left, top, right, bottom) = _center(inner), outer
    if left <= x <= right and top <= y <= bottom and ratio >= LEAST_WIDTH_RATIO:
        return math.dist((x, y), _center(outer))
    return None


def _center(box: Sequence[float]) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
