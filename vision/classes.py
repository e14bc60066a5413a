"""The networks' classes, in the order of their outputs. Players' own names are no part of them."""

import json
from pathlib import Path

from rules.dice import Shape

_CLASSES = json.loads((Path(__file__).parent / "models" / "classes.json").read_bytes())
FACES: tuple[str, ...] = tuple(_CLASSES["faces"])
COLORS: tuple[str, ...] = tuple(_CLASSES["colors"])
SHAPES = tuple(map(Shape, _CLASSES["shapes"]))
D6 = SHAPES.index(Shape.D6)
NUMERALS: tuple[str, ...] = tuple(_CLASSES["numerals"])
"""What the other shapes may show."""
SYMBOL = "symbol"
