"""From what `--camera` takes to an open source."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from hardware import pi, usb
from hardware.demo import DemoTray
from hardware.source import CameraError, FrameSource, Traits
from hardware.video import VideoFile


@dataclass(frozen=True)
class Device:
    """A source that is not open yet, and can be opened again after it has failed."""

    id: str
    """What `--camera` takes for it."""
    name: str
    traits: Traits
    open: Callable[[], FrameSource]


def find_device(choice: str, *, paced: bool = True) -> Device:
    """`auto` is settled here, once, so that a camera that is unplugged never turns into the demo.

    Unpaced, a video or the demo runs flat out. Raises `CameraError` for what waiting cannot cure:
    a choice that names nothing, a file that is no video, or a picamera2 that will not import.
    """
    word = choice.strip().lower()
    if word == "auto":
        word = first_camera() or "demo"
    if word == "pi":
        pi.pi_cameras()
        return Device(word, "Pi camera", pi.PiCamera.traits, pi.PiCamera)
    if word == "usb":
        return Device(word, "USB camera", usb.UsbCamera.traits, usb.open_first)
    if re.fullmatch(r"usb:[0-9]{1,3}", word):
        number = int(word.removeprefix("usb:"))
        return Device(word, "USB camera", usb.UsbCamera.traits, lambda: usb.UsbCamera(number))
    if word == "demo":
        return Device(word, DemoTray.name, DemoTray.traits, lambda: DemoTray(paced=paced))
    if not os.path.exists(choice):  # noqa: PTH110 (Path takes "" for ".", and raises on long names)
        raise CameraError(
            f"There is no camera or video file called {choice!r}; "
            "use auto, pi, usb:N, demo or the path of a video."
        )
    with VideoFile(Path(choice)) as video:
        return Device(
            choice, video.name, video.traits, lambda: VideoFile(Path(choice), paced=paced)
        )


def open_source(choice: str, *, paced: bool = True) -> FrameSource:
    """Open what `--camera` would, or raise `CameraError`."""
    return find_device(choice, paced=paced).open()


def first_camera() -> str | None:
    """The id of the Pi camera, else of a USB camera, if either is connected."""
    if pi.on_a_pi() and pi.pi_cameras():
        return "pi"
    return "usb" if usb.usb_cameras() else None
