"""What `--camera` means for as long as the server runs."""

import time
from contextlib import suppress

from hardware import usb
from hardware.selection import find_device, first_camera
from hardware.source import CameraError, FrameSource, Traits

# Looking for a Pi camera restarts libcamera, which is too slow to do all the time.
LOOK_AGAIN_S = 3.0


class CameraChoice:
    """A camera that fails is waited for and never replaced by the demo tray.

    Raises `CameraError` as `find_device` does.
    """

    def __init__(self, choice: str) -> None:
        self._automatic = choice.strip().lower() == "auto"
        self._device = find_device(choice)
        self._looked_at = time.monotonic()

    @property
    def name(self) -> str:
        return self._device.name

    @property
    def traits(self) -> Traits:
        return self._device.traits

    @property
    def standing_in(self) -> bool:
        """Whether this is the demo tray only because no camera was found."""
        return self._automatic and self.traits.simulated

    def open(self) -> FrameSource:
        return self._device.open()

    def found_better(self) -> bool:
        """Whether a camera has been plugged in for the demo tray to make way for."""
        # Elsewhere than on Linux, looking for a camera switches it on.
        if not (self.standing_in and usb.ON_LINUX):
            return False
        if time.monotonic() - self._looked_at < LOOK_AGAIN_S:
            return False
        self._looked_at = time.monotonic()
        with suppress(CameraError):
            if found := first_camera():
                self._device = find_device(found)
        return not self.standing_in
