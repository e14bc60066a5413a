"""The public Python names, and the manual's examples of them."""

import re
from functools import partial

import cv2
import pytest

import charmtray
from hardware.demo import DemoDie, DemoTray
from hardware.selection import Device
from hardware.source import CameraError, FrameSource, Traits
from tests.manual import examples

WATCHING, READING = examples("docs/python.md", "python")


def test_the_example_of_watching(capsys):
    exec(WATCHING, {})
    assert re.fullmatch(r"(At [\d.]+ s.*:( \w+){3}\n){2}", capsys.readouterr().out)


def test_the_example_of_reading(tmp_path, monkeypatch, capsys):
    tray = DemoTray(seed=1)
    tray.throw([DemoDie("4", "red")])
    *_, at_rest = tray.play()
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("dice.jpg", at_rest.image)
    exec(READING, {})
    assert re.fullmatch(r"\(.*\) d6 4 red [\d.]+ (True|False) \(.*\)\n", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("source", "cause"), [("none", "nothing to watch"), ("browser", "serve"), ("a.mp4", "a.mp4")]
)
def test_a_source_that_can_never_work_is_refused_at_once(source, cause):
    with pytest.raises(ValueError, match=cause):
        charmtray.watch(source)


def test_a_live_camera_that_fails_is_let_go_and_its_error_raised(monkeypatch):
    class Unplugged(FrameSource):
        name, traits, closed = "camera", Traits(live=True), False
        frames = iter([DemoTray().read()] * 3)

        def read(self):
            if frame := next(self.frames, None):
                return frame
            raise CameraError("It was unplugged.")

        def now(self):
            return 0.0

        def close(self):
            Unplugged.closed = True

    device = partial(Device, "usb", Unplugged.name, Unplugged.traits, Unplugged)
    monkeypatch.setattr("charmtray.watching.find_device", lambda *_, **__: device())
    with pytest.raises(charmtray.CameraError, match="unplugged"):
        next(charmtray.watch("usb"))
    assert Unplugged.closed
