"""A phone whose browser posts JPEGs, as a camera."""

import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from hardware.jpeg import decode_frame
from hardware.source import (
    FRAME_TIMEOUT_S,
    CameraError,
    Frame,
    FrameSource,
    NotStartedError,
    Traits,
)

# The page sends 15. Wi-Fi delivers in bursts, so the limit is held over a whole second.
MAX_FRAMES_PER_S = 60
# A phone's clock may run slower than ours, but by far less than this.
CLOCK_DRIFT = 0.001

WAITING = "Waiting for a phone: under Camera in the menu, tap “A phone” and scan the QR code."
SILENT = "The phone has stopped sending pictures; wake it, and keep Charmtray's page in front."
OTHER_PHONE = "Another phone is the camera: close Charmtray's page on that one first."


class OtherPhoneError(Exception):
    """Another phone is sending."""


class TooManyFramesError(Exception):
    """More than `MAX_FRAMES_PER_S` came."""


class FrameLabel(NamedTuple):
    phone: str
    """Names one opening of the phone's page."""
    run: int
    """Rises whenever the phone's picture starts afresh, as after a sleep or a turn."""
    taken_ms: int
    """When the frame was taken, by the phone's clock. Rises with each frame."""


class _Arrival(NamedTuple):
    label: FrameLabel
    frame: Frame
    at: float


class PhoneFeed:
    """Holds the newest frame that a phone has posted. It outlives each opening of the camera."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self.on_fresh_start: Callable[[], None] = lambda: None
        """Called, briefly, before anybody can have a frame that does not follow on from the last.
        It must have the camera opened anew, so that a turn never looks like a throw."""
        self._changed = threading.Condition()
        self._newest: _Arrival | None = None
        self._second, self._frames_in_second = 0, 0

    def offer(self, label: FrameLabel, jpeg: bytes) -> None:
        """Raises `JpegError`, `OtherPhoneError` and `TooManyFramesError`. Drops a late frame."""
        self._count_frame()
        image = decode_frame(jpeg)
        with self._changed:
            newest, recent, now = self._newest, self._recent(), self._clock()
            if newest and label.phone == newest.label.phone:
                if label.taken_ms <= newest.label.taken_ms:
                    return
            elif recent:
                raise OtherPhoneError(OTHER_PHONE)
            if recent and (label.run, image.shape) == (recent.label.run, recent.frame.image.shape):
                # Spaced as they were taken, or a stall of the Wi-Fi would pass for dice at rest.
                since_s = (label.taken_ms - recent.label.taken_ms) / 1000
                stamp = min(now, recent.frame.time + since_s * (1 + CLOCK_DRIFT))
            else:
                stamp = now
                self.on_fresh_start()
            self._newest = _Arrival(label, Frame(image, stamp), now)
            self._changed.notify_all()

    def frame_after(self, last: Frame | None) -> Frame:
        """The newest frame, once it is another than `last`. Raises `CameraError`."""

        def new_frame() -> Frame | None:
            recent = self._recent()
            return recent.frame if recent and recent.frame is not last else None

        with self._changed:
            if self._newest is None:
                raise NotStartedError(WAITING)
            if frame := self._changed.wait_for(new_frame, FRAME_TIMEOUT_S):
                return frame
        raise CameraError(SILENT)

    def _count_frame(self) -> None:
        with self._changed:
            second = int(self._clock())
            self._frames_in_second = self._frames_in_second + 1 if second == self._second else 1
            self._second = second
            if self._frames_in_second > MAX_FRAMES_PER_S:
                raise TooManyFramesError

    def _recent(self) -> _Arrival | None:
        """The newest, unless the phone has fallen silent."""
        newest = self._newest
        return newest if newest and self._clock() - newest.at <= FRAME_TIMEOUT_S else None


class PhoneCamera(FrameSource):
    """Closing it leaves the phone sending, for as long as that is the chosen camera."""

    name = "phone's camera"
    traits = Traits(live=True)

    def __init__(self, feed: PhoneFeed) -> None:
        self._feed = feed
        self._last = feed.frame_after(None)

    def read(self) -> Frame:
        self._last = self._feed.frame_after(self._last)
        return self._last
