"""Gray patterns from 0 to 1, for the bodies of dice and the surfaces that they lie on."""

from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from training.render.chance import Random, happens, log_uniform, pick
from vision.seen import Floats

Pattern = NDArray[np.floating[Any]]

TILE_PX = 256
TILES_OF_EACH_KIND = 80


def _noise(rng: Random, grain: float, stretch: float = 1) -> Pattern:
    """Smooth noise of unit spread, with features about `grain` pixels wide."""
    cells = (max(3, int(TILE_PX / grain)), max(3, int(TILE_PX / grain / stretch)))
    coarse = rng.standard_normal(cells, np.float32)
    return np.asarray(cv2.resize(coarse, (TILE_PX, TILE_PX), interpolation=cv2.INTER_CUBIC))


def _clouds(rng: Random) -> Pattern:
    layers = [_noise(rng, grain) * grain ** rng.uniform(0.5, 1) for grain in (64, 24, 10, 4)]
    total: Pattern = np.sum(layers, axis=0)
    return total / float(total.std()) * 0.22 + 0.5


def _marble(rng: Random) -> Pattern:
    flow = _noise(rng, rng.uniform(35, 80), rng.uniform(1, 3)) + 0.1 * _noise(rng, 14)
    bands = flow * rng.uniform(0.3, 1.3) % 1
    # Pearly resin shades off slowly and then breaks sharply; swirled resin does neither.
    return bands ** rng.uniform(1, 3) if happens(rng, 0.6) else np.abs(bands * 2 - 1)


def _patches(rng: Random) -> Pattern:
    return (_noise(rng, rng.uniform(40, 100)) + 0.2 * _noise(rng, 14)) * rng.uniform(1, 5) + 0.3


def _speckle(rng: Random) -> Pattern:
    return (_noise(rng, rng.uniform(2, 5)) - rng.uniform(0, 1.5)) * rng.uniform(1, 3)


def _felt(rng: Random) -> Pattern:
    return np.asarray(0.5 + 0.2 * _noise(rng, rng.uniform(1, 5)) + 0.08 * _noise(rng, 30))


def _wood(rng: Random) -> Pattern:
    rings = np.sin(_noise(rng, 50, rng.uniform(2, 6)) * rng.uniform(3, 12))
    return np.asarray(0.5 + 0.15 * (rings + _noise(rng, 2, 20) + _noise(rng, 14, 12)))


def _weave(rng: Random) -> Pattern:
    """Cloth, mesh, checks and polka dots: the patterns that come nearest to pips."""
    y, x = np.indices((TILE_PX, TILE_PX), np.float32) * rng.uniform(0.25, 1.2)
    wobble = _noise(rng, 12) * rng.uniform(0, 1)
    warp, weft = np.sin(x + wobble), np.sin(y * pick(rng, [1, 1, 0.6, 0.1]) - wobble)
    threads = warp * weft if happens(rng, 0.5) else (warp + weft) / 2
    ragged = threads + _noise(rng, 4) * rng.uniform(0, 0.5) - rng.uniform(0, 0.6)
    return np.asarray(ragged * log_uniform(rng, 0.5, 5) + 0.4)


def _knit(rng: Random) -> Pattern:
    """Tweed and loop carpet: rows of fuzzy tufts, each as big as a small die."""
    motif = rng.random((rng.integers(2, 5), rng.integers(2, 5))) < 0.4
    motif[0, 0], motif[1, 1] = True, False
    rows, columns = rng.integers(20, 60, 2)
    tufts = np.tile(motif, (30, 30))[:rows, :columns] * rng.uniform(0.2, 1.2, (rows, columns))
    down, across = np.indices((TILE_PX, TILE_PX), np.float32)
    x, y = ((along + _noise(rng, 5) * rng.uniform(0, 1.5)) / TILE_PX for along in (across, down))
    cloth = cv2.remap(tufts.astype(np.float32), x * int(columns), y * int(rows), cv2.INTER_CUBIC)
    return np.asarray(1 - cloth * rng.uniform(1, 2) + _noise(rng, 2) * rng.uniform(0, 0.25))


def _pearl(rng: Random) -> Pattern:
    """Tight folds, as bold as the numerals that are printed over them."""
    flow = _noise(rng, rng.uniform(22, 45), rng.uniform(1, 2.5)) * rng.uniform(0.5, 1.2)
    return np.asarray((flow % 1) ** rng.uniform(1, 2) * (0.9 + 0.4 * _noise(rng, 30)))


_MAKERS = {
    "clouds": _clouds,
    "marble": _marble,
    "patches": _patches,
    "speckle": _speckle,
    "felt": _felt,
    "wood": _wood,
    "weave": _weave,
    "knit": _knit,
    "pearl": _pearl,
}


@cache
def _tiles(kind: str) -> list[Floats]:
    rng = np.random.default_rng(list(_MAKERS).index(kind))
    return [_MAKERS[kind](rng).clip(0, 1).astype(np.float32) for _ in range(TILES_OF_EACH_KIND)]


def tile(rng: Random, kind: str) -> Floats:
    return pick(rng, _tiles(kind))


def spread(rng: Random, source: Floats, size: tuple[int, int], zoom: float) -> Floats:
    """Cover width x height with a randomly turned and shifted, mirrored-over copy of `source`."""
    center = (rng.uniform(0, source.shape[1]), rng.uniform(0, source.shape[0]))
    placing = cv2.getRotationMatrix2D(center, rng.uniform(0, 360), zoom)
    placing[:, 2] += np.array(size) / 2 - center
    return np.asarray(cv2.warpAffine(source, placing, size, borderMode=cv2.BORDER_REFLECT))
