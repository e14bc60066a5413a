"""New lettering and emblems out of the fonts' own, since dice makers draw theirs."""

import cv2
import numpy as np

from training.render.chance import Random, happens
from vision.seen import Image

# Room for a shape to grow into.
MARGIN_PX = 24


def restyle_font(rng: Random, digits: list[Image]) -> list[Image]:
    """The same digits, slanted, bent and reweighted alike."""
    slant, bend = rng.normal(0, 0.1), rng.uniform(1, 3.2)
    weight = rng.uniform(0.15, 0.55)
    hollow = happens(rng, 0.08)
    sheets = [_reweight(_warp(rng, _pad(digit), slant, bend), weight) for digit in digits]
    return [_outline(sheet, 3) for sheet in sheets] if hollow else sheets


def restyle_emblem(rng: Random, emblem: Image) -> Image:
    """As line art, in a frame, or bent."""
    sheet = _warp(rng, _pad(emblem), 0, rng.uniform(0, 3))
    if happens(rng, 0.45):
        return _outline(sheet, int(rng.integers(2, 5)))
    if happens(rng, 0.5):
        middle, corners = len(sheet) / 2, int(rng.choice([4, 5, 6, 40, 40]))
        turns = np.arange(corners) / corners * 2 * np.pi + np.pi / 4 * rng.integers(2)
        reach = rng.uniform(40, 45) if corners > 6 else 50
        frame = middle + reach * np.stack([np.cos(turns), np.sin(turns)], axis=1)
        cv2.polylines(sheet, [frame.astype(np.int32)], True, 255, int(rng.integers(2, 7)))
    return sheet


def _pad(glyph: Image) -> Image:
    return np.pad(glyph, MARGIN_PX)


def _warp(rng: Random, sheet: Image, slant: float, bend_px: float) -> Image:
    grid = np.indices(sheet.shape, np.float32)
    coarse = rng.normal(0, bend_px, (5, 5, 2)).astype(np.float32)
    shift = cv2.resize(coarse, sheet.shape[::-1], interpolation=cv2.INTER_CUBIC)
    sources = np.asarray(shift + np.dstack([grid[1], grid[0]]), np.float32)
    sources[..., 0] += slant * (grid[0] - len(sheet) / 2)
    return np.asarray(cv2.remap(sheet, sources[..., 0], sources[..., 1], cv2.INTER_LINEAR))


def _reweight(sheet: Image, level: float) -> Image:
    """Bolder for a low level, and with rounder corners, as a mold leaves them."""
    soft = cv2.GaussianBlur(sheet, (0, 0), 1.3) / 255
    return np.asarray(np.clip((soft - level) * 8 + 0.5, 0, 1) * 255, np.uint8)


def _outline(sheet: Image, pen_px: int) -> Image:
    pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (pen_px * 2 + 1,) * 2)
    return np.asarray(cv2.subtract(cv2.dilate(sheet, pen), sheet))
