"""From `--camera auto|pi|usb:N|demo|VIDEO` to an open source."""

import os
import re
from pathlib import Path

from hardware import pi, usb
from hardware.demo import DemoTray
from hardware.source import CameraError, FrameSource
from hardware.video import VideoFile


def choose_camera(choice: str) -> str:
    """Settle `auto` on the Pi camera, else a USB camera, else the demo tray. Opens nothing.

    Whoever reopens a failed camera should reopen this answer, not `auto`, so that a camera that
    has been unplugged never turns into the demo. Raises `CameraError` for a choice that names
    nothing, and for `auto` on a Pi whose picamera2 will not import.
    """
    word = choice.strip().lower()
    if word == "auto":
        if pi.on_a_pi() and pi.pi_cameras():
            return "pi"
        return "usb" if usb.usb_cameras() else "demo"
    if re.fullmatch(r"pi|demo|usb(:[0-9]{1,3})?", word):
        return word
    if not os.path.exists(choice):  # noqa: PTH110 (Path takes "" for ".", and raises on long names)
        raise CameraError(
            f"There is no camera or video file called {choice!r}; "
            "use auto, pi, usb:N, demo or the path of a video."
        )
    return choice


def open_source(choice: str, *, paced: bool = True) -> FrameSource:
    """Open a source, or raise `CameraError`. Unpaced, a video or the demo runs flat out."""
    match choose_camera(choice).partition(":"):
        case ("pi", "", ""):
            return pi.PiCamera()
        case ("demo", "", ""):
            return DemoTray(paced=paced)
        case ("usb", "", ""):
            # A camera that is plugged in again may come back under another number.
            numbers = usb.usb_cameras()
            if not numbers:
                raise CameraError("No USB camera was found; plug it in.")
            return usb.UsbCamera(numbers[0])
        case ("usb", ":", number) if number.isdecimal():
            return usb.UsbCamera(int(number))
        case _:
            return VideoFile(Path(choice), paced=paced)
