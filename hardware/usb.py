"""A USB camera, through OpenCV."""

import contextlib
import os
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from hardware.source import FRAME_TIMEOUT_S, CameraError, CameraSettings, Frame, FrameSource, Traits
from hardware.video import silence_opencv

VIDEO_DEVICES = Path("/sys/class/video4linux")
DEV = Path("/dev")
ON_LINUX = sys.platform == "linux"

# The driver picks the nearest size that it has. Most cameras reach this one only with MJPEG.
WANTED_SIZE = (1920, 1080)
# Webcams take seconds to start streaming.
START_TIMEOUT_S = 6.0
CLOSE_TIMEOUT_S = 0.5
SETTLING_FRAMES = 30
CONTROL_DELAY_FRAMES = 10
# Brightness, color and sharpness wander by less than this in a steady scene.
SAME_LOOK_SHARE = 0.15

# Video4Linux's values for its exposure menu, and its unit of exposure.
EXPOSURE_MANUAL = 1
EXPOSURE_AUTOMATIC = 3
EXPOSURE_UNIT_US = 100


def usb_cameras() -> list[int]:
    """The N of each USB camera's /dev/videoN. Asks the kernel, so a busy camera counts too."""
    if not ON_LINUX:
        # Elsewhere, only opening a camera tells whether there is one.
        silence_opencv()
        capture = cv2.VideoCapture(0)
        found = capture.isOpened()
        capture.release()
        return [0] if found else []
    # A Pi lists its codecs here as well, and a webcam has a second node for metadata.
    return sorted(
        int(node.name.removeprefix("video"))
        for node in VIDEO_DEVICES.glob("video*")
        if (node / "device/subsystem").resolve().name == "usb" and _attribute(node, "index") == "0"
    )


class UsbCamera(FrameSource):
    """A thread drains the driver's queue, so that `read` is never stale and never blocks long."""

    kind = "usb"
    traits = Traits(live=True)

    def __init__(self, number: int) -> None:
        self.name = f"USB camera ({_attribute(VIDEO_DEVICES / f'video{number}', 'name') or number})"
        self._capture = _open_capture(number)
        self._controls_guard = threading.Lock()
        self._changed = threading.Condition()
        self._newest: Frame | None = None
        self._readers_waiting = 0
        self._stopped = False
        # A webcam remembers what the last program left it set to.
        self.restore(CameraSettings())
        self._grabber = threading.Thread(target=self._grab, name="usb-camera", daemon=True)
        self._grabber.start()
        if self._next_frame(START_TIMEOUT_S) is None:
            self.close()
            raise _will_not_start(number)

    def read(self) -> Frame:
        frame = self._next_frame(FRAME_TIMEOUT_S)
        if frame is None:
            raise CameraError("The USB camera has stopped sending pictures; plug it in again.")
        return frame

    def now(self) -> float:
        return time.monotonic()

    def close(self) -> None:
        self._stopped = True
        self._grabber.join(CLOSE_TIMEOUT_S)

    def lock(self, mains_hz: int = 50) -> CameraSettings:
        """The camera's own automatics have already fitted the exposure to the mains."""
        self.restore(CameraSettings())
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
        settings = CameraSettings()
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
        with self._controls_guard:
            for control, value in controls.items():
                if value is not None and ON_LINUX:
                    self._capture.set(control, float(value))

    def _control(self, control: int) -> float | None:
        """Only Video4Linux's units are known. It gives -1 for a control that the camera lacks."""
        with self._controls_guard:
            value = self._capture.get(control)
        return value if value >= 0 and ON_LINUX else None

    def _look_after(self, frames: int) -> list[float]:
        """The picture's mean blue, green and red, and its sharpness, once these frames are by."""
        for _ in range(frames):
            image = self.read().image
        # Shrinking takes out the sensor's noise, which would pass for sharpness.
        small = cv2.resize(image, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        return [*cv2.mean(small)[:3], float(np.std(cv2.Laplacian(small, cv2.CV_32F)))]

    def _next_frame(self, timeout_s: float) -> Frame | None:
        with self._changed:
            old = self._newest
            self._readers_waiting += 1
            self._changed.wait_for(lambda: self._newest is not old or self._stopped, timeout_s)
            self._readers_waiting -= 1
            return None if self._newest is old else self._newest

    def _grab(self) -> None:
        try:
            while not self._stopped and self._capture.grab():
                # Decoding is the costly half, so frames that nobody waits for are not decoded.
                if self._readers_waiting:
                    self._decode()
        finally:
            with self._changed:
                self._stopped = True
                self._changed.notify_all()
            with self._controls_guard:
                self._capture.release()

    def _decode(self) -> None:
        grabbed_at = self.now()
        # A garbled frame is skipped. If they all are, the reader's wait runs out.
        with contextlib.suppress(cv2.error):
            decoded, image = self._capture.retrieve()
            if decoded:
                with self._changed:
                    self._newest = Frame(np.asarray(image, np.uint8), grabbed_at)
                    self._changed.notify_all()


def open_first() -> UsbCamera:
    """A camera that is plugged in again may come back under another number."""
    numbers = usb_cameras()
    if not numbers:
        raise CameraError("No USB camera was found; plug it in.")
    return UsbCamera(numbers[0])


def _open_capture(number: int) -> cv2.VideoCapture:
    device = DEV / f"video{number}"
    if ON_LINUX and not device.exists():
        raise CameraError(f"There is no {device}; plug the USB camera in, or use --camera auto.")
    if ON_LINUX and not os.access(device, os.R_OK | os.W_OK):
        raise CameraError(
            f"This user may not open {device}; "
            "run `sudo usermod -aG video $USER`, then log in again."
        )
    silence_opencv()
    capture = cv2.VideoCapture(number, cv2.CAP_V4L2 if ON_LINUX else cv2.CAP_ANY)
    if not capture.isOpened():
        raise _will_not_start(number)
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE[1])
    return capture


def _attribute(node: Path, name: str) -> str:
    try:
        return (node / name).read_text(errors="replace").strip()
    except OSError:
        return ""


def _will_not_start(number: int) -> CameraError:
    return CameraError(
        f"USB camera {number} will not start; close any other program that is using it, "
        "or unplug it and plug it in again."
    )
