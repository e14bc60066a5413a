"""Dice, as every part of the program knows them.

A face and a color are plain names. Those below need no teaching; players may add any others.
"""

import math
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property, lru_cache

NUMBERS = ("1", "2", "3", "4", "5", "6")
CHARM = "charm"
"""An emblem in place of a number."""
BLANK = "blank"
FACES = (*NUMBERS, CHARM)
"""What a die of no known kind may show."""
UNREAD = ""
"""The face of a die for which the reader has no guess. It always comes with `Doubt.FACE`."""

OTHER = "other"
"""The color of a die whose color has no name."""


def one_line(name: str) -> str:
    """A name on one line, composed the same way whichever keyboard typed it."""
    visible = "".join(" " if unicodedata.category(c) == "Cc" else c for c in name)
    return " ".join(unicodedata.normalize("NFC", visible).split())


class Shape(StrEnum):
    D4 = "d4"
    D6 = "d6"
    D8 = "d8"
    D10 = "d10"
    PERCENT = "d%"
    D12 = "d12"
    D20 = "d20"

    @cached_property
    def faces(self) -> tuple[str, ...]:
        """As printed on a numbered die of this shape, from the lowest to the highest."""
        if self is Shape.PERCENT:
            return (*(str(tens) for tens in range(10, 100, 10)), "00")
        if self is Shape.D10:
            return tuple("1234567890")
        return tuple(str(number) for number in range(1, int(self[1:]) + 1))


PERCENTILE = (Shape.PERCENT, Shape.D10)


def add_up(numbers: Collection[tuple[Shape, int]]) -> int:
    """The total of dice. One d% with one d10 is read as a number from 1 to 100."""
    pair = sorted(die for die in numbers if die[0] in PERCENTILE)
    total = sum(number for _, number in numbers)
    match pair:
        case [(Shape.PERCENT, tens), (Shape.D10, units)]:
            return total - tens - units + (tens + units % 10 or 100)
    return total


class Trait(StrEnum):
    """What a color may stand for, whatever it is called."""

    BRAWN = "brawn"
    GUILE = "guile"
    REFLEXES = "reflexes"


COLORS: Mapping[str, Trait | None] = {
    "blue": Trait.BRAWN,
    "green": Trait.GUILE,
    "red": Trait.REFLEXES,
    OTHER: None,
}


@dataclass(frozen=True)
class Side:
    """One of a die's sides: the face that it shows, and what that counts as."""

    face: str
    number: int | None = None
    charm: bool = False
    """A charm's `number` is the one that it replaces, if that is known."""

    @classmethod
    @lru_cache(maxsize=256)
    def usual(cls, face: str, shape: Shape = Shape.D6) -> "Side":
        """What a face means when no kind says otherwise. A d10's 0 counts as 10."""
        if face not in shape.faces:
            return cls(face, charm=face == CHARM)
        return cls(face, 10 if face == "0" else int(face))


@dataclass(frozen=True)
class Kind:
    """A kind of die, such as Fate. It has as many sides as its shape, and a face may repeat."""

    name: str
    sides: tuple[Side, ...]

    @property
    def faces(self) -> tuple[str, ...]:
        """Each face once."""
        return tuple(dict.fromkeys(side.face for side in self.sides))

    @classmethod
    def with_symbol(cls, replaced: int, face: str = CHARM) -> "Kind":
        """A numbered die with a symbol, which counts as the charm, in place of one number."""
        symbol = Side(face, replaced, charm=True)
        sides = (symbol if side.number == replaced else side for side in NUMBERED.sides)
        return cls(f"{'symbol' if face == CHARM else face} on the {replaced}", tuple(sides))


NUMBERED = Kind("numbered", tuple(map(Side.usual, NUMBERS)))
SYMBOL_ON_SIX = Kind.with_symbol(6)
SYMBOL_ON_ONE = Kind.with_symbol(1)
FATE = Kind("Fate", 2 * (Side("plus", 1), Side("minus", -1), Side(BLANK, 0)))


@dataclass(frozen=True)
class Die:
    face: str
    color: str = OTHER
    kind: Kind | None = None
    """None where it is not known. A 3 alone does not say what is on the other sides."""
    shape: Shape = Shape.D6

    @property
    def name(self) -> str:
        """Such as "red 4", "7 (d8)" or, while it is unread, "red d8"."""
        if self.shape is Shape.D6:
            what = self.face or "die"
        else:
            what = f"{self.face} ({self.shape})" if self.face else self.shape
        return what if self.color == OTHER else f"{self.color} {what}"

    @property
    def side(self) -> Side:
        """The side that is up."""
        for side in self.kind.sides if self.kind else ():
            if side.face == self.face:
                return side
        return Side.usual(self.face, self.shape)


@dataclass(frozen=True)
class Vocabulary:
    """The kinds and colors that players have taught, beside those that need no teaching."""

    kinds: tuple[Kind, ...] = ()
    colors: Mapping[str, Trait | None] = field(default_factory=lambda: dict(COLORS))
    other_faces: tuple[str, ...] = ()
    """Taught faces that belong to no kind."""

    @property
    def faces(self) -> tuple[str, ...]:
        of_kinds = (face for kind in self.kinds for face in kind.faces)
        return tuple(dict.fromkeys([*FACES, *of_kinds, *self.other_faces]))

    def faces_of(self, shape: Shape) -> tuple[str, ...]:
        """Only d6s are taught."""
        return self.faces if shape is Shape.D6 else shape.faces

    def kind_with(self, face: str) -> Kind | None:
        """The first kind that has this face, unless any die may show it."""
        taught = (kind for kind in self.kinds if face in kind.faces)
        return None if face in FACES else next(taught, None)

    def turned(self, die: Die, face: str) -> Die:
        """The die with another face up. It keeps its kind if that has the face."""
        keeps_kind = die.kind is not None and face in die.kind.faces
        taught = self.kind_with(face) if die.shape is Shape.D6 else None
        return Die(face, die.color, die.kind if keeps_kind else taught, die.shape)


