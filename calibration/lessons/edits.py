"""What players can say of a lesson's die. Each edit changes only the fields that it was given, so
two devices can fill in one lesson."""

from collections.abc import Mapping
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field

from calibration.lessons.draft import (
    ColorGroup,
    DieDraft,
    FaceGroup,
    FacePicture,
    Pattern,
    color_name,
    find,
)
from calibration.scene import new_id
from calibration.teaching import Crop
from rules.dice import FATE, Trait
from vision.examples import JPEG_QUALITY, pixels_of
from vision.jpeg import encode_jpeg
from vision.profile import SIDES

# What fits on a die's key and in a sentence.
MAX_TYPED_LENGTH = 40

Typed = Annotated[str, Field(max_length=MAX_TYPED_LENGTH)]
ColorTraits = Mapping[str, Trait | None]


class _Edit(BaseModel, frozen=True, extra="forbid"):
    def _copy_to(self, target: object) -> None:
        for name in self.model_fields_set - {"type", "id"}:
            setattr(target, name, getattr(self, name))


class EditDie(_Edit, frozen=True):
    type: Literal["die"]
    name: Typed = ""
    set_name: Typed = ""
    pattern: Pattern = "own"

    def apply(self, draft: DieDraft, _: ColorTraits) -> None:
        self._copy_to(draft)
        if self.pattern == "fate" and not draft.name:
            draft.name = FATE.name


class EditFace(_Edit, frozen=True):
    type: Literal["face"]
    id: str
    name: Typed = ""
    number: Annotated[int, Field(ge=-99, le=99)] | None = None
    charm: bool = False
    repeats: Annotated[int, Field(ge=1, le=SIDES)] = 1

    def apply(self, draft: DieDraft, _: ColorTraits) -> None:
        group = find(draft.faces, self.id)
        if group.suggested and self.name:
            # What the reader took it for says nothing of what it counts as under another name.
            group.number, group.charm = None, False
        group.suggested = False
        self._copy_to(group)
        if draft.pattern == "fate" and self.name == "minus":
            # On end, it would look like a 1 wherever it is shown.
            for picture in draft.pictures:
                if picture.face is group and _stands_on_end(picture):
                    _turn(picture)


class EditColor(_Edit, frozen=True):
    type: Literal["color"]
    id: str
    name: Typed = ""
    trait: Trait | None = None

    def apply(self, draft: DieDraft, traits: ColorTraits) -> None:
        group = find(draft.colors, self.id)
        if (color := color_name(self.name)) and (group.suggested or color in traits):
            group.trait = traits.get(color)
        group.suggested = False
        self._copy_to(group)


class MovePicture(_Edit, frozen=True):
    type: Literal["move"]
    id: str
    face: str | None = None
    """A group's id, or null for a new group. So is `color`."""
    color: str | None = None

    def apply(self, draft: DieDraft, _: ColorTraits) -> None:
        picture = find(draft.pictures, self.id)
        if "face" in self.model_fields_set:
            picture.face = find(draft.faces, self.face) if self.face else FaceGroup()
        if "color" in self.model_fields_set:
            picture.color = find(draft.colors, self.color) if self.color else ColorGroup()
        # At the end, it takes no other picture's place as the one that is shown.
        draft.pictures.sort(key=lambda other: other is picture)


class TurnPicture(_Edit, frozen=True):
    """A quarter turn clockwise, for the look of it: faces are matched whichever way they lie."""

    type: Literal["turn"]
    id: str

    def apply(self, draft: DieDraft, _: ColorTraits) -> None:
        _turn(find(draft.pictures, self.id))


class RemovePictures(_Edit, frozen=True):
    type: Literal["remove"]
    ids: list[str]

    def apply(self, draft: DieDraft, _: ColorTraits) -> None:
        draft.pictures = [picture for picture in draft.pictures if picture.id not in self.ids]


LessonEdit = Annotated[
    EditDie | EditFace | EditColor | MovePicture | TurnPicture | RemovePictures,
    Field(discriminator="type"),
]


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
