"""Reads real dice with a camera and referees the game.

`Reader`, `watch` and `CameraError` are the public Python names.
"""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from charmtray.watching import watch
    from hardware.source import CameraError
    from vision.reader import Reader

# Unless this is set before it is imported, OpenCV may take a minute to open a webcam on Windows.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")

__version__ = "0.2.0"
__all__ = ["CameraError", "Reader", "watch"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    # Commands that read no photo should not wait for OpenCV and onnxruntime to load.
    import charmtray.watching as watching

    return getattr(watching, name)
