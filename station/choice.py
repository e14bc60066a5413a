"""What `--camera` means for as long as the server runs."""

from hardware import pi, usb
from hardware.selection import choose_camera, open_source
from hardware.source import FrameSource, SourceKind

KINDS: dict[str, SourceKind] = {"pi": "pi", "usb": "usb", "demo": "demo"}


class CameraChoice:
    """A camera that fails is waited for and never replaced by the demo tray.

    Raises `CameraError` for what waiting cannot cure: a choice that names nothing, a file that is
    no video, or a picamera2 that will not import.
    """

    def __init__(self, choice: str) -> None:
        self._automatic = choice.strip().lower() == "auto"
        self._choice = choose_camera(choice)
        if self.kind == "pi":
            pi.pi_cameras()
        elif self.kind == "video":
            self.open().close()

    @property
    def kind(self) -> SourceKind:
        return KINDS.get(self._choice.partition(":")[0], "video")

    @property
    def standing_in(self) -> bool:
        """Whether this is the demo tray only because no camera was found."""
        return self._automatic and self.kind == "demo"

    def open(self) -> FrameSource:
        return open_source(self._choice)

    def found_better(self) -> bool:
        """Whether a camera has been plugged in for the demo tray to make way for."""
        # Elsewhere than on Linux, looking for a camera switches it on.
        if self.standing_in and usb.ON_LINUX and usb.usb_cameras():
            self._choice = "usb"
            return True
        return False
