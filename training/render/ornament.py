"""Scrollwork that fills a face round its numeral, as on elven, runic and steampunk dice."""

import cv2
import numpy as np
from numpy.typing import NDArray

from training.render.chance import Random, happens, pick_weighted
from training.render.glyphs import Glyphs, Mask


def set_in_ornament(rng: Random, mark: Mask, glyphs: Glyphs, panel: NDArray[np.floating]) -> Mask:
    """The mark amid ornament that keeps a little clear of it. `panel` has the corners of that."""
    size = len(mark)
    draw = pick_weighted(rng, {_scrolls: 4, _vines: 3, _tiled_emblems: 3})
    ornament = draw(rng, size, glyphs)
    if happens(rng, 0.7):
        ornament[:, : size // 2] = ornament[:, : size // 2 - 1 : -1]
    if happens(rng, 0.4):
        ornament[: size // 2] = ornament[: size // 2 - 1 : -1]
    gap = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(rng.integers(3, 7)) * 2 + 1,) * 2)
    clearing = np.asarray(cv2.dilate(mark, gap), np.uint8)
    if happens(rng, 0.2):  # On a medallion.
        cv2.circle(clearing, (size // 2,) * 2, int(size * rng.uniform(0.24, 0.34)), 255, -1)
    relief = np.maximum(np.minimum(ornament, 255 - clearing), mark)
    # Often it is the ground that is inked, and the numeral and scrolls stand out bare.
    inked = 255 - relief if happens(rng, 0.6) else relief
    sheet, corners = np.zeros_like(mark), [panel.round().astype(np.int32)]
    cv2.fillPoly(sheet, corners, 255)
    np.minimum(sheet, inked, out=sheet)
    if happens(rng, 0.6):
        cv2.polylines(sheet, corners, True, 255, 2)
    return sheet


def _scrolls(rng: Random, size: int, glyphs: Glyphs) -> Mask:
    sheet, pen = np.zeros((size, size), np.uint8), int(rng.integers(1, 5))
    for _ in range(rng.integers(18, 45)):
        center, axes = rng.integers(0, size, 2).tolist(), rng.integers(3, 18, 2).tolist()
        arc = (center, axes, rng.uniform(0, 360), 0, rng.uniform(120, 330))
        for ink, width in ((0, pen + 4), (255, pen)):
            cv2.ellipse(sheet, *arc, ink, width, cv2.LINE_AA)
    return sheet


def _vines(rng: Random, size: int, glyphs: Glyphs) -> Mask:
    """Noise of one wavelength, which winds like leaves or knotwork."""
    noise, width = rng.standard_normal((size, size), np.float32), rng.uniform(1.6, 3.2)
    fine, coarse = (cv2.GaussianBlur(noise, (0, 0), width * times) for times in (1, 1.4))
    waves = np.asarray(fine - coarse, np.float32)
    return np.asarray(((waves / waves.std() - rng.uniform(0, 0.7)) * 500).clip(0, 255), np.uint8)


def _tiled_emblems(rng: Random, size: int, glyphs: Glyphs) -> Mask:
    across = int(rng.integers(3, 7))
    tiles = glyphs.emblems[rng.integers(len(glyphs.emblems), size=(across, across))]
    sheet = np.concatenate(np.concatenate(tiles, axis=1), axis=1)
    return np.asarray(cv2.resize(sheet, (size, size), interpolation=cv2.INTER_AREA), np.uint8)
