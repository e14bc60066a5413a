import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from hardware import mains, pi
from hardware.source import CameraError, CameraSettings
from tests.hardware import fakes


@pytest.mark.parametrize(
    ("model", "mode", "frame_shape"),
    [
        ("imx219", (1640, 1232), (1232, 1640, 3)),
        ("imx708", (2304, 1296), (922, 1640, 3)),
        ("imx477", (2028, 1520), (1230, 1640, 3)),
        ("ov5647", (1296, 972), (972, 1296, 3)),
    ],
)
def test_each_module_shows_its_whole_view(connect_pi_camera, model, mode, frame_shape):
    fake = connect_pi_camera(model)
    with pi.PiCamera() as camera:
        assert camera.read().image.shape == frame_shape
        assert camera.name == f"Pi camera ({model})"
    assert fake.configuration["sensor"]["output_size"] == mode


def test_a_webcam_that_libcamera_numbers_first_is_passed_over(connect_pi_camera):
    fake = connect_pi_camera()
    pi.PiCamera().close()
    assert [camera["Num"] for camera in fake.Picamera2.global_camera_info()] == [1, 0]
    fake.Picamera2.assert_called_once_with(0)


def test_a_module_that_appears_after_the_first_look_is_found(connect_pi_camera):
    fake = connect_pi_camera()
    fake.connected.remove(fake.module)
    assert not pi.pi_cameras()
    fake.connected.append(fake.module)
    with pi.PiCamera() as camera:
        assert camera.read()


def test_an_idle_tray_is_seldom_copied_and_a_change_is_seen_at_once(connect_pi_camera, monkeypatch):
    fake = connect_pi_camera()
    monkeypatch.setattr(pi, "time", SimpleNamespace(monotonic=lambda: fake.captures / 32))
    with pi.PiCamera() as camera:
        times = [camera.read().time for _ in range(70)]
        assert set(np.diff(times[:64])) == {1 / 32}
        assert set(np.diff(times[65:])) == {7 / 32}
        fake.preview_level += 20
        assert [camera.read().time - times[-1] for _ in range(2)] == [1 / 32, 2 / 32]
    assert fake.copies == 72
    assert fake.configuration["raw"] is None


def test_no_frame_is_queued_and_no_buffer_is_kept(connect_pi_camera):
    fake = connect_pi_camera()
    with pi.PiCamera() as camera:
        camera.read()
        camera.lock()
    assert fake.configuration["queue"] is False
    assert fake.requests_out == 0


def test_locking_fixes_what_the_automatics_found(connect_pi_camera):
    fake = connect_pi_camera()
    with pi.PiCamera() as camera:
        assert camera.lock() == CameraSettings(20_000, 2.3, (1.9, 1.6), focus=4.2, mains_hz=50)
        assert fake.controls == {
            "ExposureTime": 20_000,
            "AnalogueGain": 2.3,
            "AwbEnable": False,
            "ColourGains": (1.9, 1.6),
            "AeFlickerMode": 1,
            "AeFlickerPeriod": 10_000,
            "AfMode": 0,
            "AfMetering": 1,
            "AfWindows": [(461, 259, 3686, 2074)],
            "LensPosition": 4.2,
        }
        camera.restore(CameraSettings())
    automatic = {"ExposureTime": 0, "AnalogueGain": 0, "AwbEnable": True, "AfMode": 2}
    assert automatic.items() <= fake.controls.items()


@pytest.mark.parametrize("state", [0, 1, 3], ids=["idle", "scanning", "failed"])
def test_a_focus_that_was_not_found_is_not_locked(connect_pi_camera, state):
    fake = connect_pi_camera()
    fake.metadata["AfState"] = state
    with pi.PiCamera() as camera:
        assert camera.lock().focus is None
    assert fake.controls["AfMode"] == 2


