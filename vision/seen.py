"""The typed results at the networks' edge."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rules.dice import Color, Doubt, Face

Image = NDArray[np.uint8]
"""Height x width x 3, in BGR order."""

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Place:
    """Where a die's top face lies, as a square in pixels."""

    x: float
    y: float
    side: float
    angle: float = 0.0
    """Degrees clockwise. A square looks the same every 90."""

    @property
    def box(self) -> tuple[int, int, int, int]:
        """Left, top, right and bottom."""
        turn = math.radians(self.angle)
        reach = self.side * (abs(math.cos(turn)) + abs(math.sin(turn))) / 2
        return (
            round(self.x - reach),
            round(self.y - reach),
            round(self.x + reach),
            round(self.y + reach),
        )

    def sides_from_edge(self, shape: tuple[int, ...]) -> float:
        """How far its center lies inside a picture of this shape."""
        height, width = shape[:2]
        return min(self.x, self.y, width - self.x, height - self.y) / self.side

    def distance_to(self, other: "Place") -> float:
        return math.hypot(self.x - other.x, self.y - other.y)


@dataclass(frozen=True)
class SeenDie:
    """One die as the reader saw it."""

    place: Place
    box: tuple[int, int, int, int]
    """Bounds the top face, within the image."""
    face: Face
    color: Color
    confidence: float
    """The chance that this is a die and that its face and color are right."""
    doubts: tuple[Doubt, ...] = ()
    runner_up_face: Face | None = None
    """The next likeliest face, when the face is in doubt."""
    runner_up_color: Color | None = None
    """The next likeliest color, when the color is in doubt."""

    @property
    def sure(self) -> bool:
        return not self.doubts

    def to_json(self) -> dict[str, object]:
        """The DIE of the command-line contract."""
        return {
            "box": list(self.box),
            "face": self.face.value,
            "color": self.color.value,
            "confidence": round(self.confidence, 4),
            "sure": self.sure,
            "doubts": [doubt.value for doubt in self.doubts],
            "runner_up": {"face": self.runner_up_face, "color": self.runner_up_color},
        }
