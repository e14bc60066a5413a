import sys

import pytest

from hardware.selection import connected_devices, find_device
from hardware.source import CameraError
from tests.hardware.fakes import open_source


def test_auto_prefers_the_pi_camera(connect_pi_camera, webcam):
    connect_pi_camera()
    assert find_device("auto").id == "pi"


def test_auto_takes_a_webcam_on_a_pi_with_no_module(connect_pi_camera, webcam):
    connect_pi_camera().connected.pop()
    with open_source("auto") as source:
        assert source.name == "USB camera (Table Cam)"


def test_auto_takes_the_demo_on_a_pi_with_no_camera(connect_pi_camera):
    connect_pi_camera().connected.clear()
    assert find_device("auto").id == "demo"


def test_auto_needs_no_picamera2_on_another_machine(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    assert find_device("auto").id == "demo"


def test_a_failing_pi_camera_never_becomes_another(connect_pi_camera, webcam):
    connect_pi_camera().Picamera2.side_effect = RuntimeError("busy")
    with pytest.raises(CameraError, match="Pi camera will not open"):
        open_source("auto")


def test_a_failing_webcam_never_becomes_the_demo(webcam):
    webcam.opens = False
    with pytest.raises(CameraError, match="USB camera 2 will not start"):
        open_source("auto")


def test_a_chosen_webcam_is_missed_when_unplugged_and_found_again(webcam, devices):
    choice = find_device("auto").id
    away = devices.listing.rename(devices.listing.with_name("away"))
    with pytest.raises(CameraError, match="No USB camera was found"):
        open_source(choice)
    away.rename(devices.listing)
    open_source(choice).close()


@pytest.mark.parametrize(
    ("failure", "cure"),
    [
        ("ModuleNotFoundError('no libcamera')", "apt install python3-picamera2"),
        ("ValueError('numpy.dtype size changed')", "pip uninstall numpy"),
    ],
)
def test_a_broken_picamera2_on_a_pi_names_its_cure(pi_board, tmp_path, monkeypatch, failure, cure):
    (tmp_path / "picamera2.py").write_text(f"raise {failure}")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "picamera2", raising=False)
    with pytest.raises(CameraError, match=cure):
        open_source("auto")


def test_a_pi_without_picamera2_finds_and_offers_a_webcam(pi_board, webcam, monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    assert find_device("auto").id == "usb"
    assert [device.id for device in connected_devices()] == ["usb:2"]


@pytest.mark.parametrize("choice", ["usb:2", " USB:2", "usb"])
def test_a_webcam_by_name(webcam, choice):
    with open_source(choice) as source:
        assert source.name == "USB camera (Table Cam)"


@pytest.mark.parametrize("choice", ["", "picam", "usb:", "usb:-1", "usb:x", "gone.mp4", "x" * 5000])
def test_a_choice_that_names_nothing_lists_the_choices(choice):
    with pytest.raises(CameraError, match="use auto, pi, usb:N, browser, demo, none"):
        find_device(choice)


def test_the_cameras_that_are_connected_are_listed_by_name(connect_pi_camera, webcam):
    connect_pi_camera()
    listed = {device.id: device.name for device in connected_devices()}
    assert listed == {"pi": "Pi camera", "usb:2": "USB camera (Table Cam)"}


def test_no_camera_ends_at_once():
    with find_device("None").open() as source:
        assert source.read() is None
        assert not source.traits.has_picture


def test_a_phone_is_refused_without_a_server():
    with pytest.raises(CameraError, match="serve"):
        find_device("browser")
