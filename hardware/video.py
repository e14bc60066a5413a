"""A video file as a frame source."""

import os
from pathlib import Path

import cv2
import numpy as np

from hardware.source import CameraError, Frame, FrameSource, Pacer

# For containers that state no frame rate.
ASSUMED_FPS = 30.0
FFMPEG_QUIET = "-8"
# A container's frame count is an estimate from its duration, so only a gross shortfall is damage.
COMPLETE_SHARE = 0.9


class VideoFile(FrameSource):
    """Every frame of a video, stamped with its seconds into the video."""

    kind = "video"

    def __init__(self, path: Path, *, paced: bool = False) -> None:
        self.name = f"video {path.name}"
        self._path = path
        self._pacer = Pacer() if paced else None
        self._capture = _open_capture(path)
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        self._interval = 1 / (fps if fps > 0 else ASSUMED_FPS)
        self._stated_length = self._capture.get(cv2.CAP_PROP_FRAME_COUNT) * self._interval
        self._time = 0.0
        self._ahead = self._decode(first=True)
        if self._ahead is None:
            self.close()
            raise CameraError(f"{path} is not a video that can be played; record it as MP4.")

    def read(self) -> Frame | None:
        frame, self._ahead = self._ahead or self._decode(), None
        if frame is None:
            self._refuse_if_cut_short()
        elif self._pacer:
            self._pacer.wait_for(frame.time)
        return frame

    def now(self) -> float:
        return self._time

    def close(self) -> None:
        self._capture.release()

    def _decode(self, *, first: bool = False) -> Frame | None:
        decoded, image = self._capture.read()
        if not decoded:
            return None
        if not first:
            # Phones record at a variable rate, so trust the stamp wherever it moves forward.
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            self._time = stamp if stamp > self._time else self._time + self._interval
        return Frame(np.asarray(image, np.uint8), self._time)

    def _refuse_if_cut_short(self) -> None:
        played = self._time + self._interval
        if played < COMPLETE_SHARE * self._stated_length:
            raise CameraError(
                f"{self._path} breaks off after {played:.1f} of its "
                f"{self._stated_length:.1f} seconds; copy the file again."
            )


def _open_capture(path: Path) -> cv2.VideoCapture:
    try:
        with path.open("rb") as file:
            empty = not file.read(1)
    except OSError as error:
        raise CameraError(f"Cannot open {path} ({error.strerror}); check the path.") from error
    if empty:
        raise CameraError(f"{path} is empty; copy the file again.")
    silence_opencv()
    # An absolute path cannot be mistaken for an FFmpeg protocol such as "concat:".
    return cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)


def silence_opencv() -> None:
    """Keep OpenCV's and FFmpeg's own complaints off stderr: ours name the cure."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", FFMPEG_QUIET)
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
