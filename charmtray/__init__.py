"""Reads real dice with a camera and referees the game.

`Reader` is the one public Python name.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vision.reader import Reader

__all__ = ["Reader"]


def __getattr__(name: str) -> object:
    # Commands that read no photo should not wait for OpenCV and onnxruntime to load.
    if name == "Reader":
        from vision.reader import Reader

        return Reader
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
