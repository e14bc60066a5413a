"""Flips another source's frames, for a camera that mirrors its picture or looks into a mirror."""

import cv2
import numpy as np

from hardware.source import CameraSettings, Frame, FrameSource


class Mirrored(FrameSource):
    def __init__(self, source: FrameSource) -> None:
        self._source = source
        # A name of its own, since a tray that was set up unflipped lies elsewhere in the picture.
        self.name = f"{source.name}, mirrored"
        self.traits = source.traits

    def read(self) -> Frame | None:
        frame = self._source.read()
        return frame and Frame(np.asarray(cv2.flip(frame.image, 1), np.uint8), frame.time)

    def close(self) -> None:
        self._source.close()

    def lock(self, mains_hz: int = 50) -> CameraSettings:
        return self._source.lock(mains_hz)

    def restore(self, settings: CameraSettings) -> None:
        self._source.restore(settings)
