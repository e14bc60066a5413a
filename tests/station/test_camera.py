import threading
from contextlib import contextmanager

import numpy as np
import pytest

from hardware import usb
from hardware.selection import Device
from hardware.source import CameraError, Frame, FrameSource, Traits
from station import camera as module
from station.camera import HUNG_READ_S, Camera
from station.choice import CameraChoice
from tests.serving import PATIENCE_S, wait_for

FRAME = Frame(np.zeros((2, 640, 3), np.uint8), 0.0)
LIVE = Traits(live=True)


class Scripted(FrameSource):
    """Each step is a frame, None for the end, an error to raise, or an event to hang on."""

    traits = LIVE
    name = "scripted camera"

    def __init__(self, *steps):
        self._steps = iter(steps)
        self.closed = False

    def read(self):
        step = next(self._steps)
        if isinstance(step, threading.Event):
            step.wait(PATIENCE_S)
            return FRAME
        if isinstance(step, Exception):
            raise step
        return step

    def close(self):
        self.closed = True


class Openings:
    def __init__(self, *openings, traits=LIVE, mirrored=False):
        self.device, self.mirrored = Device("given", "camera", traits, self.open), mirrored
        self.left = list(openings)

    def open(self):
        opening = self.left.pop(0)
        if isinstance(opening, Exception):
            raise opening
        return opening

    def found_better(self):
        return False


@contextmanager
def running(camera):
    """Yields all that the camera tells: "opened", "frame", or a state with its message."""
    told = []
    camera.opened.add(lambda _: told.append("opened"))
    camera.frames.add(lambda _: told.append("frame"))
    camera.changed.add(lambda status: told.append((status.state, status.message)))
    camera.start()
    try:
        yield told
    finally:
        camera.stop()


ENDED = ("ended", "The video has ended.")


@pytest.fixture
def no_back_off(monkeypatch):
    monkeypatch.setattr(module, "BACK_OFF_S", [0])


def test_a_mirror_swaps_left_and_right_under_a_name_of_its_own():
    image = np.arange(18, dtype=np.uint8).reshape(2, 3, 3)
    camera = Camera(Openings(Scripted(Frame(image, 1.5), None), mirrored=True))
    with running(camera) as told:
        wait_for(lambda: ENDED in told)
    assert np.array_equal(camera.latest.image, image[:, ::-1]) and camera.latest.time == 1.5
    assert camera.status.name == "scripted camera, mirrored"


def test_a_failure_is_told_once_and_the_camera_opened_again(no_back_off):
    first, second = Scripted(FRAME, CameraError("unplugged")), Scripted(FRAME, None)
    choice = Openings(CameraError("busy"), CameraError("busy"), first, second)
    with running(Camera(choice)) as told:
        wait_for(lambda: ENDED in told)
    worked = ["opened", "frame", ("ok", None)]
    assert told == [("failed", "busy"), *worked, ("failed", "unplugged"), *worked, ENDED]
    assert first.closed and second.closed


def test_attempts_back_off_up_to_a_limit(monkeypatch):
    camera = Camera(Openings(*[CameraError("absent")] * 7, Scripted(None)))
    waits = []
    wait = camera._woken.wait
    monkeypatch.setattr(camera._woken, "wait", lambda *s: waits.extend(s) if s else wait())
    with running(camera) as told:
        wait_for(lambda: ENDED in told)
    assert waits == [0.25, 0.5, 1, 2, 4, 4, 4]


def test_a_hung_driver_is_left_behind_and_its_late_frame_ignored(monkeypatch, no_back_off):
    assert HUNG_READ_S + module.WATCHDOG_TICK_S < 3
    monkeypatch.setattr(module, "HUNG_READ_S", 0.3)
    unhang = threading.Event()
    hung = Scripted(unhang)
    with running(Camera(Openings(hung, Scripted(None)))) as told:
        wait_for(lambda: ENDED in told)
        assert hung.closed
        hung.closed = False
        unhang.set()
        wait_for(lambda: hung.closed)
    assert told == ["opened", ("failed", module.HUNG), "opened", ENDED]


def test_an_unforeseen_error_is_a_failure_like_any_other(no_back_off):
    with running(Camera(Openings(Scripted(OSError()), Scripted(None)))) as told:
        wait_for(lambda: ENDED in told)
    assert ("failed", "The camera failed (OSError); check its cable.") in told


def test_a_broken_video_is_not_played_again_but_another_source_can_follow(no_back_off):
    video = Scripted(FRAME, CameraError("cut short"))
    camera = Camera(Openings(video, Scripted(None), traits=Traits(reopens=False)))
    with running(camera) as told:
        wait_for(lambda: video.closed and camera.status.state == "failed")
        camera.reopen()
        wait_for(lambda: ENDED in told)
    assert told[-4:] == [("failed", "cut short"), ("starting", None), "opened", ENDED]


def test_a_failing_listener_stops_no_frame_and_is_logged_once(caplog):
    camera = Camera(Openings(Scripted(FRAME, FRAME, FRAME, None)))
    camera.frames.add(lambda _: 1 / 0)
    with running(camera) as told:
        wait_for(lambda: ENDED in told)
    assert told.count("frame") == 3
    assert len(caplog.records) == 1


@pytest.fixture
def plugged_in(monkeypatch):
    numbers = []
    monkeypatch.setattr("hardware.pi.on_a_pi", lambda: False)
    monkeypatch.setattr(usb, "ON_LINUX", True)
    monkeypatch.setattr(usb, "usb_cameras", lambda: numbers)
    monkeypatch.setattr("station.choice.LOOK_AGAIN_S", 0)
    return numbers


def test_an_unplugged_camera_never_becomes_the_demo(plugged_in, tmp_path):
    plugged_in.append(0)
    choice = CameraChoice("auto", tmp_path)
    plugged_in.clear()
    with pytest.raises(CameraError, match="plug it in"):
        choice.device.open()


def test_the_demo_makes_way_for_a_camera_unless_it_was_asked_for(plugged_in, monkeypatch, tmp_path):
    monkeypatch.setattr(usb, "open_first", lambda: Scripted(FRAME, None))
    asked_for, camera = CameraChoice("demo", tmp_path), Camera(CameraChoice("auto", tmp_path))
    with running(camera) as told:
        assert camera.first_status(PATIENCE_S).traits.simulated
        plugged_in.append(0)
        wait_for(lambda: ENDED in told)
    assert (camera.status.traits.live, camera.status.name) == (True, "scripted camera")
    assert not asked_for.found_better()
