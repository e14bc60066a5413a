"""The watcher with the real networks, on the demo tray's frames."""

import random

import pytest

from hardware.demo import DemoDie, DemoTray
from hardware.demo.scene import DIE_SIDE
from rules.dice import Motion
from vision.reader import Reader
from vision.watcher import Watcher


def die_at(tray, place):
    near = min(tray.dice, key=place.distance_to, default=None)
    return near if near and place.distance_to(near) <= DIE_SIDE else None


class Evening:
    def __init__(self, seed):
        self.tray = DemoTray(seed=seed)
        self.watcher = Watcher(Reader(threads=1).read)
        self.ids = {}
        """The watcher's id for each of the demo's."""

    def watch(self):
        """What became of each die that did not just lie there, by the demo's ids."""
        news = []
        for frame in self.tray.play():
            self.watcher.follow(frame.image, frame.time)
            for roll, _ in self.watcher.rolls():
                gone = [ours for ours, theirs in self.ids.items() if theirs in roll.taken_out]
                news += [(die_id, "taken out") for die_id in gone]
                for die in roll.dice:
                    real = die_at(self.tray, die.square)
                    assert die.motion is Motion.THROWN or self.ids[real.id] == die.tray_id
                    self.ids[real.id] = die.tray_id
                    if die.motion is not Motion.LYING:
                        news.append((real.id, die.motion.value))
        return sorted(news)


def each(dice, *fates):
    return sorted((die.id, fate) for die in dice for fate in fates)


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
def test_an_evening(seed):
    evening, chance = Evening(seed), random.Random(seed)
    tray = evening.tray
    colors = chance.choices(["red", "green", "blue", "other"], k=chance.choice([3, 5, 12]))
    dice = tray.throw([DemoDie(color=color) for color in colors])
    assert evening.watch() == each(dice, "thrown")

    tray.rethrow({dice[0].id: dice[0].face})
    assert evening.watch() == each(dice[:1], "taken out", "thrown")
    tray.rethrow({die.id: None for die in dice[1:3]})
    assert evening.watch() == each(dice[1:3], "taken out", "thrown")
    tray.knock(dice[0].id, chance.choice([None, "6"]))
    assert evening.watch() == each(dice[:1], "moved")

    tray.show_hand()
    tray.show_hand(False)
    tray.lay_paper()
    tray.lay_paper(False)
    tray.set_light(0.6, 0.8, 1.1)
    assert evening.watch() == []

    tray.take([dice[1].id])
    assert evening.watch() == each(dice[1:2], "taken out")
    added = tray.throw([DemoDie(color=dice[1].color)], clear=False)
    assert evening.watch() == each(added, "thrown")
    lying = tray.dice
    tray.clear()
    assert evening.watch() == each(lying, "taken out")
