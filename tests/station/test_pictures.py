import errno
import os
import shutil
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from hardware.damage import take_reports
from station import pictures as module
from station.picture_notes import Picture
from station.pictures import FULL, PAGE, Pictures, to_jpeg

JPEG = b"j" * 1000
ROOM_FOR_THREE = 3500


def picture(roll_id):
    return Picture(roll=roll_id, source="camera", width=4, height=3, dice=[])


def kept(pictures, roll_ids="abcde"):
    return "".join(roll_id for roll_id in roll_ids if pictures.jpeg(roll_id))


def test_a_picture_is_found_by_its_roll_after_a_restart(tmp_path):
    assert Pictures(tmp_path).keep(picture("a"), JPEG)
    again = Pictures(tmp_path)
    assert (again.picture("a"), again.jpeg("a")) == (picture("a"), JPEG)
    assert again.picture("b") is again.jpeg("../a") is None


def test_a_roll_that_comes_again_keeps_its_first_picture_and_takes_no_more_room(tmp_path):
    pictures = Pictures(tmp_path)
    assert pictures.keep(picture("a"), JPEG) and pictures.keep(picture("a"), b"another")
    assert (pictures.jpeg("a"), len(list(tmp_path.iterdir()))) == (JPEG, 2)


def test_the_oldest_go_first_whatever_the_clock_did(tmp_path, monkeypatch):
    monkeypatch.setitem(module.CAP_BYTES, PAGE, ROOM_FOR_THREE)
    first = Pictures(tmp_path)
    for roll_id in "edc":
        first.keep(picture(roll_id), JPEG)
    for path in tmp_path.glob("*-c-*"):
        os.utime(path, (0, 0))
    again = Pictures(tmp_path)
    for roll_id in "ba":
        again.keep(picture(roll_id), JPEG)
    assert kept(again) == "abc"
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= ROOM_FOR_THREE


def test_pictures_leave_the_last_of_the_disk_to_the_journal(tmp_path, monkeypatch):
    pictures = Pictures(tmp_path)
    for roll_id in "ab":
        pictures.keep(picture(roll_id), JPEG)
    nearly_full = SimpleNamespace(free=module.KEEP_FREE_BYTES)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: nearly_full)
    assert pictures.keep(picture("c"), JPEG)
    assert kept(pictures) == "bc"


def test_the_newest_picture_is_shown_even_if_the_disk_refuses_it(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(os, "replace", refuse)
    pictures = Pictures(tmp_path)
    assert not pictures.keep(picture("a"), JPEG)
    assert pictures.jpeg("a") == JPEG
    assert list(tmp_path.iterdir()) == []


def test_what_a_power_cut_left_is_no_picture(tmp_path):
    for name in ("000000001-a.jpg", "000000001-a.json"):
        (tmp_path / name).touch()
    pictures = Pictures(tmp_path)
    assert pictures.picture("a") is pictures.jpeg("a") is None


def test_a_roll_has_one_note_for_as_long_as_either_size_is_kept(tmp_path):
    pictures, full = Pictures(tmp_path), to_jpeg(np.zeros((30, 40, 3), np.uint8))
    assert pictures.keep(picture("a"), JPEG) and pictures.keep(picture("a"), full, FULL)
    assert len(list(tmp_path.iterdir())) == 3
    pictures.forget("a", PAGE)
    [(note, jpeg)] = Pictures(tmp_path).recorded("a")
    assert (note.width, jpeg, pictures.picture("a")) == (40, full, None)
    pictures.forget("a", FULL)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("suffix", ["json", "jpg"])
def test_a_changed_byte_is_never_shown_and_is_told_of(tmp_path, suffix):
    Pictures(tmp_path).keep(picture("a"), b"4" + JPEG)
    [path] = tmp_path.glob(f"*.{suffix}")
    path.write_bytes(path.read_bytes().replace(b"4", b"5"))
    assert list(Pictures(tmp_path).each("a")) == []
    assert "set aside" in take_reports(tmp_path)[tmp_path]
    assert {each.suffix for each in tmp_path.iterdir()} == {".damaged"}


@pytest.mark.parametrize(
    ("size", "shown"),
    [((720, 960), (720, 960)), ((4000, 3000), (1024, 768)), ((1, 5000), (1, 1024))],
)
def test_a_jpeg_keeps_its_shape_and_colors(size, shown):
    red = np.full((*size, 3), (0, 0, 200), np.uint8)
    decoded = cv2.imdecode(np.frombuffer(to_jpeg(red), np.uint8), cv2.IMREAD_COLOR)
    assert decoded.shape[:2] == shown
    assert np.allclose(decoded[0, 0], (0, 0, 200), atol=4)
