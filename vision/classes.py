"""The classifier's classes, in the order of its outputs. Players' own names are no part of them."""

import json
from pathlib import Path

from rules.dice import Color, Face

_CLASSES = json.loads((Path(__file__).parent / "models" / "classes.json").read_bytes())
FACES = tuple(Face(name) for name in _CLASSES["faces"])
COLORS = tuple(Color(name) for name in _CLASSES["colors"])
