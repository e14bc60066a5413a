import itertools
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from hardware.demo import COLORS, DemoDie, DemoError, DemoTray, motion
from hardware.demo.painter import Painter
from hardware.demo.scene import DIE_SIDE, FACES, FLOOR, KINDS, SHAPES, Scene
from hardware.demo.tray import ALL_FACES
from rules.dice import Shape

# More than the sensor's noise.
VISIBLE_LEVELS = 12


@pytest.fixture
def tray():
    return DemoTray(seed=1)


def settled(tray):
    for _ in tray.play():
        pass
    return tray.read().image


def patch(image, die):
    """The middle of a die's place."""
    reach = DIE_SIDE // 3
    x, y = round(die.x), round(die.y)
    return image[y - reach : y + reach, x - reach : x + reach]


def differ(first, second):
    return bool(np.abs(first.astype(int) - second).max() > VISIBLE_LEVELS)


def test_dice_tumble_in_and_come_to_rest_on_the_simulated_clock(tray):
    tray.throw([DemoDie("3", "red"), DemoDie("charm", "blue")])
    frames = list(tray.play())
    moved = [differ(a.image, b.image) for a, b in itertools.pairwise(frames)]
    assert all(moved[:8])
    assert not any(moved[-15:])
    assert frames[-1].time == tray.now() == len(frames) / motion.FPS
    assert {(die.face, die.color) for die in tray.dice} == {("3", "red"), ("charm", "blue")}


def test_still_frames_differ_by_noise_alone(tray):
    first, second = tray.read().image, tray.read().image
    assert (first != second).any()
    assert not differ(first, second)


def test_a_seed_fixes_the_throw_and_chance_shows_every_face():
    throws = [DemoTray(seed=seed).throw([DemoDie()] * 30) for seed in (1, 1, 2)]
    assert throws[0] == throws[1] != throws[2]
    assert {die.face for throw in throws for die in throw} == set(FACES) - {"6"}


@pytest.mark.parametrize("kind", KINDS)
def test_a_die_shows_the_faces_of_its_kind_when_thrown_and_rethrown(tray, kind):
    first = tray.throw([DemoDie(kind=kind)] * 30)
    again = tray.rethrow({die.id: None for die in first})
    assert {die.face for die in first + again} == set(KINDS[kind])


@pytest.mark.parametrize("shape", SHAPES)
def test_another_shape_has_its_own_faces_and_stays_itself(tray, shape):
    assert SHAPES[shape] == Shape(shape).faces
    (die,) = tray.throw([DemoDie(color="red", shape=shape)])
    (die,) = tray.rethrow({die.id: SHAPES[shape][-1]})
    one, other = (
        patch(Painter().paint(Scene((replace(die, face=face),))), die) for face in SHAPES[shape][:2]
    )
    assert die.shape == shape and differ(one, other)


def test_every_die_looks_unlike_every_other():
    dice = [DemoDie(face, "red") for face in ALL_FACES] + [DemoDie("1", "red", cocked=True)]
    dice += [DemoDie("1", color) for color in COLORS if color != "red"]
    looks = []
    for die in dice:
        tray = DemoTray(seed=1)
        (landed,) = tray.throw([die])
        looks.append(patch(settled(tray), landed))
    assert all(differ(a, b) for a, b in itertools.combinations(looks, 2))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("count", [30, 60])
def test_a_full_tray_has_every_die_on_the_felt_and_none_on_another(seed, count):
    left, top, right, bottom = FLOOR
    tray = DemoTray(seed=seed)
    tray.rethrow({die.id: None for die in tray.throw([DemoDie()] * count)[::6]})
    dice = tray.dice
    assert len(dice) == count
    reach = motion.CLEARANCE_SIDES * dice[0].side / 2
    for die in dice:
        assert left + reach <= die.x <= right - reach and top + reach <= die.y <= bottom - reach
    squares = [((die.x, die.y), (die.side, die.side), die.angle) for die in dice]
    for a, b in itertools.combinations(squares, 2):
        assert cv2.rotatedRectangleIntersection(a, b)[0] == cv2.INTERSECT_NONE


def test_a_rethrown_die_leaves_its_place_even_for_the_same_number(tray):
    empty = settled(tray)
    lifted, other = tray.throw([DemoDie("4", "green"), DemoDie("2")])
    before = settled(tray)
    (landed,) = tray.rethrow({lifted.id: "4"})
    after = settled(tray)
    assert (landed.id, landed.face, landed.color) == (lifted.id, "4", "green")
    assert not differ(patch(after, lifted), patch(empty, lifted))
    assert differ(patch(after, landed), patch(empty, landed))
    assert not differ(patch(after, other), patch(before, other))


def test_a_knocked_die_slides_a_short_way_and_may_tip_over(tray):
    (die,) = tray.throw([DemoDie("4")])
    knocked = tray.knock(die.id)
    assert knocked.face == "4"
    assert 0 < math.dist((die.x, die.y), (knocked.x, knocked.y)) < DIE_SIDE
    tray.knock(die.id, "5")
    assert tray.dice[0].face == "5"


def test_adding_keeps_the_dice_and_throwing_replaces_them(tray):
    first, second = tray.throw([DemoDie(), DemoDie()])
    (added,) = tray.throw([DemoDie()], clear=False)
    tray.take([first.id])
    assert set(tray.dice) == {second, added}
    assert tray.throw([DemoDie()]) == tray.dice


@pytest.mark.parametrize(
    ("do", "undo"),
    [
        (lambda tray: tray.throw([DemoDie()]), DemoTray.clear),
        (DemoTray.show_hand, lambda tray: tray.show_hand(False)),
        (DemoTray.lay_paper, lambda tray: tray.lay_paper(False)),
        (lambda tray: tray.set_light(blue=0.5), DemoTray.set_light),
    ],
    ids=["dice", "hand", "paper", "light"],
)
def test_what_is_shown_can_be_taken_away(tray, do, undo):
    empty = settled(tray)
    do(tray)
    assert differ(settled(tray), empty)
    undo(tray)
    assert not differ(settled(tray), empty)


@pytest.mark.parametrize(
    ("action", "complaint"),
    [
        (lambda tray: tray.throw([]), "at least one"),
        (lambda tray: tray.throw([DemoDie("7")]), "face '7'"),
        (lambda tray: tray.throw([DemoDie(color="pink")]), "no 'pink' dice"),
        (lambda tray: tray.throw([DemoDie(kind="d20")]), "no 'd20' dice"),
        (lambda tray: tray.throw([DemoDie(shape="d7")]), "no 'd7' dice"),
        (lambda tray: tray.throw([DemoDie("9", shape="d8")]), "No d8 has the face '9'"),
        (lambda tray: tray.throw([DemoDie()] * 30, clear=False), "holds 30"),
        (lambda tray: tray.throw([DemoDie()] * 61), "holds 60"),
        (lambda tray: tray.rethrow({1: "7"}), "face '7'"),
        (lambda tray: tray.rethrow({1: None, 99: None}), "not in the demo tray"),
        (lambda tray: tray.knock(99), "not in the demo tray"),
        (lambda tray: tray.take([1, 99]), "not in the demo tray"),
    ],
)
def test_a_refused_action_changes_nothing(tray, action, complaint):
    dice = tray.throw([DemoDie()])
    settled(tray)
    with pytest.raises(DemoError, match=complaint):
        action(tray)
    assert (tray.dice, tray.busy) == (dice, False)
