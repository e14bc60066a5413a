"""Trays and tables, painted flat behind the dice."""

from collections.abc import Sequence

import cv2
import numpy as np

from training.render import textures
from training.render.chance import Random, happens, log_uniform, pick, pick_weighted
from training.render.colors import from_hsv, random_body, random_color
from training.render.glyphs import Mask
from vision.seen import Floats, Image

SURFACE_KINDS = {"felt": 36, "wood": 22, "weave": 16, "clouds": 10, "speckle": 7, "marble": 4}


def soften(mask: Mask, width_px: float) -> Floats:
    """An ink mask as opacity, blurred."""
    kernel = (int(width_px) | 1,) * 2
    return np.asarray(cv2.blur(cv2.blur(mask, kernel), kernel) * np.float32(1 / 255), np.float32)


def scale_by(picture: Floats, factor: Floats) -> None:
    cv2.multiply(picture, cv2.cvtColor(factor, cv2.COLOR_GRAY2BGR), picture)


def colorize(pattern: Floats, low: Floats, high: Floats) -> Floats:
    return np.asarray(cv2.merge([pattern * (b - a) + a for a, b in zip(low, high, strict=True)]))


def overlay(picture: Floats, paint: Floats, opacity: Floats) -> None:
    cv2.blendLinear(paint, picture, opacity, 1 - opacity, picture)


def random_surface(
    rng: Random,
    size: tuple[int, int],
    side_px: float,
    backdrops: Sequence[Image],
    color: Floats | None = None,
) -> Floats:
    zoom = max(0.6, side_px / 30 * log_uniform(rng, 0.4, 2))
    if backdrops and color is None and happens(rng, 0.2):
        photo = pick(rng, backdrops)[..., rng.permutation(3)] * np.float32(
            rng.uniform(0.5, 1.1) / 255
        )
        return textures.spread(rng, photo.astype(np.float32), size, zoom)
    kind = pick_weighted(rng, SURFACE_KINDS)
    if color is None and kind == "wood" and happens(rng, 0.8):
        color = from_hsv(rng.uniform(12, 40), rng.uniform(0.15, 0.8), rng.uniform(0.3, 0.95))
    elif color is None:
        color = random_body(rng) if happens(rng, 0.4) else random_color(rng)
    other = color * (1 - log_uniform(rng, 0.25 if kind == "wood" else 0.03, 0.8))
    if kind != "wood" and happens(rng, 0.15):
        other = random_color(rng)
    return colorize(textures.spread(rng, textures.tile(rng, kind), size, zoom), color, other)


def add_rim(rng: Random, picture: Floats, side_px: float, backdrops: Sequence[Image]) -> None:
    """The edge of a tray, a bowl or a table, with something else beyond it."""
    height, width = picture.shape[:2]
    mask = np.zeros((height, width), np.uint8)
    pen = -1 if happens(rng, 0.4) else max(1, int(side_px * log_uniform(rng, 0.08, 1.5)))
    center = (rng.uniform(-0.3, 1.3) * width, rng.uniform(-0.3, 1.3) * height)
    extent = (rng.uniform(0.3, 2) * width, rng.uniform(0.3, 2) * width)
    figure = (center, extent, rng.uniform(0, 180))
    if happens(rng, 0.3):
        cv2.ellipse(mask, figure, 255, pen, cv2.LINE_AA)
    else:
        cv2.drawContours(mask, [cv2.boxPoints(figure).astype(np.int32)], 0, 255, pen, cv2.LINE_AA)
    scale_by(picture, 1 - soften(mask, side_px * rng.uniform(0.1, 0.7)) * rng.uniform(0, 0.8))
    beyond = random_surface(rng, (width, height), side_px, backdrops)
    overlay(picture, beyond, soften(mask, 1))
