"""The JPEGs that webcams and phones send, as images."""

import io

import cv2
import numpy as np
import PIL.Image

from hardware.source import Image

# Twice 1920 x 1080. More would only slow the tray down.
MAX_PIXELS = 4_200_000


class JpegError(ValueError):
    """The message names the cause."""


def decode_frame(jpeg: bytes) -> Image:
    """By Pillow: OpenCV prints a warning for each frame of some Logitech webcams."""
    try:
        with PIL.Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise PIL.Image.DecompressionBombError
            rgb = np.asarray(picture.convert("RGB"))
    except PIL.Image.DecompressionBombError:
        raise JpegError("That frame is too large: send at most 4 megapixels.") from None
    except OSError:
        raise JpegError("That frame is damaged or is not a JPEG.") from None
    return np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), np.uint8)
