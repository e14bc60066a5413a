"""Reads a watched tray quickly: only where it differs from bare, and at its dice's size."""

from collections.abc import Sequence
from typing import Protocol

import cv2
import numpy as np

from rules.dice import Doubt, Reading
from vision.detector import Focus
from vision.seen import Image
from vision.watching.floor import DIE_RADIUS
from vision.watching.light import CHANGE_LEVELS, DETAIL_LEVELS, gaps_between
from vision.watching.memory import Memory
from vision.watching.reads import TrayRead
from vision.watching.thumbnail import LEAST_PIXELS, Mask, Thumbnail

# The networks need this many sides of a die's surroundings.
MARGIN_SIDES = 0.7
# One search finds dice that are this many times larger or smaller than expected as well as any.
SIZE_RATIO = 1.4


class ReadDice(Protocol):
    def __call__(self, image: Image, focus: Focus | None = None, /) -> Sequence[Reading]: ...


class Search:
    def __init__(self, read: ReadDice) -> None:
        self._read = read
        self._failed_on: Memory | None = None

    def read(self, image: Image, thumbnail: Thumbnail, memory: Memory | None) -> TrayRead:
        """Anything that the quick search does not account for gets the whole picture searched."""
        if memory and memory.floor and memory.side and memory is not self._failed_on:
            gaps = gaps_between(thumbnail.pixels, memory.floor.pixels)
            wanted = (gaps > DETAIL_LEVELS) | thumbnail.discs([d.square for d in memory.dice], 0.5)
            dice = self._read(image, _focus(wanted, thumbnail, memory.side, image))
            if _accounts_for(gaps > CHANGE_LEVELS, dice, thumbnail, memory.side):
                return TrayRead(image, thumbnail, dice)
            self._failed_on = memory
        return TrayRead(image, thumbnail, self._read(image))


def _focus(wanted: Mask, thumbnail: Thumbnail, side: float, image: Image) -> Focus:
    height, width = image.shape[:2]
    if not wanted.any():
        return Focus(side)
    x, y, across, down = (n / thumbnail.scale for n in cv2.boundingRect(wanted.astype(np.uint8)))
    margin = MARGIN_SIDES * side
    left, top = max(0, round(x - margin)), max(0, round(y - margin))
    right, bottom = min(width, round(x + across + margin)), min(height, round(y + down + margin))
    return Focus(side, (left, top, right, bottom))


def _accounts_for(
    objects: Mask, dice: Sequence[Reading], thumbnail: Thumbnail, side: float
) -> bool:
    """Whether the objects are all plainly dice of the expected size."""
    for die in dice:
        if Doubt.DIE in die.doubts or not 1 / SIZE_RATIO < die.square.side / side < SIZE_RATIO:
            return False
    others = objects & ~thumbnail.discs([die.square for die in dice], DIE_RADIUS)
    return bool(np.count_nonzero(others) < LEAST_PIXELS)
