"""What webcams and network streams share: a queue of frames that a thread keeps drained."""

import threading
import time
from abc import abstractmethod
from contextlib import suppress

import cv2
import numpy as np

from hardware.jpeg import JpegError, decode_quietly
from hardware.source import FRAME_TIMEOUT_S, CameraError, Frame, FrameSource, Image, Traits

MJPEG = cv2.VideoWriter.fourcc(*"MJPG")
# Webcams and streams take seconds to start.
START_TIMEOUT_S = 6.0
CLOSE_TIMEOUT_S = 0.5


class LiveSource(FrameSource):
    """A thread empties the queue, so that `read` is never stale and never blocks long."""

    traits = Traits(live=True)

    def __init__(self, stopped: str) -> None:
        """`stopped` is the error to give when no more frames come."""
        self._stopped_message = stopped
        self._refusal: str | None = None
        """Why we take no more frames, though they come."""
        self._changed = threading.Condition()
        self._newest: Frame | None = None
        self._readers_waiting = 0
        self._stopped = False
        self._grabber = threading.Thread(target=self._drain, name="capture", daemon=True)

    def read(self) -> Frame:
        frame = self._next_frame(FRAME_TIMEOUT_S)
        if frame is None:
            raise CameraError(self._refusal or self._stopped_message)
        return frame

    def close(self) -> None:
        self._stopped = True
        self._grabber.join(CLOSE_TIMEOUT_S)

    def _start(self, failure: CameraError) -> None:
        """Wait for the first frame, or close and raise `failure`."""
        self._grabber.start()
        if self._next_frame(START_TIMEOUT_S) is None:
            self.close()
            raise CameraError(self._refusal) if self._refusal else failure

    @abstractmethod
    def _grab(self) -> bool:
        """Take the next frame off the queue. False when there will be no more."""

    @abstractmethod
    def _decode(self) -> Image | None:
        """The frame that was grabbed. If it is garbled, `None` or a `JpegError`."""

    @abstractmethod
    def _release(self) -> None: ...

    def _next_frame(self, timeout_s: float) -> Frame | None:
        with self._changed:
            old = self._newest
            self._readers_waiting += 1
            self._changed.wait_for(lambda: self._newest is not old or self._stopped, timeout_s)
            self._readers_waiting -= 1
            return None if self._newest is old else self._newest

    def _drain(self) -> None:
        try:
            while not self._stopped and self._grab():
                grabbed_at = time.monotonic()
                # Decoding is the costly half, so frames that nobody waits for are not decoded.
                if not self._readers_waiting or (image := self._sound_image()) is None:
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
            self._release()

    def _sound_image(self) -> Image | None:
        with suppress(cv2.error, JpegError):
            return self._decode()
        return None


class LiveCapture(LiveSource):
    """One that OpenCV has opened."""

    def __init__(self, capture: cv2.VideoCapture, stopped: str) -> None:
        super().__init__(stopped)
        self._capture = capture
        self._gives_jpegs = False
        """Whether the capture has been told to leave its frames undecoded."""
        self._capture_guard = threading.Lock()
        """Held to use the capture's controls, so that it is not released meanwhile."""

    def _grab(self) -> bool:
        return self._capture.grab()

    def _decode(self) -> Image | None:
        retrieved, data = self._capture.retrieve()
        if not retrieved:
            return None
        return decode_quietly(data.tobytes()) if self._gives_jpegs else np.asarray(data, np.uint8)

    def _release(self) -> None:
        with self._capture_guard:
            self._capture.release()
