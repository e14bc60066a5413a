"""The JPEGs that webcams, streams and phones send, as images."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np
from PIL.JpegImagePlugin import JpegImageFile

from hardware.source import CameraError, Image

# For frames that are posted. Twice 1920 x 1080; more would only slow the tray down.
MAX_PIXELS = 4_200_000
# An app may start at all that a phone's sensor has.
MAX_STREAM_PIXELS = 13_000_000

DAMAGED = "That frame is damaged or is not a JPEG."
TOO_LARGE = "That frame is too large: send at most 4 megapixels."
STREAM_TOO_LARGE = "The camera's picture is over the limit of 13 megapixels; set it to 1280 x 720."


class JpegError(ValueError):
    """The message names the cause."""


def decode_frame(jpeg: bytes) -> Image:
    with _opened(jpeg) as picture:
        if picture.width * picture.height > MAX_PIXELS:
            raise JpegError(TOO_LARGE)
        flags = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION
        image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), flags)
    if image is None:
        raise JpegError(DAMAGED)
    return np.asarray(image, np.uint8)


def decode_quietly(jpeg: bytes) -> Image:
    """Takes twice as long, but OpenCV prints a warning for each frame of some cameras."""
    with _opened(jpeg) as picture:
        if picture.width * picture.height > MAX_STREAM_PIXELS:
            raise CameraError(STREAM_TOO_LARGE)
        rgb = np.asarray(picture.convert("RGB"))
    return np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), np.uint8)


@contextmanager
def _opened(jpeg: bytes) -> Iterator[JpegImageFile]:
    """Reads only the header, so that a huge frame costs nothing to refuse."""
    try:
        with JpegImageFile(io.BytesIO(jpeg)) as picture:
            yield picture
    except (OSError, SyntaxError):
        raise JpegError(DAMAGED) from None
