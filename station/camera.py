"""Keeps the camera alive: opens it, hands on its frames, and opens it again when it fails."""

import logging
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from hardware.source import (
    FRAME_TIMEOUT_S,
    CameraError,
    Frame,
    FrameSource,
    NotStartedError,
    Traits,
    too_small,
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

HUNG = "The camera has stopped answering; check its cable, and restart the Pi if this lasts."
NO_CAMERA = "There is no camera: type the dice in, or take a photo of them."

Condition = Literal["starting", "ok", "failed", "ended", "none"]
VIDEO_ENDED: tuple[Condition, str] = ("ended", "The video has ended.")


@dataclass(frozen=True)
class CameraStatus:
    traits: Traits
    name: str
    state: Condition
    message: str | None = None


@dataclass
class _Attempt:
    """One opening of the camera, on a thread that is left behind if the driver hangs."""

    hung_at: float | None = None
    """The time at which the call to the driver that is under way counts as hung."""
    ending: tuple[Condition, str] | None = None
    """What to tell people, unless it was told to end."""
    source: FrameSource | None = None
    over: threading.Event = field(default_factory=threading.Event)

    def end(self, state: Condition, message: str) -> None:
        """A driver that has hung may fail later, so the first ending holds."""
        self.ending = self.ending or (state, message)
        self.over.set()


class Camera:
    """Asks for a frame only when the last has been dealt with, so live frames never queue."""

    def __init__(self, choice: CameraChoice, back_off_s: Sequence[float] = BACK_OFF_S) -> None:
        self.opened: Listeners[FrameSource] = Listeners()
        """Hears of each source before its first frame, so also of every gap in the frames."""
        self.frames: Listeners[Frame] = Listeners()
        self.changed: Listeners[CameraStatus] = Listeners()
        self.status = CameraStatus(choice.traits, choice.name, "starting")
        self.source: FrameSource | None = None
        self.latest: Frame | None = None
        self._choice = choice
        self._back_off_s = back_off_s
        self._attempt = _Attempt()
        self._readers: list[threading.Thread] = []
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

    @property
    def is_reading(self) -> bool:
        """True even after `stop`, if a frame is slow or a driver has hung."""
        return any(reader.is_alive() for reader in self._readers)

    def _supervise(self) -> None:
        failures = 0
        while not self._stopping.is_set():
            began = time.monotonic()
            self._run_attempt()
            if self.status.state == "ended" or not self.status.traits.reopens:
                self._woken.wait()
            else:
                failures = 0 if time.monotonic() - began > STEADY_S else failures
                self._woken.wait(self._back_off_s[min(failures, len(self._back_off_s) - 1)])
                failures += 1
            if self._woken.is_set():
                self._woken.clear()
                failures = 0
                self._announce_choice()

    def _announce_choice(self) -> None:
        if not self._stopping.is_set():
            self.latest = None
            self._tell(CameraStatus(self._choice.traits, self._choice.name, "starting"))

    def _run_attempt(self) -> None:
        attempt = self._attempt = _Attempt()
        reader = threading.Thread(target=self._read, args=[attempt], name="frames", daemon=True)
        self._readers = [*filter(threading.Thread.is_alive, self._readers), reader]
        reader.start()
        while not attempt.over.wait(WATCHDOG_TICK_S):
            if self._is_hung(attempt):
                attempt.end("failed", HUNG)
            elif self._woken.is_set() or self._choice.found_better():
                self.reopen()
        self.source = None
        if self._woken.is_set():
            # The old source may take seconds to let go.
            self._announce_choice()
        elif attempt.ending:
            # A video's last frame stays in view.
            self.latest = self.latest if attempt.ending[0] == "ended" else None
            self._report(*attempt.ending)
        if attempt.ending != ("failed", HUNG):
            # The next attempt must find the device free, and the listeners done with this one.
            reader.join(STOP_WAIT_S if self._stopping.is_set() else HUNG_OPEN_S)
        elif attempt.source:
            attempt.source.close()

    def _is_hung(self, attempt: _Attempt) -> bool:
        # A video or the demo tray is only ever slow, as on a busy machine.
        hung_at = attempt.hung_at if self.status.traits.live else None
        return hung_at is not None and time.monotonic() > hung_at

    def _read(self, attempt: _Attempt) -> None:
        try:
            attempt.hung_at = time.monotonic() + HUNG_OPEN_S
            attempt.source = self._choice.open()
            self._relay(attempt.source, attempt)
        except CameraError as error:
            attempt.end("starting" if isinstance(error, NotStartedError) else "failed", str(error))
        except Exception as error:
            failure = f"The camera failed ({type(error).__name__}); check its cable."
            if failure != self.status.message:
                log.exception(failure)
            attempt.end("failed", failure)
        finally:
            attempt.over.set()
            if attempt.source:
                attempt.source.close()

    def _relay(self, source: FrameSource, attempt: _Attempt) -> None:
        if attempt.over.is_set():
            return
        self.source = source
        self.opened.tell(source)
        while not attempt.over.is_set():
            attempt.hung_at = time.monotonic() + HUNG_READ_S
            frame = source.read()
            attempt.hung_at = None
            if frame is None:
                attempt.end(*(VIDEO_ENDED if source.traits.has_picture else ("none", NO_CAMERA)))
            elif not attempt.over.is_set():
                self.latest = frame
                self.frames.tell(frame)
            if not attempt.over.is_set():
                remark = too_small(frame.image) if frame and source.traits.live else None
                self._report("ok", remark, source.name)

    def _report(self, state: Condition, message: str | None = None, name: str = "") -> None:
        self._tell(CameraStatus(self.status.traits, name or self.status.name, state, message))

    def _tell(self, status: CameraStatus) -> None:
        if status != self.status:
            self.status = status
            self.changed.tell(status)
            self._tried.set()
