"""The watcher and the real networks under a camera that is bumped, badly lit, and will not wait."""

import cmath
import itertools
import math
import random
import threading
from dataclasses import replace

import cv2
import numpy as np
import pytest

from hardware.demo import FRAME_SIZE, DemoDie, DemoTray
from hardware.demo.painter import Painter
from hardware.demo.scene import DIE_SIDE, Scene
from rules.dice import Motion
from tests.vision.stage import rolling_bands
from vision.reader import Reader
from vision.watcher import Watcher, watch_live, watch_video

COLORS = ["red", "green", "blue", "other"]
WIDTH, HEIGHT = FRAME_SIZE


@pytest.fixture(scope="module")
def reader():
    return Reader(threads=1)


def watch_slowly(reader, frames, read_s):
    """The rolls, if the camera goes on for `read_s` during each read."""
    frames, latest = iter(frames), [0.0]

    def follow_until(time):
        while latest[0] < time and (frame := next(frames, None)):
            watcher.follow(*frame)
            latest[0] = frame[1]
        return latest[0] >= time

    def read(*arguments):
        follow_until(latest[0] + read_s)
        return reader.read(*arguments)

    watcher, rolls = Watcher(read), []
    while follow_until(latest[0] + 0.001):
        rolls += [pictured.roll for pictured in watcher.rolls()]
    return rolls


class Disturbances:
    """All that may happen to dice in the demo tray short of a throw. Each gives a step a frame."""

    def __init__(self, chance):
        self.chance, self.fps = chance, chance.randint(10, 30)
        tray = DemoTray(seed=chance.random())
        colors = chance.choices(COLORS, k=chance.choice([1, 2, 3, 5, 8]))
        self.scene = Scene(tuple(tray.throw([DemoDie(color=color) for color in colors])))
        self.shift, self.degrees, self.bands = 0j, 0.0, None

    def frames(self):
        kinds = [self.bump, self.drift, self.nudge, self.relight, self.flicker]
        steps = [self.over(0.6)]
        for kind in self.chance.choices(kinds, k=5):
            steps += [kind(), self.over(self.chance.choice([0, 0.2, 0.6]))]
        painter = Painter()
        for number, _ in enumerate(itertools.chain(*steps, self.over(0.8)), 1):
            view = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), self.degrees, 1)
            view[:, 2] += self.shift.real, self.shift.imag
            image = painter.paint(self.scene)
            image = cv2.warpAffine(image, view, FRAME_SIZE, borderMode=cv2.BORDER_REPLICATE)
            if self.bands:
                image = np.minimum(image * self.bands(number / self.fps), 255).astype(np.uint8)
            yield image, number / self.fps

    def over(self, seconds):
        count = max(1, round(seconds * self.fps))
        return (step / count for step in range(1, count + 1))

    def somewhere(self, least_sides, most_sides):
        distance = self.chance.uniform(least_sides, most_sides) * DIE_SIDE
        return cmath.rect(distance, self.chance.uniform(0, math.tau))

    def bump(self):
        return self.move_camera(self.chance.choice([0, 0.1, 0.3]), self.chance.uniform(-4, 4))

    def drift(self):
        return self.move_camera(2, self.chance.uniform(-1, 1))

    def move_camera(self, seconds, degrees):
        start, start_degrees, end = self.shift, self.degrees, self.somewhere(0.2, 1.2)
        for share in self.over(seconds):
            self.shift = start + (end - start) * share
            self.degrees = start_degrees + (degrees - start_degrees) * share
            yield

    def nudge(self):
        die = self.chance.choice(self.scene.dice)
        others = tuple(other for other in self.scene.dice if other is not die)
        way, degrees = self.somewhere(0.1, 0.45), self.chance.choice([0, 0, 15])
        for share in self.over(self.chance.choice([0, 0.15, 0.4])):
            x, y = die.x + way.real * share, die.y + way.imag * share
            nudged = replace(die, x=x, y=y, angle=die.angle + degrees * share)
            self.scene = replace(self.scene, dice=(*others, nudged))
            yield

    def relight(self):
        level = self.chance.uniform(0.5, 1.3)
        light = tuple(level * self.chance.uniform(0.8, 1.2) for _ in range(3))
        self.scene = replace(self.scene, light=light)
        yield

    def flicker(self):
        count, hertz = self.chance.uniform(1, 10), self.chance.uniform(0.5, 14)
        self.bands = None if self.bands else rolling_bands(0.2, count, hertz, (HEIGHT, 1, 1))
        yield


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_no_disturbance_throws_a_die_or_changes_their_number(reader, seed):
    chance = random.Random(seed)
    tray = Disturbances(chance)
    first, *later = watch_slowly(reader, tray.frames(), read_s=chance.choice([0, 0.2, 0.4]))
    assert len(first.dice) == len(tray.scene.dice)
    for roll in (first, *later):
        assert not roll.is_throw and not roll.taken_out
        assert {die.tray_id for die in roll.dice} == {die.tray_id for die in first.dice}


def played(tray):
    return [(frame.image, frame.time) for frame in tray.play()]


def test_slow_reads_miss_nothing_of_a_reroll(reader):
    tray = DemoTray(seed=2)
    tray.show_hand(False)
    die, _ = tray.throw([DemoDie("3"), DemoDie("5")])
    tray.rethrow({die.id: "3"})
    frames = played(tray)

    def news(read_s):
        rolls = watch_slowly(reader, frames, read_s)
        return [(r.time, [(d.face, d.motion) for d in r.dice], len(r.taken_out)) for r in rolls]

    slow = news(0.4)
    assert slow == news(0)
    assert sorted(slow[-1][1]) == [("3", Motion.THROWN), ("5", Motion.LYING)]


def test_live_frames_go_on_during_a_read_and_their_error_comes_last(reader):
    tray = DemoTray(seed=2)
    tray.throw([DemoDie("3"), DemoDie("5")])
    all_followed = threading.Event()

    def frames():
        yield from played(tray)
        all_followed.set()
        raise OSError("unplugged")

    def read(*arguments):
        assert all_followed.wait(60)
        return reader.read(*arguments)

    rolls = watch_live(Watcher(read), frames())
    assert sorted(die.face for die in next(rolls).roll.thrown) == ["3", "5"]
    with pytest.raises(OSError, match="unplugged"):
        next(rolls)


@pytest.mark.parametrize(("usual", "side"), [(66, 66), (66, 33), (33, 80)])
def test_later_throws_get_a_quick_search_that_misses_no_die_of_another_size(reader, usual, side):
    tray, painter, focuses = DemoTray(seed=3), Painter(), []
    first, second = tray.throw([DemoDie("3"), DemoDie("5", "red")])
    first = replace(first, x=200, y=200, side=usual)
    second = replace(second, x=600, y=450, side=side)
    images = [painter.paint(Scene(dice)) for dice in [(first,)] * 8 + [(first, second)] * 8]

    def read(image, focus=None):
        focuses.append(focus)
        return reader.read(image, focus)

    *_, last = watch_video(Watcher(read), ((image, n / 10) for n, image in enumerate(images)))
    assert [die.face for die in last.roll.thrown] == ["5"]
    assert [focus is not None for focus in focuses[2:]] == (
        [True] * 2 if side == usual else [True, False, False]
    )
