import sys
from types import SimpleNamespace

import cv2
import pytest

from hardware import capture, mains, phone, pi, usb
from tests.hardware import fakes


@pytest.fixture(autouse=True)
def devices(tmp_path, monkeypatch):
    """A Linux machine that is no Pi and has no camera, whatever the tests run on."""
    devices = fakes.FakeDevices(tmp_path)
    monkeypatch.setattr(usb, "ON_LINUX", True)
    monkeypatch.setattr(usb, "VIDEO_DEVICES", devices.listing)
    monkeypatch.setattr(usb, "DEV", devices.dev)
    monkeypatch.setattr(pi, "BOARD_MODEL", tmp_path / "model")
    monkeypatch.setattr(mains, "LOCAL_TIME", tmp_path / "localtime")
    # A slow machine is no stopped camera.
    for module in (capture, phone):
        monkeypatch.setattr(module, "FRAME_TIMEOUT_S", float(fakes.PATIENCE_S))
    return devices


@pytest.fixture
def pi_board(devices):
    pi.BOARD_MODEL.write_bytes(b"Raspberry Pi 5 Model B Rev 1.0\0")
    devices.add(19, "rpi-hevc-dec", bus="platform")


@pytest.fixture(scope="module", params=fakes.PICAMERA2_RELEASES)
def picamera2(request):
    if not (fakes.PICAMERA2_FOLDER / request.param).is_dir():
        pytest.skip("scripts/test fetches picamera2")
    with fakes.real_picamera2(request.param) as module:
        yield module


@pytest.fixture
def connect_pi_camera(picamera2, pi_board, monkeypatch):
    def connect(model="imx708"):
        fake = fakes.FakePi(picamera2, model)
        monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=fake.Picamera2))
        return fake

    return connect


@pytest.fixture
def webcam(devices, monkeypatch):
    webcam = fakes.FakeWebcam()
    devices.add(2, "Table Cam")
    devices.add(3, "Table Cam", index=1)
    monkeypatch.setattr(cv2, "VideoCapture", lambda number, api: {2: webcam}[number])
    yield webcam
    webcam.flowing.set()
