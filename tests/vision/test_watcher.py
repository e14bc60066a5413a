import itertools
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from rules.dice import UNREAD, Doubt, Motion, Shape
from tests.vision.stage import (
    FELT,
    HEIGHT,
    OUTSIDE,
    SIDE,
    SKIN,
    SLATE,
    WIDTH,
    WOOD,
    Cube,
    Stage,
    between,
    rolling_bands,
)
from vision.watcher import Watcher, watch_video
from vision.watching.trouble import Trouble

A, B, C = Cube(120, 120, 3), Cube(250, 90, 5, "blue"), Cube(370, 150, 2, "other")
A_ID, B_ID, C_ID = 1, 2, 3


@pytest.fixture(
    params=[
        pytest.param((FELT, 30), id="felt"),
        pytest.param((WOOD, 30), id="wood", marks=pytest.mark.slow),
        pytest.param((SLATE, 15), id="slow-slate", marks=pytest.mark.slow),
    ]
)
def stage(request):
    """Three dice at rest."""
    return Stage(*request.param, a=A, b=B, c=C)


def changes(stage):
    """After a rest, each roll as the dice that did not just lie there, and the ids taken out."""
    stage.rest()
    return [
        (
            sorted(
                (die.motion.value, int(die.face), die.tray_id)
                for die in roll.dice
                if die.motion is not Motion.LYING
            ),
            roll.taken_out,
        )
        for roll in stage.news()
    ]


def all_changes(stage):
    """The same as one, since a hand that is out of sight for a moment may leave a rest."""
    dice, taken = zip(*changes(stage), strict=True)
    return sorted(itertools.chain(*dice)), tuple(itertools.chain(*taken))


def test_a_throw_is_reported_once_and_soon():
    stage = Stage()
    stage.throw(c=C, a=A, b=B)
    stopped = stage.time
    assert stage.watcher.moving
    stage.rest(2)
    (roll,) = stage.news()
    assert [die.face for die in roll.thrown] == ["3", "5", "2"]
    assert roll.is_throw and not roll.taken_out and not stage.watcher.moving
    assert all(die.sure for die in roll.dice)
    assert 0.1 < roll.time - stopped < 0.2


def test_the_reader_runs_twice_a_rest_and_never_on_a_still_or_moving_tray():
    stage = Stage(a=A)
    stage.reads = 0
    stage.rest(3)
    stage.throw(b=B)
    assert stage.reads == 0
    stage.rest(3)
    assert stage.reads == 2


def test_dice_found_at_start_up_are_lying(stage):
    (roll,) = stage.at_start
    assert [(die.tray_id, die.motion) for die in roll.dice] == [
        (i, Motion.LYING) for i in (1, 2, 3)
    ]
    assert not roll.is_throw


def test_a_throw_under_way_at_start_up_counts_without_the_die_that_lay_there():
    stage = Stage()
    stage.watcher.reset()
    stage.dice["a"] = A
    stage.throw(b=B)
    assert changes(stage) == [([("thrown", 5, 2)], ())]


def test_an_added_die_leaves_the_others_lying(stage):
    stage.throw(d=Cube(200, 230, 6))
    assert changes(stage) == [([("thrown", 6, 4)], ())]


def test_taking_dice_out_is_news_but_no_roll(stage):
    stage.pick_up("b")
    stage.withdraw()
    stage.rest()
    stage.pick_up("a")
    stage.pick_up("c")
    stage.withdraw()
    stage.rest()
    assert [(roll.taken_out, roll.is_throw, len(roll.dice)) for roll in stage.news()] == [
        ((B_ID,), False, 2),
        ((A_ID, C_ID), False, 0),
    ]


@pytest.mark.parametrize("face", [3, 6])
@pytest.mark.parametrize("landing", [(230, 220), (140, 130), (A.x, A.y)])
def test_a_die_picked_up_and_thrown_counts_whatever_and_wherever_it_lands(stage, face, landing):
    stage.pick_up("a")
    stage.withdraw()
    stage.throw(a=Cube(*landing, face))
    assert all_changes(stage) == ([("thrown", face, 4)], (A_ID,))


