"""A video file as a frame source."""

import os
from pathlib import Path

import cv2
import numpy as np

from hardware.containers import is_whole
from hardware.source import CameraError, Frame, FrameSource, Pacer, Traits

# For containers that state no frame rate.
ASSUMED_FPS = 30.0
# OpenCV fails alike at a damaged frame and at the end, so the end is this many failures in a row.
MOST_LOST_FRAMES = 1000
FFMPEG_QUIET = "-8"
OPENCV_SILENT = 0
# FFmpeg will play a text file, as terminal art.
TEXT_CODEC = cv2.VideoWriter.fourcc(*"ansi")

# OpenCV reads this once, when anything first uses FFmpeg.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", FFMPEG_QUIET)


class VideoFile(FrameSource):
    """Every frame of a video, stamped with its seconds into the video.

    A damaged one gives all the frames that can be decoded, and then raises `CameraError`.
    """

    traits = Traits(reopens=False)

    def __init__(self, path: Path, *, paced: bool = False) -> None:
        self.name = f"video {path.name}"
        self._path = path
        self._pacer = Pacer() if paced else None
        self._capture = _open_capture(path)
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        self._interval = 1 / (fps if fps > 0 else ASSUMED_FPS)
        self._whole = is_whole(path)
        self._first_loss: float | None = None
        self._time = 0.0
        self._ahead = self._decode(first=True)
        if self._ahead is None or self._capture.get(cv2.CAP_PROP_FOURCC) == TEXT_CODEC:
            self.close()
            raise CameraError(
                f"{path} is damaged or is not a video; copy it again, or record it as MP4."
            )

    def read(self) -> Frame | None:
        frame, self._ahead = self._ahead or self._decode(), None
        if frame is None and self._first_loss is not None:
            raise CameraError(
                f"{self._path} is damaged at {self._first_loss:.1f} seconds, so later rolls may be "
                "missing or wrong; copy the file again."
            )
        if frame is None and not self._whole:
            raise CameraError(
                f"{self._path} is cut short or damaged, and was read as far as "
                f"{self._time:.1f} seconds; copy the file again."
            )
        if frame and self._pacer:
            self._pacer.wait_for(frame.time)
        return frame

    def now(self) -> float:
        return self._time

    def close(self) -> None:
        self._capture.release()

    def _decode(self, *, first: bool = False) -> Frame | None:
        lost = next((n for n in range(MOST_LOST_FRAMES) if self._capture.grab()), None)
        decoded, image = (False, None) if lost is None else self._capture.retrieve()
        if not decoded:
            return None
        if lost and self._first_loss is None:
            self._first_loss = self._time
        if not first:
            # Phones record at a variable rate, so trust the stamp wherever it moves forward.
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            self._time = stamp if stamp > self._time else self._time + self._interval
        return Frame(np.asarray(image, np.uint8), self._time)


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
    absolute = str(path.resolve())
    if absolute.encode(errors="replace").decode() != absolute:
        # OpenCV crashes on a name that is not valid Unicode.
        raise CameraError(f"{absolute!r} has characters that cannot be read; rename it.")
    if cv2.haveImageReader(absolute):
        raise CameraError(f"{path} is a photo, not a video; give it to `charmtray read`.")
    capture = cv2.VideoCapture(absolute, cv2.CAP_FFMPEG)
    # Phones store their rotation apart, and OpenCV 4.11 does not apply it unasked.
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    return capture


def silence_opencv() -> None:
    """Keep OpenCV's own complaints off stderr: ours name the cure."""
    # OpenCV 4.11 has this at its top level.
    getattr(cv2.utils, "logging", cv2).setLogLevel(OPENCV_SILENT)
