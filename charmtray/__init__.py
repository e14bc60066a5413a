"""Reads real dice with a camera and referees the game.

`Reader`, `watch` and `CameraError` are the public Python names.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from charmtray.watching import watch
    from hardware.source import CameraError
    from vision.reader import Reader

__all__ = ["CameraError", "Reader", "watch"]
_HOMES = {
    "CameraError": "hardware.source",
    "Reader": "vision.reader",
    "watch": "charmtray.watching",
}


def __getattr__(name: str) -> object:
    # Commands that read no photo should not wait for OpenCV and onnxruntime to load.
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
