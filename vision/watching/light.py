"""Compares thumbnails whatever the light, the exposure and the white balance."""

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.seen import Floats, Image
from vision.watching.thumbnail import Mask

# Automatic exposure and lamps scale a color by no more than this. A hand that fills the frame does.
LIGHT_GAINS = (0.6, 1.6)
# A shadow darkens a surface to no less than this share, and keeps its hue.
DEEPEST_SHADOW = 0.35
# Differences, out of 255: a sensor's noise, the faintest detail of a die, and a plain change, which
# neither compression nor the soft edge of a shadow makes.
NOISE_LEVELS = 6
DETAIL_LEVELS = 10
CHANGE_LEVELS = 16
# Bright colors may differ by this share of their brightness besides.
ALIKE_SHARE = 0.1
# Correlation survives a change of light. A patch that has turned or changed falls well below this.
SAME_CORRELATION = 0.8
# Shading wider than this is light, not an object.
SHADING_PX = 9

_CHANNEL_SUM = np.ones(3, np.float32)


def relit(reference: Image, pixels: Image) -> Image:
    """`reference` as it would look in the light of `pixels`."""
    sample = np.s_[::8, ::8]
    ratios = (pixels[sample] + np.float32(1)) / (reference[sample] + np.float32(1))
    gains = np.sort(ratios.reshape(-1, 3), axis=0)[ratios.size // 6].clip(*LIGHT_GAINS)
    return np.asarray(cv2.transform(reference, np.diag(gains)), np.uint8)


def largest(levels: MatLike) -> Image:
    """Of each pixel's three colors."""
    blue, green, red = cv2.split(levels)
    return np.asarray(cv2.max(cv2.max(blue, green), red), np.uint8)


def differs(pixels: Image, reference: Image) -> Mask:
    """Where the picture is not the reference, if only by a shadow."""
    allowed = cv2.convertScaleAbs(reference, alpha=ALIKE_SHARE, beta=CHANGE_LEVELS / 2)
    return largest(cv2.subtract(cv2.absdiff(pixels, reference), allowed)) > 0


def foreign(pixels: Image, reference: Image) -> Mask:
    """Where the picture is something other than the reference, lit or in shadow."""
    seen, known = pixels.astype(np.float32), reference.astype(np.float32)
    power = (known * known) @ _CHANNEL_SUM + 1
    overlap = (seen * known) @ _CHANNEL_SUM
    light = np.clip(overlap / power, DEEPEST_SHADOW, 1 + ALIKE_SHARE)
    seen_power = (seen * seen) @ _CHANNEL_SUM
    stray_power = seen_power - 2 * light * overlap + light * light * power
    return np.asarray(stray_power > (CHANGE_LEVELS + ALIKE_SHARE * np.sqrt(seen_power)) ** 2)


def difference(patches: Image | Floats, patch: Image | Floats) -> Floats:
    """The mean difference in levels from `patch`, of one patch or of each in a stack."""
    gaps = np.abs(patches.astype(np.float32) - patch)
    return np.asarray(gaps.mean(axis=(-3, -2, -1)), np.float32)


def difference_in_shade(patches: Image, patch: Image) -> Floats:
    """Likewise, with `patch` in whatever shade fits each best."""
    lit = patch.astype(np.float32)
    light = (patches * lit).sum(axis=(-3, -2, -1), keepdims=True) / ((lit * lit).sum() + 1)
    return difference(patches, lit * np.clip(light, DEEPEST_SHADOW, 1 + ALIKE_SHARE))


def detail_of(pixels: Image) -> Image:
    """The picture less its shading, about mid-gray."""
    sharp = cv2.GaussianBlur(pixels, (3, 3), 0)
    shading = cv2.blur(pixels, (SHADING_PX, SHADING_PX))
    return np.asarray(cv2.addWeighted(sharp, 1, shading, -1, 128), np.uint8)


def gaps_between(pixels: Image, reference: Image) -> Image:
    """How far each pixel is from the reference both in level and in detail, as a shadow is not."""
    lit = relit(reference, pixels)
    in_detail = cv2.absdiff(detail_of(pixels), detail_of(lit))
    return largest(cv2.min(cv2.absdiff(pixels, lit), in_detail))
