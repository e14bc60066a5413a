"""A die as far as a lesson has got with it: its pictures, and what players have said of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from calibration.errors import CalibrationError, OutdatedError
from calibration.scene import new_id
from calibration.teaching import Crop
from rules.dice import BLANK, CHARM, FATE, NUMBERED, NUMBERS, Kind, Side, Trait, one_line
from vision.profile import DEFAULT_SET, SIDES

# What fits on a die's key and in a sentence.
MAX_TYPED_LENGTH = 40

Typed = Annotated[str, Field(max_length=MAX_TYPED_LENGTH)]
Pattern = Literal["own", "numbered", "fate"]
"""Whether a die's faces are all its own, or those of a ready-made kind."""
READY_MADE: dict[Pattern, Kind] = {"numbered": NUMBERED, "fate": FATE}


def color_name(typed: str) -> str | None:
    return one_line(typed).lower() or None


@dataclass
class FaceGroup:
    """Pictures that look alike. Groups with the same name are one face, as the first has it."""

    name: str = ""
    """As typed."""
    number: int | None = None
    charm: bool = False
    repeats: int = 1
    suggested: bool = False
    """All this is the reader's guess, which no player has touched."""
    id: str = field(default_factory=new_id)


@dataclass
class ColorGroup:
    name: str = ""
    """As typed. With none, nothing is taught of these dice's color."""
    trait: Trait | None = None
    suggested: bool = False
    id: str = field(default_factory=new_id)

    @property
    def color(self) -> str | None:
        return color_name(self.name)


@dataclass
class FacePicture:
    crop: Crop
    face: FaceGroup
    color: ColorGroup
    read_number: str | None = None
    """The number that the reader was sure of, if any."""
    id: str = field(default_factory=new_id)


Item = TypeVar("Item", FaceGroup, ColorGroup, FacePicture)


@dataclass
class DieDraft:
    name: str = ""
    set_name: str = DEFAULT_SET
    pattern: Pattern = "own"
    pictures: list[FacePicture] = field(default_factory=list)
    """A face is shown by the first of its own."""

    def __post_init__(self) -> None:
        # A draft that was stored comes back with a copy of each group in each of its pictures.
        faces, colors = (
            {each.id: each for each in self.faces},
            {each.id: each for each in self.colors},
        )
        for picture in self.pictures:
            picture.face, picture.color = faces[picture.face.id], colors[picture.color.id]

    @property
    def faces(self) -> list[FaceGroup]:
        return list({picture.face.id: picture.face for picture in self.pictures}.values())

    @property
    def colors(self) -> list[ColorGroup]:
        return list({picture.color.id: picture.color for picture in self.pictures}.values())

    def face_of(self, group: FaceGroup) -> str | None:
        """None until it has a name that this die can have."""
        face = one_line(group.name).lower()
        return face if face and (self.pattern != "fate" or face in FATE.faces) else None

    def ready_made_sides(self, face: str | None) -> list[Side]:
        kind = READY_MADE.get(self.pattern)
        return [side for side in kind.sides if side.face == face] if kind else []

    def sides(self) -> list[Side]:
        """Those that have been named, and on a numbered die the numbers that they leave."""
        named: dict[str, list[Side]] = {}
        for group in self.faces:
            if face := self.face_of(group):
                repeats = group.repeats if self.pattern == "own" else 1
                usual = self.ready_made_sides(face)
                named.setdefault(face, usual or [_side(face, group)] * repeats)
        sides = [side for each in named.values() for side in each]
        if self.pattern != "numbered":
            return sides
        replaced = {side.number for side in sides}
        sides += [side for side in NUMBERED.sides if side.number not in replaced]
        return sorted(sides, key=lambda side: side.number or 0)

    def unfinished(self) -> str | None:
        """The next thing to do before the die can be saved."""
        sides = self.sides()
        if not self.pictures:
            return "Throw the die, or add photos of its faces."
        if len(sides) > SIDES:
            return self._too_many(sides)
        if not all(map(self.face_of, self.faces)):
            return "Name each face, and remove any picture that is not of this die."
        if self.pattern == "fate":
            # A blank is known by having no print, so it needs no picture.
            seen = {BLANK, *(side.face for side in sides)}
            if missing := [face for face in FATE.faces if face not in seen]:
                return f"Still to come up: {' and '.join(missing)}."
        elif len(sides) < SIDES:
            return (
                f"{len(sides)} of the six sides are known. Show the tray the other faces, "
                "or say which faces are on more than one side."
            )
        return None if one_line(self.name) else "Give the die a name."

    def kind(self) -> Kind:
        if unfinished := self.unfinished():
            raise CalibrationError(unfinished)
        sides = FATE.sides if self.pattern == "fate" else tuple(self.sides())
        return Kind(one_line(self.name), sides)

    def _too_many(self, sides: Sequence[Side]) -> str:
        if self.pattern == "numbered":
            return (
                "That makes a seventh face. Say which number each symbol replaces, "
                "and remove any picture of that number."
            )
        if len(set(sides)) > SIDES:
            return (
                "That makes a seventh face. Give pictures of the same face the same name, "
                "or remove those of another die."
            )
        return f"That makes {len(sides)} sides. Lower the number of sides that a face is on."


def _side(face: str, group: FaceGroup) -> Side:
    if face in NUMBERS:
        return Side.usual(face)
    return Side(face, group.number, charm=group.charm or face == CHARM)


def find(items: Sequence[Item], item_id: str) -> Item:
    for item in items:
        if item.id == item_id:
            return item
    raise OutdatedError("That picture has been moved or removed: look, and tap again.")
