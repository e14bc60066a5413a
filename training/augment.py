"""Cheap changes that make a picture new each time that it is shown."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from torch import Tensor

from rules.dice import Square
from training.render.chance import Random, happens, log_uniform, pick
from vision.crops import CROP_PX
from vision.seen import Image

# Pictures taken with the white balance off, and the logs of the strongest gains: those of a
# household lamp under a daylight setting, and of what a colored floor does to a webcam.
CAST_SHARE = 0.35
MOST_WARMTH = 0.22
MOST_TINT = 0.17
# Pictures whose middle tones are darkened, as a dim room shows a clear die with bright pips.
MURKY_SHARE = 0.04
# Pictures with a steep tone curve, under which the shaded parts of orange and copper turn red.
HARSH_SHARE = 0.1
# Pictures so dim that the camera has given up much of their color.
DIM_SHARE = 0.035
_WARM, _GREEN = np.array([[-1, 0, 1], [0, 1, 0]]).reshape(2, 3, 1, 1)


def to_pixels(images: Sequence[Image]) -> Tensor:
    return torch.from_numpy(np.stack(images)).permute(0, 3, 1, 2).float()


def vary_exposure(rng: Random, pixels: Tensor) -> Tensor:
    """Brightness, contrast and white balance. A die keeps its color's name under any lamp."""
    each = (len(pixels), 1, 1, 1)
    gains = np.exp(rng.normal(0, 0.15, each) + rng.normal(0, 0.025, (len(pixels), 3, 1, 1)))
    warmth, tint = rng.uniform(-1, 1, (2, *each)) * (rng.random(each) < CAST_SHARE)
    cast = warmth * MOST_WARMTH * _WARM + tint * abs(tint) * MOST_TINT * _GREEN
    gains *= np.exp(cast - cast.max(axis=1, keepdims=True) / 2)
    murky = rng.random(len(pixels)) < MURKY_SHARE
    black = rng.normal(0, 5, each) + rng.uniform(0, 18, each) * murky.reshape(each)
    pixels = pixels * torch.tensor(gains).float()
    for index in np.flatnonzero(murky).tolist():
        pixels[index] *= (pixels[index].amax(dim=0) / 255) ** rng.uniform(0.2, 0.9)
    for index in np.flatnonzero(rng.random(len(pixels)) < HARSH_SHARE).tolist():
        pivot = rng.uniform(90, 220)
        pixels[index] = pivot * (pixels[index] / pivot) ** rng.uniform(1.15, 2)
    for index in np.flatnonzero(rng.random(len(pixels)) < DIM_SHARE).tolist():
        faded = pixels[index].lerp(pixels[index].mean(dim=0), rng.uniform(0.2, 0.85))
        pixels[index] = faded * rng.uniform(0.2, 0.5)
    return (pixels + torch.tensor(black).float()).clamp_(0, 255)


def wear(rng: Random, image: Image, *, recolor: bool) -> Image:
    """More variety for real photos, of which there are few."""
    if recolor and happens(rng, 0.5):
        image = np.ascontiguousarray(image[..., rng.permutation(3)])
    if happens(rng, 0.3):
        image = np.asarray(cv2.GaussianBlur(image, (0, 0), rng.uniform(0.4, 1)))
    if happens(rng, 0.3):
        image = np.asarray(cv2.addWeighted(image, 2, cv2.GaussianBlur(image, (0, 0), 1.5), -1, 0))
    curve = (np.linspace(0, 1, 256) ** rng.uniform(0.75, 1.3) * 255).astype(np.uint8)
    return np.asarray(cv2.LUT(image, curve))


def vary_camera(rng: Random, image: Image) -> Image:
    """For a network that need not know the color: other hues, none, and any contrast."""
    if happens(rng, 0.12):
        gray = image[..., rng.integers(3)] if happens(rng, 0.3) else image.mean(axis=2)
        image = np.dstack([gray.astype(np.uint8)] * 3)
    elif happens(rng, 0.5):
        image = image[..., rng.permutation(3)]
    if not happens(rng, 0.25):
        return image
    # The harshest leaves white numerals on black, with no outline to go by.
    middle, gain = float(np.median(image[::4, ::4])), log_uniform(rng, 0.35, 3)
    level = middle * rng.uniform(0, 1.2) if gain > 1 else rng.uniform(40, 130)
    curve = ((np.arange(256) - middle) * gain + level).clip(0, 255).astype(np.uint8)
    return np.asarray(cv2.LUT(np.ascontiguousarray(image), curve), np.uint8)


