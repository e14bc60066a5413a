"""A lesson: throws and photos become a draft of a die, which is then added to a profile."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from calibration.errors import CalibrationError
from calibration.faces import check_picture
from calibration.lessons.draft import (
    READY_MADE,
    ColorGroup,
    DieDraft,
    FaceGroup,
    FacePicture,
    new_id,
)
from calibration.lessons.grouping import add_picture
from calibration.profile_file import ProfileFile
from calibration.teaching import Label, example_of, with_color, with_kind, without_kind
from rules.dice import Doubt, Kind, Motion, Reading, Roll, one_line
from vision.examples import cut_out
from vision.jpeg import decode_jpeg, encode_jpeg
from vision.profile import NEUTRAL, Bgr, DiceSet, Profile
from vision.roll import PicturedRoll
from vision.seen import Image

# A throw's frame is held as a JPEG until the lesson ends, and then recorded.
HELD_FRAME_QUALITY = 95


@dataclass(frozen=True)
class _Throw:
    roll: Roll
    jpeg: bytes
    pictures: Mapping[str | None, FacePicture]
    """By tray id."""


class Lesson:
    """Nothing reaches a profile before `added_to`."""

    def __init__(self, file: ProfileFile, draft: DieDraft | None = None) -> None:
        self.file = file
        """The profile of the dice in its pictures. While it has none, it may be any."""
        self.draft = draft or DieDraft()
        self.edits = (draft.set_name, draft.name) if draft else None
        """The set and the name of the die that it will replace."""
        self.trouble: str | None = None
        """Why a die of the last throw or photo was left out."""
        self._throws: list[_Throw] = []

    @classmethod
    def editing(cls, file: ProfileFile, dice_set: DiceSet, kind: Kind) -> Self:
        faces = {
            side.face: FaceGroup(side.face, side.number, side.charm, kind.sides.count(side))
            for side in kind.sides
        }
        examples = [each for each in dice_set.examples if each.kind == kind.name]
        traits = {**file.profile.vocabulary.colors, **dice_set.colors}
        names = {each.color or "" for each in examples}
        colors = {name: ColorGroup(name, traits.get(name)) for name in names}
        pictures = [
            FacePicture(each.crop, faces[each.face], colors[each.color or ""])
            for each in examples
            if each.face in faces
        ]
        draft = DieDraft(kind.name, dice_set.name, "own", pictures)
        for pattern in READY_MADE:
            patterned = replace(draft, pattern=pattern)
            if not patterned.unfinished() and patterned.kind() == kind:
                return cls(file, patterned)
        return cls(file, draft)

    @property
    def is_blank(self) -> bool:
        return not (self.draft.pictures or self.draft.name)

    def add_throw(self, file: ProfileFile, pictured: PicturedRoll, white_gains: Bgr) -> None:
        roll, image = pictured
        # A die that was turned by hand shows a new face too.
        dice = [die for die in roll.dice if die.motion is not Motion.LYING]
        flat = [die for die in dice if Doubt.COCKED not in die.doubts]
        if flat and (added := self._add(file, image, flat, white_gains)):
            jpeg = encode_jpeg(image, HELD_FRAME_QUALITY)
            self._throws.append(_Throw(replace(roll, id=new_id()), jpeg, added))
        if flat != dice:
            self.trouble = "A die looks cocked and was left out: throw it again."

    def add_photo(self, file: ProfileFile, image: Image, dice: Sequence[Reading]) -> None:
        """Dice that look cocked are kept: they were laid out by hand, and seen at a slant."""
        if not dice:
            raise CalibrationError("No dice were found in the photo: take it closer, from above.")
        self._add(file, image, dice, NEUTRAL)

    def _add(
        self, file: ProfileFile, image: Image, dice: Sequence[Reading], white_gains: Bgr
    ) -> dict[str | None, FacePicture]:
        if self.draft.pictures and file is not self.file:
            self.trouble = "One die cannot be taught from both the demo tray and real dice."
            return {}
        self.file, self.trouble = file, None
        added = {}
        for die in dice:
            crop = cut_out(image, die.square, white_gains)
            try:
                check_picture(crop, die.square.side)
                if picture := add_picture(self.draft, crop, die, file.profile.vocabulary.colors):
                    added[die.tray_id] = picture
            except CalibrationError as error:
                self.trouble = str(error)
        return added

    def added_to(self, profile: Profile) -> Profile:
        """Raises `CalibrationError` if the die is unfinished or could not be read."""
        kind, set_name = self.draft.kind(), one_line(self.draft.set_name)
        if not set_name:
            raise CalibrationError("Give the set a name.")
        if self.edits:
            profile = without_kind(profile, *self.edits)
        dice_set = profile.set_named(set_name)
        if dice_set and any(other.name == kind.name for other in dice_set.kinds):
            raise CalibrationError(
                f"“{set_name}” already has a die called “{kind.name}”: choose another name."
            )
        for group in self.draft.colors:
            if group.color:
                profile = with_color(profile, set_name, group.color, group.trait)
        examples = [
            example_of(picture.id, "lesson", self._label(picture, kind.name), picture.crop)
            for picture in self.draft.pictures
        ]
        return with_kind(profile, set_name, kind, examples)

    def labelled_throws(self) -> Iterator[tuple[PicturedRoll, dict[str | None, Label]]]:
        kept = {picture.id for picture in self.draft.pictures}
        for throw in self._throws:
            pictures = throw.pictures.items()
            labels = {die: self._label(each) for die, each in pictures if each.id in kept}
            if labels and (image := decode_jpeg(throw.jpeg)) is not None:
                yield PicturedRoll(throw.roll, image), labels

    def _label(self, picture: FacePicture, kind: str | None = None) -> Label:
        return Label(self.draft.face_of(picture.face), picture.color.color, kind=kind)