UNTAUGHT = Vocabulary()


Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""


@dataclass(frozen=True)
class Square:
    """Where a die's top face lies in a picture: its center and the length of a side, in pixels."""

    x: float = 0.0
    y: float = 0.0
    side: float = 0.0
    angle: float = 0.0
    """Degrees clockwise. A square looks the same every 90."""

    @property
    def box(self) -> Box:
        turn = math.radians(self.angle)
        reach = self.side * (abs(math.cos(turn)) + abs(math.sin(turn))) / 2
        return (
            round(self.x - reach),
            round(self.y - reach),
            round(self.x + reach),
            round(self.y + reach),
        )

    def scaled(self, scale: float) -> "Square":
        return Square(self.x * scale, self.y * scale, self.side * scale, self.angle)

    def sides_from_edge(self, shape: tuple[int, ...]) -> float:
        """How far its center lies inside a picture of this shape."""
        height, width = shape[:2]
        return min(self.x, self.y, width - self.x, height - self.y) / self.side

    def distance_to(self, other: "Square") -> float:
        return math.hypot(self.x - other.x, self.y - other.y)

    def sides_apart(self, other: "Square") -> float:
        """The distance between their centers, in sides of the larger."""
        return self.distance_to(other) / max(self.side, other.side)


class Doubt(StrEnum):
    """What a reading is unsure of. `DIE` means that it may be no die at all."""

    FACE = "face"
    COLOR = "color"
    COCKED = "cocked"
    DIE = "die"

    # Programs print a die's doubts, and know them as strings.
    __repr__ = str.__repr__


class Motion(StrEnum):
    """What happened to a die since the tray was last at rest."""

    THROWN = "thrown"
    LYING = "lying"
    MOVED = "moved"
    """Knocked, nudged or turned by hand. It keeps its tray id, whatever it shows now."""
    UNCLEAR = "unclear"
    """Thrown or moved: ask. It keeps the tray id of the die that it may be, if there is one."""


@dataclass(frozen=True, kw_only=True)
class Reading(Die):
    """One die as it was seen or typed."""

    confidence: float = 1.0
    """The chance that this is a die and that its face and color are right."""
    doubts: tuple[Doubt, ...] = ()
    runner_up_face: str | None = None
    """The next likeliest face, when the face is in doubt."""
    runner_up_color: str | None = None
    unconfirmed: bool = False
    """It looks like a symbol, but like none that the players have confirmed."""
    design: int | None = None
    """New symbols of one roll that look the same share this, and so share one answer."""
    square: Square = Square()
    """Empty for a typed die."""
    box: Box | None = None
    """Bounds the top face, within the picture. None for a typed die."""
    motion: Motion = Motion.THROWN
    tray_id: str | None = None
    """Follows a die while it stays in the tray, and is never used for another, even after a
    restart. A die thrown again may keep it or get a new one. Photos and typed dice have none."""

    @property
    def die(self) -> Die:
        return Die(self.face, self.color, self.kind, self.shape)

    @property
    def sure(self) -> bool:
        return not self.doubts

    @property
    def may_be_new_symbol(self) -> bool:
        """Unconfirmed, or a symbol that only looks a little like a taught face."""
        guessed = Doubt.FACE in self.doubts and self.face not in FACES
        return self.unconfirmed or (guessed and self.runner_up_face == CHARM)

    def __str__(self) -> str:
        """Such as "red 4", or "blue charm (unsure: face and color)"."""
        return self.name if self.sure else f"{self.name} (unsure: {' and '.join(self.doubts)})"

    def __repr__(self) -> str:
        return f"<Reading {self} at {self.box}>" if self.box else f"<Reading {self}>"

    def to_json(self) -> dict[str, object]:
        """The DIE of the command line and the API."""
        return {
            "box": list(self.box) if self.box else None,
            "shape": self.shape.value,
            "face": self.face,
            "color": self.color,
            "confidence": round(self.confidence, 4),
            "sure": self.sure,
            "doubts": [doubt.value for doubt in self.doubts],
            "runner_up": {"face": self.runner_up_face, "color": self.runner_up_color},
        }


class Source(StrEnum):
    CAMERA = "camera"
    PHOTO = "photo"
    TYPED = "typed"
    SIMULATED = "simulated"
    VIDEO = "video"


@dataclass(frozen=True, kw_only=True)
class Roll:
    """The tray at rest, compared with its last rest; or a photo, or typed dice.

    A reroll is an id in `taken_out` and a thrown die, in one roll or in two that follow each other.
    """

    dice: tuple[Reading, ...]
    """Every die in the tray, thrown or not, left to right."""
    taken_out: tuple[str, ...] = ()
    """The tray ids that left since the last roll."""
    time: float = 0.0
    """Seconds on the frames' clock at which this was decided."""
    id: str = ""
    """Given by the station, and never used twice. A roll that is handed in again counts once."""
    source: Source = Source.CAMERA
    picture_id: str | None = None
    picture_size: tuple[int, int] | None = None
    """Width and height."""

    @property
    def thrown(self) -> tuple[Reading, ...]:
        return tuple(die for die in self.dice if die.motion is Motion.THROWN)

    @property
    def unclear(self) -> tuple[Reading, ...]:
        return tuple(die for die in self.dice if die.motion is Motion.UNCLEAR)

    @property
    def is_throw(self) -> bool:
        """False when dice were only moved, taken out or found lying: news, but nothing to count."""
        return any(die.motion in (Motion.THROWN, Motion.UNCLEAR) for die in self.dice)
