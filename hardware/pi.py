"""A Raspberry Pi camera module, through picamera2."""

import contextlib
import importlib
import os
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from hardware.mains import local_mains_hz
from hardware.source import (
    FRAME_TIMEOUT_S,
    CameraError,
    CameraSettings,
    Frame,
    FrameSource,
    Image,
    Traits,
)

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
# A focus scan that takes longer than this is not waited for.
FOCUSING_FRAMES = 120
# Left to itself, autofocus looks only at the middle, where a tray is often bare.
FOCUS_WINDOW_SHARE = 0.8
CLOSE_TIMEOUT_S = 1.0

# A width that divides by 128 leaves no padding in the small stream's rows.
PREVIEW_WIDTH_PX = 256
# So many of its pixels must change by so many levels of 255. The watcher needs more than that.
CHANGED_PIXELS = 4
CHANGE_LEVELS = 10
# A picture that has not changed for this long is copied only once in each interval.
IDLE_AFTER_S = 2.0
IDLE_INTERVAL_S = 0.2

# libcamera's AfModeEnum, AfStateEnum, AfMeteringEnum and AeFlickerModeEnum.
FOCUS_MANUAL = 0
FOCUS_CONTINUOUS = 2
FOCUS_SCANNING = 1
FOCUS_FOUND = 2
METERING_WINDOWS = 1
FLICKER_MANUAL = 1

CABLE_CURE = "switch the Pi off and reseat both ends of the camera's ribbon cable"

# libcamera must not be restarted while another thread is opening a camera.
_libcamera_guard = threading.RLock()


def on_a_pi() -> bool:
    try:
        return b"Raspberry Pi" in BOARD_MODEL.read_bytes()
    except OSError:
        return False


def pi_cameras() -> dict[int, dict[str, Any]]:
    """What libcamera knows of each camera module, by the position that `Picamera2` takes."""
    picamera2 = import_picamera2().Picamera2

    def modules() -> dict[int, dict[str, Any]]:
        cameras = enumerate(picamera2.global_camera_info())
        return {position: info for position, info in cameras if "usb" not in info["Id"].lower()}

    with (
        _libcamera_guard,
        _failing_as("The Pi's cameras cannot be listed", "run `sudo apt full-upgrade` and reboot"),
    ):
        if not modules() and not picamera2._cm.cameras:
            # libcamera looks for modules as it starts, and picamera2 keeps it running for ever.
            picamera2._cm.reset()
        return modules()


