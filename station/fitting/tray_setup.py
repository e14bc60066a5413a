"""Setting the tray up: its corners, a sheet of paper, a handful of dice, and what to improve."""

import itertools
import queue
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from calibration.corners import propose_corners
from calibration.setup import SetupError, Survey, survey, white_gains, with_white_of
from hardware.source import CameraError, CameraSettings, Frame, FrameSource
from station.fitting.flow import Flow
from table.errors import RefusedError
from vision.profile import NEUTRAL, Corners, Tray
from vision.recognizer import Recognizer
from vision.seen import Image

Step = Literal["corners", "paper", "dice", "review"]

# A camera's new settings take a few frames to show.
SETTLING_FRAMES = 8
# About two seconds. A tray that moves for longer is measured anyway: the mount may be shaking.
MOST_MOVING_FRAMES = 60
# Half a second or so holds several swings of a springy mount.
SURVEYED_FRAMES = 15
FRAME_WAIT_S = 10.0


class TraySetup(Flow):
    """Nothing is stored until the end. `measure_paper` and `measure_dice` take seconds."""

    notice = "The tray is being set up, so throws do not count. See “Set up the tray” in the menu."

    def __init__(
        self, source: FrameSource, frame: Image, recognizer: Recognizer, moving: Callable[[], bool]
    ) -> None:
        self.step: Step = "corners"
        self.working = False
        self.survey: Survey | None = None
        self._source, self._recognizer, self._moving = source, recognizer, moving
        self._bare = frame
        self._corners = propose_corners(frame)
        self._white_gains = NEUTRAL
        self._on_paper: CameraSettings | None = None
        self._mains_hz = 50
        self._trouble: str | None = None
        self._arrivals: queue.Queue[Image] = queue.Queue(1)

    def expect(self, *steps: Step) -> None:
        if self.working or self.step not in steps:
            raise RefusedError("Set-up is at another step: look, and tap again.")
        self._trouble = None

    def place_corners(self, corners: Corners, mains_hz: int, frame: Image) -> None:
        self._corners, self._mains_hz, self._bare, self.step = corners, mains_hz, frame, "paper"

    def measure_paper(self) -> None:
        with self._working():
            on_paper = self._source.lock(self._mains_hz)
            self._white_gains = white_gains(next(self._still_frames()), self._bare, self._corners)
            self._on_paper, self.step = on_paper, "dice"

    def measure_dice(self) -> None:
        with self._working():
            self.survey, self.step = None, "dice"
            settings = self._source.lock(self._mains_hz)
            if self._on_paper:
                settings = with_white_of(settings, self._on_paper)
                self._source.restore(settings)
            frames = itertools.islice(self._still_frames(), SURVEYED_FRAMES)
            self.survey = survey(
                frames,
                self._recognizer,
                self._source.name,
                self._corners,
                self._white_gains,
                settings,
            )
            self.step = "review"

    @contextmanager
    def _working(self) -> Iterator[None]:
        try:
            yield
        except (SetupError, CameraError) as error:
            self._trouble = str(error)
        finally:
            self.working = False

    def see_frame(self, frame: Frame) -> None:
        if self.working:
            with suppress(queue.Full):
                self._arrivals.put_nowait(frame.image)

    def _still_frames(self) -> Iterator[Image]:
        for number in itertools.count():
            try:
                frame = self._arrivals.get(timeout=FRAME_WAIT_S)
            except queue.Empty:
                raise SetupError("The camera has no picture: see to it, and try again.") from None
            if number >= MOST_MOVING_FRAMES or (number >= SETTLING_FRAMES and not self._moving()):
                yield frame

    def to_json(self) -> dict[str, object]:
        found = self.survey
        return {
            "kind": "setup",
            "step": self.step,
            "working": self.working,
            "trouble": self._trouble,
            "corners": self._corners,
            "ratio": self._bare.shape[1] / self._bare.shape[0],
            # Only a Pi camera's exposure is fitted to the lamps' flicker by us.
            "asks_mains": self._source.kind == "pi",
            "found": found and {"dice": found.dice, "advice": found.advice, **summary(found.tray)},
        }


def summary(tray: Tray) -> dict[str, object]:
    settings = tray.settings
    held = {
        "exposure": settings.exposure_us,
        "white balance": settings.color_gains or settings.color_temperature,
        "focus": settings.focus,
    }
    locked = [name for name, value in held.items() if value is not None]
    return {"die_px": round(tray.die_px), "locked": locked}