def test_a_die_held_for_a_while_is_taken_out_and_then_thrown(stage):
    stage.pick_up("a")
    stage.withdraw()
    stage.rest()
    stage.throw(a=A)
    assert changes(stage) == [([], (A_ID,)), ([("thrown", 3, 4)], ())]


def test_a_die_is_rethrown_without_the_hand_leaving_the_picture(stage):
    stage.pick_up("a")
    stage.reach((100, 260))
    stage.fiddle()
    stage.throw(start=stage.hand, a=Cube(300, 230, 3))
    stage.withdraw()
    stage.rest()
    rolls = stage.news()
    assert [die.face for roll in rolls for die in roll.thrown] == ["3"]
    assert [die for roll in rolls for die in roll.taken_out] == [A_ID]


def test_a_scoop_and_a_throw_with_no_rest_between_empty_the_tray(stage):
    for name in "abc":
        stage.pick_up(name)
    stage.withdraw()
    stage.throw(a=Cube(300, 200, 3), b=Cube(130, 130, 1, "blue"), c=Cube(380, 100, 2, "other"))
    stage.rest()
    (roll,) = stage.news()
    assert len(roll.thrown) == len(roll.dice) == 3 and roll.taken_out


def test_one_of_a_handful_counts_though_it_lands_under_the_hand_on_its_old_number():
    stage = Stage(a=A, b=B)
    stage.pick_up("a")
    stage.pick_up("b")
    stage.reach((300, 280))
    stage.reach((A.x + 20, A.y + 20))
    stage.dice["a"] = Cube(A.x + 20, A.y + 20, A.face)
    stage.throw(start=stage.hand, b=Cube(380, 200, 1, "blue"))
    stage.withdraw()
    assert changes(stage) == [([("thrown", 1, 4), ("thrown", 3, 3)], (A_ID, B_ID))]


@pytest.mark.parametrize("face", [3, 6])
@pytest.mark.parametrize("to", [(135, 130), (150, 230)])
def test_a_knocked_die_keeps_its_id(stage, face, to):
    stage.slide("a", to, face=face)
    assert changes(stage) == [([("moved", face, A_ID)], ())]


@pytest.mark.parametrize("color", ["red", "blue"])
def test_a_die_knocked_by_a_thrown_die_is_not_thrown(stage, color):
    for share in stage.over(0.6):
        stage.tumble((260, HEIGHT + 30), {"d": Cube(135, 148, 6, color)}, min(1, share / 0.7))
        x, y = between((A.x, A.y), (95, 75), max(0, share - 0.6) / 0.4)
        stage.dice["a"] = replace(A, x=x, y=y)
    assert changes(stage) == [([("moved", 3, A_ID), ("thrown", 6, 4)], ())]


def test_two_like_dice_that_collide_and_both_turn_over_are_unclear():
    stage = Stage(a=A)
    for share in stage.over(0.6):
        stage.tumble((260, HEIGHT + 30), {"d": Cube(135, 148, 6)}, min(1, share / 0.7))
        if share > 0.6:
            stage.dice["a"] = Cube(*between((A.x, A.y), (95, 85), (share - 0.6) / 0.4), 1)
    [(dice, _)] = changes(stage)
    assert [status for status, _, _ in dice] == ["unclear", "unclear"]


@pytest.mark.parametrize("to", [(135, 100), (220, 220)])
def test_a_die_pushed_by_a_finger_is_moved(stage, to):
    stage.reach((A.x, A.y + 58))
    stage.slide("a", to, 0.4, pushed=True)
    stage.withdraw()
    assert changes(stage) == [([("moved", 3, A_ID)], ())]


def test_a_die_turned_by_hand_is_moved(stage):
    stage.pick_up("a")
    stage.fiddle(0.6)
    stage.dice["a"] = Cube(A.x + 6, A.y, 6, angle=30)
    stage.withdraw()
    assert changes(stage) == [([("moved", 6, A_ID)], ())]


@pytest.mark.parametrize("pause", [0.03, 1.0])
def test_a_die_carried_off_and_put_back_by_hand_is_unclear(pause):
    stage = Stage(a=A, b=B)
    stage.pick_up("a")
    stage.withdraw()
    stage.rest(pause)
    stage.reach((200, 230))
    stage.dice["a"] = Cube(200, 230, 6)
    stage.withdraw()
    assert changes(stage)[-1] == ([("unclear", 6, A_ID)], ())


