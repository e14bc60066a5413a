"""The one interface behind which every camera sits."""

import time
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
"""Height x width x 3, in BGR order."""

# Long enough for a camera's first frame, short enough to tell the players within three seconds.
FRAME_TIMEOUT_S = 2.0


class CameraError(Exception):
    """A source cannot deliver. The message is one sentence with the cause and the cure."""


class NotStartedError(CameraError):
    """Nothing is broken: the camera waits for somebody to start it."""


@dataclass(frozen=True)
class Traits:
    """What a source is. Others ask this, and never compare its name."""

    live: bool = False
    """It shows real dice as they fall. Only such a source can hang, and counts for fairness."""
    simulated: bool = False
    reopens: bool = True
    """It may be opened again after a failure. A video may not: its rolls would count twice."""
    has_picture: bool = True
    needs_mains: bool = False
    """`lock` makes use of the mains frequency, so set-up should ask for it."""


@dataclass(frozen=True)
class Frame:
    image: Image
    time: float
    """Seconds on the source's own monotonic clock."""


@dataclass(frozen=True)
class CameraSettings:
    """What a camera holds fixed, in its own units. `None` leaves that part automatic."""

    exposure_us: int | None = None
    gain: float | None = None
    color_gains: tuple[float, float] | None = None
    """White balance as red and blue gains (Pi cameras)."""
    color_temperature: float | None = None
    """White balance in kelvin (USB cameras)."""
    focus: float | None = None
    mains_hz: int | None = None
    """What the lamps run on, for the automatics to avoid their flicker. `None` has it guessed."""


class FrameSource(ABC):
    """An open camera, or something that stands in for one.

    One thread reads and closes; `lock` and `restore` may be called from any. After a
    `CameraError`, close the source and open a new one.
    """

    traits: Traits
    name: str
    """For people, and the same each time this camera is opened: "Pi camera (imx708)"."""

    @abstractmethod
    def read(self) -> Frame | None:
        """The next frame, or `None` at the end of a video.

        A live camera gives its newest frame and drops older ones. If it has none within
        `FRAME_TIMEOUT_S`, it raises `CameraError`.
        """

    def close(self) -> None:  # noqa: B027
        """Let go of the device, if any. Never hangs or raises, and may be called twice."""

    def lock(self, mains_hz: int = 50) -> CameraSettings:
        """Let the automatics settle, fix what this camera can fix, and return what was fixed.

        Takes up to a few seconds. A fixed exposure is fitted to the flicker of `mains_hz`.
        """
        return CameraSettings()

    def restore(self, settings: CameraSettings) -> None:  # noqa: B027
        """Go back to what `lock` returned. `CameraSettings()` makes everything automatic."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class NoCamera(FrameSource):
    """For a table that types its dice in or photographs them."""

    name = "no camera"
    traits = Traits(reopens=False, has_picture=False)

    def read(self) -> None:
        return None


class Pacer:
    """Holds a recorded or simulated source back to the speed of the wall clock."""

    def __init__(self) -> None:
        self._lead: float | None = None

    def wait_for(self, source_time: float) -> None:
        lead = source_time - time.monotonic()
        if self._lead is None or lead < self._lead:
            # A late reader carries on from here: no frame is skipped and none is rushed.
            self._lead = lead
        else:
            time.sleep(lead - self._lead)
