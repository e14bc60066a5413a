"""What every frame source promises."""

from contextlib import ExitStack

import numpy as np
import pytest

from hardware.demo import DemoDie
from hardware.selection import find_device
from hardware.source import CameraSettings
from tests.hardware import fakes, streams

CAN_LOCK = ("pi", "usb")


@pytest.fixture(params=[*CAN_LOCK, "video", "demo", "browser", "mjpeg", "rtsp"])
def sort(request):
    return request.param


@pytest.fixture
def watching(request, sort, picamera2, tmp_path):
    """A source that looks at a red die, and the die's place as shares of the frame."""
    choice, place, feed = sort, (0.5, 0.5), None
    with ExitStack() as stack:
        if sort == "pi":
            request.getfixturevalue("connect_pi_camera")()
        elif sort == "usb":
            request.getfixturevalue("webcam")
            choice = "usb"
        elif sort == "video":
            choice = str(fakes.write_video(tmp_path / "throw.mp4"))
        elif sort == "browser":
            feed = stack.enter_context(fakes.sending_phone())
        elif sort in streams.SERVERS:
            choice = stack.enter_context(streams.SERVERS[sort]()).url
        device = find_device(choice, paced=False, phone=feed)
        source = stack.enter_context(device.open())
        assert source.traits == device.traits
        assert source.traits.live == (sort not in ("video", "demo"))
        if sort == "demo":
            (die,) = source.throw([DemoDie("2", "red")])
            height, width = list(source.play())[-1].image.shape[:2]
            place = (die.x / width, die.y / height)
        yield source, place


@pytest.fixture
def source(watching):
    return watching[0]


def test_frames_are_whole_bgr_images_of_one_size(source):
    images = [source.read().image for _ in range(6)]
    assert len({image.shape for image in images}) == 1
    for image in images:
        assert (image.ndim, image.shape[2], image.dtype) == (3, 3, np.uint8)
        assert image.flags.c_contiguous


def test_a_red_die_arrives_red(watching):
    source, (x, y) = watching
    image = source.read().image
    blue, green, red = image[int(y * image.shape[0]), int(x * image.shape[1])].astype(int)
    assert red > 1.5 * max(blue, green)


def test_a_frame_is_the_callers_own(source):
    first = source.read().image
    first[:] = 0
    assert source.read().image.any()
    assert not first.any()


def test_frames_are_stamped_by_the_sources_rising_clock(source):
    times = [source.read().time]
    for _ in range(5):
        times.append(source.read().time)
        assert times[-2] < times[-1] < times[-2] + fakes.PATIENCE_S


def test_locked_settings_can_be_restored_and_released(source, sort):
    locked = source.lock()
    assert (locked != CameraSettings()) == (sort in CAN_LOCK)
    for settings in (CameraSettings(), locked):
        source.restore(settings)
        assert source.read() is not None


def test_settings_from_another_kind_of_camera_do_no_harm(source):
    source.restore(CameraSettings(10_000, 2.0, (1.5, 1.5), 4000.0, 3.0))
    assert source.read() is not None


def test_a_source_has_a_name_and_can_be_closed_twice(source):
    source.close()
    source.close()
    assert source.name
