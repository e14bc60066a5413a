import numpy as np
import pytest

from hardware import phone
from hardware.jpeg import JpegError
from hardware.phone import FrameLabel, OtherPhoneError, PhoneCamera, PhoneFeed, TooManyFramesError
from hardware.source import CameraError
from tests.hardware import fakes


class Sender:
    """Sends gray frames, whose level is ten times their time, on a clock of its own."""

    def __init__(self):
        self.now = 0.0
        self.feed = PhoneFeed(lambda: self.now)
        self.fresh_starts = []
        self.feed.on_fresh_start = lambda: self.fresh_starts.append(self.now)

    def send(self, taken_ms, phone="mine", run=1, shape=(48, 64, 3)):
        image = np.full(shape, 10 * taken_ms % 256, np.uint8)
        self.feed.offer(FrameLabel(phone, run, taken_ms), fakes.jpeg(image))


@pytest.fixture
def sender(monkeypatch):
    monkeypatch.setattr(phone, "FRAME_TIMEOUT_S", 0.01)
    return Sender()


def test_only_the_newest_frame_is_read_and_a_late_one_is_dropped(sender):
    sender.send(1)
    camera = PhoneCamera(sender.feed)
    for taken_ms in (2, 4, 3):
        sender.send(taken_ms)
    assert camera.read().image.mean() == 40
    with pytest.raises(CameraError, match="wake it"):
        camera.read()


@pytest.mark.parametrize(
    ("pause_s", "change"),
    [(0, {"run": 2}), (0, {"shape": (64, 48, 3)}), (60, {}), (60, {"phone": "yours"})],
    ids=["restarted", "turned", "slept", "replaced"],
)
def test_a_frame_that_does_not_follow_on_is_announced_before_it_is_given(sender, pause_s, change):
    sender.send(1)
    camera = PhoneCamera(sender.feed)
    sender.now += pause_s

    def on_fresh_start():
        with pytest.raises(CameraError):
            camera.read()
        sender.fresh_starts.append(sender.now)

    sender.feed.on_fresh_start = on_fresh_start
    sender.send(2, **change)
    camera = PhoneCamera(sender.feed)
    sender.send(3, **change)
    assert camera.read().image.mean() == 30
    assert sender.fresh_starts == [0, pause_s]


def stamps(frames):
    """Of frames that are given as when they arrive, in seconds, and when they were taken."""
    sender, found = Sender(), []
    for arrival, taken_ms in frames:
        sender.now = arrival
        sender.send(taken_ms)
        found.append(sender.feed.frame_after(None).time)
    return found


def test_frames_are_spaced_as_they_were_taken_however_they_arrive():
    stalled = [(10.0, 500), (10.6, 600), (10.6, 700), (10.61, 800)]
    assert stamps(stalled) == pytest.approx([10.0, 10.1, 10.2, 10.3], abs=0.001)


def test_no_frame_is_stamped_later_than_it_arrived():
    slow_start = [(10.5, 0), (10.55, 100), (10.56, 500), (10.7, 600)]
    assert stamps(slow_start) == pytest.approx([10.5, 10.55, 10.56, 10.66], abs=0.001)


@pytest.mark.parametrize("rate", [0.9998, 1.0002])
def test_stamps_keep_up_with_our_clock_when_the_phones_drifts(rate):
    frames = [(second, round(1000 * rate * second)) for second in range(300)]
    assert stamps(frames)[-1] == pytest.approx(299, abs=0.002)


def test_a_phone_that_never_came_and_one_that_left_are_told_apart(sender):
    with pytest.raises(CameraError, match="scan the QR code"):
        PhoneCamera(sender.feed)
    sender.send(1)
    sender.now += 60
    with pytest.raises(CameraError, match="wake it"):
        PhoneCamera(sender.feed)


def test_a_second_phone_cannot_cut_in(sender):
    sender.send(1)
    with pytest.raises(OtherPhoneError):
        sender.send(2, phone="yours")


def test_frames_are_limited_each_second(sender):
    for taken_ms in range(phone.MAX_FRAMES_PER_S):
        sender.send(taken_ms)
    with pytest.raises(TooManyFramesError):
        sender.send(100)
    sender.now += 1
    sender.send(101)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a JPEG"),
        (fakes.jpeg(fakes.red_die(160, 120))[:700], "damaged"),
        (fakes.jpeg(np.zeros((2100, 2100), np.uint8)), "at most 4 megapixels"),
    ],
    ids=["empty", "cut short", "huge"],
)
def test_a_bad_frame_is_refused_and_changes_nothing(sender, content, cause):
    with pytest.raises(JpegError, match=cause):
        sender.feed.offer(FrameLabel("mine", 1, 1), content)
    with pytest.raises(CameraError, match="Waiting for a phone"):
        PhoneCamera(sender.feed)
