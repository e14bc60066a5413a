"""All that calibration may ask of the running station."""

from collections.abc import Callable
from typing import Protocol

from pydantic import BaseModel

from hardware.source import Frame, FrameSource
from vision.profile import Corners
from vision.roll import PicturedRoll
from vision.watcher import ReadDice


class CameraLike(Protocol):
    @property
    def source(self) -> FrameSource | None: ...

    @property
    def latest(self) -> Frame | None: ...


class StationLike(Protocol):
    @property
    def camera(self) -> CameraLike: ...

    @property
    def moving(self) -> bool: ...

    def read_with(self, frames: ReadDice, photos: ReadDice) -> None: ...

    def watch_only(self, region: Corners | None) -> None: ...

    def divert_rolls(self, to: Callable[[PicturedRoll], bool]) -> None: ...

    def notify(self, about: str, sentence: str | None) -> None: ...

    def show(self, part: str, value: BaseModel | None) -> None: ...