def test_a_die_that_topples_just_after_its_roll_is_unclear():
    stage = Stage()
    stage.throw(a=A)
    stage.rest(0.3)
    stage.slide("a", (140, 120), 0.1, face=2)
    assert changes(stage) == [([("thrown", 3, 1)], ()), ([("unclear", 2, 1)], ())]


def test_dice_set_down_in_an_empty_tray_count():
    stage = Stage()
    stage.reach((200, 150))
    stage.dice = {"a": Cube(180, 150, 1), "b": Cube(220, 150, 4)}
    stage.withdraw()
    assert changes(stage) == [([("thrown", 1, 1), ("thrown", 4, 2)], ())]


@pytest.mark.parametrize("seconds", [1, 25])
def test_a_hand_resting_over_a_die_is_no_roll(stage, seconds):
    stage.reach((A.x, A.y))
    stage.rest(1)
    stage.time += seconds
    stage.fiddle()
    stage.rest()
    stage.withdraw()
    stage.rest()
    rolls = stage.news()
    assert not any(roll.is_throw for roll in rolls)
    assert not rolls or [die.tray_id for die in rolls[-1].dice] == [A_ID, B_ID, C_ID]


def test_a_hidden_die_is_not_taken_out():
    stage = Stage(a=A, b=B)
    stage.reach((A.x, A.y))
    stage.rest()
    stage.throw(start=(WIDTH - 20, HEIGHT), c=C)
    stage.rest()
    stage.withdraw()
    assert changes(stage) == [([("thrown", 2, 3)], ())]


def test_a_die_shown_on_an_open_palm_counts_only_once_it_is_thrown():
    stage = Stage()
    stage.in_palm = {"a"}
    for share in stage.over(0.3):
        stage.hand = between((300, HEIGHT + 50), (300, 250), share)
        stage.dice["a"] = Cube(*stage.hand, 4)
    assert changes(stage) == []
    stage.in_palm = set()
    stage.throw(start=stage.hand, a=A)
    stage.withdraw()
    assert changes(stage) == [([("thrown", 3, 1)], ())]


def test_a_hand_fidgeting_at_the_edge_does_not_hold_up_a_roll():
    stage = Stage()
    stage.reach((400, HEIGHT))
    stage.throw(a=A)
    for _ in range(5):
        stage.fiddle()
    assert [len(roll.thrown) for roll in stage.news()] == [1]


def test_movement_outside_the_region_is_ignored():
    stage = Stage()
    stage.watcher.region = [(0, 0), (0.5, 0), (0.5, 1), (0, 1)]
    stage.rest()
    stage.reads = 0
    stage.throw(start=(400, HEIGHT), c=C)
    stage.rest()
    assert stage.reads == 0


def test_a_shadow_is_no_roll(stage):
    for share in stage.over(0.3):
        stage.shadow = between((0, 300), (A.x + 70, A.y), share)
    stage.rest()
    stage.shadow = None
    assert changes(stage) == []


@pytest.mark.parametrize("light", [(0.4,) * 3, (1.5,) * 3, (0.4, 0.9, 1.5), (0.02,) * 3])
def test_a_change_of_light_is_no_roll(stage, light):
    stage.light = light
    stage.rest()
    stage.light = (1.0, 1.0, 1.0)
    assert changes(stage) == []


def test_play_goes_on_in_a_new_light(stage):
    stage.light = (0.3, 0.8, 1.6)
    stage.rest()
    stage.pick_up("a")
    stage.withdraw()
    stage.throw(a=Cube(230, 220, 1))
    assert all_changes(stage) == ([("thrown", 1, 4)], (A_ID,))


def test_dice_that_lay_in_the_dark_are_not_thrown():
    stage = Stage()
    stage.light, stage.dice = (0.02,) * 3, {"a": A, "b": B}
    stage.watcher.reset()
    stage.rest()
    stage.light = (1.0, 1.0, 1.0)
    assert changes(stage) == [([], ())]


