"""The JPEGs that we make ourselves. `vision.photo` opens other people's."""

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.seen import Image

# Out of 100, and as OpenCV's default.
FINE_QUALITY = 95


def encode_jpeg(image: MatLike, quality: int = FINE_QUALITY) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def decode_jpeg(jpeg: bytes) -> Image | None:
    """None if it is damaged."""
    image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
    return None if image is None else np.asarray(image, np.uint8)
