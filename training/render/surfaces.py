"""Trays and tables, painted flat behind the dice."""

import cmath
import math
from collections.abc import Sequence

import cv2
import numpy as np

from rules.dice import Square
from training.render import textures
from training.render.chance import Random, happens, log_uniform, pick, pick_weighted
from training.render.colors import from_hsv, random_body, random_color
from training.render.glyphs import Mask
from vision.seen import Floats, Image

SURFACE_KINDS = {
    "felt": 36,
    "wood": 22,
    "weave": 12,
    "knit": 12,
    "clouds": 8,
    "speckle": 6,
    "marble": 4,
}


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
    backdrop_chance: float = 0.25,
) -> Floats:
    zoom = max(0.6, side_px / 30 * log_uniform(rng, 0.4, 2))
    if backdrops and color is None and happens(rng, backdrop_chance):
        photo = pick(rng, backdrops)[..., rng.permutation(3)] * np.float32(
            rng.uniform(0.5, 1.1) / 255
        )
        return textures.spread(rng, photo.astype(np.float32), size, zoom)
    if color is None and happens(rng, 0.12):
        return _collage(rng, size, side_px, zoom)
    kind = pick_weighted(rng, SURFACE_KINDS)
    if color is None and kind == "wood" and happens(rng, 0.8):
        color = from_hsv(rng.uniform(12, 40), rng.uniform(0.15, 0.8), rng.uniform(0.3, 0.95))
    elif color is None:
        color = random_body(rng) if happens(rng, 0.4) else random_color(rng)
    other = color * (1 - log_uniform(rng, 0.25 if kind == "wood" else 0.03, 0.8))
    if kind == "knit":
        other, zoom = color * rng.uniform(0.05, 0.6), zoom * rng.uniform(1, 2)
    if kind != "wood" and happens(rng, 0.15):
        other = random_color(rng)
    return colorize(textures.spread(rng, textures.tile(rng, kind), size, zoom), color, other)


def _collage(rng: Random, size: tuple[int, int], side_px: float, zoom: float) -> Floats:
    """Shapes heaped on shapes, some with eyes: a printed cloth, a game board, a cluttered room."""
    palette = [(random_color(rng) * 255).tolist() for _ in range(rng.integers(3, 8))]
    if happens(rng, 0.4):
        palette = [[level * shade for level in palette[0]] for shade in (1, 0.7, 0.4, 0.2)]
    sheet = np.full((size[1], size[0], 3), palette[0], np.uint8)
    count = min(150, size[0] * size[1] / side_px**2 * rng.uniform(0.2, 1.5))
    for width in np.sort(side_px * np.exp(rng.uniform(-1.3, 1.4, int(count) + 2)))[::-1]:
        center, turn = tuple(rng.uniform(0, size)), rng.uniform(0, 180)
        length, is_round = width * log_uniform(rng, 1, 3.5), happens(rng, 0.6)
        for share in (1, 0.8, 0.35)[: rng.integers(1, 4)]:
            figure, paint = (center, (width * share, length * share), turn), pick(rng, palette)
            if is_round:
                cv2.ellipse(sheet, figure, paint, -1, cv2.LINE_AA)
            else:
                cv2.fillConvexPoly(
                    sheet, cv2.boxPoints(figure).astype(np.int32), paint, cv2.LINE_AA
                )
    picture = sheet * np.float32(1 / 255)
    grain = textures.tile(rng, pick(rng, ["felt", "weave", "clouds"]))
    scale_by(picture, 1.1 - textures.spread(rng, grain, size, zoom) * rng.uniform(0.1, 0.6))
    return picture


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


def add_cover(rng: Random, picture: Floats, die: Square, backdrops: Sequence[Image]) -> Mask:
    """A tray's near wall or a sheet of paper, up to a die or over it. Returns what it covers."""
    height, width = picture.shape[:2]
    turn = die.angle + 90 * rng.integers(4) + rng.normal(0, 8 if happens(rng, 0.5) else 45)
    depth = die.side * log_uniform(rng, 0.5, 4)
    center = complex(die.x, die.y) + cmath.rect(
        die.side * rng.uniform(-0.05, 0.6) + depth / 2, math.radians(turn)
    )
    figure = ((center.real, center.imag), (depth, width * 3), float(turn))
    mask = np.zeros((height, width), np.uint8)
    cv2.fillConvexPoly(mask, cv2.boxPoints(figure).astype(np.int32), 255, cv2.LINE_AA)
    shadow = soften(mask, die.side * rng.uniform(0.1, 0.5))
    scale_by(picture, 1 - shadow * rng.uniform(0, 0.8) * happens(rng, 0.6))
    wall = random_surface(rng, (width, height), die.side, backdrops, backdrop_chance=0.05)
    if happens(rng, 0.25):  # Of the same stuff as the floor.
        wall += (np.median(picture[::8, ::8], axis=(0, 1)) - wall) * 0.85
    overlay(picture, wall, soften(mask, die.side * rng.uniform(0, 0.1)))
    return mask
