"""d4s to d20s. The demo tray draws them by other means than the renderer that training uses."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from calibration.teaching import Label, example_of, picture_of, with_examples
from hardware.demo import DemoDie
from rules.dice import UNREAD, Doubt, Shape, Square
from tests.calibration.trays import examples, reader, thrown
from vision.classes import NUMERALS, SHAPES, SYMBOL
from vision.evaluation.photos import judge_photo
from vision.judging import Guesses, judge
from vision.labels import load_labels
from vision.numerals import Top
from vision.profile import FlatDie, Profile, Tray
from vision.recognizer import Detection
from vision.tray import TrayView

SET = "d8:7 d10:0 d%:40 d12:11 d20:17 d6:3"
FRAME = (480, 640, 3)


def handful(dice, seed=1, color="blue"):
    """A frame in which the dice are about 100 px wide, and its dice from left to right."""
    named = (die.split(":") for die in dice.split())
    frame, lying = thrown([DemoDie(face, color, shape=shape) for shape, face in named], seed)
    return cv2.resize(frame, None, fx=1.3, fy=1.3, interpolation=cv2.INTER_CUBIC), lying


def taught(dice, say, seeds=(1,), tray=None):
    made = []
    for seed in seeds:
        frame, lying = handful(dice, seed)
        for die, seen in zip(lying, reader().read(frame), strict=True):
            label, crop = Label(say(die), shape=seen.shape), picture_of(frame, seen.square, None)
            made.append(example_of(f"{seed}-{die.id}", "correction", label, crop))
    return reader().fitted(with_examples(Profile(tray=tray), made))


def detection(shapes, numerals, x=200, side=60, chance=1, steepness=0.1):
    """As the networks would give it, from chances by name."""
    place = Square(x, 240, side)
    logits = np.log([shapes.get(shape, 1e-6) for shape in SHAPES])
    chances = np.array([numerals.get(numeral, 0) for numeral in NUMERALS])
    found = Detection(place, Shape.D8, np.zeros(8), np.eye(4)[0], 1, 0, 0j, 0, np.exp(logits))
    return found.with_top(Top(place, place, chance, logits, chances, steepness))


def judged(*found):
    return judge([Guesses.of(each) for each in found], FRAME)


@pytest.mark.parametrize("seed", range(3))
def test_a_mixed_handful_is_read(seed):
    frame, lying = handful(SET, seed)
    seen = reader().read(frame)
    assert [(die.shape, die.face) for die in seen] == [(die.shape, die.face) for die in lying]
    assert sum(die.sure for die in seen) >= 4


@pytest.mark.slow
@pytest.mark.parametrize("shape", [Shape.D8, Shape.D10, Shape.PERCENT, Shape.D12, Shape.D20])
def test_no_face_is_read_surely_and_wrongly(shape):
    frame, lying = handful(" ".join(f"{shape}:{face}" for face in shape.faces), color="red")
    pairs = list(zip(lying, reader().read(frame), strict=True))
    wrong = [seen for die, seen in pairs if (seen.shape, seen.face) != (shape, die.face)]
    assert len(wrong) <= 2 and not any(seen.sure for seen in wrong)


def test_renders_with_unseen_fonts_are_read_at_least_this_well():
    photos = load_labels(Path(__file__).parents[1] / "fixtures" / "trials" / "shapes")
    verdicts = [it for p in photos for it in judge_photo(p.dice, reader().read(p.path))]
    pairs = [(it.label, it.seen) for it in verdicts if it.label and it.seen]
    right = [(seen.shape, seen.face) == (label.shape, label.face) for label, seen in pairs]
    # Two dice under what was measured, since OpenCV's versions resample a little differently.
    assert len(pairs) >= 26 and sum(right) >= 25
    assert all(is_right for is_right, (_, seen) in zip(right, pairs, strict=True) if seen.sure)


def test_a_number_settles_a_shape_that_is_in_doubt():
    [die] = judged(detection({"d10": 0.6, "d%": 0.4}, {"70": 1}))
    assert (die.shape, die.face, die.sure) == (Shape.PERCENT, "70", True)


@pytest.mark.parametrize(
    ("shapes", "numerals", "more", "face"),
    [
        ({"d8": 0.6, "d10": 0.4}, {"3": 1}, {}, "3"),
        ({"d12": 0.999, "d20": 0.001}, {"17": 1}, {}, "17"),
        ({"d20": 1}, {"6": 0.7, "9": 0.3}, {}, "6"),
        ({"d20": 1}, {"17": 1}, {"chance": 0.6}, "17"),
        ({"d20": 1}, {"17": 1}, {"steepness": 0.4}, "17"),
        ({"d12": 1}, {"7": 1}, {"steepness": 0.6}, "7"),
        ({"d12": 1}, {"7": 1}, {"side": 30}, "7"),
        ({"d4": 1}, {"2": 1}, {}, "2"),
        ({"d20": 1}, {SYMBOL: 1}, {}, UNREAD),
    ],
)
def test_what_is_unclear_or_out_of_scope_is_a_guess_with_a_doubt(shapes, numerals, more, face):
    [die] = judged(detection(shapes, numerals, **more))
    assert (die.face, die.doubts) == (face, (Doubt.FACE,))
    assert die.runner_up_face in (None, *die.shape.faces)


def test_a_d20_is_doubted_when_other_dice_show_that_the_camera_looks_from_aside():
    d20, d8 = detection({"d20": 1}, {"17": 1}), detection({"d8": 1}, {"3": 1}, x=400)
    aside = replace(d8, top=replace(d8.top, steepness=0.6))
    assert [judged(d20, other)[0].sure for other in (d8, aside)] == [True, False]


def test_a_d20_is_doubted_when_the_tray_was_set_up_under_a_slanted_camera():
    found = [Guesses.of(detection({"d20": 1}, {"17": 1}))]
    set_ups = ([FlatDie(position=(0, 0), lean=(0, up))] for up in (0.1, -0.6))
    assert [judge(found, FRAME, flat)[0].sure for flat in set_ups] == [True, False]


def test_a_tray_that_is_set_up_keeps_enough_pixels_to_read_them():
    frame, _ = handful(SET)
    whole = ((0, 0), (1, 0), (1, 1), (0, 1))
    tray = Tray(camera="demo", frame_size=frame.shape[1::-1], corners=whole, die_px=92)
    assert TrayView(frame, tray).shrink == 1
    assert sum(die.sure for die in reader().fitted(Profile(tray=tray)).read(frame)) >= 4


def test_a_profile_of_d6s_changes_no_other_shape():
    frame, _ = handful(SET)
    fitted = reader().fitted(with_examples(Profile(), examples("red:swords red:bolt blue:2")))
    plain, with_profile = (
        [(die.shape, die.face, die.sure) for die in each.read(frame)] for each in (reader(), fitted)
    )
    assert with_profile == plain


def test_one_correction_casts_doubt_on_a_sure_number_and_two_teach_it():
    frame, _ = handful("d12:7 d12:4", seed=5)
    once, twice = (taught("d12:7", lambda _: "12", seeds).read(frame) for seeds in ([1], [1, 2]))
    answers = {frozenset({die.face, die.runner_up_face}) for die in once}
    assert answers == {frozenset({"7", "12"}), frozenset({"4", None})}
    assert {(die.face, die.sure) for die in twice} == {("12", True), ("4", True)}


def test_a_taught_number_is_read_and_placed_alike_in_a_tray_that_is_set_up():
    frame = cv2.copyMakeBorder(
        handful("d12:7 d12:4", seed=5)[0], 0, 0, 1000, 0, cv2.BORDER_CONSTANT
    )
    corners = ((0.5, 0), (1, 0), (1, 1), (0.5, 1))
    tray = Tray(camera="demo", frame_size=frame.shape[1::-1], corners=corners, die_px=92)
    plain = reader().fitted(Profile(tray=tray)).read(frame)
    seen = taught("d12:7", lambda _: "12", [1, 2], tray).read(frame)
    assert [die.box for die in seen] == [die.box for die in plain]
    assert sorted(die.face for die in seen) == ["12", "4"]


def test_a_taught_number_keeps_its_shape_and_is_no_face_of_a_d6():
    fitted = taught("d8:7 d12:6", lambda die: die.face)
    frame, lying = handful("d10:7 d12:9 d8:7 d6:6", seed=5)
    seen = [(die.shape, die.face) for die in fitted.read(frame)]
    assert seen == [(die.shape, die.face) for die in lying]
    assert "7" not in fitted.vocabulary.faces
