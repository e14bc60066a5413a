"""From what `--camera` takes to an open source."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hardware import pi, usb
from hardware.capture import LiveSource
from hardware.demo import DemoTray
from hardware.phone import PhoneCamera, PhoneFeed
from hardware.source import CameraError, FrameSource, NoCamera, Traits
from hardware.stream import open_stream
from hardware.stream_address import StreamAddress
from hardware.video import VideoFile

PHONE, DEMO, NONE = "browser", "demo", "none"
GIVEN = "given"
"""The id of the stream or video that `--camera` names. The page never learns where that is."""
STREAM = "stream"
"""The id of the stream whose address was typed on the page."""


@dataclass(frozen=True)
class Device:
    """A source that is not open yet, and can be opened again after it has failed."""

    id: str
    """What `--camera` takes for it, or `GIVEN` or `STREAM`."""
    name: str
    traits: Traits
    open: Callable[[], FrameSource]


def find_device(choice: str, *, paced: bool = True, phone: PhoneFeed | None = None) -> Device:
    """`auto` is settled here, once, so that a camera that is unplugged never turns into the demo.

    Unpaced, a video or the demo runs flat out. Raises `CameraError` for what waiting cannot cure:
    a choice that names nothing, a file that is no video, or `pi` with no working picamera2.
    """
    word = choice.strip().lower()
    if word == "pi":
        pi.import_picamera2()
    if word == "auto":
        word = _automatic_choice()
    if word == "pi":
        return Device(word, "Pi camera", pi.PiCamera.traits, pi.PiCamera)
    if word == "usb":
        return Device(word, "USB camera", usb.UsbCamera.traits, usb.open_first)
    if re.fullmatch(r"usb:[0-9]{1,3}", word):
        return _usb_device(int(word.removeprefix("usb:")))
    if word == DEMO:
        return Device(word, DemoTray.name, DemoTray.traits, partial(DemoTray, paced=paced))
    if word == NONE:
        return Device(word, NoCamera.name, NoCamera.traits, NoCamera)
    if word == PHONE:
        if phone is None:
            raise CameraError("A phone can be the camera only for `charmtray serve`.")
        return Device(word, PhoneCamera.name, PhoneCamera.traits, partial(PhoneCamera, phone))
    if "://" in choice:
        return stream_device(GIVEN, choice)
    if not os.path.exists(choice):  # noqa: PTH110 (Path takes "" for ".", and raises on long names)
        # It may be an address that lacks its http://, with a password before an @ or after a ?.
        shown = choice.rpartition("@")[2].partition("?")[0]
        raise CameraError(
            f"There is no camera or video file called {shown!r}; use auto, pi, usb:N, browser, "
            "demo, none, an http:// or rtsp:// address, or the path of a video."
        )
    with VideoFile(Path(choice)) as video:
        return Device(
            GIVEN, video.name, video.traits, partial(VideoFile, Path(choice), paced=paced)
        )


def stream_device(id: str, address: str) -> Device:
    stream = StreamAddress.parse(address)
    return Device(id, stream.name, LiveSource.traits, partial(open_stream, stream))


def _automatic_choice() -> str:
    has_webcam = usb.is_connected()
    try:
        has_module = pi.on_a_pi() and bool(pi.pi_cameras())
    except CameraError:
        # picamera2 does not work. If there is no webcam, opening the Pi camera will say so.
        has_module = not has_webcam
    if has_module:
        return "pi"
    return "usb" if has_webcam else DEMO


def connected_devices() -> list[Device]:
    """Every camera that is plugged into this machine, and that it has the means to use."""
    modules = []
    with suppress(CameraError):
        modules = [find_device("pi")] if pi.on_a_pi() and pi.pi_cameras() else []
    return [*modules, *map(_usb_device, usb.usb_cameras())]


def _usb_device(number: int) -> Device:
    opener = partial(usb.UsbCamera, number)
    return Device(f"usb:{number}", usb.camera_name(number), usb.UsbCamera.traits, opener)