def test_a_trembling_camera_neither_makes_a_roll_nor_hides_one(stage):
    for frame, share in enumerate(stage.over(2)):
        stage.offset = (3 * math.sin(frame * 0.8), 2 * math.cos(frame * 0.6))
        if share > 0.5:
            stage.tumble((300, HEIGHT), {"d": Cube(200, 230, 6)}, min(1, (share - 0.5) * 5))
    assert [len(roll.thrown) for roll in stage.rolls] == [1]
    assert changes(stage) == [([("thrown", 6, 4)], ())]


@pytest.mark.parametrize("offset", [(10, 5), (60, 40)])
def test_a_bumped_camera_changes_nothing_and_play_goes_on(stage, offset):
    stage.offset = offset
    assert changes(stage) == []
    stage.pick_up("a")
    stage.withdraw()
    stage.rest()
    stage.throw(a=Cube(140, 130, 3))
    assert changes(stage) == [([], (A_ID,)), ([("thrown", 3, 4)], ())]


def test_a_throw_that_bumps_the_camera_is_only_that_throw(stage):
    for share in stage.over(0.5):
        stage.tumble((300, HEIGHT), {"d": Cube(200, 230, 3)}, share)
        stage.offset = (-50 * min(1, 2 * share), 25 * math.sin(share * 8))
    assert changes(stage) == [([("thrown", 3, 4)], ())]


def test_a_die_that_a_bump_puts_out_of_the_picture_is_still_in_the_tray():
    stage = Stage(a=A, b=B, c=C, d=Cube(200, 230, 6), e=Cube(445, 250, 4))
    for offset in [(45, 0), (0, 0)]:
        stage.offset = offset
        assert changes(stage) == []


def test_a_die_that_a_bump_brings_into_the_picture_was_lying_there():
    stage = Stage(a=A, b=B, c=C, d=Cube(200, 230, 6), e=Cube(445, 250, 4))
    stage.offset = (60, 0)
    stage.watcher = Watcher(stage.read)
    stage.rest()
    stage.offset = (0, 0)
    stage.rest()
    assert [(len(roll.dice), roll.is_throw) for roll in stage.news()] == [(4, False), (5, False)]


@pytest.mark.parametrize("sides", [0.25, 0.3, 0.35, 0.4, 0.6])
def test_a_die_nudged_a_little_is_still_one_die(sides):
    stage = Stage(a=A, b=B)
    for share in stage.over(0.1):
        stage.dice["a"] = replace(A, x=A.x + share * sides * SIDE)
    stage.rest()
    stage.throw(c=C)
    stage.rest()
    rolls = stage.news()
    assert [die.tray_id for die in rolls[-1].dice] == [A_ID, B_ID, C_ID]
    assert [roll.is_throw for roll in rolls[:-1]] in ([], [False])


def test_dice_that_jump_in_one_frame_are_not_thrown():
    stage = Stage(a=A)
    stage.dice = {"a": Cube(200, 230, 3), "b": B}
    assert changes(stage) == [([("moved", 3, A_ID), ("unclear", 5, 2)], ())]


@pytest.mark.parametrize(
    "bands",
    [rolling_bands(0.2, 3, 10), rolling_bands(0.3, 9, 4), rolling_bands(0.2, 5, 7, (WIDTH, 1))],
    ids=["wide", "narrow and deep", "upright"],
)
def test_play_goes_on_under_rolling_bands_of_light(bands):
    stage = Stage(a=A, c=C)
    stage.bands = bands
    assert changes(stage) == []
    stage.pick_up("a")
    stage.withdraw()
    stage.throw(a=Cube(230, 220, 3), b=B)
    assert changes(stage) == [([("thrown", 3, 3), ("thrown", 5, 4)], (A_ID,))]


def wave(stage, frame):
    stage.hand = (240 + 90 * math.sin(frame / 2), 220)


def shake(stage, frame):
    stage.offset = (14 * math.sin(frame * 1.7), 14 * math.cos(frame * 2.3))


def deep_bands(stage, frame):
    stage.bands = rolling_bands(0.95, 6, 4)


def strobe(stage, frame):
    stage.light = (0.3 if frame % 2 else 1.0,) * 3


