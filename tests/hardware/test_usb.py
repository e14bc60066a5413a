import os

import cv2
import pytest

from hardware import usb
from hardware.source import CameraError, CameraSettings
from tests.hardware import fakes

AUTOMATIC = (3, 1, 1)


def test_codecs_and_metadata_nodes_are_not_cameras(webcam, pi_board, devices):
    devices.add(10, "Other Cam")
    assert usb.usb_cameras() == [2, 10]


def test_a_frame_is_never_older_than_the_last_that_was_grabbed(webcam):
    with usb.UsbCamera(2) as camera:
        for _ in range(20):
            webcam.grab()
        asked = camera.now()
        camera.read()
        assert camera.read().time > asked
        assert camera.name == "USB camera (Table Cam)"
    assert webcam.released.wait(fakes.PATIENCE_S)


def test_locking_fixes_exposure_white_balance_and_focus(webcam):
    with usb.UsbCamera(2) as camera:
        assert camera.lock() == CameraSettings(20_000, 32, color_temperature=4000, focus=0)
        assert webcam.automatics == (1, 0, 0)
        camera.restore(CameraSettings())
        assert webcam.automatics == AUTOMATIC
        camera.restore(CameraSettings(exposure_us=5_000))
        assert webcam.controls[cv2.CAP_PROP_EXPOSURE] == 50


def test_a_stale_exposure_and_a_missing_focus_stay_unlocked(webcam):
    webcam.right_exposure = 600
    del webcam.controls[cv2.CAP_PROP_FOCUS], webcam.controls[cv2.CAP_PROP_AUTOFOCUS]
    with usb.UsbCamera(2) as camera:
        assert camera.lock() == CameraSettings(color_temperature=4000)
    assert webcam.automatics == (3, 0, None)


def test_opening_clears_what_the_last_program_locked(webcam):
    webcam.controls[cv2.CAP_PROP_AUTO_EXPOSURE] = 1
    usb.UsbCamera(2).close()
    assert webcam.automatics == AUTOMATIC


def test_an_absent_camera():
    with pytest.raises(CameraError, match=r"There is no .*video7; plug"):
        usb.UsbCamera(7)


def test_a_forbidden_camera(webcam, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    with pytest.raises(CameraError, match="usermod -aG video"):
        usb.UsbCamera(2)


@pytest.mark.parametrize("fault", ["opens", "plugged_in"])
def test_a_busy_camera_fails_to_open_or_to_stream(webcam, fault):
    setattr(webcam, fault, False)
    with pytest.raises(CameraError, match="close any other program"):
        usb.UsbCamera(2)


@pytest.mark.parametrize("fault", ["unplugged", "hung"])
def test_a_camera_that_stops_is_an_error_and_is_let_go(webcam, monkeypatch, fault):
    monkeypatch.setattr(usb, "FRAME_TIMEOUT_S", 0.05)
    monkeypatch.setattr(usb, "CLOSE_TIMEOUT_S", 0.01)
    with usb.UsbCamera(2) as camera:
        if fault == "hung":
            webcam.flowing.clear()
        else:
            webcam.plugged_in = False
        with pytest.raises(CameraError, match="stopped sending pictures; plug it in"):
            camera.read()  # One frame may have been on its way.
            camera.read()
    webcam.flowing.set()
    assert webcam.released.wait(fakes.PATIENCE_S)