class PiCamera(FrameSource):
    traits = Traits(live=True, needs_mains=True)

    def __init__(self) -> None:
        self._closed = False
        self._preview: Image | None = None
        self._changed_at = self._copied_at = time.monotonic()
        with _libcamera_guard:
            cameras = pi_cameras()
            if not cameras:
                raise CameraError(f"No Pi camera was found; {CABLE_CURE}.")
            position = min(cameras)
            self.name = f"Pi camera ({cameras[position]['Model']})"
            self._camera = _open(position, cameras[position]["Num"])
        try:
            with _failing_as("The Pi camera will not start", CABLE_CURE):
                self._start()
        except CameraError:
            self.close()
            raise

    def read(self) -> Frame:
        """Every frame while anything changes. Of an idle tray, a few each second."""
        while True:
            with self._fresh_request() as request:
                now = time.monotonic()
                if self._has_changed(request.make_array("lores")):
                    self._changed_at = now
                idle = now - self._changed_at > IDLE_AFTER_S
                if not idle or now - self._copied_at >= IDLE_INTERVAL_S:
                    self._copied_at = now
                    return Frame(request.make_array("main"), now)

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        # A driver that hangs in the kernel must not take the caller with it.
        closer = threading.Thread(target=self._shut_down, name="pi-camera-close", daemon=True)
        closer.start()
        closer.join(CLOSE_TIMEOUT_S)

    def lock(self, mains_hz: int = 50) -> CameraSettings:
        self.restore(CameraSettings(mains_hz=mains_hz))
        for frames in range(1, FOCUSING_FRAMES):
            with self._fresh_request() as request:
                settled = request.get_metadata()
            if frames >= SETTLING_FRAMES and settled.get("AfState") != FOCUS_SCANNING:
                break
        exposure_us, gain = flicker_free(settled["ExposureTime"], settled["AnalogueGain"], mains_hz)
        color_gains = settled.get("ColourGains")
        settings = CameraSettings(
            exposure_us=exposure_us,
            gain=gain,
            color_gains=(color_gains[0], color_gains[1]) if color_gains else None,
            # After a scan that failed, the lens is left wherever it gave up.
            focus=settled["LensPosition"] if settled.get("AfState") == FOCUS_FOUND else None,
            mains_hz=mains_hz,
        )
        self.restore(settings)
        return settings

    def restore(self, settings: CameraSettings) -> None:
        controls = {
            # Zero hands exposure and gain back to the automatics.
            "ExposureTime": settings.exposure_us or 0,
            "AnalogueGain": settings.gain or 0.0,
            "AeFlickerMode": FLICKER_MANUAL,
            "AeFlickerPeriod": round(1e6 / (2 * (settings.mains_hz or local_mains_hz()))),
            "AwbEnable": settings.color_gains is None,
            "ColourGains": settings.color_gains,
            "AfMode": FOCUS_CONTINUOUS if settings.focus is None else FOCUS_MANUAL,
            "AfMetering": METERING_WINDOWS,
            "AfWindows": [self._focus_window],
            "LensPosition": settings.focus,
        }
        # Whoever changes the settings wants to see every frame that follows.
        self._changed_at = time.monotonic()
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
        self._focus_window = focus_window(mode["crop_limits"])
        configuration = self._camera.create_video_configuration(
            # Despite its name, RGB888 gives bytes in the order blue, green, red.
            main={"format": "RGB888", "size": frame_size(mode["size"], MAX_WIDTH_PX)},
            lores={"format": "YUV420", "size": frame_size(mode["size"], PREVIEW_WIDTH_PX)},
            # A raw stream would be synced to memory on every frame.
            raw=None,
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

    def _has_changed(self, preview: Image) -> bool:
        """Against the preview of the last change, so that slow changes add up."""
        if self._preview is not None:
            changed = cv2.absdiff(preview, self._preview) > CHANGE_LEVELS
            if np.count_nonzero(changed) < CHANGED_PIXELS:
                return False
        self._preview = preview
        return True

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


def _open(position: int, libcamera_number: int) -> Any:
    picamera2 = import_picamera2().Picamera2
    with _failing_as(
        "The Pi camera will not open",
        "stop any other program that is using it (`sudo systemctl stop charmtray`)",
    ):
        # Each `Picamera2()` that fails leaks a descriptor, so a busy camera is found out first.
        camera = picamera2._cm.cms.cameras[libcamera_number]
        camera.acquire()
        camera.release()
        return picamera2(position)


def full_view_mode(modes: list[dict[str, Any]]) -> dict[str, Any]:
    """The smallest sensor mode that has the lens's whole view and enough detail."""

    def view(mode: dict[str, Any]) -> int:
        _, _, width, height = mode["crop_limits"]
        return int(width * height)

    whole = [mode for mode in modes if view(mode) >= FULL_VIEW_SHARE * max(map(view, modes))]
    detailed = [mode for mode in whole if mode["size"][0] >= MIN_MODE_WIDTH_PX]
    return min(detailed or whole, key=lambda mode: mode["size"][0])


def frame_size(mode_size: tuple[int, int], max_width: int) -> tuple[int, int]:
    """In the mode's own shape, since any other would be cropped. Both numbers are even."""
    width, height = mode_size
    scale = min(1.0, max_width / width)
    return 2 * round(width * scale / 2), 2 * round(height * scale / 2)


def focus_window(view: tuple[int, int, int, int]) -> tuple[int, int, int, int]:
    """Left, top, width and height in the sensor's pixels, counted from the view's own corner."""
    _, _, width, height = view
    left, top = (round(side * (1 - FOCUS_WINDOW_SHARE) / 2) for side in (width, height))
    return left, top, width - 2 * left, height - 2 * top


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


def import_picamera2() -> Any:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")
    try:
        picamera2 = importlib.import_module("picamera2")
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
    if not hasattr(picamera2.Picamera2, "cancel_all_and_flush"):
        raise CameraError("picamera2 is too old; run `sudo apt update && sudo apt full-upgrade`.")
    return picamera2


@contextlib.contextmanager
def _failing_as(cause: str, cure: str) -> Iterator[None]:
    """picamera2 raises generic errors, with the reason, if any, in `__cause__`."""
    try:
        yield
    except Exception as error:
        reason = str(error.__cause__ or error).rstrip(".")
        detail = f" ({reason})" if reason else ""
        raise CameraError(f"{cause}{detail}; {cure}.") from error
