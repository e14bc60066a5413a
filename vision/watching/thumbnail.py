"""Small copies of frames, which are all that the watcher needs of most of them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from rules.dice import Square
from vision.seen import Image

Mask = NDArray[np.bool_]

# About 180 x 135, in which the smallest die that we read is still over 3 pixels wide.
THUMBNAIL_PIXELS = 24_000
# About half of that die. A change to fewer pixels is none.
LEAST_PIXELS = 6


@dataclass(frozen=True)
class Thumbnail:
    pixels: Image
    """In color: a red die on green felt can be as bright as the felt."""
    time: float
    scale: float
    """Its pixels for each pixel of the frame."""

    @classmethod
    def of(cls, image: Image, time: float) -> "Thumbnail":
        height, width = image.shape[:2]
        scale = math.sqrt(THUMBNAIL_PIXELS / (height * width))
        size = (max(1, round(width * scale)), max(1, round(height * scale)))
        # Averaging 16 samples a pixel calms the noise, at a fraction of the cost of averaging all.
        sampled = cv2.resize(image, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
        pixels = cv2.resize(sampled, size, interpolation=cv2.INTER_AREA)
        return cls(np.asarray(pixels, np.uint8), time, scale)

    def square(self, place: Square, radius: float = 0.5) -> tuple[slice, slice]:
        """The rows and columns within `radius` sides of a die's center. Never empty."""
        reach = radius * place.side

        def span(center: float, length: int) -> slice:
            first = min(max(round((center - reach) * self.scale), 0), length - 1)
            return slice(first, max(round((center + reach) * self.scale), first + 1))

        return span(place.y, self.pixels.shape[0]), span(place.x, self.pixels.shape[1])

    def discs(self, places: Iterable[Square], radius: float) -> Mask:
        """The pixels within `radius` sides of any of these dice."""
        mask = np.zeros(self.pixels.shape[:2], np.uint8)
        for place in places:
            center = (int(place.x * self.scale), int(place.y * self.scale))
            cv2.circle(mask, center, round(radius * place.side * self.scale), 1, cv2.FILLED)
        return mask.astype(np.bool_)
