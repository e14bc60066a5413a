"""What has been taught, as the page shows it."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

import cv2
from pydantic import BaseModel

from calibration.faces import color_warnings, face_warnings
from calibration.teaching import colors_of
from rules.dice import COLORS, FACES, Kind, Shape, Side, Trait
from vision.examples import KEPT_FACE_PX, KEPT_PLACE, face_in, pixels_of
from vision.jpeg import encode_jpeg
from vision.profile import DiceSet, Example, Name, Origin, Profile
from vision.shades import body_colors

ProfileName = Literal["own", "demo"]

# Enlarged here, since a browser would blur a face more.
SHOWN_PX = 144
SHOWN_QUALITY = 90


class SetAddress(BaseModel, frozen=True, extra="forbid"):
    profile: ProfileName
    set_name: Name


@dataclass(frozen=True, kw_only=True)
class TaughtFace(Side):
    repeats: int
    picture: str | None


class TaughtDie(BaseModel, frozen=True):
    name: str
    faces: list[TaughtFace]


class TaughtExample(BaseModel, frozen=True):
    id: str
    origin: Origin
    face: str | None
    color: str | None
    is_die: bool
    kind: str | None
    shape: Shape


class TaughtSet(BaseModel, frozen=True):
    profile: ProfileName
    name: str
    put_away: bool
    dice: list[TaughtDie]
    colors: dict[str, Trait | None]
    examples: list[TaughtExample]
    """Those of no named die: confirmed symbols, corrections and labelled photos."""


class FaceLook(BaseModel, frozen=True):
    face: str
    kind: str | None
    picture: str
    color: str | None
    """That of the die in the picture."""


class ColorLook(BaseModel, frozen=True):
    color: str
    body: str | None
    """As CSS, from a picture of such a die."""


class Looks(BaseModel, frozen=True):
    """How to draw what was taught. Sets that are put away come last: history still shows them."""

    faces: list[FaceLook] = []
    colors: list[ColorLook] = []


@functools.lru_cache(len(get_args(ProfileName)))
def warnings_about(examples: tuple[Example, ...]) -> list[str]:
    """Each picture is compared with all the others, which can take seconds."""
    return [*face_warnings(examples), *color_warnings(examples)]


def taught_set(profile: ProfileName, dice_set: DiceSet) -> TaughtSet:
    named = {kind.name for kind in dice_set.kinds}
    pictures = {(each.kind, each.face): each.id for each in reversed(dice_set.examples)}
    return TaughtSet(
        profile=profile,
        name=dice_set.name,
        put_away=dice_set.put_away,
        dice=[_die(kind, pictures) for kind in dice_set.kinds],
        colors=colors_of(dice_set),
        examples=[
            TaughtExample.model_validate(example, from_attributes=True)
            for example in dice_set.examples
            if example.kind not in named
        ],
    )


def _die(kind: Kind, pictures: Mapping[tuple[str | None, str | None], str]) -> TaughtDie:
    faces = [
        TaughtFace(
            **vars(side),
            repeats=kind.sides.count(side),
            picture=pictures.get((kind.name, side.face)),
        )
        for side in dict.fromkeys(kind.sides)
    ]
    return TaughtDie(name=kind.name, faces=faces)


def looks_of(profile: Profile) -> Looks:
    sets = sorted(profile.sets, key=lambda each: each.put_away)
    faces: dict[tuple[str, str | None], FaceLook] = {}
    colors: dict[str, ColorLook] = {}
    for dice_set in sets:
        for each in dice_set.examples:
            is_symbol = each.face not in FACES and not each.is_numeral
            if each.face and is_symbol and (each.face, each.kind) not in faces:
                look = FaceLook(face=each.face, kind=each.kind, picture=each.id, color=each.color)
                faces[each.face, each.kind] = look
        for color in colors_of(dice_set).keys() - colors.keys() - COLORS.keys():
            example = next((each for each in dice_set.examples if each.color == color), None)
            body = _css_color(example.crop) if example else None
            colors[color] = ColorLook(color=color, body=body)
    return Looks(faces=list(faces.values()), colors=[colors[name] for name in sorted(colors)])


def _css_color(crop: bytes) -> str:
    return "#" + body_colors(face_in(crop)[None])[0, ::-1].tobytes().hex()


def face_picture(crop: bytes) -> bytes:
    """The top face alone, out of a picture that also holds what lay round it."""
    face = cv2.getRectSubPix(pixels_of(crop), (KEPT_FACE_PX,) * 2, (KEPT_PLACE.x, KEPT_PLACE.y))
    shown = cv2.resize(face, (SHOWN_PX, SHOWN_PX), interpolation=cv2.INTER_CUBIC)
    return encode_jpeg(shown, SHOWN_QUALITY)