def off_red(rng: Random, image: Image) -> Image:
    """A red die as an orange, brown or pink one, so that nothing but color tells them apart."""
    hsv = np.asarray(cv2.cvtColor(image.astype(np.float32) / 255, cv2.COLOR_BGR2HSV))
    hue, saturation, value = np.moveaxis(hsv, 2, 0)
    redness = np.interp(abs((hue + 180) % 360 - 180), (25, 45), (1, 0))
    if happens(rng, 0.3):
        hue += redness * rng.uniform(27, 44)
    elif happens(rng, 0.6):
        # Brown is dark but for its glints, and its shaded parts stay nearer to red than lit ones.
        hue += (
            redness * rng.uniform(20, 36) * (value / value.max(initial=0.01)) ** rng.uniform(0, 0.6)
        )
        value *= 1 - redness * saturation * (
            1 - value ** rng.uniform(0.3, 1.5) * rng.uniform(0.5, 0.85)
        )
    else:
        paleness = redness * np.interp(saturation, (0.15, 0.45), (0, 1))
        hue -= redness * rng.uniform(8, 25)
        saturation *= 1 - paleness * rng.uniform(0.4, 0.6)
        value[:] = np.minimum(1, value * (1 + paleness * rng.uniform(0.1, 0.6)))
    hue %= 360
    return np.asarray(cv2.convertScaleAbs(cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR), alpha=255))


def glowing(rng: Random, image: Image) -> Image:
    """A clear red die turns toward orange where a lamp shines through it, and is still red."""
    blue, green, red = cv2.split(image.astype(np.float32))
    green += (
        np.maximum(0, red - 2 * np.maximum(green, blue)) * (red / 255) ** 2 * rng.uniform(0.15, 0.4)
    )
    return np.asarray(cv2.convertScaleAbs(cv2.merge([blue, green, red])), np.uint8)


def in_cup(rng: Random, image: Image, die: Square) -> Image:
    """Rings round the die, as of a cup or a dome, which then looks like a coin or a larger die."""
    reach, middle = die.side * rng.uniform(0.72, 1.1), (round(die.x), round(die.y))
    walled, tint = image.copy(), rng.uniform(0.6, 1, 3) if happens(rng, 0.6) else rng.random(3)
    for _ in range(rng.integers(1, 6)):
        width, wall = die.side * log_uniform(rng, 0.06, 0.8), tint * rng.uniform(0, 280)
        radius, pen = round(reach + width / 2), round(width) + 1
        cv2.circle(walled, middle, radius, wall.tolist(), pen, cv2.LINE_AA)
        reach += width
    opacity = min(1, rng.uniform(0.3, 1.5))
    return np.asarray(cv2.addWeighted(walled, opacity, image, 1 - opacity, 0))


def cover(rng: Random, crop: Image, edge: complex, outward: complex, other: Image) -> Image:
    """Hide all that lies beyond a line: behind a wall, or past the picture's edge.

    The line runs through `edge`, in pixels from the crop's middle, square to the unit `outward`.
    """
    down, across = np.indices(crop.shape[:2], np.float32)
    offset = across + 1j * down - (CROP_PX - 1) / 2 * (1 + 1j) - edge
    beyond = np.maximum(0, (offset * outward.conjugate()).real).astype(np.float32)
    if happens(rng, 0.2):  # A crop repeats the last pixels of the picture.
        x, y = across - beyond * outward.real, down - beyond * outward.imag
        return np.asarray(cv2.remap(crop, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))
    plain = pick(rng, [other[0, 0], crop[0, 0], crop[-1, -1], np.full(3, rng.uniform(0, 255))])
    wall = other + (plain - other.astype(float)) * pick(rng, [0, 0.8, 1, 1])
    opacity = np.minimum(1, beyond / rng.uniform(0.5, 2.5))[..., None]
    return np.asarray(crop + (wall - crop) * opacity, np.uint8)
