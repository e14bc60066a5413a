"""Setting the tray up: its corners, a sheet of paper, a handful of dice, and what to improve."""

import itertools
import queue
from collections.abc import Callable, Iterator
from contextlib import suppress

from calibration.corners import propose_corners
from calibration.errors import CalibrationError
from calibration.measuring import Measurement, measure_tray, white_gains, with_white_of
from calibration.views import SetupStep, SetupView, TraySummary
from hardware.source import CameraError, CameraSettings, FrameSource
from vision.profile import NEUTRAL, Corners
from vision.reader import Reader
from vision.seen import Image

# A camera's new settings take a few frames to show.
SETTLING_FRAMES = 8
# About two seconds. A tray that moves for longer is measured anyway: the mount may be shaking.
MOST_MOVING_FRAMES = 60
# Half a second or so holds several swings of a springy mount.
MEASURED_FRAMES = 15
FRAME_WAIT_S = 10.0


class TraySetup:
    """Nothing is stored until the end."""

    def __init__(self, source: FrameSource, frame: Image, reader: Reader) -> None:
        self.step: SetupStep = "corners"
        self.working = False
        self.measurement: Measurement | None = None
        self._source, self._reader = source, reader
        self._bare = frame
        self.corners = propose_corners(frame)
        self._white_gains = NEUTRAL
        self._on_paper: CameraSettings | None = None
        self.mains_hz = 50
        self._trouble: str | None = None
        self._arrivals: queue.Queue[tuple[Image, bool]] = queue.Queue(1)

    def go_on_with(self, source: FrameSource, shape: tuple[int, ...]) -> bool:
        """Whether a camera that has been opened anew shows the picture that it began with."""
        same = (source.name, shape) == (self._source.name, self._bare.shape)
        self._source = source
        return same

    def expect(self, *steps: SetupStep) -> None:
        if self.working or self.step not in steps:
            raise CalibrationError("Set-up is at another step: look, and tap again.")
        self._trouble = None

    def place_corners(self, corners: Corners, mains_hz: int, frame: Image) -> None:
        self.corners, self.mains_hz, self._bare, self.step = corners, mains_hz, frame, "paper"

    def start(self, measure: Callable[[], None]) -> Callable[[], None]:
        """Measuring takes seconds, so this gives it as a job for another thread. Until that has
        ended, `expect` refuses all other changes."""

        def job() -> None:
            try:
                measure()
            except (CalibrationError, CameraError) as error:
                self._trouble = str(error)
            finally:
                self.working = False

        self.working = True
        return job

    def measure_paper(self) -> None:
        on_paper = self._source.lock(self.mains_hz)
        self._white_gains = white_gains(next(self._still_frames()), self._bare, self.corners)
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

    def see_frame(self, frame: Image, *, moving: bool) -> None:
        if self.working:
            with suppress(queue.Full):
                self._arrivals.put_nowait((frame, moving))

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

    def view(self) -> SetupView:
        found = self.measurement
        return SetupView(
            step=self.step,
            working=self.working,
            trouble=self._trouble,
            corners=self.corners,
            mains_hz=self.mains_hz,
            ratio=self._bare.shape[1] / self._bare.shape[0],
            asks_mains=self._source.traits.needs_mains,
            found=TraySummary.of(found.tray) if found else None,
            dice=found.dice if found else 0,
            advice=found.advice if found else [],
        )
