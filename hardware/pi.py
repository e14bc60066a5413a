"""A Raspberry Pi camera module, through picamera2."""

import contextlib
import importlib
import os
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hardware.source import FRAME_TIMEOUT_S, CameraError, CameraSettings, Frame, FrameSource, Traits

BOARD_MODEL = Path("/proc/device-tree/model")

# A die is then still 90 pixels wide or more, and a larger frame only costs time and memory.
MAX_WIDTH_PX = 1640
# Below this width, a sensor mode bins away too much detail.
MIN_MODE_WIDTH_PX = 1280
# Modes that differ only in their margins count as the same view.
FULL_VIEW_SHARE = 0.98
# 30 frames a second, slowing to 15 in dim light.
FRAME_DURATION_LIMITS_US = (33_333, 66_666)
BUFFERS = 4
SETTLING_FRAMES = 30
CLOSE_TIMEOUT_S = 1.0

# libcamera's AfModeEnum.
FOCUS_MANUAL = 0
FOCUS_CONTINUOUS = 2

CABLE_CURE = "switch the Pi off and reseat both ends of the camera's ribbon cable"


def on_a_pi() -> bool:
    try:
        return b"Raspberry Pi" in BOARD_MODEL.read_bytes()
    except OSError:
        return False


def pi_cameras() -> list[dict[str, Any]]:
    """What libcamera knows of each camera module. It lists webcams too, which are left out."""
    picamera2 = _import_picamera2()
    with _failing_as("The Pi's cameras cannot be listed", "run `sudo apt full-upgrade` and reboot"):
        cameras = picamera2.Picamera2.global_camera_info()
    return [camera for camera in cameras if "usb" not in camera["Id"].lower()]


class PiCamera(FrameSource):
    kind = "pi"
    traits = Traits(live=True, needs_mains=True)

    def __init__(self) -> None:
        cameras = pi_cameras()
        if not cameras:
            raise CameraError(f"No Pi camera was found; {CABLE_CURE}.")
        self.name = f"Pi camera ({cameras[0]['Model']})"
        self._closed = False
        with _failing_as(
            "The Pi camera will not open",
            "stop any other program that is using it (`sudo systemctl stop charmtray`)",
        ):
            self._camera = _import_picamera2().Picamera2(cameras[0]["Num"])
        try:
            with _failing_as("The Pi camera will not start", CABLE_CURE):
                self._start()
        except CameraError:
            self.close()
            raise

    def read(self) -> Frame:
        with self._fresh_request() as request:
            return Frame(request.make_array("main"), self.now())

    def now(self) -> float:
        return time.monotonic()

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        # A driver that hangs in the kernel must not take the caller with it.
        closer = threading.Thread(target=self._shut_down, name="pi-camera-close", daemon=True)
        closer.start()
        closer.join(CLOSE_TIMEOUT_S)

    def lock(self, mains_hz: int = 50) -> CameraSettings:
        self.restore(CameraSettings())
        for _ in range(SETTLING_FRAMES):
            with self._fresh_request() as request:
                settled = request.get_metadata()
        exposure_us, gain = flicker_free(settled["ExposureTime"], settled["AnalogueGain"], mains_hz)
        color_gains = settled.get("ColourGains")
        settings = CameraSettings(
            exposure_us=exposure_us,
            gain=gain,
            color_gains=(color_gains[0], color_gains[1]) if color_gains else None,
            focus=settled.get("LensPosition"),
        )
        self.restore(settings)
        return settings

    def restore(self, settings: CameraSettings) -> None:
        controls = {
            # Zero hands exposure and gain back to the automatics.
            "ExposureTime": settings.exposure_us or 0,
            "AnalogueGain": settings.gain or 0.0,
            "AwbEnable": settings.color_gains is None,
            "ColourGains": settings.color_gains,
            "AfMode": FOCUS_CONTINUOUS if settings.focus is None else FOCUS_MANUAL,
            "LensPosition": settings.focus,
        }
        with _failing_as("The Pi camera refused its settings", "set the tray up again"):
            offered = self._camera.camera_controls
            self._camera.set_controls(
                {
                    name: value
                    for name, value in controls.items()
                    if value is not None and name in offered
                }
            )

    def _start(self) -> None:
        # Reading the modes reconfigures the camera, so it comes first.
        mode = full_view_mode(self._camera.sensor_modes)
        configuration = self._camera.create_video_configuration(
            # Despite its name, RGB888 gives bytes in the order blue, green, red.
            main={"format": "RGB888", "size": frame_size(mode["size"])},
            # Left to itself, libcamera answers a small frame with a cropped mode.
            sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
            controls={"FrameDurationLimits": FRAME_DURATION_LIMITS_US},
            buffer_count=BUFFERS,
            # Keep no finished frame waiting, so that a capture always gets the next one.
            queue=False,
        )
        self._camera.configure(configuration)
        self.restore(CameraSettings())
        self._camera.start()

    @contextlib.contextmanager
    def _fresh_request(self) -> Iterator[Any]:
        with (
            _failing_as("The Pi camera has stopped sending pictures", CABLE_CURE),
            self._camera.captured_request(wait=FRAME_TIMEOUT_S) as request,
        ):
            yield request

    def _shut_down(self) -> None:
        # After a timeout, closing hangs unless the waiting capture is cancelled first.
        for step in (self._camera.cancel_all_and_flush, self._camera.close):
            with contextlib.suppress(Exception):
                step()


