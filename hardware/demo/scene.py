"""What is in the demo tray at one moment. Lengths are pixels of the frame."""

from dataclasses import dataclass, field
from typing import Literal

FRAME_SIZE = (960, 720)
"""Width and height."""
CENTER = (FRAME_SIZE[0] / 2, FRAME_SIZE[1] / 2)
FLOOR = (70, 60, 890, 660)
"""Left, top, right and bottom of the felt."""
DIE_SIDE = 66
"""A 16 mm die in a 20 cm tray."""

FACES = ("1", "2", "3", "4", "5", "6", "charm")
"""Those that the reader knows untaught. The charm is a clover."""
SYMBOLS = ("swords", "bolt", "crown", "moon", "anchor", "heart")
# "other" is ivory.
COLORS = ("blue", "green", "red", "other", "purple", "teal", "orange")

KINDS: dict[str, tuple[str, ...]] = {
    "clover on the 6": ("1", "2", "3", "4", "5", "charm"),
    "clover on the 1": ("charm", "2", "3", "4", "5", "6"),
    "skull on the 1": ("skull", "2", "3", "4", "5", "6"),
    "numbered": FACES[:6],
    "symbols": SYMBOLS,
    "Fate": 2 * ("plus", "minus", "blank"),
}
"""The sides that chance picks from."""
SHAPES = {
    **{f"d{sides}": tuple(map(str, range(1, sides + 1))) for sides in (4, 8, 12, 20)},
    "d10": tuple("1234567890"),
    "d%": tuple(f"{tens}0" for tens in "1234567890"),
}
"""The faces of those that are not d6s, and so have no kind."""

Point = tuple[float, float]


@dataclass(frozen=True)
class DemoDie:
    """A die to throw. A face of `None` is left to chance."""

    face: str | None = None
    color: str = "other"
    cocked: bool = False
    kind: str = "clover on the 6"
    shape: Literal["d4", "d6", "d8", "d10", "d%", "d12", "d20"] = "d6"

    @property
    def sides(self) -> tuple[str, ...]:
        return SHAPES.get(self.shape) or KINDS[self.kind]


@dataclass(frozen=True, kw_only=True)
class LyingDie(DemoDie):
    """A die in the tray. Its id is the demo's own: the watcher never sees it."""

    id: int
    face: str = field()  # Chance has had its turn, so there is no default.
    x: float
    y: float
    angle: float
    """Degrees clockwise."""
    side: int = DIE_SIDE
    smear: Point = (0.0, 0.0)
    """How far it travels while the shutter is open."""


@dataclass(frozen=True)
class Scene:
    dice: tuple[LyingDie, ...] = ()
    hand: Point | None = None
    """Where the palm is."""
    paper: bool = False
    light: tuple[float, float, float] = (1.0, 1.0, 1.0)
    """Blue, green and red, as shares of the usual light."""
