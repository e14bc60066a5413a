"""Where in a picture to search for dice, when that is known."""

from typing import NamedTuple

from rules.dice import Box


class Focus(NamedTuple):
    side: float
    """About how wide the dice are, in pixels."""
    box: Box | None = None
    """None for the whole picture."""
