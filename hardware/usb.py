"""A USB camera, through OpenCV."""

import contextlib
import itertools
import os
import struct
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from hardware.capture import MJPEG, START_TIMEOUT_S, Grabs, LiveSource, grabs_of
from hardware.mains import local_mains_hz
from hardware.pi import on_a_pi
from hardware.source import CameraError, CameraSettings, Traits
from hardware.video import silence_opencv

VIDEO_DEVICES = Path("/sys/class/video4linux")
DEV = Path("/dev")
ON_LINUX = sys.platform == "linux"

# The driver picks the nearest size that it has. Most cameras reach this one only with MJPEG.
WANTED_SIZE = (1920, 1080)
# A Pi 4 cannot decode frames of that size as fast as they come.
WANTED_SIZE_ON_A_PI = (1280, 720)
# On Windows, OpenCV's other choice never waits for a frame, so draining it would take a whole core.
BACKEND = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_MSMF}.get(sys.platform, cv2.CAP_ANY)
RETRY_S = 0.1
# macOS refuses at once while it asks the user for permission. Windows does not ask.
PERMISSION_S = 0 if sys.platform == "win32" else START_TIMEOUT_S
SETTLING_FRAMES = 30
CONTROL_DELAY_FRAMES = 10
# Brightness, color and sharpness wander by less than this in a steady scene.
SAME_LOOK_SHARE = 0.15

# Video4Linux's values for its exposure menu, and its unit of exposure.
EXPOSURE_MANUAL = 1
EXPOSURE_AUTOMATIC = 3
EXPOSURE_UNIT_US = 100
# Its call VIDIOC_S_CTRL, and the control V4L2_CID_POWER_LINE_FREQUENCY, which OpenCV lacks.
SET_CONTROL = 0xC008561C
POWER_LINE_CONTROL = 0x00980918
POWER_LINE_VALUES = {50: 1, 60: 2}

STOPPED = "The USB camera has stopped sending pictures; plug it in again."


def usb_cameras() -> list[int]:
    """The N of each USB camera's /dev/videoN. Asks the kernel, so a busy camera counts too."""
    if not ON_LINUX:
        # Elsewhere, only opening a camera tells whether there is one.
        return list(itertools.takewhile(_answers, itertools.count()))
    # A Pi lists its codecs here as well, and a webcam has a second node for metadata.
    return sorted(
        int(node.name.removeprefix("video"))
        for node in VIDEO_DEVICES.glob("video*")
        if (node / "device/subsystem").resolve().name == "usb" and _attribute(node, "index") == "0"
    )


def is_connected() -> bool:
    return bool(usb_cameras()) if ON_LINUX else _answers(0, PERMISSION_S)


def first_number() -> int | None:
    """A camera that is plugged in again may come back under another number. Opens none."""
    return min(usb_cameras(), default=None) if ON_LINUX else 0


def camera_name(number: int) -> str:
    return f"USB camera ({_attribute(VIDEO_DEVICES / f'video{number}', 'name') or number})"


