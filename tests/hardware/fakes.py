"""Stand-ins for the devices, each looking at the same red die."""

import contextlib
import importlib
import sys
import threading
import time
from collections import namedtuple
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock, create_autospec

import cv2
import numpy as np

from hardware.phone import FrameLabel, PhoneFeed
from hardware.selection import find_device

# scripts/test fetches these: Bookworm's release, and the newest.
PICAMERA2_RELEASES = ("0.3.31", "0.3.38")
PICAMERA2_FOLDER = Path(__file__).parents[2] / ".cache" / "picamera2"
# They need the Pi's hardware, or serve only to save pictures.
ABSENT_MODULES = (
    *("libcamera", "kms", "pykms", "prctl", "av", "simplejpeg", "piexif"),
    *("pidng", "pidng.camdefs", "pidng.core"),
)

# Each sensor mode's size, and the size of the part of the sensor that it sees.
SENSORS = {
    "imx219": {
        (640, 480): (1280, 960),
        (1640, 1232): (3280, 2464),
        (1920, 1080): (1920, 1080),
        (3280, 2464): (3280, 2464),
    },
    "imx708": {(1536, 864): (3072, 1728), (2304, 1296): (4608, 2592), (4608, 2592): (4608, 2592)},
    "imx477": {
        (1332, 990): (2664, 1980),
        (2028, 1080): (4056, 2160),
        (2028, 1520): (4056, 3040),
        (4056, 3040): (4056, 3040),
    },
    "ov5647": {
        (640, 480): (2560, 1920),
        (1296, 972): (2592, 1944),
        (1920, 1080): (1928, 1080),
        (2592, 1944): (2592, 1944),
    },
}
COMMON_CONTROLS = (
    *("ExposureTime", "AnalogueGain", "AwbEnable", "ColourGains"),
    *("FrameDurationLimits", "NoiseReductionMode", "AeFlickerMode", "AeFlickerPeriod"),
)
WEBCAM_ID = "/base/axi/pcie@120000/rp1/usb@200000-1:1.0-046d:0825"
# The bytes of a red pixel in each of libcamera's formats.
RED_PIXEL = {"RGB888": (30, 30, 200), "BGR888": (200, 30, 30), "XBGR8888": (200, 30, 30, 255)}
PATIENCE_S = 30


def red_die(width, height, pixel=RED_PIXEL["RGB888"]):
    image = np.full((height, width, len(pixel)), 90, np.uint8)
    image[height // 4 : -height // 4, width // 4 : -width // 4] = pixel
    return image


def jpeg(image):
    return cv2.imencode(".jpg", image)[1].tobytes()


def write_video(path, frames=20, fps=10, codec="mp4v"):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), fps, (160, 120))
    for _ in range(frames):
        writer.write(red_die(160, 120))
    writer.release()
    return path


@contextlib.contextmanager
def real_picamera2(release):
    """The real package, with mocks for the modules beneath it."""
    before = dict(sys.modules)
    sys.modules.update({name: MagicMock() for name in ABSENT_MODULES})
    sys.path.insert(0, str(PICAMERA2_FOLDER / release))
    try:
        yield importlib.import_module("picamera2")
    finally:
        sys.path.pop(0)
        for name in list(sys.modules):
            if name in ABSENT_MODULES or name.split(".")[0] == "picamera2":
                del sys.modules[name]
        sys.modules.update(before)


class LibcameraCamera:
    Property = namedtuple("Property", "name")

    def __init__(self, model, camera_id):
        self.id, self.properties = camera_id, {self.Property("Model"): model}
        self.busy = False

    def acquire(self):
        if self.busy:
            raise RuntimeError("Failed to acquire camera: Device or resource busy")

    def release(self):
        pass


