"""Setting the tray up: its corners, a sheet of paper, a handful of dice, and what to improve."""

import itertools
import queue
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from calibration.activity import Activity
from calibration.corners import propose_corners
from calibration.errors import CalibrationError
from calibration.measuring import Measurement, measure_tray, white_gains, with_white_of
from hardware.source import CameraError, CameraSettings, FrameSource
from vision.profile import NEUTRAL, Point
from vision.reader import Reader
from vision.seen import Image

# A camera's new settings take a few frames to show.
SETTLING_FRAMES = 8
# About two seconds. A tray that moves for longer is measured anyway: the mount may be shaking.
MOST_MOVING_FRAMES = 60
# Half a second or so holds several swings of a springy mount.
MEASURED_FRAMES = 15
FRAME_WAIT_S = 10.0

SetupStep = Literal["corners", "paper", "dice", "review"]
MainsHz = Literal[50, 60]
LooseCorners = Annotated[tuple[Point, ...], Field(min_length=4, max_length=4)]
"""While they are being dragged, their outline may cross itself."""


class SetupView(BaseModel, frozen=True, from_attributes=True):
    step: SetupStep
    working: bool
    trouble: str | None
    corners: tuple[Point, ...]
    mains_hz: int
    ratio: float
    """The picture's width over its height."""
    asks_mains: bool
    measurement: Measurement | None


class TraySetup(Activity):
    """Nothing is stored until the end."""

    name = "setup"
    notice = "The tray is being set up, so throws do not count. See “Camera” in the menu."
    ended = "That set-up has ended: start it again from the menu."

    def __init__(self, source: FrameSource, frame: Image, reader: Reader) -> None:
        self.step: SetupStep = "corners"
        self.working = False
        self.measurement: Measurement | None = None
        self._source, self._reader = source, reader
        self.bare = frame
        """The tray with no paper in it."""
        self.ratio = frame.shape[1] / frame.shape[0]
        self.asks_mains = source.traits.needs_mains
        self.corners = propose_corners(frame)
        self._white_gains = NEUTRAL
        self._on_paper: CameraSettings | None = None
        self.mains_hz = 50
        self.trouble: str | None = None
        self._arrivals: queue.Queue[tuple[Image, bool]] = queue.Queue(1)

    def expect(self, *steps: SetupStep) -> None:
        if self.working or self.step not in steps:
            raise CalibrationError("Set-up is at another step: look, and tap again.")
        self.trouble = None

    def start(self, measure: Callable[[], None]) -> Callable[[], None]:
        """Measuring takes seconds, so this gives it as a job for another thread. Until that has
        ended, `expect` refuses all other changes."""

        def job() -> None:
            try:
                measure()
            except (CalibrationError, CameraError) as error:
                self.trouble = str(error)
            finally:
                self.working = False

        self.working = True
        return job

    def measure_paper(self) -> None:
        on_paper = self._source.lock(self.mains_hz)
        self._white_gains = white_gains(next(self._still_frames()), self.bare, self.corners)
        self._on_paper, self.step = on_paper, "dice"

    def measure_dice(self) -> None:
        self.measurement, self.step = None, "dice"
        settings = self._source.lock(self.mains_hz)
        if self._on_paper:
            settings = with_white_of(settings, self._on_paper)
            self._source.restore(settings)
        frames = itertools.islice(self._still_frames(), MEASURED_FRAMES)
        self.measurement = measure_tray(
            frames,
            self._reader.recognizer,
            self._source.name,
            self.corners,
            self._white_gains,
            settings,
        )
        self.step = "review"

    def see_frame(self, source: FrameSource, frame: Image, *, moving: bool) -> bool:
        """False if the camera has been opened anew, and shows another picture than at first."""
        if (source.name, frame.shape) != (self._source.name, self.bare.shape):
            return False
        self._source = source
        if self.working:
            with suppress(queue.Full):
                self._arrivals.put_nowait((frame, moving))
        return True

    def _still_frames(self) -> Iterator[Image]:
        for number in itertools.count():
            try:
                frame, moving = self._arrivals.get(timeout=FRAME_WAIT_S)
            except queue.Empty:
                raise CalibrationError(
                    "The camera has no picture: see to it, and try again."
                ) from None
            if number >= MOST_MOVING_FRAMES or (number >= SETTLING_FRAMES and not moving):
                yield frame