@pytest.mark.parametrize(
    ("disturb", "trouble"),
    [
        (wave, Trouble.MOVEMENT),
        (shake, Trouble.CAMERA),
        (strobe, Trouble.LIGHT),
        (deep_bands, Trouble.LIGHT),
    ],
)
def test_a_tray_that_cannot_come_to_rest_says_why_until_it_does(disturb, trouble):
    stage = Stage(fps=10, a=A, b=B, c=C)
    said = []
    for frame, _ in enumerate(stage.over(6)):
        disturb(stage, frame)
        said.append(stage.watcher.trouble)
    assert set(said[:45]) == {None} and said[-1] is trouble
    stage.hand, stage.bands, stage.offset, stage.light = None, None, (0, 0), (1.0, 1.0, 1.0)
    assert changes(stage) == []
    assert stage.watcher.trouble is None


def test_a_roll_that_waits_for_a_hand_says_so():
    stage = Stage(fps=10)
    stage.hand, stage.in_palm, stage.dice = (300, 250), {"a"}, {"a": Cube(300, 250, 4)}
    stage.rest(6)
    assert stage.watcher.trouble is Trouble.COVERED
    stage.hand, stage.in_palm = None, set()
    assert changes(stage) == [([("thrown", 4, 1)], ())]
    assert stage.watcher.trouble is None


def test_a_frame_repeated_in_mid_throw_is_no_rest():
    stage = Stage()
    for share in stage.over(0.5):
        stage.tumble((300, HEIGHT), {"a": A}, share)
        if share == 0.6:
            for _ in range(18):
                stage.frame(stage.image)
    assert changes(stage) == [([("thrown", 3, 1)], ())]


def test_a_camera_without_noise_still_gives_rolls():
    stage = Stage()
    stage.throw(a=A)
    for _ in range(35):
        stage.frame(stage.image)
    ((die,),) = [roll.thrown for roll in stage.news()]
    assert die.sure


def test_a_spinning_die_is_waited_for():
    stage = Stage()
    stage.throw(a=A, b=B)
    for share in stage.over(3):
        stage.dice["b"] = replace(B, face=1 + int(share * 30) % 6, angle=share * 3000)
    stage.dice["b"] = B
    assert changes(stage) == [([("thrown", 3, 1), ("thrown", 5, 2)], ())]


@pytest.mark.parametrize("doubts", [(), (Doubt.DIE,)])
@pytest.mark.parametrize("every", [1, 2, 3])
def test_a_false_die_on_the_tray_is_never_thrown(doubts, every):
    stage = Stage(a=A)
    logo, turns = Cube(400, 280, 1).seen(doubts=doubts), itertools.count()
    stage.tamper = lambda dice: [*dice, logo] if next(turns) % every == 0 else dice
    for _ in range(3):
        stage.reach((200, 250))
        stage.withdraw()
        stage.rest()
    stage.throw(b=B)
    stage.rest()
    assert [die.face for roll in stage.news() for die in roll.thrown] == ["5"]


def test_a_doubtful_thing_put_down_by_hand_is_no_roll_but_may_have_been_a_die():
    stage = Stage()
    stage.tamper = lambda dice: [replace(die, doubts=(Doubt.DIE,)) for die in dice]
    stage.reach((A.x, A.y))
    stage.dice["coin"] = A
    stage.withdraw()
    assert changes(stage) == [] and stage.watcher.trouble is Trouble.UNREAD


def test_a_doubtful_thing_beside_slid_dice_does_not_make_them_poured():
    stage = Stage(a=A, b=B)
    stage.tamper = lambda dice: [die for die in dice if die.color != "other"]
    stage.reach((A.x, A.y))
    stage.fiddle(0.6)
    stage.reach((250, 220))
    stage.dice |= {"a": replace(A, x=230, y=220), "fingertip": Cube(280, 240, 6, "other")}
    stage.withdraw()
    assert changes(stage) == [([("moved", 3, A_ID)], ())]


def test_a_die_that_the_reader_overlooks_stays(stage):
    stage.tamper = lambda dice: dice[1:]
    stage.throw(d=Cube(200, 230, 6))
    assert changes(stage) == [([("thrown", 6, 4)], ())]


