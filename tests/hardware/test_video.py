import os
import time

import cv2
import pytest
from PIL import Image

from hardware.source import CameraError, Pacer
from hardware.video import VideoFile
from tests.hardware.fakes import red_die, write_video


def play(path):
    with VideoFile(path) as video:
        return list(iter(video.read, None))


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.mp4", "mp4v"), ("a.mov", "mp4v"), ("a.avi", "MJPG"), ("a.mkv", "mp4v")],
)
def test_every_frame_comes_with_its_time(tmp_path, name, codec):
    frames = play(write_video(tmp_path / name, frames=20, fps=10, codec=codec))
    assert [frame.time for frame in frames] == pytest.approx([n / 10 for n in range(20)])


@pytest.mark.parametrize("name", ["Würfel à 100%d.MP4", "concat:a.mp4", "no extension"])
def test_any_name_plays(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert len(play(write_video(tmp_path / "a.mp4").rename(name))) == 20


def test_a_phones_rotation_is_applied(tmp_path):
    path = write_video(tmp_path / "a.mp4")

    def matrix(*numbers):
        return b"".join(number.to_bytes(4, signed=True) for number in numbers)

    head, tag, tail = path.read_bytes().partition(b"tkhd")
    upright, turned = matrix(0x10000, 0, 0, 0, 0x10000), matrix(0, 0x10000, 0, -0x10000, 0)
    path.write_bytes(head + tag + tail.replace(upright, turned, 1))
    assert play(path)[0].image.shape == (160, 120, 3)


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("gone.mp4", None, "No such file"),
        ("empty.mp4", b"", "is empty"),
        ("words.mp4", b"not a video", "not a video"),
        ("words.txt", b"Some notes on the evening.\n" * 200, "not a video"),
        ("photo.jpg", cv2.imencode(".jpg", red_die(64, 64))[1].tobytes(), "is a photo"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_our_sentence_alone(tmp_path, capfd, name, content, complaint):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(CameraError, match=complaint):
        VideoFile(tmp_path / name)
    assert capfd.readouterr() == ("", "")


def test_a_name_that_is_not_unicode_is_refused(tmp_path):
    try:
        path = write_video(tmp_path / "a.mp4").rename(tmp_path / os.fsdecode(b"w\xfcrfel.mp4"))
    except OSError:
        pytest.skip("this file system has no such names")
    with pytest.raises(CameraError, match="rename it"):
        VideoFile(path)


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "mp4v"), ("a.avi", "MJPG")])
def test_a_truncated_video_is_an_error(tmp_path, name, codec):
    path = write_video(tmp_path / name, frames=60, codec=codec)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(CameraError, match=r"copy (it|the file) again"):
        play(path)


@pytest.mark.parametrize(
    ("name", "codec", "damage"),
    [
        ("a.mkv", "mp4v", "cut"),
        ("a.webm", "VP80", "cut"),
        ("a.avi", "MJPG", "cut"),
        ("a.mkv", "MJPG", "hole"),
        ("a.avi", "MJPG", "hole"),
        ("a.mov", "jpeg", "hole"),
    ],
)
def test_a_damaged_video_gives_what_it_can_and_then_says_so(tmp_path, name, codec, damage):
    path = write_video(tmp_path / name, frames=60, codec=codec)
    assert len(play(path)) == 60
    content = path.read_bytes()
    start, lost = len(content) * 2 // 3, len(content) // 10
    rest = bytes(lost) + content[start + lost :] if damage == "hole" else b""
    path.write_bytes(content[:start] + rest)
    times = []
    with VideoFile(path) as video, pytest.raises(CameraError, match="damaged"):
        while frame := video.read():
            times.append(frame.time)
    assert 10 < len(times) < 60
    assert damage == "cut" or len(times) > 45


def test_a_truncated_mp4_whose_index_survives_is_an_error(tmp_path):
    path = write_video(tmp_path / "a.mp4")
    path.write_bytes(path.read_bytes() + (10**6).to_bytes(4) + b"mdat")
    with pytest.raises(CameraError, match=r"cut short .* 1\.9 seconds"):
        play(path)


@pytest.mark.parametrize("name", ["a.mp4", "a.avi", "a.mkv"])
def test_a_makers_trailer_after_the_video_is_no_damage(tmp_path, name):
    path = write_video(tmp_path / name)
    path.write_bytes(path.read_bytes() + b"SEFT and other notes by the phone")
    assert len(play(path)) == 20


def test_the_pacer_waits_when_early_and_does_not_rush_when_late(monkeypatch):
    clock = [100.0]
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(time, "sleep", lambda seconds: clock.append(clock.pop() + seconds))
    pacer, shown_at = Pacer(), []
    for source_time, work in [(0.0, 0.25), (1.0, 5.0), (2.0, 0.25), (3.0, 0.0)]:
        pacer.wait_for(source_time)
        shown_at.append(clock[0])
        clock[0] += work
    assert shown_at == [100, 101, 106, 107]


def write_animation(path, durations):
    first, *others = (Image.new("RGB", (64, 48), (250, 0, 60 * n)) for n in range(len(durations)))
    first.save(path, save_all=True, append_images=others, duration=durations, lossless=True)
    return path


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp"])
def test_an_animation_shows_each_picture_for_its_time(tmp_path, name):
    frames = play(write_animation(tmp_path / name, [50, 10, 300]))
    assert [frame.time for frame in frames] == pytest.approx([0, 0.05, 0.15, 0.25, 0.35])
    assert [frame.image[0, 0].tolist() for frame in frames] == [
        [blue, 0, 250] for blue in (0, 60, 120, 120, 120)
    ]


def test_a_still_gif_is_a_photo_and_a_cut_one_says_so(tmp_path):
    with pytest.raises(CameraError, match="is a photo"):
        VideoFile(write_animation(tmp_path / "a.gif", [50]))
    path = write_animation(tmp_path / "b.gif", [100] * 4)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(CameraError, match=r"cut short .* 0\.3 seconds"):
        play(path)
