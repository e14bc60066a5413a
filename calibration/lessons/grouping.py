"""Puts each new picture of a lesson with those of the same face, and of the same color."""

from collections.abc import Mapping

from calibration.errors import CalibrationError
from calibration.faces import looks_blank, same_color_as, same_face_as
from calibration.lessons.draft import ColorGroup, DieDraft, FaceGroup, FacePicture
from calibration.teaching import Crop
from rules.dice import BLANK, NUMBERS, OTHER, Doubt, Reading, Trait

# Of one face in one color. More would teach little, and crowd the screen.
MOST_ALIKE = 6
MOST_PICTURES = 120


def add_picture(
    draft: DieDraft,
    crop: Crop,
    reading: Reading,
    traits: Mapping[str, Trait | None],
    face: FaceGroup | None = None,
) -> FacePicture | None:
    """None if there are enough like it. A new group is named as the reader suggests."""
    if len(draft.pictures) >= MOST_PICTURES:
        raise CalibrationError(
            f"A lesson holds {MOST_PICTURES} pictures: finish it, or remove some."
        )
    number = reading.face if _is_sure_of_face(reading) and reading.face in NUMBERS else None
    face = face or _face_of(draft, crop, reading, number)

    if (like := same_color_as(crop, [each.crop for each in draft.pictures])) is not None:
        color = draft.pictures[like].color
    elif Doubt.COLOR in reading.doubts or reading.color == OTHER:
        color = ColorGroup()
    else:
        color = ColorGroup(reading.color, traits.get(reading.color), suggested=True)

    if sum(each.face is face and each.color is color for each in draft.pictures) >= MOST_ALIKE:
        return None
    draft.pictures.append(FacePicture(crop, face, color, number))
    return draft.pictures[-1]


def _face_of(draft: DieDraft, crop: Crop, reading: Reading, number: str | None) -> FaceGroup:
    rivals = [each for each in draft.pictures if not number or each.read_number in (None, number)]
    if (like := same_face_as(crop, [each.crop for each in rivals])) is not None:
        return rivals[like].face
    if reading.face == BLANK or looks_blank(crop):
        return FaceGroup(BLANK)
    if _is_sure_of_face(reading):
        return FaceGroup(reading.face, reading.side.number, reading.side.charm, suggested=True)
    return FaceGroup()


def _is_sure_of_face(reading: Reading) -> bool:
    return not reading.unconfirmed and not {Doubt.FACE, Doubt.DIE} & set(reading.doubts)