@pytest.mark.parametrize(
    ("misread", "doubt"),
    [
        ([A.seen(face="6", confidence=0.9)], Doubt.FACE),
        ([A.seen(color="other", confidence=0.9)], Doubt.COLOR),
        ([A.seen(doubts=(Doubt.COCKED,), confidence=0.9)], Doubt.COCKED),
        ([], Doubt.DIE),
    ],
)
def test_reads_that_disagree_give_a_doubt(misread, doubt):
    stage = Stage()
    stage.throw(a=A)
    readings = itertools.cycle([misread, [A.seen()]])
    stage.tamper = lambda _: next(readings)
    stage.rest()
    ((die,),) = [roll.thrown for roll in stage.news()]
    assert (die.face, die.color, die.doubts) == ("3", "red", (doubt,))
    assert die.runner_up_face == ("6" if doubt is Doubt.FACE else None)


def test_nothing_that_happened_in_an_outage_is_thrown(stage):
    stage.dice = {"a": A, "d": Cube(200, 230, 6)}
    stage.time += 5
    stage.watcher.reset()
    assert changes(stage) == [([], (B_ID, C_ID))]
    stage.throw(b=B)
    assert changes(stage) == [([("thrown", 5, 5)], ())]


def test_a_camera_that_wakes_with_black_frames_gives_no_roll(stage):
    stage.dice["d"] = Cube(200, 230, 6)
    stage.watcher.reset()
    for _ in range(20):
        stage.frame(np.zeros_like(stage.image))
    stage.rest()
    assert not any(roll.is_throw for roll in stage.news())


def test_a_new_frame_size_or_clock_is_an_outage(stage):
    stage.tamper = lambda _: []
    for _ in range(20):
        stage.frame(cv2.resize(stage.image, (200, 300)))
    stage.tamper, stage.time = lambda dice: dice, 0
    stage.rest()
    rolls = stage.news()
    assert len(rolls[-1].dice) == 3
    assert not any(roll.is_throw for roll in rolls)


@pytest.mark.parametrize("color", ["red", "felt"])
@pytest.mark.parametrize("face", [1, 6])
def test_a_thrown_die_that_the_reader_cannot_find_is_reported_unread(color, face):
    stage = Stage(a=A)
    stage.tamper = lambda dice: [die for die in dice if die.square.x < 300]
    stage.throw(b=B, c=replace(C, face=face, color=color))
    stage.rest()
    ((read, unread),) = [roll.thrown for roll in stage.news()]
    assert read.sure and unread.face == UNREAD and {Doubt.FACE, Doubt.DIE} <= set(unread.doubts)
    assert math.dist((unread.square.x, unread.square.y), (C.x, C.y)) < SIDE / 2
    stage.throw(d=Cube(200, 230, 6))
    assert changes(stage) == [([("thrown", 6, 4)], ())]
    stage.pick_up("c")
    stage.withdraw()
    assert changes(stage) == [([], (3,))]


def test_reads_that_differ_in_shape_doubt_the_face():
    stage = Stage()
    stage.throw(a=A)
    readings = itertools.cycle([[A.seen(shape=Shape.D8, confidence=0.9)], [A.seen()]])
    stage.tamper = lambda _: next(readings)
    stage.rest()
    ((die,),) = [roll.thrown for roll in stage.news()]
    assert (die.face, die.shape, die.doubts) == ("3", Shape.D6, (Doubt.FACE,))


DARK_WOOD, DARK_SKIN = (42, 66, 100), (36, 52, 78)
HANDS = pytest.mark.parametrize(
    ("floor", "skin"), [(FELT, SKIN), (DARK_WOOD, DARK_SKIN)], ids=["pale on felt", "dark on wood"]
)


@HANDS
def test_dice_slid_into_a_row_are_moved(floor, skin):
    stage = Stage(floor, 15, a=A, b=B, c=C)
    stage.skin = skin
    for name, x in zip("abc", (190, 240, 290), strict=True):
        stage.reach((stage.dice[name].x, stage.dice[name].y + 58))
        stage.slide(name, (x, 220), 0.3, pushed=True)
    stage.withdraw()
    assert all_changes(stage) == ([("moved", 2, C_ID), ("moved", 3, A_ID), ("moved", 5, B_ID)], ())


@HANDS
def test_dice_that_are_covered_and_uncovered_are_no_news(floor, skin):
    stage = Stage(floor, 15, a=A, b=replace(B, x=A.x + 20, y=A.y + 70))
    stage.skin = skin
    stage.reach((A.x, A.y))
    stage.rest()
    stage.withdraw()
    assert changes(stage) == []


