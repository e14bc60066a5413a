"""What webcams and network streams share: a queue of frames that a thread keeps drained."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import cv2
import numpy as np

from hardware.jpeg import JpegError, decode_quietly
from hardware.source import FRAME_TIMEOUT_S, CameraError, Frame, FrameSource, Image, Traits

MJPEG = cv2.VideoWriter.fourcc(*"MJPG")
# Webcams and streams take seconds to start.
START_TIMEOUT_S = 6.0
CLOSE_TIMEOUT_S = 0.5

Grabs = Iterator[Callable[[], Image | None]]
"""Takes each frame off a camera's queue, and gives a function that decodes it. For a garbled
frame, that gives `None` or raises `JpegError`."""


class LiveSource(FrameSource):
    """A thread empties the queue, so that `read` is never stale and never blocks long."""

    traits = Traits(live=True)

    def __init__(
        self, name: str, grabs: Grabs, release: Callable[[], None], no_start: str, stopped: str
    ) -> None:
        """Waits for a frame. `no_start` is the error if none comes, and `stopped` if no more do."""
        self.name, self._stopped_message = name, stopped
        self._refusal: str | None = None
        """Why we take no more frames, though they come."""
        self._changed = threading.Condition()
        self._newest: Frame | None = None
        self._readers_waiting = 0
        self._stopped = False
        self._grabber = threading.Thread(
            target=self._drain, args=[grabs, release], name="capture", daemon=True
        )
        self._grabber.start()
        try:
            self._next_frame(START_TIMEOUT_S, no_start)
        except CameraError:
            self.close()
            raise

    def read(self) -> Frame:
        return self._next_frame(FRAME_TIMEOUT_S, self._stopped_message)

    def close(self) -> None:
        self._stopped = True
        self._grabber.join(CLOSE_TIMEOUT_S)

    def _next_frame(self, timeout_s: float, failure: str) -> Frame:
        with self._changed:
            old = self._newest
            self._readers_waiting += 1
            self._changed.wait_for(lambda: self._newest is not old or self._stopped, timeout_s)
            self._readers_waiting -= 1
            if self._newest is None or self._newest is old:
                raise CameraError(self._refusal or failure)
            return self._newest

    def _drain(self, grabs: Grabs, release: Callable[[], None]) -> None:
        try:
            while not self._stopped and (decode := next(grabs, None)):
                grabbed_at = time.monotonic()
                # Decoding is the costly half, so frames that nobody waits for are not decoded.
                if not self._readers_waiting or (image := _unless_garbled(decode)) is None:
                    continue
                if self._newest and image.shape != self._newest.image.shape:
                    # The camera was set anew. Opening it again starts the watch afresh.
                    return
                with self._changed:
                    self._newest = Frame(image, grabbed_at)
                    self._changed.notify_all()
        except CameraError as error:
            self._refusal = str(error)
        finally:
            with self._changed:
                self._stopped = True
                self._changed.notify_all()
            release()


def _unless_garbled(decode: Callable[[], Image | None]) -> Image | None:
    with suppress(cv2.error, JpegError):
        return decode()
    return None


def grabs_of(capture: cv2.VideoCapture, *, gives_jpegs: bool) -> Grabs:
    """A capture `gives_jpegs` once it has been told to leave its frames undecoded."""

    def decode() -> Image | None:
        retrieved, data = capture.retrieve()
        if not retrieved:
            return None
        return decode_quietly(data.tobytes()) if gives_jpegs else np.asarray(data, np.uint8)

    while capture.grab():
        yield decode
