"""Cuts out the pictures of dice that a profile keeps, and opens them again."""

import functools

import cv2
import numpy as np

from rules.dice import Square
from vision.crops import crop
from vision.face_match import PATTERN_PX, Template, patterns_in
from vision.jpeg import decode_jpeg, encode_jpeg
from vision.profile import KEPT_PX, MAX_EXAMPLES, NEUTRAL, Bgr
from vision.seen import Image

# Sharper and wider than today's classifier needs, so that a later one can learn from it too.
KEPT_FACE_PX = 48
KEPT_PLACE = Square((KEPT_PX - 1) / 2, (KEPT_PX - 1) / 2, KEPT_FACE_PX)
JPEG_QUALITY = 92


def upright(image: Image, place: Square) -> Image:
    """The die at `place`, as it lies at KEPT_PLACE in a crop."""
    # Half as wide again as the crop leaves room to turn it.
    wide = KEPT_PX * 3 // 2
    reach = max(2, round(wide * place.side / KEPT_FACE_PX))
    around = cv2.getRectSubPix(image, (reach, reach), (place.x, place.y))
    method = cv2.INTER_AREA if reach > wide else cv2.INTER_CUBIC
    around = cv2.resize(around, (wide, wide), interpolation=method)
    turn = np.asarray(cv2.getRotationMatrix2D(((wide - 1) / 2,) * 2, place.angle, 1), np.float64)
    turn[:, 2] -= (wide - KEPT_PX) / 2
    return np.asarray(cv2.warpAffine(around, turn, (KEPT_PX,) * 2, flags=cv2.INTER_CUBIC), np.uint8)


def cut_out(image: Image, place: Square, white_gains: Bgr = NEUTRAL) -> bytes:
    """Balanced, so that it stays true when the tray is set up under another lamp."""
    return encode_jpeg(balanced(upright(image, place), white_gains), JPEG_QUALITY)


def balanced(image: Image, white_gains: Bgr) -> Image:
    if white_gains == NEUTRAL:
        return image
    return np.asarray(cv2.transform(image, np.diag(np.array(white_gains, float))), np.uint8)


def pixels_of(picture: bytes) -> Image:
    """`picture` is from `cut_out`."""
    pixels = decode_jpeg(picture)
    if pixels is None:
        raise ValueError("The picture of a die is damaged.")
    return pixels


def face_in(picture: bytes, place: Square = KEPT_PLACE) -> Image:
    """The part of a kept picture that is compared with other dice."""
    return crop(pixels_of(picture), place, PATTERN_PX)


@functools.lru_cache(2 * MAX_EXAMPLES)
def template_of(picture: bytes, place: Square = KEPT_PLACE, *, by_color: bool = False) -> Template:
    return Template(patterns_in(face_in(picture, place)[None], by_color=by_color)[0])
