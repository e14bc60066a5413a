"""A phone whose browser posts JPEGs, as a camera."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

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


class OtherPhoneError(Exception):
    """Another phone is sending."""


class TooManyFramesError(Exception):
    """More than `MAX_FRAMES_PER_S` came."""


@dataclass(frozen=True)
class FrameLabel:
    phone: str
    """Names one opening of the phone's page."""
    run: int
    """Rises whenever the phone's picture starts afresh, as after a sleep or a turn."""
    taken_ms: int
    """When the frame was taken, by the phone's clock. Rises with each frame."""


class PhoneFeed:
    """Holds the newest frame that a phone has posted. It outlives each opening of the camera."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self.on_fresh_start: Callable[[], None] = lambda: None
        """Called, briefly, before a frame that does not follow on from the last."""
        self._changed = threading.Condition()
        self._label: FrameLabel | None = None
        self._newest: Frame | None = None
        self._arrived_at = -math.inf
        self._starts = 0
        self._second, self._frames_in_second = 0, 0

    @property
    def has_had_a_phone(self) -> bool:
        return self._label is not None

    def offer(self, label: FrameLabel, jpeg: bytes) -> None:
        """Raises `JpegError`, `OtherPhoneError` and `TooManyFramesError`. Drops a late frame."""
        with self._changed:
            self._count_frame()
            if not self._is_wanted(label):
                return
        image = decode_frame(jpeg)
        with self._changed:
            # A later frame may have been decoded meanwhile.
            if not self._is_wanted(label):
                return
            last, newest, now = self._label, self._newest, self._clock()
            if (
                last is not None
                and (label.phone, label.run) == (last.phone, last.run)
                and newest is not None
                and image.shape == newest.image.shape
                and not self._is_silent()
            ):
                # Spaced as they were taken, or a stall of the Wi-Fi would pass for dice at rest.
                since_s = (label.taken_ms - last.taken_ms) / 1000
                stamp = min(now, newest.time + since_s * (1 + CLOCK_DRIFT))
            else:
                stamp = now
                self._starts += 1
                self.on_fresh_start()
            self._label, self._newest, self._arrived_at = label, Frame(image, stamp), now
            self._changed.notify_all()

    def frame_after(self, last: Frame | None) -> tuple[Frame, int] | None:
        """The newest frame, once it is another than `last`, and how many starts preceded it."""
        with self._changed:
            self._changed.wait_for(
                lambda: self._newest is not last and not self._is_silent(), FRAME_TIMEOUT_S
            )
            if self._newest is None or self._newest is last or self._is_silent():
                return None
            return self._newest, self._starts

    def _count_frame(self) -> None:
        second = int(self._clock())
        self._frames_in_second = self._frames_in_second + 1 if second == self._second else 1
        self._second = second
        if self._frames_in_second > MAX_FRAMES_PER_S:
            raise TooManyFramesError

    def _is_wanted(self, label: FrameLabel) -> bool:
        if self._label and label.phone == self._label.phone:
            return label.taken_ms > self._label.taken_ms
        if not self._is_silent():
            raise OtherPhoneError
        return True

    def _is_silent(self) -> bool:
        return self._clock() - self._arrived_at > FRAME_TIMEOUT_S


class PhoneCamera(FrameSource):
    """Gives one unbroken run of the phone's frames, so that a turn never looks like a throw."""

    name = "phone's camera"
    traits = Traits(live=True)

    def __init__(self, feed: PhoneFeed) -> None:
        self._feed = feed
        if not feed.has_had_a_phone:
            raise NotStartedError(WAITING)
        first = feed.frame_after(None)
        if first is None:
            raise CameraError(SILENT)
        self._last, self._starts = first

    def read(self) -> Frame:
        arrival = self._feed.frame_after(self._last)
        if arrival is None:
            raise CameraError(SILENT)
        self._last, starts = arrival
        if starts != self._starts:
            raise CameraError("The phone's picture has started afresh; wait a moment.")
        return self._last

    def close(self) -> None:
        """The phone goes on sending for as long as it is the chosen camera."""
