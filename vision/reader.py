"""An image becomes dice."""

from pathlib import Path

import numpy as np

from vision.cocked import find_cocked
from vision.judging import judge
from vision.seen import Image, SeenDie
from vision.spotter import Spotter


class Reader:
    """Reads the d6s in a picture. `threads` limits the cores used; the default is all."""

    def __init__(self, profile: Path | None = None, threads: int | None = None) -> None:
        if threads is not None and threads < 1:
            raise ValueError(f"threads must be at least 1, or None for all cores, not {threads}.")
        self._spotter = Spotter(threads)

    def read(self, bgr_image: Image) -> list[SeenDie]:
        """The dice, left to right."""
        _require_bgr(bgr_image)
        sightings = self._spotter.spot(bgr_image)
        return judge(sightings, find_cocked(sightings), bgr_image.shape)


def _require_bgr(image: object) -> None:
    if not isinstance(image, np.ndarray):
        found = type(image).__name__
    elif image.dtype != np.uint8 or image.shape[2:] != (3,) or not image.size:
        found = f"a {image.dtype} array of shape {image.shape}"
    else:
        return
    raise ValueError(f"The image must be a height x width x 3 array of BGR uint8, not {found}.")