def shake_to(stage, **ends):
    starts = dict(stage.dice)
    for share in stage.over(0.4):
        for name, end in ends.items():
            x, y = between((starts[name].x, starts[name].y), (end.x, end.y), share)
            stage.dice[name] = replace(end, x=x, y=y)


@pytest.mark.parametrize("shift", [(18, 14), (24, 0)])
def test_a_shaken_tray_that_is_put_down_aside_is_no_hand(shift):
    stage = Stage(a=A, b=B, c=C)
    stage.move_tray(*shift)
    shake_to(stage, a=Cube(60, 250, 6), b=Cube(240, 200, 1, "blue"), c=Cube(330, 260, 4, "other"))
    [(dice, _)] = changes(stage)
    assert [die[:2] for die in dice] == [("thrown", 1), ("thrown", 4), ("thrown", 6)]


def test_a_throw_is_asked_about_if_a_hand_is_on_one_of_its_dice_until_they_go():
    stage = Stage()
    stage.in_palm = {"b"}
    for share in stage.over(0.5):
        stage.hand = between(OUTSIDE, (300, 250), min(1, 2 * share))
        stage.dice["b"] = Cube(*stage.hand, 4)
        stage.tumble(OUTSIDE, {"a": A}, share)
    assert changes(stage) == []
    stage.in_palm = set()
    for name in "ba":
        stage.pick_up(name)
    stage.withdraw()
    assert changes(stage) == [([("unclear", 3, 1), ("unclear", 4, 2)], ()), ([], (1, 2))]


@pytest.mark.parametrize("lay_there", [False, True])
def test_a_hand_that_leaves_with_a_die_gets_a_notice_only_if_the_die_was_new(lay_there):
    stage = Stage(**({"a": A} if lay_there else {}))
    stage.reach((A.x, A.y))
    stage.dice.clear()
    stage.reach((300, 250))
    stage.in_palm, stage.dice["a"] = {"a"}, Cube(300, 250, 4)
    stage.rest()
    stage.in_palm, stage.dice = set(), {}
    stage.withdraw()
    stage.rest()
    assert not any(roll.is_throw for roll in stage.news())
    assert stage.watcher.trouble is (None if lay_there else Trouble.UNREAD)


def test_dice_that_came_in_the_dark_get_a_notice():
    stage = Stage(a=A)
    stage.light = (0.02,) * 3
    stage.rest()
    stage.dice["b"] = B
    stage.light = (1.0, 1.0, 1.0)
    stage.rest()
    assert any(roll.is_throw for roll in stage.news()) or stage.watcher.trouble is Trouble.UNREAD


def test_a_reader_that_has_fallen_behind_says_so():
    stage = Stage(fps=10)
    watcher, stage.watcher = stage.watcher, Watcher(stage.read)
    for x in range(100, 400, 60):
        stage.dice["a"] = replace(A, x=x)
        for _ in stage.over(0.4):
            watcher.follow(stage.image, stage.time)
    assert watcher.trouble is Trouble.BEHIND
    list(watcher.rolls())
    assert watcher.trouble is not Trouble.BEHIND


@pytest.mark.parametrize(("faces", "motion"), [((6, 5, 1), "thrown"), ((3, 5, 2), "moved")])
def test_a_shaken_tray_is_a_throw_of_all_its_dice_unless_they_only_slid(faces, motion):
    stage = Stage(a=A, b=B, c=C)
    a, b, c = faces
    shake_to(stage, a=Cube(200, 250, a), b=Cube(180, 110, b, "blue"), c=Cube(330, 260, c, "other"))
    [(dice, _)] = changes(stage)
    assert [die[:2] for die in dice] == [(motion, face) for face in sorted(faces)]


@pytest.mark.parametrize("fps", [30, 15])
def test_dice_that_stop_with_the_hand_on_its_way_are_read_after_the_fact(fps):
    stage = Stage(fps=fps)
    stage.throw(a=A, b=B)
    stopped = stage.time
    stage.rest(0.07)
    stage.reach((300, 300), 0.2)
    stage.pick_up("b")
    stage.pick_up("a")
    stage.withdraw()
    stage.rest()
    thrown, *later = stage.news()
    assert [(die.face, die.sure) for die in thrown.thrown] == [("3", True), ("5", True)]
    assert stopped <= thrown.time < stopped + 0.2
    assert not any(roll.is_throw for roll in later) and stage.watcher.trouble is None


