"""A roll with the frame that it was read from."""

from typing import NamedTuple

from rules.dice import Roll
from vision.seen import Image


class PicturedRoll(NamedTuple):
    roll: Roll
    image: Image
