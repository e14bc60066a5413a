"""A lesson as the page draws it."""

from dataclasses import dataclass

from pydantic import BaseModel

from calibration.lessons.draft import ColorGroup, DieDraft, FaceGroup, Pattern
from calibration.lessons.lesson import Lesson
from calibration.scene import SceneView
from rules.dice import NUMBERS, one_line


@dataclass(kw_only=True)
class FaceGroupView(FaceGroup):
    face: str | None
    """Its name as it will be saved, once it has one."""
    pictures: list[str]
    repeated: bool
    """An earlier group has its name, and says what the face counts as."""
    has_own_meaning: bool
    """False for a number, or for a face of a ready-made kind."""

    @classmethod
    def of(cls, draft: DieDraft, group: FaceGroup) -> "FaceGroupView":
        face = draft.face_of(group)
        first = next(other for other in draft.faces if draft.face_of(other) == face)
        return cls(
            **vars(group),
            face=face,
            pictures=[picture.id for picture in draft.pictures if picture.face is group],
            repeated=face is not None and first is not group,
            has_own_meaning=draft.pattern != "fate" and face not in NUMBERS,
        )


@dataclass(kw_only=True)
class ColorGroupView(ColorGroup):
    pictures: list[str]


class LessonView(BaseModel, frozen=True):
    name: str
    set_name: str
    pattern: Pattern
    editing: bool
    """Whether it changes a die that is already in the profile."""
    faces: list[FaceGroupView]
    colors: list[ColorGroupView]
    set_names: list[str]
    put_away: bool
    """Whether the set that it is for is."""
    unfinished: str | None
    """The next thing to do, until the die can be saved."""
    trouble: str | None
    picture: SceneView | None
    """The last throw or photo, in which a die that was missed can be tapped."""

    @classmethod
    def of(cls, lesson: Lesson) -> "LessonView":
        draft = lesson.draft
        its_set = lesson.file.profile.set_named(one_line(draft.set_name))
        return cls(
            name=draft.name,
            set_name=draft.set_name,
            pattern=draft.pattern,
            editing=lesson.edits is not None,
            faces=[FaceGroupView.of(draft, group) for group in draft.faces],
            colors=[
                ColorGroupView(
                    **vars(group),
                    pictures=[picture.id for picture in draft.pictures if picture.color is group],
                )
                for group in draft.colors
            ],
            set_names=[dice_set.name for dice_set in lesson.file.profile.sets],
            put_away=bool(its_set and its_set.put_away),
            unfinished=draft.unfinished(),
            trouble=lesson.trouble,
            picture=lesson.scene.view([*lesson.taken]) if lesson.scene else None,
        )
