"""Judges pictures of dice before they are taught: which are alike, and which are too poor."""

import functools
from collections.abc import Callable, Sequence
from itertools import combinations

import cv2
import numpy as np

from calibration.errors import CalibrationError
from rules.dice import BLANK, NUMBERS, OTHER
from vision.crops import CROP_PX, FACE_PX
from vision.crops import crop as network_crop
from vision.examples import KEPT_PLACE, face_in, pixels_of, template_of
from vision.face_match import Gallery, Template
from vision.profile import MAX_EXAMPLES, Example
from vision.seen import Floats
from vision.shades import SAME_SHADE, SHADE_LEAD, distances, shades_in

# Pictures that match this well are taken to show one face.
SAME_FACE = 0.85
# Two faces that match this well would be asked about at most throws.
TWIN_FACES = 0.91
# The side of a top face: two fifths of the width at which faces are compared.
LEAST_SIDE_PX = 14
# Real dice measure 0.22 or more. Blurred to this, a face no longer surely matches itself.
LEAST_SHARPNESS = 0.17
# Levels out of 255 by which print stands out from what lies round it.
LEAST_INK = 14
# Two colors are too close when this share of either's examples could be taken for the other.
CONFUSED_SHARE = 0.25

_SIDES_OUT = np.hypot(*(np.indices((CROP_PX, CROP_PX)) - (CROP_PX - 1) / 2)) / FACE_PX


def _pixels(picture: bytes) -> Floats:
    return network_crop(pixels_of(picture), KEPT_PLACE).astype(np.float32)


def _shades(pictures: Sequence[bytes]) -> Floats:
    return shades_in(np.array([face_in(picture) for picture in pictures]))


def _template(picture: bytes) -> Template:
    # Spelled as the reader spells it, so that both find it in the one cache.
    return template_of(picture, by_color=False)


def _matches(gallery: Gallery, picture: bytes) -> list[tuple[int, float]]:
    return gallery.likeliest(_template(picture).pattern[None])[0]


@functools.lru_cache(MAX_EXAMPLES)
def looks_blank(crop: bytes) -> bool:
    """`crop`, here and below, is from `vision.examples.cut_out`."""
    return _ink(crop) < LEAST_INK


def _ink(crop: bytes) -> float:
    pixels = _pixels(crop)
    detail = cv2.GaussianBlur(pixels, (0, 0), 1) - cv2.GaussianBlur(pixels, (0, 0), 3)
    return float(np.quantile(abs(detail[_SIDES_OUT < 0.33]).max(axis=1), 0.95))


def check_picture(crop: bytes, side_px: float) -> None:
    """Raises `CalibrationError` if nothing could be learned from it."""
    if side_px < LEAST_SIDE_PX:
        raise CalibrationError(
            f"The die is too small to learn from, at {side_px:.0f} pixels wide where "
            f"{LEAST_SIDE_PX} are needed: bring the camera closer."
        )
    if _sharpness(crop) < LEAST_SHARPNESS:
        raise CalibrationError(
            "The die is too blurred to learn from: focus the camera, add light, and hold it still."
        )


def _sharpness(crop: bytes) -> float:
    """The share of its steepest edges that a slight blur takes away. A blank die has edges too."""
    pixels = _pixels(crop)

    def steepness(sigma: float) -> float:
        blurred = cv2.GaussianBlur(pixels, (0, 0), sigma)
        slopes = np.hypot(*np.gradient(blurred, axis=(0, 1))).max(axis=2)
        return float(np.quantile(slopes[_SIDES_OUT < 0.65], 0.97))

    return 1 - steepness(1.6) / max(steepness(0.7), 1e-6)


def same_face_as(crop: bytes, others: Sequence[bytes]) -> int | None:
    """The position of the picture that most surely shows its face. In doubt, None."""
    alike = [at for at, other in enumerate(others) if looks_blank(other) == looks_blank(crop)]
    if looks_blank(crop):
        return alike[0] if alike else None
    matches = _matches(Gallery([_template(others[at]) for at in alike], alike), crop)
    return alike[matches[0][0]] if matches and matches[0][1] >= SAME_FACE else None


def same_color_as(crop: bytes, others: Sequence[bytes]) -> int | None:
    """The position of the picture whose die is most surely of its color. In doubt, None."""
    shades = _shades([crop, *others])
    apart = distances(shades[1:], shades[0])
    return int(apart.argmin()) if others and apart.min() <= SAME_SHADE else None


def grouped(
    crops: Sequence[bytes], same_as: Callable[[bytes, Sequence[bytes]], int | None]
) -> list[list[int]]:
    """The positions of like pictures. A further one never changes the groups of the others."""
    first_of: list[int] = []
    for at, crop in enumerate(crops):
        like = same_as(crop, crops[:at])
        first_of.append(at if like is None else first_of[like])
    return [
        [at for at, its in enumerate(first_of) if its == first] for first in sorted({*first_of})
    ]


def face_warnings(examples: Sequence[Example]) -> list[str]:
    """A sentence for each two faces that cannot be told apart."""
    printed = [each for each in examples if each.face not in (None, BLANK) and not each.is_numeral]
    names = [str(each.face) for each in printed]
    gallery = Gallery([_template(each.crop) for each in printed], names)
    twins = {
        tuple(sorted((name, names[other])))
        for name, example in zip(names, printed, strict=True)
        for other, score in _matches(gallery, example.crop)
        # The pips of a 4 match those of a 5, but the network tells numbers apart.
        if names[other] != name and score >= TWIN_FACES and not {name, names[other]} <= {*NUMBERS}
    }
    return [
        f"The faces “{one}” and “{other}” cannot be told apart, whichever way up they lie: "
        "give them one name, or teach them from sharper pictures."
        for one, other in sorted(twins)
    ]


def color_warnings(examples: Sequence[Example], about: str | None = None) -> list[str]:
    """A sentence for each two colors that cannot be told apart, or only those `about` one."""
    shades = {
        color: _shades([example.crop for example in examples if example.color == color])
        for color in sorted({example.color for example in examples if example.color})
    }
    return [
        f"Dice taught as {_called(one)} and as {_called(other)} look too alike, so the tray will "
        "ask about them or mix them up. Use dice that differ more, or forget any that were "
        "taught wrongly."
        for one, other in combinations(shades, 2)
        if about in (None, one, other)
        if _confused(shades[one], shades[other]) or _confused(shades[other], shades[one])
    ]


def _called(color: str) -> str:
    return "another color" if color == OTHER else color


def _confused(own: Floats, others: Floats) -> bool:
    """Whether many of these shades are about as close to the others as to their own kind."""
    to_own = (distances(own, own[:, None]) + np.eye(len(own))).min(axis=1) if len(own) > 1 else 0
    to_others = distances(others, own[:, None]).min(axis=1)
    confused = (to_others <= SAME_SHADE) & (to_others - to_own < SHADE_LEAD)
    return bool(confused.mean() >= CONFUSED_SHARE)
