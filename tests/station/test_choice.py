import pytest

from hardware import pi, usb
from station.choice import CameraChoice


@pytest.fixture(autouse=True)
def webcams(monkeypatch):
    numbers = [0, 2]
    monkeypatch.setattr(pi, "on_a_pi", lambda: False)
    monkeypatch.setattr(usb, "ON_LINUX", True)
    monkeypatch.setattr(usb, "usb_cameras", lambda: numbers)
    return numbers


def choose(choice, id):
    choice.choose(choice.offered(id))


def test_a_chosen_webcam_is_waited_for_and_stays_on_the_list(tmp_path, webcams):
    first = CameraChoice("auto", tmp_path)
    assert (first.id, list(first.devices())[:2]) == ("usb:0", ["usb:0", "usb:2"])
    choose(first, "usb:2")
    webcams.remove(2)
    later = CameraChoice("auto", tmp_path)
    assert later.id == "usb:2" and later.id in later.devices()


def test_the_only_webcam_is_found_under_another_number(tmp_path, webcams):
    webcams[:] = [2]
    choose(CameraChoice("demo", tmp_path), "usb:2")
    webcams[:] = [4]
    assert CameraChoice("auto", tmp_path).id == "usb:4"


def test_mirroring_belongs_to_one_camera_and_only_the_pages_is_remembered(tmp_path):
    choice = CameraChoice("auto", tmp_path, mirror=True)
    assert choice.mirrored
    choose(choice, "usb:2")
    assert not choice.mirrored
    choice.mirror(True)
    assert CameraChoice("usb:2", tmp_path).mirrored
    assert not CameraChoice("usb:0", tmp_path).mirrored
    choose(choice, "usb:0")
    choice.mirror(False)
    assert not choice.mirrored
    assert not CameraChoice("demo", tmp_path, mirror=True).mirrored


def test_a_pi_camera_that_appears_later_replaces_the_demo(monkeypatch, webcams, tmp_path):
    webcams.clear()
    modules = {}
    monkeypatch.setattr("station.choice.LOOK_AGAIN_S", 0)
    monkeypatch.setattr(pi, "on_a_pi", lambda: True)
    monkeypatch.setattr(pi, "pi_cameras", lambda: modules)
    monkeypatch.setattr(pi, "import_picamera2", lambda: None)
    choice = CameraChoice("auto", tmp_path, mirror=True)
    assert choice.standing_in and not choice.found_better()
    modules[0] = {}
    assert choice.found_better()
    assert (choice.id, choice.mirrored) == ("pi", True)


@pytest.mark.parametrize("content", ["", "{", '{"camera": "throws.mp4"}', '{"version": 9}'])
def test_a_damaged_file_leaves_the_choice_automatic(tmp_path, content):
    (tmp_path / "camera.json").write_text(content)
    assert CameraChoice("auto", tmp_path).id == "usb:0"
