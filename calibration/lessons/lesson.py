"""A lesson: throws and photos become a draft of a die, which is then added to a profile."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Self

from calibration.activity import Activity
from calibration.errors import CalibrationError, OutdatedError
from calibration.lessons.draft import (
    READY_MADE,
    ColorGroup,
    DieDraft,
    FaceGroup,
    FacePicture,
)
from calibration.lessons.grouping import add_picture
from calibration.profile_file import ProfileFile
from calibration.scene import Scene
from calibration.teaching import (
    Crop,
    Label,
    example_of,
    picture_of,
    set_in,
    usual_set,
    with_color,
    with_kind,
    without_kind,
)
from rules.dice import UNREAD, Die, Doubt, Motion, Reading, Shape, one_line
from vision.profile import Profile
from vision.seen import Image

NOT_FOUND = "No dice were found in the photo: tap each one in it, or take it closer, from above."
COCKED = "A die looks cocked and was left out: throw it again."
OTHER_SHAPE = "A die does not look like a d6 and was left out. If it is one, tap it in the picture."

Taken = dict[int, FacePicture | None]
"""By position in a scene. None for a die of which the lesson had pictures enough."""


@dataclass(frozen=True)
class TaughtBefore:
    """The die that a lesson will replace."""

    set_name: str
    name: str
    pictures: frozenset[str] = field(compare=False)
    """The ids of its examples when the lesson began. It is the same die if they change."""


class Lesson(Activity):
    """Nothing reaches a profile before `added_to`."""

    name = "lesson"
    notice = "A die is being taught, so throws do not count. See “My dice” in the menu."
    ended = "That lesson has ended: see “My dice” in the menu."

    def __init__(
        self, file: ProfileFile, draft: DieDraft | None = None, edits: TaughtBefore | None = None
    ) -> None:
        self.file = file
        """The profile of the dice in its pictures. While it has none, it may be any."""
        self.draft = draft or DieDraft(set_name=usual_set(file.profile))
        self.edits = edits
        self.trouble: str | None = None
        """Why a die of the last throw or photo was left out."""
        self.scene: Scene | None = None
        """The last throw or photo."""
        self.taken: Taken = {}
        self._throws: list[tuple[Scene, Taken]] = []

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
            FacePicture(Crop(each.crop), faces[each.face], colors[each.color or ""], id=each.id)
            for each in examples
            if each.face in faces
        ]
        draft = DieDraft(kind.name, dice_set.name, "own", pictures)
        edits = TaughtBefore(set_name, name, frozenset(each.id for each in examples))
        for pattern in READY_MADE:
            patterned = replace(draft, pattern=pattern)
            if not patterned.unfinished() and patterned.kind() == kind:
                return cls(file, patterned, edits)
        return cls(file, draft, edits)

    @property
    def is_blank(self) -> bool:
        return not (self.draft.pictures or self.draft.name)

    @property
    def scenes(self) -> list[Scene]:
        return [self.scene] if self.scene else []

    def add_throw(self, scene: Scene, image: Image) -> None:
        # A die that was turned by hand shows a new face too.
        new = [at for at, die in enumerate(scene.dice) if die.motion is not Motion.LYING]
        flat = [at for at in new if Doubt.COCKED not in scene.dice[at].doubts]
        if new and self.show(scene):
            self._take(scene, image, flat)
            self.trouble = COCKED if flat != new else self.trouble
            if any(self.taken.values()):
                self._throws.append((scene, self.taken))

    def add_photo(self, scene: Scene, image: Image) -> None:
        """Dice that look cocked are kept: they were laid out by hand, and seen at a slant."""
        if self.show(scene):
            self._take(scene, image, range(len(scene.dice)))
            self.trouble = self.trouble if scene.dice else NOT_FOUND

    def add_tapped(self, scene: Scene, image: Image, die: Reading) -> None:
        """What a person taps is a d6, whatever it looks like."""
        if scene is not self.scene:
            raise OutdatedError("That picture has been replaced: look, and tap again.")
        if die.shape is not Shape.D6:
            die = replace(die, shape=Shape.D6, face=UNREAD, doubts=(*die.doubts, Doubt.FACE))
        at = scene.position_of(die)
        if at in self.taken and self.taken[at] in (None, *self.draft.pictures):
            raise CalibrationError("The lesson has that die already: tap one that was missed.")
        scene.dice[at], self.trouble = die, None
        self._take(scene, image, [at])

    def add_named(self, file: ProfileFile, crop: Crop, die: Die) -> None:
        """A picture from elsewhere, whose face a person has named already."""
        self.file, colors = file, file.profile.vocabulary.colors
        named = (group for group in self.draft.faces if group.name == die.face)
        face = next(named, FaceGroup(die.face))
        add_picture(self.draft, crop, Reading(die.face, die.color), colors, face)

    def show(self, scene: Scene) -> bool:
        """Make it the picture in which dice can be tapped, if its dice can join the others."""
        if self.draft.pictures and scene.file is not self.file:
            self.trouble = "One die cannot be taught from both the demo tray and real dice."
            return False
        self.file, self.scene, self.taken, self.trouble = scene.file, scene, {}, None
        return True

    def _take(self, scene: Scene, image: Image, positions: Iterable[int]) -> None:
        colors = self.file.profile.vocabulary.colors
        for at in positions:
            die = scene.dice[at]
            try:
                if die.shape is not Shape.D6:
                    raise CalibrationError(OTHER_SHAPE)
                crop = picture_of(image, die.square, scene.read_with.tray)
                self.taken[at] = add_picture(self.draft, crop, die, colors)
            except CalibrationError as error:
                self.trouble = str(error)

    def spare(self, set_name: str, name: str | None) -> None:
        """Refuses the removal of the die that it changes, or its set: finishing would undo it."""
        if (die := self.edits) and die.set_name == set_name and name in (None, die.name):
            raise CalibrationError(f"“{die.name}” is being changed: finish or discard that first.")

    def follow_set(self, old_name: str, typed: str) -> None:
        if self.edits and self.edits.set_name == old_name:
            self.edits = replace(self.edits, set_name=one_line(typed))
        if one_line(self.draft.set_name) == old_name:
            self.draft.set_name = typed

    def follow_color(self, set_name: str, color: str, **change: object) -> None:
        for group in self.draft.colors:
            if (one_line(self.draft.set_name), group.color) == (set_name, color):
                vars(group).update(change)

    def added_to(self, profile: Profile) -> Profile:
        """Raises `CalibrationError` if the die is unfinished or could not be read."""
        kind, set_name = self.draft.kind(), one_line(self.draft.set_name)
        if not set_name:
            raise CalibrationError("Give the set a name.")
        for group in self.draft.colors:
            if group.color:
                profile = with_color(profile, set_name, group.color, group.trait)
        examples = [
            example_of(picture.id, "lesson", self._label(picture), picture.crop)
            for picture in self.draft.pictures
        ]
        if (old := self.edits) and (old_set := profile.set_named(old.set_name)):
            # Play may have corrected the die while the lesson was paused.
            late = (e for e in old_set.examples if e.kind == old.name and e.id not in old.pictures)
            examples += [example for example in late if example.face in kind.faces]
            profile = without_kind(profile, old.set_name, old.name)
        return with_kind(profile, set_name, kind, examples)

    def labelled_throws(self) -> Iterator[tuple[Scene, dict[int, Label]]]:
        """With what was said of each die, by its position."""
        for scene, taken in self._throws:
            kept = ((at, each) for at, each in taken.items() if each in self.draft.pictures)
            if labels := {at: self._label(each) for at, each in kept if each}:
                yield scene, labels

    def _label(self, picture: FacePicture) -> Label:
        return Label(self.draft.face_of(picture.face), picture.color.color)