def test_a_throw_that_is_snatched_away_says_so_until_the_next():
    stage = Stage()
    for share in stage.over(0.3):
        stage.tumble(OUTSIDE, {"a": A}, 0.7 * share)
    stage.hand = (stage.dice.pop("a").x, 150)
    stage.fiddle()
    stage.withdraw()
    assert changes(stage) == [] and stage.watcher.trouble is Trouble.UNREAD
    stage.throw(a=A)
    assert len(changes(stage)) == 1 and stage.watcher.trouble is None


def test_a_white_balance_that_keeps_flipping_hides_no_roll():
    stage = Stage(a=A, c=C)
    for frame, share in enumerate(stage.over(1.5)):
        stage.light = (1.2, 1, 0.8) if frame // 2 % 2 else (0.85, 1, 1.1)
        if share > 0.2:
            stage.tumble(OUTSIDE, {"b": B}, min(1, (share - 0.2) * 3))
    assert [[die.face for die in roll.thrown] for roll in stage.news()] == [["5"]]


def test_half_gray_frames_are_no_rest():
    stage = Stage()
    stage.throw(a=A, b=Cube(300, 280, 4))
    for _ in range(15):
        torn = stage.image + stage.chance.integers(2, size=stage.image.shape, dtype=np.uint8)
        torn[HEIGHT // 2 :] = 128
        stage.frame(torn)
    assert stage.reads == 2
    assert changes(stage) == [([("thrown", 3, 1), ("thrown", 4, 2)], ())]


def test_dice_in_the_air_in_a_long_freeze_are_never_sure():
    stage = Stage()
    for share in stage.over(0.3):
        stage.tumble(OUTSIDE, {"a": A}, 0.6 * share)
    for _ in range(45):
        stage.frame(stage.image)
    ((die,),) = [roll.thrown for roll in stage.news()]
    assert Doubt.FACE in die.doubts


@pytest.mark.parametrize(("fps", "repeats", "slow"), [(5, 0, True), (30, 5, True), (10, 0, False)])
def test_a_camera_with_too_few_frames_says_so(fps, repeats, slow):
    stage = Stage(fps=fps, a=A)
    for frame in range(10):
        wave(stage, frame)
        stage.frame()
        for _ in range(repeats):
            stage.frame(stage.image)
    assert (stage.watcher.trouble is Trouble.SLOW) == slow


def test_only_a_tray_at_rest_can_do_without_frames():
    stage = Stage(a=A)
    assert 2 / 30 < stage.watcher.idle_s < 3 / 30
    stage.throw(b=B)
    assert stage.watcher.idle_s == 0


def test_an_unread_face_is_no_evidence_that_a_die_turned():
    stage = Stage(a=A, b=B)
    stage.tamper = lambda dice: [replace(die, face=UNREAD, doubts=(Doubt.FACE,)) for die in dice]
    stage.reach((A.x, A.y + 58))
    stage.slide("a", (160, 200), 0.4, pushed=True)
    stage.withdraw()
    stage.rest()
    assert [[die.motion for die in roll.dice] for roll in stage.news()] == [
        [Motion.MOVED, Motion.LYING]
    ]


def test_a_video_that_ends_on_a_repeated_frame_keeps_its_last_roll():
    stage = Stage()
    frames = [stage.image]
    for share in stage.over(0.5):
        frames.append(stage.image)
        stage.tumble(OUTSIDE, {"a": A}, share)
    timed = ((image, n / 30) for n, image in enumerate(frames + [stage.image] * 9))
    ((roll, _),) = watch_video(Watcher(stage.read), timed)
    assert [die.face for die in roll.thrown] == ["3"]


def test_what_barely_shows_at_the_edge_is_no_unread_die():
    stage = Stage()
    stage.throw(a=A, fingertip=Cube(200, HEIGHT + 2, 6, "other"))
    assert changes(stage) == [([("thrown", 3, 1)], ())]
