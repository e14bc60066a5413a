import os
import struct
import time

import cv2
import pytest

from hardware import capture, usb
from hardware.source import CameraError, CameraSettings
from tests.hardware import fakes
from tests.hardware.fakes import open_source

AUTOMATIC = (3, 1, 1)


def test_codecs_and_metadata_nodes_are_not_cameras(webcam, pi_board, devices):
    devices.add(10, "Other Cam")
    assert usb.usb_cameras() == [2, 10]


def test_a_frame_is_never_older_than_the_last_that_was_grabbed(webcam):
    with usb.UsbCamera(2) as camera:
        for _ in range(20):
            webcam.grab()
        asked = time.monotonic()
        camera.read()
        assert camera.read().time > asked
        assert camera.name == "USB camera (Table Cam)"
    assert webcam.released.wait(fakes.PATIENCE_S)


def test_locking_fixes_exposure_white_balance_and_focus(webcam):
    with usb.UsbCamera(2) as camera:
        assert camera.lock() == CameraSettings(
            20_000, 32, color_temperature=4000, focus=0, mains_hz=50
        )
        assert webcam.automatics == (1, 0, 0)
        camera.restore(CameraSettings())
        assert webcam.automatics == AUTOMATIC
        camera.restore(CameraSettings(exposure_us=5_000))
        assert webcam.controls[cv2.CAP_PROP_EXPOSURE] == 50


def test_a_stale_exposure_and_a_missing_focus_stay_unlocked(webcam):
    webcam.right_exposure = 600
    del webcam.controls[cv2.CAP_PROP_FOCUS], webcam.controls[cv2.CAP_PROP_AUTOFOCUS]
    with usb.UsbCamera(2) as camera:
        assert camera.lock() == CameraSettings(color_temperature=4000, mains_hz=50)
    assert webcam.automatics == (3, 0, None)


def test_opening_clears_what_the_last_program_locked(webcam):
    webcam.controls[cv2.CAP_PROP_AUTO_EXPOSURE] = 1
    usb.UsbCamera(2).close()
    assert webcam.automatics == AUTOMATIC


def test_the_camera_is_told_the_mains_frequency(webcam, monkeypatch):
    fcntl, videodev2 = map(pytest.importorskip, ("fcntl", "videodev2"))
    told = []
    monkeypatch.setattr(
        fcntl, "ioctl", lambda _, call, control: told.append((call, *struct.unpack("Ii", control)))
    )
    with usb.UsbCamera(2) as camera:
        camera.lock(60)
    control = (videodev2.VIDIOC_S_CTRL % 2**32, videodev2.V4L2_CID_POWER_LINE_FREQUENCY)
    assert told[0] == (*control, videodev2.V4L2_CID_POWER_LINE_FREQUENCY_50HZ)
    assert set(told[1:]) == {(*control, videodev2.V4L2_CID_POWER_LINE_FREQUENCY_60HZ)}


def test_a_pi_asks_for_smaller_frames(webcam, request):
    heights = []
    for _ in range(2):
        webcam.controls[cv2.CAP_PROP_FRAME_HEIGHT] = 0
        usb.UsbCamera(2).close()
        heights.append(webcam.controls[cv2.CAP_PROP_FRAME_HEIGHT])
        request.getfixturevalue("pi_board")
    assert heights == [1080, 720]


def test_jpegs_with_stray_bytes_print_no_warning(webcam, capfd):
    with usb.UsbCamera(2) as camera:
        assert camera.read().image.shape == (120, 160, 3)
    assert capfd.readouterr().err == ""


def test_a_camera_without_mjpeg_is_decoded_by_opencv(webcam):
    del webcam.controls[cv2.CAP_PROP_FOURCC]
    with usb.UsbCamera(2) as camera:
        assert camera.read().image.shape == (120, 160, 3)


def test_macos_is_given_time_to_ask_for_permission_and_to_start(monkeypatch):
    webcam, opens, grabs = fakes.FakeWebcam(), iter([False] * 3), iter([False] * 3)
    webcam.isOpened = lambda: next(opens, True)
    webcam.grab = lambda: next(grabs, True) and fakes.FakeWebcam.grab(webcam)
    monkeypatch.setattr(usb, "ON_LINUX", False)
    monkeypatch.setattr(usb, "RETRY_S", 0)
    monkeypatch.setattr(cv2, "VideoCapture", lambda number, api: webcam)
    with open_source("auto") as camera:
        assert camera.traits.live and camera.read()


def test_a_picture_that_changes_its_size_ends_this_opening(webcam):
    del webcam.controls[cv2.CAP_PROP_FOURCC]
    with usb.UsbCamera(2) as camera, pytest.raises(CameraError):
        webcam.retrieve = lambda: (True, fakes.red_die(120, 160))
        while True:
            assert camera.read().image.shape == (120, 160, 3)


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
    monkeypatch.setattr(capture, "FRAME_TIMEOUT_S", 0.05)
    monkeypatch.setattr(capture, "CLOSE_TIMEOUT_S", 0.01)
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
