"""Cups, domes and trays, which from afar look like one large die with an emblem."""

from collections.abc import Sequence

import cv2
import numpy as np

from rules.dice import Square
from training.render.chance import Random, happens, log_uniform
from training.render.colors import random_body, random_color
from training.render.glyphs import Glyphs, Mask
from training.render.marks import stamp
from training.render.surfaces import overlay, random_surface, soften
from vision.seen import Floats, Image

# The floor's share of the whole width.
FLOOR_SHARES = (0.6, 0.88)


def add_container(
    rng: Random, picture: Floats, place: Square, glyphs: Glyphs, backdrops: Sequence[Image]
) -> None:
    height, width = picture.shape[:2]
    is_round = happens(rng, 0.5)
    turns = np.radians(np.linspace(0, 360, 24 if is_round else 4, endpoint=False) + 45)
    spokes = (
        np.exp(1j * (turns + np.radians(place.angle))) * place.side * (0.5 if is_round else 0.7)
    )
    spokes = spokes.real * rng.uniform(0.85, 1.2) + 1j * spokes.imag
    top = spokes + complex(place.x, place.y)
    foot = top - spokes * (1 - rng.uniform(*FLOOR_SHARES))
    foot += complex(*rng.normal(0, place.side * 0.025, 2))
    color = random_body(rng)

    def paint(mask: Mask, shade: Floats) -> None:
        overlay(picture, np.broadcast_to(shade, picture.shape).copy(), soften(mask, 1))

    def shape_of(points: np.ndarray, pen: int = 0) -> Mask:
        mask, corners = np.zeros((height, width), np.uint8), points.view(float).reshape(-1, 2)
        if pen:
            cv2.polylines(mask, [corners.astype(np.int32)], True, 255, pen, cv2.LINE_AA)
        else:
            cv2.fillPoly(mask, [corners.astype(np.int32)], 255, cv2.LINE_AA)
        return mask

    lit, ribbed = rng.uniform(0, 7), is_round and happens(rng, 0.4)
    paint(shape_of(top), color * 0.5)
    for at, turn in enumerate(turns):
        light = 0.75 + 0.3 * np.cos(turn - lit) - 0.35 * (ribbed and at % 2)
        wall = np.array([top[at - 1], top[at], foot[at], foot[at - 1]])
        paint(shape_of(wall), color * np.float32(light))
    lining = color if happens(rng, 0.6) else None
    floor = random_surface(rng, (width, height), place.side / 5, backdrops, lining)
    overlay(
        floor,
        np.broadcast_to(random_color(rng), floor.shape).copy(),
        _print(rng, place, floor, glyphs),
    )
    overlay(picture, floor, soften(shape_of(foot), 1))
    for share in (1, *rng.random(rng.integers(3))):
        pen = max(1, round(place.side * log_uniform(rng, 0.01, 0.06)))
        rim = color * np.float32(rng.uniform(0.3, 1.6)) if happens(rng, 0.7) else random_color(rng)
        paint(shape_of(foot + (top - foot) * share, pen), rim)


def _print(rng: Random, place: Square, floor: Floats, glyphs: Glyphs) -> Floats:
    """A maker's logo, a grille or nothing."""
    ink = np.zeros(floor.shape[:2], np.uint8)
    if happens(rng, 0.5):
        logo, width = glyphs.emblems[rng.integers(len(glyphs.emblems))], floor.shape[1]
        stamp(
            ink, logo, place.x / width, place.y / width, place.side / width * rng.uniform(0.2, 0.6)
        )
    elif happens(rng, 0.4):
        pitch = max(4, round(place.side * rng.uniform(0.05, 0.12)))
        ink[(np.indices(ink.shape) % pitch).min(axis=0) < pitch * 0.35] = 255
    return soften(ink, 1)