def full_view_mode(modes: list[dict[str, Any]]) -> dict[str, Any]:
    """The smallest sensor mode that has the lens's whole view and enough detail."""

    def view(mode: dict[str, Any]) -> int:
        _, _, width, height = mode["crop_limits"]
        return int(width * height)

    whole = [mode for mode in modes if view(mode) >= FULL_VIEW_SHARE * max(map(view, modes))]
    detailed = [mode for mode in whole if mode["size"][0] >= MIN_MODE_WIDTH_PX]
    return min(detailed or whole, key=lambda mode: mode["size"][0])


def frame_size(mode_size: tuple[int, int]) -> tuple[int, int]:
    """In the mode's own shape, since any other would be cropped. Both numbers are even."""
    width, height = mode_size
    scale = min(1.0, MAX_WIDTH_PX / width)
    return 2 * round(width * scale / 2), 2 * round(height * scale / 2)


def flicker_free(exposure_us: int, gain: float, mains_hz: int) -> tuple[int, float]:
    """The same brightness from a whole number of the lamps' flickers, where gain allows."""
    flicker_us = 1e6 / (2 * mains_hz)
    light = exposure_us * gain
    nearest = max(1, round(exposure_us / flicker_us))
    longest_us = min(light, FRAME_DURATION_LIMITS_US[1])
    flickers = min(nearest, int(longest_us / flicker_us))
    if flickers == 0:
        # Even one flicker would overexpose at the lowest gain.
        return exposure_us, gain
    return round(flickers * flicker_us), light / round(flickers * flicker_us)


def _import_picamera2() -> Any:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")
    try:
        return importlib.import_module("picamera2")
    except ValueError as error:
        raise CameraError(
            "picamera2 does not work with the numpy in this environment; "
            "run `pip uninstall numpy` there, so that the system's own is used."
        ) from error
    except Exception as error:
        raise CameraError(
            f"picamera2 will not import ({error}); run `sudo apt install python3-picamera2` "
            "and use an environment made with --system-site-packages, as scripts/run does."
        ) from error


@contextlib.contextmanager
def _failing_as(cause: str, cure: str) -> Iterator[None]:
    """picamera2 raises generic errors, with the reason, if any, in `__cause__`."""
    try:
        yield
    except Exception as error:
        reason = str(error.__cause__ or error).rstrip(".")
        detail = f" ({reason})" if reason else ""
        raise CameraError(f"{cause}{detail}; {cure}.") from error
