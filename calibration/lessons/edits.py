"""What players can say of a lesson's die. An entry changes only the fields that it has, so two
devices can fill in one lesson."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from typing_extensions import TypedDict

from calibration.lessons.draft import (
    ColorGroup,
    FaceGroup,
    FacePicture,
    Pattern,
    Typed,
    color_name,
    find,
)
from calibration.lessons.lesson import Lesson
from calibration.scene import new_id
from calibration.teaching import Crop
from rules.dice import FATE, Trait
from vision.examples import JPEG_QUALITY, pixels_of
from vision.jpeg import encode_jpeg
from vision.profile import SIDES


class DieEntry(TypedDict, total=False):
    name: Typed
    set_name: Typed
    pattern: Pattern


class FaceEntry(TypedDict, total=False):
    name: Typed
    number: Annotated[int, Field(ge=-99, le=99)] | None
    charm: bool
    repeats: Annotated[int, Field(ge=1, le=SIDES)]


class ColorEntry(TypedDict, total=False):
    name: Typed
    trait: Trait | None


def die(lesson: Lesson, entry: DieEntry) -> None:
    vars(lesson.draft).update(entry)
    if entry.get("pattern") == "fate" and not lesson.draft.name:
        lesson.draft.name = FATE.name


def face(lesson: Lesson, id: str, entry: FaceEntry) -> None:
    group = find(lesson.draft.faces, id)
    if group.suggested and entry.get("name"):
        # What the reader took it for says nothing of what it counts as under another name.
        group.number, group.charm = None, False
    vars(group).update(entry, suggested=False)
    if lesson.draft.pattern == "fate" and entry.get("name") == "minus":
        # On end, it would look like a 1 wherever it is shown.
        for picture in lesson.draft.pictures:
            if picture.face is group and _stands_on_end(picture):
                _turn(picture)


def color(lesson: Lesson, id: str, entry: ColorEntry) -> None:
    group, traits = find(lesson.draft.colors, id), lesson.file.profile.vocabulary.colors
    if (name := color_name(entry.get("name", ""))) and (group.suggested or name in traits):
        group.trait = traits.get(name)
    vars(group).update(entry, suggested=False)


def move(lesson: Lesson, id: str, part: Literal["face", "color"], to: str | None) -> None:
    """Puts a picture into the group with that id, or else into a new one."""
    draft, picture = lesson.draft, find(lesson.draft.pictures, id)
    if part == "face":
        picture.face = find(draft.faces, to) if to else FaceGroup()
    else:
        picture.color = find(draft.colors, to) if to else ColorGroup()
    # At the end, it takes no other picture's place as the one that is shown.
    draft.pictures.sort(key=lambda other: other is picture)


def turn(lesson: Lesson, id: str) -> None:
    """A quarter turn clockwise, for the look of it: faces are matched whichever way they lie."""
    _turn(find(lesson.draft.pictures, id))


def remove(lesson: Lesson, ids: list[str]) -> None:
    lesson.draft.pictures = [picture for picture in lesson.draft.pictures if picture.id not in ids]


ALL = (die, face, color, move, turn, remove)


def _turn(picture: FacePicture) -> None:
    turned = np.ascontiguousarray(np.rot90(pixels_of(picture.crop), -1))
    # Browsers keep a picture by its id.
    picture.crop, picture.id = Crop(encode_jpeg(turned, JPEG_QUALITY)), new_id()


def _stands_on_end(picture: FacePicture) -> bool:
    """Whether the bar in the middle of the picture runs from top to bottom."""
    gray = pixels_of(picture.crop).mean(axis=2)
    margin = len(gray) // 3
    middle = gray[margin:-margin, margin:-margin]
    return bool(middle.mean(axis=0).std() > middle.mean(axis=1).std())