class UsbCamera(LiveSource):
    traits = Traits(live=True, needs_mains=ON_LINUX)

    def __init__(self, number: int) -> None:
        self._device = DEV / f"video{number}"
        self._capture = _open_capture(number)
        self._capture_guard = threading.Lock()
        """Held to use the capture's controls, so that it is not released meanwhile."""
        is_mjpeg = ON_LINUX and self._capture.get(cv2.CAP_PROP_FOURCC) == MJPEG
        gives_jpegs = is_mjpeg and self._capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
        grabs = self._grabs(gives_jpegs)
        # A webcam remembers what the last program left it set to.
        self.restore(CameraSettings())
        super().__init__(camera_name(number), grabs, self._release, _no_start(number), STOPPED)

    def lock(self, mains_hz: int = 50) -> CameraSettings:
        """Told the mains frequency, the camera's own automatics fit the exposure to it."""
        settings = CameraSettings(mains_hz=mains_hz)
        self.restore(settings)
        automatic = self._look_after(SETTLING_FRAMES)
        exposure = self._control(cv2.CAP_PROP_EXPOSURE)
        parts: list[dict[str, Any]] = [
            {
                "exposure_us": exposure and round(exposure * EXPOSURE_UNIT_US),
                "gain": exposure and self._control(cv2.CAP_PROP_GAIN),
            },
            {"color_temperature": self._control(cv2.CAP_PROP_WB_TEMPERATURE)},
            {"focus": self._control(cv2.CAP_PROP_FOCUS)},
        ]
        # Many webcams report a stale value while an automatic is on, and fixing that would spoil
        # the picture. So each part stays fixed only if the picture stays as it was.
        for part in parts:
            trial = replace(settings, **part)
            if trial == settings:
                continue
            self.restore(trial)
            if np.allclose(self._look_after(CONTROL_DELAY_FRAMES), automatic, rtol=SAME_LOOK_SHARE):
                settings = trial
            else:
                self.restore(settings)
                self._look_after(SETTLING_FRAMES)
        return settings

    def restore(self, settings: CameraSettings) -> None:
        if not ON_LINUX:
            return
        _set_power_line(self._device, settings.mains_hz or local_mains_hz())
        exposure = settings.exposure_us and settings.exposure_us / EXPOSURE_UNIT_US
        # A value is refused while its automatic is on, so the switches go first.
        controls = {
            cv2.CAP_PROP_AUTO_EXPOSURE: EXPOSURE_MANUAL if exposure else EXPOSURE_AUTOMATIC,
            cv2.CAP_PROP_AUTO_WB: settings.color_temperature is None,
            cv2.CAP_PROP_AUTOFOCUS: settings.focus is None,
            cv2.CAP_PROP_EXPOSURE: exposure,
            cv2.CAP_PROP_GAIN: settings.gain,
            cv2.CAP_PROP_WB_TEMPERATURE: settings.color_temperature,
            cv2.CAP_PROP_FOCUS: settings.focus,
        }
        with self._capture_guard:
            for control, value in controls.items():
                if value is not None:
                    self._capture.set(control, float(value))

    def _control(self, control: int) -> float | None:
        """Only Video4Linux's units are known. It gives -1 for a control that the camera lacks."""
        with self._capture_guard:
            value = self._capture.get(control)
        return value if value >= 0 and ON_LINUX else None

    def _look_after(self, frames: int) -> list[float]:
        """The picture's mean blue, green and red, and its sharpness, once these frames are by."""
        for _ in range(frames):
            image = self.read().image
        # Shrinking takes out the sensor's noise, which would pass for sharpness.
        small = cv2.resize(image, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        return [*cv2.mean(small)[:3], float(np.std(cv2.Laplacian(small, cv2.CV_32F)))]

    def _grabs(self, gives_jpegs: bool) -> Grabs:
        while not self._stopped:
            yield from grabs_of(self._capture, gives_jpegs=gives_jpegs)
            if ON_LINUX:
                return
            # macOS gives up on a frame after a second, and a camera may take longer to start.
            time.sleep(RETRY_S)

    def _release(self) -> None:
        with self._capture_guard:
            self._capture.release()


def open_first() -> UsbCamera:
    if (number := first_number()) is None:
        raise CameraError("No USB camera was found; plug it in.")
    return UsbCamera(number)


def _open_capture(number: int) -> cv2.VideoCapture:
    device = DEV / f"video{number}"
    if ON_LINUX and not device.exists():
        raise CameraError(f"There is no {device}; plug the USB camera in, or use --camera auto.")
    if ON_LINUX and not os.access(device, os.R_OK | os.W_OK):
        raise CameraError(
            f"This user may not open {device}; "
            "run `sudo usermod -aG video $USER`, then log in again."
        )
    capture = _try_to_open(number, 0 if ON_LINUX else PERMISSION_S)
    if capture is None:
        raise CameraError(_no_start(number))
    width, height = WANTED_SIZE_ON_A_PI if on_a_pi() else WANTED_SIZE
    capture.set(cv2.CAP_PROP_FOURCC, MJPEG)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
    return capture


def _try_to_open(number: int, patience_s: float) -> cv2.VideoCapture | None:
    silence_opencv()
    deadline = time.monotonic() + patience_s
    while not (capture := cv2.VideoCapture(number, BACKEND)).isOpened():
        if time.monotonic() >= deadline:
            return None
        time.sleep(RETRY_S)
    return capture


def _answers(number: int, patience_s: float = 0) -> bool:
    if capture := _try_to_open(number, patience_s):
        capture.release()
    return capture is not None


def _set_power_line(device: Path, mains_hz: int) -> None:
    import fcntl  # Windows has no such module.

    control = struct.pack("Ii", POWER_LINE_CONTROL, POWER_LINE_VALUES.get(mains_hz, 0))
    # Not every camera has this control.
    with contextlib.suppress(OSError), device.open("r+b", buffering=0) as file:
        fcntl.ioctl(file, SET_CONTROL, control)


def _attribute(node: Path, name: str) -> str:
    try:
        return (node / name).read_text(errors="replace").strip()
    except OSError:
        return ""


def _no_start(number: int) -> str:
    permission = "" if ON_LINUX else "allow it in the system's privacy settings, "
    return (
        f"USB camera {number} will not start; {permission}close any other program that is using "
        "it, or unplug it and plug it in again."
    )
