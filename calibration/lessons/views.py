"""A lesson as the page draws it."""

from dataclasses import dataclass

from pydantic import BaseModel

from calibration.lessons.draft import ColorGroup, DieDraft, FaceGroup, Pattern
from calibration.lessons.lesson import Lesson
from calibration.lessons.scene import Scene
from rules.dice import NUMBERS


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


class SceneView(BaseModel, frozen=True):
    id: str
    ratio: float
    """The picture's width over its height."""
    found: list[tuple[float, ...]]
    """Left, top, right and bottom of each die that the lesson took, as shares of the picture."""

    @classmethod
    def of(cls, scene: Scene) -> "SceneView":
        boxes = (zip(scene.dice[at].square.box, 2 * scene.size, strict=True) for at in scene.taken)
        found = [tuple(edge / side for edge, side in box) for box in boxes]
        return cls(id=scene.id, ratio=scene.size[0] / scene.size[1], found=found)


class LessonView(BaseModel, frozen=True):
    name: str
    set_name: str
    pattern: Pattern
    editing: bool
    """Whether it changes a die that is already in the profile."""
    faces: list[FaceGroupView]
    colors: list[ColorGroupView]
    set_names: list[str]
    unfinished: str | None
    """The next thing to do, until the die can be saved."""
    trouble: str | None
    picture: SceneView | None
    """The last throw or photo, in which a die that was missed can be tapped."""

    @classmethod
    def of(cls, lesson: Lesson) -> "LessonView":
        draft = lesson.draft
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
            unfinished=draft.unfinished(),
            trouble=lesson.trouble,
            picture=SceneView.of(lesson.scene) if lesson.scene else None,
        )
