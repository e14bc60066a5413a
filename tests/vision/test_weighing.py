import itertools
import math
import random

import numpy as np
import pytest

from rules.dice import Motion, Reading, Shape, Square
from vision.watching.gestures import Came, Went
from vision.watching.weighing import Arrival, Departure, _heaviest_pairings, weigh


def row(faces, y, shape=Shape.D6):
    return [
        Reading(face, shape=shape, square=Square(60 * x, y, 40)) for x, face in enumerate(faces)
    ]


def motions(old, new, went=Went.UNDER_A_STAYING_HAND, came=Came.FROM_UNDER_A_HAND):
    departures, arrivals = [Departure(it, went) for it in old], [Arrival(it, came) for it in new]
    verdicts = weigh(departures, arrivals, others_stayed=False, swayed=False)
    origins = [origin for _, origin in verdicts if origin is not None]
    assert len(origins) == len(set(origins))
    return {motion for motion, _ in verdicts}


def test_the_faces_tell_a_slide_from_a_cup_when_the_hand_hid_both():
    assert motions(row("1335", 0), row("3513", 400)) == {Motion.MOVED}
    assert motions(row("1335", 0), row("2466", 400)) == {Motion.THROWN}


def test_a_die_that_was_out_of_the_tray_is_never_only_moved():
    (slid, carried), (slid_to, brought) = row("35", 0), row("32", 400)
    old = [Departure(slid, Went.UNDER_A_PASSING_HAND), Departure(carried, Went.OUT_OF_THE_PICTURE)]
    new = [Arrival(slid_to, Came.FROM_UNDER_A_HAND), Arrival(brought, Came.AT_A_JUMP)]
    verdicts = weigh(old, new, others_stayed=True, swayed=False)
    assert [motion for motion, _ in verdicts] == [Motion.MOVED, Motion.UNCLEAR]


def test_a_die_may_be_struck_and_turned_over_while_the_throwing_hand_passes():
    (lying,), (struck,), (thrown,) = row("3", 0), row("5", 60), row("2", 400)
    new = [Arrival(it, Came.IN_THE_OPEN) for it in (struck, thrown)]
    old = [Departure(lying, Went.UNDER_A_PASSING_HAND)]
    verdicts = weigh(old, new, others_stayed=True, swayed=False)
    assert verdicts == [(Motion.MOVED, 0), (Motion.THROWN, None)]


def test_a_tray_that_swung_was_shaken_though_its_rim_passed_for_a_hand():
    wents = [Went.BY_ITSELF, Went.UNDER_A_STAYING_HAND, Went.UNDER_A_STAYING_HAND]
    old = [Departure(it, went) for it, went in zip(row("123", 0), wents, strict=True)]
    new = [Arrival(it, Came.IN_THE_OPEN) for it in row("456", 60)]
    verdicts = weigh(old, new, others_stayed=False, swayed=True)
    assert {motion for motion, _ in verdicts} == {Motion.THROWN}


def test_a_die_of_another_shape_is_another_die():
    assert motions(row("123", 0), row("123", 400, Shape.D8)) == {Motion.THROWN}


@pytest.mark.parametrize("count", [12, 40])
def test_many_like_dice_are_told_apart_too(count):
    chance = random.Random(count)
    faces, others = (chance.choices("123456", k=count) for _ in range(2))
    assert motions(row(faces, 0), row(chance.sample(faces, count), 400)) == {Motion.MOVED}
    assert Motion.MOVED not in motions(row(faces, 0), row(others, 400))
    by_themselves = Went.BY_ITSELF, Came.IN_THE_OPEN
    assert motions(row(faces, 0), row(others, 400), *by_themselves) == {Motion.THROWN}


def test_every_pairing_of_four_dice_is_listed():
    weights = np.random.default_rng(0).uniform(0.1, 3, (4, 5))
    ways = (way for way in itertools.product(range(5), repeat=4))
    allowed = [way for way in ways if all(way.count(column) < 2 for column in range(4))]
    logs, _ = _heaviest_pairings(weights)
    assert np.exp(logs).sum() == pytest.approx(
        sum(math.prod(weights[range(4), w]) for w in allowed)
    )
