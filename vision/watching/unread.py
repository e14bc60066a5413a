"""Finds what has the size of a die and is new in the tray, though the reader saw no die there."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from rules.dice import UNREAD, Doubt, Reading, Square
from vision.seen import Image
from vision.watching.floor import DIE_RADIUS, LEAST_WIDTH, SURROUND_RADIUS
from vision.watching.light import DETAIL_LEVELS, foreign, gaps_between
from vision.watching.reads import TrayRead, close_up
from vision.watching.thumbnail import Mask

# A large die with its shadow, in sides of the other dice.
MOST_WIDTH = 2.4
# Pips and numerals stand out by this much, out of 255. A shadow or a coin has nothing so fine.
MARK_LEVELS = 25
_WIDER_THAN_A_MARK = np.ones((7, 7), np.uint8)


def unread_things(
    now: TrayRead, before: TrayRead, dice: Sequence[Square], within: Mask, side: float
) -> Iterator[Reading]:
    """Such as a cocked die, or one of the floor's own color. `dice` are those accounted for."""
    thumbnail = now.thumbnail
    new = gaps_between(thumbnail.pixels, before.thumbnail.pixels) > DETAIL_LEVELS
    new &= within & ~thumbnail.discs(dice, DIE_RADIUS)
    # A hard shadow's corner would pass for a mark.
    shade = ~foreign(thumbnail.pixels, before.thumbnail.pixels)
    new &= ~(shade & thumbnail.discs(dice, SURROUND_RADIUS))
    joint = np.ones((round(side * thumbnail.scale / 4) * 2 + 1,) * 2, np.uint8)
    joined = cv2.morphologyEx(new.astype(np.uint8), cv2.MORPH_CLOSE, joint)
    for outline in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        center, size, _ = cv2.minAreaRect(outline)
        width = (max(size) + 1) / thumbnail.scale / side
        x, y = ((at + 0.5) / thumbnail.scale for at in center)
        place = Square(x, y, side)
        # What only just shows beyond a die is its shadow or its side.
        apart = all(place.sides_apart(die) > DIE_RADIUS + LEAST_WIDTH / 2 for die in dice)
        # And what only just shows at the picture's edge is a fingertip.
        inside = place.sides_from_edge(now.image.shape) > LEAST_WIDTH
        if not apart or not inside or not LEAST_WIDTH <= width <= MOST_WIDTH:
            continue
        if _marks(now.image, place) > _marks(before.image, place) + MARK_LEVELS:
            doubts = (Doubt.FACE, Doubt.COLOR, Doubt.DIE)
            yield Reading(UNREAD, confidence=0, doubts=doubts, square=place, box=place.box)


def _marks(image: Image, place: Square) -> int:
    """By how many levels the boldest fine mark on a face differs from its ground."""
    picture = close_up(image, place)
    light, dark = (
        cv2.morphologyEx(picture, kind, _WIDER_THAN_A_MARK)
        for kind in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT)
    )
    edge = len(picture) // 4
    return int(cv2.max(light, dark)[edge:-edge, edge:-edge].max())
