"""The public Python names, and the manual's examples of them."""

import json
import re
from functools import partial

import cv2
import pytest
from PIL import Image, ImageCms

import charmtray
from charmtray.cli import run
from hardware.demo import DemoDie, DemoTray
from hardware.selection import Device
from hardware.source import CameraError, FrameSource, Traits
from rules.dice import Doubt, Reading
from tests.calibration.trays import thrown
from tests.manual import examples
from vision.roll import WatchedRoll

READING, WATCHING = examples("docs/python.md", "python")


def test_the_example_of_watching(capsys):
    exec(WATCHING, {})
    assert re.fullmatch(r"( +[\d.]+ s  \w+ .*, \w+ .*, \w+ .*\n){2}", capsys.readouterr().out)


def test_the_example_of_reading(tmp_path, monkeypatch, capsys):
    tray = DemoTray(seed=1)
    tray.throw([DemoDie("4", "red")])
    *_, at_rest = tray.play()
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("dice.jpg", at_rest.image)
    exec(READING, {})
    assert re.fullmatch(
        r"red 4.*\n\(.*\) d6 4 red [\d.]+ (True|False) \(.*\)\n", capsys.readouterr().out
    )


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

        def close(self):
            Unplugged.closed = True

    device = partial(Device, "usb", Unplugged.name, Unplugged.traits, Unplugged)
    monkeypatch.setattr("charmtray.watching.find_device", lambda *_, **__: device())
    with pytest.raises(charmtray.CameraError, match="unplugged"):
        next(charmtray.watch("usb"))
    assert Unplugged.closed


@pytest.fixture
def awkward_photo(tmp_path):
    """A red 4, stored on its side and in colors that only its profile makes sense of."""
    frame, _ = thrown("red:4")
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    exif = Image.Exif()
    exif[0x0112] = 6
    path = tmp_path / "dés.jpg"
    Image.fromarray(frame).rotate(90, expand=True).save(path, exif=exif, icc_profile=swapped)
    return path


def test_a_path_or_bytes_give_what_the_command_gives(awkward_photo, capsys):
    run(["read", str(awkward_photo), "--json"])
    printed = json.loads(capsys.readouterr().out)["dice"]
    assert [(die["face"], die["color"]) for die in printed] == [("4", "red")]
    reader, content = charmtray.Reader(), awkward_photo.read_bytes()
    for picture in (awkward_photo, str(awkward_photo), content, bytearray(content)):
        assert [die.to_json() for die in reader.read(picture)] == printed
    for picture, cause in [("gone.jpg", "does not exist"), (b"", "empty"), (b"x", "not a photo")]:
        with pytest.raises(ValueError, match=cause):
            reader.read(picture)


def test_readings_print_legibly():
    die = Reading("charm", "blue", box=(1, 2, 30, 40), doubts=(Doubt.FACE, Doubt.COLOR))
    assert str(die) == "blue charm (unsure: face and color)"
    assert str([die]) == f"[<Reading {die} at (1, 2, 30, 40)>]"
    assert str(die.doubts) == "('face', 'color')"
    assert str(WatchedRoll(1.5, (Reading("4", "red"),), (Reading("2"),), 1.2)).splitlines() == [
        "   1.50 s  red 4",
        "   1.50 s  thrown or only moved? 2",
    ]


def test_a_rest_with_only_unclear_dice_is_given_to_those_who_ask(monkeypatch, caplog):
    die = Reading("4")
    rolls = [WatchedRoll(1, (), (die,), 1), WatchedRoll(2, (die,), (), 2)]
    monkeypatch.setattr("charmtray.watching.throws_in", lambda *_: (roll for roll in rolls))
    assert list(charmtray.watch("demo", unclear=True)) == rolls and not caplog.text
    assert list(charmtray.watch("demo")) == rolls[1:] and "unclear=True" in caplog.text
