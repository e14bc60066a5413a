"""A lesson: throws and photos become a draft of a die, which is then added to a profile."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Self

from calibration.errors import CalibrationError, OutdatedError
from calibration.lessons.draft import (
    READY_MADE,
    ColorGroup,
    DieDraft,
    FaceGroup,
    FacePicture,
)
from calibration.lessons.grouping import add_picture
from calibration.lessons.scene import Scene
from calibration.profile_file import ProfileFile
from calibration.teaching import (
    Crop,
    Label,
    example_of,
    picture_of,
    set_in,
    with_color,
    with_kind,
    without_kind,
)
from rules.dice import Doubt, Motion, Reading, Shape, one_line
from vision.profile import Bgr, Profile
from vision.roll import PicturedRoll
from vision.seen import Image

NOT_FOUND = "No dice were found in the photo: tap each one in it, or take it closer, from above."
COCKED = "A die looks cocked and was left out: throw it again."
OTHER_SHAPE = "A die does not look like a d6 and was left out. If it is one, tap it in the picture."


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
        self.scene: Scene | None = None
        """The last throw or photo."""
        self._throws: list[Scene] = []

    @classmethod
    def editing(cls, file: ProfileFile, set_name: str, name: str) -> Self:
        dice_set = set_in(file.profile, set_name)
        kind = next((kind for kind in dice_set.kinds if kind.name == name), None)
        if kind is None:
            raise OutdatedError("That die has been removed or renamed: look, and tap again.")
        faces = {
            side.face: FaceGroup(side.face, side.number, side.charm, kind.sides.count(side))
            for side in kind.sides
        }
        examples = [each for each in dice_set.examples if each.kind == kind.name]
        traits = {**file.profile.vocabulary.colors, **dice_set.colors}
        names = {each.color or "" for each in examples}
        colors = {name: ColorGroup(name, traits.get(name)) for name in names}
        pictures = [
            FacePicture(Crop(each.crop), faces[each.face], colors[each.color or ""])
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
        new = [at for at, die in enumerate(roll.dice) if die.motion is not Motion.LYING]
        flat = [at for at in new if Doubt.COCKED not in roll.dice[at].doubts]
        if new:
            scene = Scene.of(file, image, roll.dice, white_gains)
            self._add(replace(scene, is_throw=True), image, flat)
        if flat != new:
            self.trouble = COCKED

    def add_photo(self, scene: Scene, image: Image) -> None:
        """Dice that look cocked are kept: they were laid out by hand, and seen at a slant."""
        self._add(scene, image, range(len(scene.dice)))
        if not scene.dice:
            self.trouble = self.trouble or NOT_FOUND

    def add_tapped(self, scene: Scene, image: Image, die: Reading) -> None:
        at = scene.place(die)
        if at in scene.taken and scene.taken[at] in (None, *self.draft.pictures):
            raise CalibrationError("The lesson has that die already: tap one that was missed.")
        self._add(scene, image, [at])

    def _add(self, scene: Scene, image: Image, positions: Iterable[int]) -> None:
        if self.draft.pictures and scene.file is not self.file:
            self.trouble = "One die cannot be taught from both the demo tray and real dice."
            return
        self.file, self.scene, self.trouble = scene.file, scene, None
        colors = self.file.profile.vocabulary.colors
        for at in positions:
            die = scene.dice[at]
            try:
                if die.shape is not Shape.D6:
                    raise CalibrationError(OTHER_SHAPE)
                crop = picture_of(image, die.square, scene.white_gains)
                scene.taken[at] = add_picture(self.draft, crop, die, colors)
            except CalibrationError as error:
                self.trouble = str(error)
        if scene.is_throw and any(scene.taken.values()) and scene not in self._throws:
            self._throws.append(scene)

    def added_to(self, profile: Profile) -> Profile:
        """Raises `CalibrationError` if the die is unfinished or could not be read."""
        kind, set_name = self.draft.kind(), one_line(self.draft.set_name)
        if not set_name:
            raise CalibrationError("Give the set a name.")
        if self.edits:
            profile = without_kind(profile, *self.edits)
        for group in self.draft.colors:
            if group.color:
                profile = with_color(profile, set_name, group.color, group.trait)
        examples = [
            example_of(picture.id, "lesson", self._label(picture), picture.crop)
            for picture in self.draft.pictures
        ]
        return with_kind(profile, set_name, kind, examples)

    def labelled_throws(self) -> Iterator[tuple[Scene, dict[int, Label]]]:
        """With what was said of each die, by its position."""
        for scene in self._throws:
            kept = ((at, each) for at, each in scene.taken.items() if each in self.draft.pictures)
            if labels := {at: self._label(each) for at, each in kept if each}:
                yield scene, labels

    def _label(self, picture: FacePicture) -> Label:
        return Label(self.draft.face_of(picture.face), picture.color.color)
