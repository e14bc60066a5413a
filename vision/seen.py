"""The arrays that pictures and the networks' answers come in."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rules.dice import Box, Reading, Square

Image = NDArray[np.uint8]
"""Height x width x 3, in BGR order."""

Floats = NDArray[np.float32]

Place = Square


@dataclass(frozen=True, kw_only=True)
class SeenDie(Reading):
    """For code that does not take a `Reading` yet."""

    box: Box

    @property
    def place(self) -> Square:
        return self.square