@pytest.mark.parametrize(
    ("zone", "period_us"),
    [("Europe/London", 10_000), ("America/Chicago", 8333), ("America/Santiago", 10_000)],
)
def test_flicker_is_avoided_from_the_start_by_the_time_zone(connect_pi_camera, zone, period_us):
    mains.LOCAL_TIME.symlink_to(f"zoneinfo/{zone}")
    fake = connect_pi_camera()
    with pi.PiCamera() as camera:
        assert (fake.controls["AeFlickerMode"], fake.controls["AeFlickerPeriod"]) == (1, period_us)
        camera.restore(CameraSettings(mains_hz=60))
        assert fake.controls["AeFlickerPeriod"] == 8333


def test_a_module_with_no_focus_motor_is_not_asked_to_focus(connect_pi_camera):
    fake = connect_pi_camera("imx219")
    with pi.PiCamera() as camera:
        assert camera.lock().focus is None
        camera.restore(CameraSettings(focus=4.0))
    assert not {"AfMode", "LensPosition"} & fake.controls.keys()


@pytest.mark.parametrize(
    ("exposure_us", "gain", "mains_hz", "fitted_us"),
    [
        (23_000, 2.0, 50, 20_000),
        (23_000, 2.0, 60, 25_000),
        (27_000, 1.0, 50, 20_000),
        (4_000, 4.0, 50, 10_000),
        (4_000, 1.0, 50, 4_000),
        (66_000, 8.0, 50, 60_000),
    ],
)
def test_a_locked_exposure_spans_whole_flickers(exposure_us, gain, mains_hz, fitted_us):
    fitted = pi.flicker_free(exposure_us, gain, mains_hz)
    assert fitted == (fitted_us, pytest.approx(exposure_us * gain / fitted_us))
    assert fitted[1] >= 1


def test_a_missing_module_names_the_cable(connect_pi_camera):
    connect_pi_camera().connected.pop()
    with pytest.raises(CameraError, match=r"No Pi camera.*ribbon cable"):
        pi.PiCamera()


def test_a_busy_camera_gives_the_reason_behind_the_generic_error(connect_pi_camera):
    error = RuntimeError("Camera __init__ sequence did not complete.")
    error.__cause__ = RuntimeError("Failed to acquire camera: Device or resource busy")
    connect_pi_camera().Picamera2.side_effect = error
    with pytest.raises(CameraError, match=r"resource busy.*stop any other program"):
        pi.PiCamera()


def test_trying_a_busy_camera_leaks_no_descriptor(connect_pi_camera, picamera2, monkeypatch):
    connect_pi_camera().module.busy = True
    monkeypatch.setitem(sys.modules, "picamera2", picamera2)
    before = len(list(Path("/dev/fd").iterdir()))
    for _ in range(20):
        with pytest.raises(CameraError, match=r"resource busy.*stop any other program"):
            pi.PiCamera()
    assert len(list(Path("/dev/fd").iterdir())) <= before


def test_a_picamera2_from_before_our_calls_is_refused(connect_pi_camera):
    del connect_pi_camera().Picamera2.cancel_all_and_flush
    with pytest.raises(CameraError, match=r"too old.*full-upgrade"):
        pi.PiCamera()


def test_a_camera_that_fails_to_start_is_let_go(connect_pi_camera):
    fake = connect_pi_camera()
    fake.camera.start.side_effect = OSError("Cannot allocate memory")
    with pytest.raises(CameraError, match=r"will not start \(Cannot allocate memory\)"):
        pi.PiCamera()
    assert fake.closed.wait(fakes.PATIENCE_S)


def test_a_loose_cable_is_an_error_and_the_camera_still_closes(connect_pi_camera):
    fake = connect_pi_camera()
    with pi.PiCamera() as camera:
        fake.cable_loose = True
        with pytest.raises(CameraError, match="stopped sending pictures; switch the Pi off"):
            camera.read()
    assert fake.closed.wait(fakes.PATIENCE_S)


def test_closing_returns_while_the_driver_hangs(connect_pi_camera, monkeypatch):
    monkeypatch.setattr(pi, "CLOSE_TIMEOUT_S", 0.01)
    fake = connect_pi_camera()
    unstuck = threading.Event()
    fake.camera.close.side_effect = lambda: (unstuck.wait(fakes.PATIENCE_S), fake.closed.set())
    pi.PiCamera().close()
    assert not fake.closed.is_set()
    unstuck.set()
