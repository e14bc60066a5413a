"""What is in the demo tray at one moment. Lengths are pixels of the frame."""

from dataclasses import dataclass

FRAME_SIZE = (960, 720)
"""Width and height."""
FLOOR = (70, 60, 890, 660)
"""Left, top, right and bottom of the felt."""
FLOOR_CORNERS = (
    (FLOOR[0], FLOOR[1]),
    (FLOOR[2], FLOOR[1]),
    (FLOOR[2], FLOOR[3]),
    (FLOOR[0], FLOOR[3]),
)
"""Clockwise from the top left."""
DIE_SIDE = 66
"""A 16 mm die in a 20 cm tray."""

# In the order of the sprite atlas's columns and rows. "other" is ivory.
FACES = ("1", "2", "3", "4", "5", "6", "charm")
COLORS = ("blue", "green", "red", "other", "purple", "teal", "orange")

Point = tuple[float, float]


@dataclass(frozen=True)
class DemoDie:
    """A die to throw. A face of `None` is left to chance."""

    face: str | None = None
    color: str = "other"
    cocked: bool = False


@dataclass(frozen=True)
class LyingDie:
    """A die in the tray. Its id is the demo's own: the watcher never sees it."""

    id: int
    face: str
    color: str
    cocked: bool
    x: float
    y: float
    angle: float
    """Degrees clockwise."""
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