class FakePi:
    """A camera module behind picamera2's real signatures, and its real code where that can run."""

    def __init__(self, picamera2, model="imx708"):
        self.picamera2 = picamera2
        self.configuration = None
        self.requests_out = 0
        self.cable_loose = False
        self.capture_waiting = False
        self.metadata = {"ExposureTime": 23_000, "AnalogueGain": 2.0, "ColourGains": (1.9, 1.6)}
        offered = dict.fromkeys(COMMON_CONTROLS)
        if model == "imx708":
            offered |= dict.fromkeys(("AfMode", "AfMetering", "AfWindows", "LensPosition"))
            self.metadata |= {"LensPosition": 4.2, "AfState": 2}

        real = picamera2.Picamera2
        self.Picamera2 = create_autospec(real)
        self.module = LibcameraCamera(model, f"/base/soc/i2c0mux/i2c@1/{model}@1a")
        self.connected = [LibcameraCamera("C270", WEBCAM_ID), self.module]
        """In libcamera's order. It sees a change only when it is started anew."""
        picamera2.libcamera.CameraManager.singleton.side_effect = lambda: SimpleNamespace(
            cameras=list(self.connected)
        )
        self.Picamera2._cm = real._cm = type(real._cm)()
        self.Picamera2.global_camera_info.side_effect = real.global_camera_info
        self.Picamera2.side_effect = self._open
        self.captures = 0
        self.copies = 0
        self.preview_level = 90
        self.camera = camera = self.Picamera2.return_value
        camera.camera = object()
        camera.sensor_format = "SRGGB10"
        camera.camera_controls = camera.camera_ctrl_info = offered
        camera.sensor_modes = [
            {"size": size, "bit_depth": 10, "crop_limits": (0, 0, *view)}
            for size, view in SENSORS[model].items()
        ]
        camera._make_initial_stream_config = real._make_initial_stream_config
        camera._raw_stream_ignore_list = []
        camera.create_video_configuration.side_effect = lambda **options: (
            real.create_video_configuration(camera, **options)
        )
        self._controls = picamera2.Controls(camera)
        camera.set_controls.side_effect = self._controls.set_controls
        camera.configure.side_effect = self._configure
        camera.capture_request.side_effect = self._capture
        camera.captured_request.side_effect = lambda **options: real.captured_request(
            camera, **options
        )
        camera.cancel_all_and_flush.side_effect = lambda: setattr(self, "capture_waiting", False)
        self.closed = threading.Event()
        camera.close.side_effect = lambda: self.capture_waiting or self.closed.set()

    @property
    def controls(self):
        return self._controls.make_dict()

    def _open(self, position):
        """As `Picamera2.__init__` finds its camera."""
        number = self.Picamera2.global_camera_info()[position]["Num"]
        assert self.Picamera2._cm.cms.cameras[number] is self.module, "this is the webcam"
        return self.camera

    def _configure(self, configuration):
        for name in ("main", "lores"):
            self.picamera2.Picamera2.check_stream_config(self.camera, configuration[name], name)
        self.picamera2.Controls(self.camera, configuration["controls"])
        self.configuration = configuration
        main = configuration["main"]
        rows = red_die(*main["size"], RED_PIXEL[main["format"]]).reshape(main["size"][1], -1)
        padded = np.pad(rows, ((0, 0), (0, -rows.shape[1] % 64)))
        self._buffer, self._stream = padded.ravel(), main | {"stride": padded.shape[1]}

    def _capture(self, wait=None, flush=None):
        assert self.camera.start.called
        assert isinstance(wait, float) and wait > 0, "this capture could block for ever"
        if self.cable_loose or self.requests_out >= self.configuration["buffer_count"]:
            self.capture_waiting = True
            raise TimeoutError
        self.requests_out += 1
        self.captures += 1
        return SimpleNamespace(
            make_array=self._make_array,
            get_metadata=lambda: self.metadata,
            release=lambda: setattr(self, "requests_out", self.requests_out - 1),
        )

    def _make_array(self, name):
        helpers = self.picamera2.request.Helpers(self.camera)
        if name == "main":
            self.copies += 1
            return helpers.make_array(self._buffer, self._stream)
        width, height = self.configuration["lores"]["size"]
        assert width % 128 == 0, "the rows would be padded"
        planes = np.full(width * height * 3 // 2, 90, np.uint8)
        planes[:16] = self.preview_level
        return helpers.make_array(planes, self.configuration["lores"] | {"stride": width})


class FakeWebcam:
    """What cv2.VideoCapture does over Video4Linux, at 500 frames a second."""

    SWITCHES = (cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_AUTO_WB, cv2.CAP_PROP_AUTOFOCUS)

    def __init__(self):
        self.opens = True
        self.plugged_in = True
        self.flowing = threading.Event()
        self.flowing.set()
        self.released = threading.Event()
        self.right_exposure = 200
        self.controls = {
            cv2.CAP_PROP_FOURCC: 0,
            cv2.CAP_PROP_CONVERT_RGB: 1,
            cv2.CAP_PROP_AUTO_EXPOSURE: 3,
            cv2.CAP_PROP_EXPOSURE: 200,
            cv2.CAP_PROP_GAIN: 32,
            cv2.CAP_PROP_AUTO_WB: 1,
            cv2.CAP_PROP_WB_TEMPERATURE: 4000,
            cv2.CAP_PROP_AUTOFOCUS: 1,
            cv2.CAP_PROP_FOCUS: 0,
        }

    @property
    def automatics(self):
        return tuple(self.controls.get(switch) for switch in self.SWITCHES)

    def isOpened(self):  # noqa: N802
        return self.opens

    def grab(self):
        time.sleep(0.002)
        return self.flowing.wait(PATIENCE_S) and self.plugged_in

    def retrieve(self):
        manual = self.controls[cv2.CAP_PROP_AUTO_EXPOSURE] == 1
        light = self.controls[cv2.CAP_PROP_EXPOSURE] / self.right_exposure if manual else 1
        image = cv2.convertScaleAbs(red_die(160, 120), alpha=light)
        # Like Logitech's, these JPEGs have stray bytes, of which libjpeg complains.
        data = np.frombuffer(jpeg(image).replace(b"\xff\xdb", b"\0\0\xff\xdb", 1), np.uint8)
        if self.controls.get(cv2.CAP_PROP_FOURCC) != cv2.VideoWriter.fourcc(*"MJPG"):
            return True, image
        converts = self.controls[cv2.CAP_PROP_CONVERT_RGB]
        return True, cv2.imdecode(data, cv2.IMREAD_COLOR) if converts else data[None]

    def get(self, control):
        return float(self.controls.get(control, -1))

    def set(self, control, value):
        automatic = control == cv2.CAP_PROP_EXPOSURE and self.automatics[0] == 3
        if automatic or control not in self.controls:
            return False
        self.controls[control] = value
        return True

    def release(self):
        self.released.set()


def now_ms():
    return round(1000 * time.monotonic())


@contextlib.contextmanager
def sending_phone():
    """A feed to which a phone sends frames for as long as the block lasts."""
    feed, done = PhoneFeed(), threading.Event()

    def send():
        feed.offer(FrameLabel("phone", 1, now_ms()), jpeg(red_die(160, 120)))

    def keep_sending():
        while not done.wait(0.02):
            send()

    send()
    sender = threading.Thread(target=keep_sending, daemon=True)
    sender.start()
    try:
        yield feed
    finally:
        done.set()
        sender.join(PATIENCE_S)


class FakeDevices:
    """The kernel's list of video devices, in a folder."""

    def __init__(self, folder):
        self.listing, self.dev, self._buses = folder / "sys", folder / "dev", folder / "bus"
        self.dev.mkdir()

    def add(self, number, name, bus="usb", index=0):
        node = self.listing / f"video{number}"
        (node / "device").mkdir(parents=True)
        (node / "device/subsystem").symlink_to(self._buses / bus)
        (node / "name").write_text(f"{name}\n")
        (node / "index").write_text(f"{index}\n")
        (self.dev / node.name).touch()


def open_source(choice):
    """Opens what `--camera` would."""
    return find_device(choice).open()
