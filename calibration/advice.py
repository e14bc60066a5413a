"""Says in plain words what would make a tray easier to read."""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from rules.dice import Square
from vision.examples import KEPT_FACE_PX, upright
from vision.profile import KEPT_PX
from vision.seen import Floats, Image

TOO_DARK = "The tray is too dark. Add a lamp, or bring one closer."
GLARE = "There is glare in the tray. Move the lamp to one side, or soften it with a shade."
BLURRED = "The dice are blurred. Focus the camera, wipe its lens, or move it a little further up."
TOO_SMALL = "The dice are small in the picture. Move the camera closer, until the tray fills it."
SHAKING = "The camera is shaking. Tighten its mount, or fix it to something steadier."

# Out of 255. On any die, either the ink or the body is bright.
DARKEST_HIGHLIGHT = 80
# A Pi camera that needs this gain is noisy, however bright its picture looks.
MOST_GAIN = 8
# Out of 255, in every color. Pips are lost in such a patch, if it is over this share of the floor.
GLARE_LEVEL = 248
GLARE_SHARE = 0.01
# The width of an edge of ink, in sides. Sharp ones are near 0.05, and a soft webcam is at 0.07.
WIDEST_EDGE_SIDES = 0.095
# Some room above the 32 px from which dice are read.
SMALLEST_DIE_PX = 40
# A swing must pass both of these. The first is more than noise gives.
SHAKE_PX = 1.0
SHAKE_SIDES = 0.025

_FACE = (slice((KEPT_PX - KEPT_FACE_PX) // 2, (KEPT_PX + KEPT_FACE_PX) // 2),) * 2


def floor_mask(floor: Floats, shape: tuple[int, ...]) -> Image:
    mask = np.zeros(shape[:2], np.uint8)
    cv2.fillPoly(mask, [floor.round().astype(np.int32)], 255)
    return mask


def advise(
    frame: Image,
    later: Iterable[Image],
    floor: Floats,
    dice: Sequence[Square],
    gain: float | None = None,
) -> list[str]:
    """The `later` frames show the same still dice. `floor` is the tray's outline in pixels."""
    bare = floor_mask(floor, frame.shape)
    for die in dice:
        cv2.circle(bare, (round(die.x), round(die.y)), round(die.side), 0, cv2.FILLED)
    glaring = cv2.bitwise_and(cv2.inRange(frame, np.full(3, GLARE_LEVEL), np.full(3, 255)), bare)
    faces = [upright(frame, die)[_FACE] for die in dice]
    highlight = np.median([np.percentile(part.max(axis=2), 98) for part in faces or [frame]])
    faults = {
        TOO_DARK: highlight < DARKEST_HIGHLIGHT or (gain or 0) >= MOST_GAIN,
        GLARE: np.count_nonzero(glaring) > GLARE_SHARE * np.count_nonzero(bare),
    }
    if dice:
        side = np.median([die.side for die in dice])
        swing = max((_shift_px(frame, other, dice) for other in later), default=0)
        faults[TOO_SMALL] = side < SMALLEST_DIE_PX
        faults[BLURRED] = np.median([_edge_sides(face) for face in faces]) > WIDEST_EDGE_SIDES
        faults[SHAKING] = swing > max(SHAKE_PX, SHAKE_SIDES * side)
    return [sentence for sentence, found in faults.items() if found]


def _edge_sides(face: Image) -> float:
    """A face's contrast over its steepest slope, in the color that has most contrast."""
    contrasts = np.ptp(np.percentile(face, [2, 98], axis=(0, 1)), axis=0)
    slopes = np.hypot(*np.gradient(face[..., contrasts.argmax()].astype(float)))
    return float(contrasts.max() / (np.percentile(slopes, 98) + 1e-6) / KEPT_FACE_PX)


def _shift_px(frame: Image, other: Image, dice: Sequence[Square]) -> float:
    """How far the dice seem to have moved between two frames."""

    def shift(die: Square) -> float:
        size, middle = (2 * math.ceil(die.side),) * 2, (round(die.x), round(die.y))
        window = cv2.createHanningWindow(size, cv2.CV_32F)
        before, after = (
            cv2.getRectSubPix(image, size, middle).sum(axis=2, dtype=np.float32) * window
            for image in (frame, other)
        )
        return math.hypot(*cv2.phaseCorrelate(before, after)[0])

    return float(np.median([shift(die) for die in dice]))
