"""A video file or an animated picture as a frame source."""

import math
import os
from collections.abc import Generator
from itertools import chain
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
from PIL import ImageSequence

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
GIF_MAGIC = b"GIF8"
ANIMATED_FORMATS = ["GIF", "PNG", "WEBP"]
# Browsers show a picture for this long if it asks for no more than the shortest time.
USUAL_PICTURE_MS, SHORTEST_PICTURE_MS = 100, 10

Frames = Generator[Frame, None, None]

# OpenCV reads this once, when anything first uses FFmpeg.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", FFMPEG_QUIET)


class VideoFile(FrameSource):
    """Every frame of a video, stamped with its seconds into the video.

    A damaged one gives all the frames that can be decoded, and then raises `CameraError`.
    """

    traits = Traits(reopens=False)

    def __init__(self, path: Path, *, paced: bool = False) -> None:
        self.name = f"video {path.name}"
        self._pacer = Pacer() if paced else None
        self._decoder = _decoder_for(path)
        # One is decoded at once, to refuse a file that is no video.
        self._frames = chain([next(self._decoder)], self._decoder)

    def read(self) -> Frame | None:
        frame = next(self._frames, None)
        if frame and self._pacer:
            self._pacer.wait_for(frame.time)
        return frame

    def close(self) -> None:
        self._decoder.close()


def _decoder_for(path: Path) -> Frames:
    try:
        with path.open("rb") as file:
            start = file.read(len(GIF_MAGIC))
    except OSError as error:
        raise CameraError(f"Cannot open {path} ({error.strerror}); check the path.") from error
    if not start:
        raise CameraError(f"{path} is empty; copy the file again.")
    silence_opencv()
    # An absolute path cannot be mistaken for an FFmpeg protocol such as "concat:".
    absolute = str(path.resolve())
    if absolute.encode(errors="replace").decode() != absolute:
        # OpenCV crashes on a name that is not valid Unicode.
        raise CameraError(f"{absolute!r} has characters that cannot be read; rename it.")
    # Not every build of OpenCV knows a GIF.
    is_picture = start == GIF_MAGIC or cv2.haveImageReader(absolute)
    return _animation(path) if is_picture else _video(path, absolute)


def _video(path: Path, absolute: str) -> Frames:
    capture = cv2.VideoCapture(absolute, cv2.CAP_FFMPEG)
    # Phones store their rotation apart, and OpenCV 4.11 does not apply it unasked.
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    fps = capture.get(cv2.CAP_PROP_FPS)
    whole, is_text = is_whole(path), capture.get(cv2.CAP_PROP_FOURCC) == TEXT_CODEC
    time = first_loss = None
    try:
        while not is_text:
            lost = next((n for n in range(MOST_LOST_FRAMES) if capture.grab()), None)
            decoded, image = (False, None) if lost is None else capture.retrieve()
            if not decoded:
                break
            if lost and first_loss is None:
                first_loss = time or 0.0
            # Phones record at a variable rate, so trust the stamp wherever it moves forward.
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            if time is None:
                time = 0.0
            else:
                time = stamp if stamp > time else time + 1 / (fps if fps > 0 else ASSUMED_FPS)
            yield Frame(np.asarray(image, np.uint8), time)
    finally:
        capture.release()
    if time is None:
        raise CameraError(
            f"{path} is damaged or is not a video; copy it again, or record it as MP4."
        )
    if first_loss is not None:
        raise CameraError(
            f"{path} is damaged at {first_loss:.1f} seconds, so later rolls may be "
            "missing or wrong; copy the file again."
        )
    if not whole:
        raise _cut_short(path, time)


def _animation(path: Path) -> Frames:
    """A rest may be stored as one picture that is shown for long, which is given as many frames."""
    start_ms = 0.0
    try:
        with PIL.Image.open(path, formats=ANIMATED_FORMATS) as animation:
            if not getattr(animation, "is_animated", False):
                raise PIL.UnidentifiedImageError
            for picture in ImageSequence.Iterator(animation):
                image = np.ascontiguousarray(np.asarray(picture.convert("RGB"))[..., ::-1])
                asked_ms = picture.info.get("duration", 0)
                shown_ms = asked_ms if asked_ms > SHORTEST_PICTURE_MS else USUAL_PICTURE_MS
                frames = math.ceil(shown_ms / USUAL_PICTURE_MS)
                for number in range(frames):
                    yield Frame(image, (start_ms + shown_ms * number / frames) / 1000)
                start_ms += shown_ms
    except PIL.UnidentifiedImageError:
        raise CameraError(f"{path} is a photo, not a video; give it to `charmtray read`.") from None
    except Exception as error:
        # Each of Pillow's decoders fails in its own way.
        raise _cut_short(path, start_ms / 1000) from error


def _cut_short(path: Path, seconds: float) -> CameraError:
    return CameraError(
        f"{path} is cut short or damaged, and was read as far as {seconds:.1f} seconds; "
        "copy the file again."
    )


def silence_opencv() -> None:
    """Keep OpenCV's own complaints off stderr: ours name the cure."""
    # OpenCV 4.11 has this at its top level.
    getattr(cv2.utils, "logging", cv2).setLogLevel(OPENCV_SILENT)
