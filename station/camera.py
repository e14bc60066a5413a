"""Keeps the camera alive: opens it, hands on its frames, and opens it again when it fails."""

import logging
import math
import threading
import time
from dataclasses import dataclass, field, replace
from typing import Literal

import cv2
import numpy as np

from hardware.source import (
    FRAME_TIMEOUT_S,
    CameraError,
    Frame,
    FrameSource,
    NotStartedError,
    Traits,
)
from station.choice import CameraChoice
from station.listeners import Listeners

log = logging.getLogger(__name__)

# Seconds before each further attempt. The last repeats, and is how long a player waits at most.
BACK_OFF_S = (0.25, 0.5, 1.0, 2.0, 4.0)
# A camera that has worked for this long starts the back-off afresh.
STEADY_S = 10.0
# A source gives up by itself unless its driver hangs. This still tells players within 3 s.
HUNG_READ_S = FRAME_TIMEOUT_S + 0.4
HUNG_OPEN_S = 15.0
WATCHDOG_TICK_S = 0.2
STOP_WAIT_S = 0.5
# A picture whose longer side is shorter than this leaves a die in a tray too few pixels.
LEAST_SIDE_PX = 640
# Added to a camera's name, since a tray that was set up unflipped then lies elsewhere.
MIRRORED = ", mirrored"

HUNG = "The camera has stopped answering; check its cable, and restart the Pi if this lasts."
NO_CAMERA = "There is no camera: type the dice in, or take a photo of them."

Condition = Literal["starting", "ok", "failed", "ended", "none"]


@dataclass(frozen=True)
class CameraStatus:
    traits: Traits
    name: str
    state: Condition
    message: str | None = None


@dataclass
class _Attempt:
    """One opening of the camera, on a thread that is left behind if the driver hangs."""

    hung_at: float = math.inf
    """The time at which the call to the driver that is under way counts as hung."""
    ending: tuple[Condition, str | None] | None = None
    """What to tell people, unless it was told to end."""
    source: FrameSource | None = None
    over: threading.Event = field(default_factory=threading.Event)

    def end(self, state: Condition, message: str | None) -> None:
        """A driver that has hung may fail later, so the first ending holds."""
        self.ending = self.ending or (state, message)
        self.over.set()


class Camera:
    """Asks for a frame only when the last has been dealt with, so live frames never queue."""

    def __init__(self, choice: CameraChoice) -> None:
        self.opened: Listeners[FrameSource] = Listeners()
        """Hears of each source before its first frame, so also of every gap in the frames."""
        self.frames: Listeners[Frame] = Listeners()
        self.changed: Listeners[CameraStatus] = Listeners()
        self.status = CameraStatus(choice.device.traits, choice.device.name, "starting")
        self.source: FrameSource | None = None
        self.latest: Frame | None = None
        self.choice = choice
        self._attempt = _Attempt()
        self._stopping = threading.Event()
        self._woken = threading.Event()
        """Set when the present opening, or the wait for the next, should end."""
        self._tried = threading.Event()
        self._supervisor = threading.Thread(target=self._supervise, name="camera", daemon=True)

    def start(self) -> None:
        self._supervisor.start()

    def first_status(self, timeout_s: float) -> CameraStatus:
        """Wait for the first frame or the first failure."""
        self._tried.wait(timeout_s)
        return self.status

    def reopen(self) -> None:
        """Close the source, and open whichever the choice now gives. Returns at once."""
        attempt = self._attempt
        self._woken.set()
        attempt.over.set()

    def stop(self) -> None:
        self._stopping.set()
        self.reopen()
        if self._supervisor.is_alive():
            self._supervisor.join(2 * STOP_WAIT_S)

    def _supervise(self) -> None:
        failures = 0
        while not self._stopping.is_set():
            began = time.monotonic()
            self._run_attempt()
            if self.status.state == "ended" or not self.status.traits.reopens:
                self._woken.wait()
            else:
                failures = 0 if time.monotonic() - began > STEADY_S else failures
                self._woken.wait(BACK_OFF_S[min(failures, len(BACK_OFF_S) - 1)])
                failures += 1
            if self._woken.is_set():
                self._woken.clear()
                failures = 0
                self._announce_choice()

    def _announce_choice(self) -> None:
        if not self._stopping.is_set():
            self.latest = None
            device = self.choice.device
            self._tell(CameraStatus(device.traits, device.name, "starting"))

    def _run_attempt(self) -> None:
        attempt = self._attempt = _Attempt()
        reader = threading.Thread(target=self._read, args=[attempt], name="frames", daemon=True)
        reader.start()
        while not attempt.over.wait(WATCHDOG_TICK_S):
            # A video or the demo tray is only ever slow, as on a busy machine.
            if self.status.traits.live and time.monotonic() > attempt.hung_at:
                attempt.end("failed", HUNG)
            elif self._woken.is_set() or self.choice.found_better():
                self.reopen()
        self.source = None
        if self._woken.is_set():
            # The old source may take seconds to let go.
            self._announce_choice()
        elif attempt.ending:
            state, message = attempt.ending
            # A video's last frame stays in view.
            self.latest = self.latest if state == "ended" else None
            self._tell(replace(self.status, state=state, message=message))
        if attempt.ending != ("failed", HUNG):
            # The next attempt must find the device free, and the listeners done with this one.
            reader.join(STOP_WAIT_S if self._stopping.is_set() else HUNG_OPEN_S)
        elif attempt.source:
            attempt.source.close()

    def _read(self, attempt: _Attempt) -> None:
        try:
            attempt.hung_at = time.monotonic() + HUNG_OPEN_S
            attempt.source = self.choice.device.open()
            if not attempt.over.is_set():
                self._relay(attempt.source, attempt)
        except CameraError as error:
            attempt.end("starting" if isinstance(error, NotStartedError) else "failed", str(error))
        except Exception as error:
            failure = f"The camera failed ({type(error).__name__}); check its cable."
            if failure != self.status.message:
                log.exception(failure)
            attempt.end("failed", failure)
        finally:
            if attempt.source:
                attempt.source.close()

    def _relay(self, source: FrameSource, attempt: _Attempt) -> None:
        if mirrored := self.choice.mirrored:
            source.name += MIRRORED
        self.source = source
        self.opened.tell(source)
        while not attempt.over.is_set():
            attempt.hung_at = time.monotonic() + HUNG_READ_S
            frame = source.read()
            attempt.hung_at = math.inf
            remark = remark_on(source, frame)
            if frame is None:
                attempt.end("ended" if source.traits.has_picture else "none", remark)
            elif not attempt.over.is_set():
                # Tested after the read, so that a phone's fresh start never reaches this opening.
                self.latest = frame = _flipped(frame) if mirrored else frame
                self.frames.tell(frame)
            if not attempt.over.is_set():
                self._tell(CameraStatus(self.status.traits, source.name, "ok", remark))

    def _tell(self, status: CameraStatus) -> None:
        if status != self.status:
            self.status = status
            self.changed.tell(status)
            self._tried.set()


def _flipped(frame: Frame) -> Frame:
    return Frame(np.asarray(cv2.flip(frame.image, 1), np.uint8), frame.time)


def remark_on(source: FrameSource, frame: Frame | None) -> str | None:
    """What people should know of a source whose `read` gave this."""
    if frame is None:
        return "The video has ended." if source.traits.has_picture else NO_CAMERA
    height, width = frame.image.shape[:2]
    if not source.traits.live or max(height, width) >= LEAST_SIDE_PX:
        return None
    return (
        f"The camera's picture is only {width} x {height}, which is too small for dice in a tray; "
        "set it to 1280 x 720 or more."
    )
