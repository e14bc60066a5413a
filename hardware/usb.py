"""A USB camera, through OpenCV."""

import os
import sys
import threading
import time
from pathlib import Path

import cv2
import numpy as np

from hardware.source import FRAME_TIMEOUT_S, CameraError, CameraSettings, Frame, FrameSource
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

    def __init__(self, number: int) -> None:
        self.name = f"USB camera ({_attribute(VIDEO_DEVICES / f'video{number}', 'name') or number})"
        self._capture = _open_capture(number)
        self._changed = threading.Condition()
        self._frame: Frame | None = None
        self._frames_grabbed = 0
        self._wanted = False
        self._stopped = False
        self._grabber = threading.Thread(target=self._grab, name="usb-camera", daemon=True)
        self._grabber.start()
        try:
            self._await_frames(1, START_TIMEOUT_S)
        except CameraError:
            self.close()
            raise _busy(number) from None

    def read(self) -> Frame:
        with self._changed:
            self._wanted = True
            self._changed.wait_for(lambda: self._frame or self._stopped, FRAME_TIMEOUT_S)
            frame, self._frame = self._frame, None
        if frame is None:
            raise _silent()
        return frame

    def now(self) -> float:
        return time.monotonic()

    def close(self) -> None:
        self._stopped = True
        self._grabber.join(CLOSE_TIMEOUT_S)

    def lock(self, mains_hz: int = 50) -> CameraSettings:
        """The camera's own automatics have already fitted the exposure to the mains."""
        self.restore(CameraSettings())
        self._await_frames(SETTLING_FRAMES, START_TIMEOUT_S)
        exposure = self._freeze(cv2.CAP_PROP_AUTO_EXPOSURE, EXPOSURE_MANUAL, cv2.CAP_PROP_EXPOSURE)
        gain = self._capture.get(cv2.CAP_PROP_GAIN)
        return CameraSettings(
            exposure_us=None if exposure is None else round(exposure * EXPOSURE_UNIT_US),
            gain=None if exposure is None or gain < 0 else gain,
            color_temperature=self._freeze(cv2.CAP_PROP_AUTO_WB, 0, cv2.CAP_PROP_WB_TEMPERATURE),
            focus=self._freeze(cv2.CAP_PROP_AUTOFOCUS, 0, cv2.CAP_PROP_FOCUS),
        )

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
        for control, value in controls.items():
            if value is not None:
                self._capture.set(control, float(value))

    def _freeze(self, switch: int, manual: int, control: int) -> float | None:
        """Hold a control at its present value, if the camera can. It reads -1 where it cannot."""
        value = self._capture.get(control)
        if value < 0 or not self._capture.set(switch, manual):
            return None
        self._capture.set(control, value)
        return value

    def _await_frames(self, count: int, timeout_s: float) -> None:
        with self._changed:
            target = self._frames_grabbed + count
            self._changed.wait_for(
                lambda: self._frames_grabbed >= target or self._stopped, timeout_s
            )
            if self._frames_grabbed < target:
                raise _silent()

    def _grab(self) -> None:
        try:
            while not self._stopped and self._capture.grab():
                grabbed_at = self.now()
                # Decoding is the costly half, so frames that nobody waits for are not decoded.
                decoded, image = self._capture.retrieve() if self._wanted else (False, None)
                with self._changed:
                    self._frames_grabbed += 1
                    if decoded:
                        self._frame = Frame(np.asarray(image, np.uint8), grabbed_at)
                        self._wanted = False
                    self._changed.notify_all()
        finally:
            self._capture.release()
            with self._changed:
                self._stopped = True
                self._changed.notify_all()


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
        raise _busy(number)
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE[1])
    return capture


def _attribute(node: Path, name: str) -> str:
    try:
        return (node / name).read_text(errors="replace").strip()
    except OSError:
        return ""


def _busy(number: int) -> CameraError:
    return CameraError(
        f"USB camera {number} will not start; close any other program that is using it, "
        "or unplug it and plug it in again."
    )


def _silent() -> CameraError:
    return CameraError("The USB camera has stopped sending pictures; plug it in again.")
