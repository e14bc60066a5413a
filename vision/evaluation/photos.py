"""Scores what was read in photos against their labels."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rules.dice import CHARM, Doubt, Reading, Shape
from vision.labels.records import LabelledDie, LabelledPhoto
from vision.pairing import nearest_first

# A label may hold the whole die, loosely, and the reader's box holds only its top face.
LEAST_WIDTH_RATIO = 0.3
# No person draws each edge of most boxes this near to the reader's: in pixels, or in their widths.
SAME_EDGE_PX, SAME_EDGE_WIDTHS = 1, 0.03


@dataclass(frozen=True)
class DieVerdict:
    """A label with the die read there, a label that was missed, or an extra die."""

    label: LabelledDie | None
    seen: Reading | None
    among_others: bool = False
    """The label is a whole photo's, which shows further dice."""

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

    @property
    def same_box(self) -> bool:
        if not self.label or not self.seen or not self.seen.box or self.label.whole_photo:
            return False
        apart = max(abs(a - b) for a, b in zip(self.label.box, self.seen.box, strict=True))
        return apart <= max(SAME_EDGE_PX, SAME_EDGE_WIDTHS * self.seen.square.side)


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

    @property
    def own_labels(self) -> int:
        """How many labels are the reader's own output, by their word or by their boxes."""
        unchecked = [(v, v.label) for v in self.verdicts if v.label and not v.label.confirmed]
        said = sum(it.confirmed is False or it.doubts is not None for _, it in unchecked)
        copied = sum(v.same_box for v, _ in unchecked)
        return max(said, copied if 2 * copied > len(unchecked) else 0)

    @property
    def warnings(self) -> list[str]:
        """Why the figures may not mean what they seem to."""
        warnings = []
        if self.own_labels:
            warnings.append(
                f"Warning: {self.own_labels} of the {self.figures.dice} labels of {self.name} seem "
                "to be the reader's own output, so agreeing with them proves nothing. Check them "
                'by eye, and mark each with "confirmed": true in a labels.jsonl.'
            )
        if crowded := sum(v.among_others for v in self.verdicts):
            warnings.append(
                f"In {self.name}, only the die nearest the middle is scored "
                f"in photos that show several ({crowded})."
            )
        return warnings


def judge_photo(labels: Sequence[LabelledDie], dice: Sequence[Reading]) -> list[DieVerdict]:
    """Give each label the nearest die that it could hold. Unscored labels get no verdict."""
    if labels and labels[0].whole_photo:
        return [_judge_whole(label, dice) for label in labels if label.scored]
    partners: dict[int, int] = {}
    # A class that is left out, such as "pip", may lie on a die that another label scores.
    for left_out in (False, True):
        partners |= nearest_first(
            {
                (i, j): offset
                for i, label in enumerate(labels)
                if left_out == (not label.scored and bool(label.class_name or not label.has_size))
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


def _judge_whole(label: LabelledDie, dice: Sequence[Reading]) -> DieVerdict:
    """The label speaks of the die nearest the middle. What else is found may well be there."""
    likely = [die for die in dice if Doubt.DIE not in die.doubts]
    middle = _center(label.box)
    seen = min(
        likely or dice, key=lambda die: math.dist(_center(die.square.box), middle), default=None
    )
    return DieVerdict(label, seen, among_others=len(likely) > 1)


def _offset(label: LabelledDie, die: Reading) -> float | None:
    """The distance between their centers, if the narrower is centered within the wider."""
    box = die.box or die.square.box
    width, labelled_width = box[2] - box[0], label.box[2] - label.box[0]
    inner, outer = (label.box, box) if width > labelled_width else (box, label.box)
    (x, y), (left, top, right, bottom) = _center(inner), outer
    if left <= x <= right and top <= y <= bottom and width >= LEAST_WIDTH_RATIO * labelled_width:
        return math.dist((x, y), _center(outer))
    return None


def _center(box: Sequence[float]) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
