import numpy as np
import pytest

from calibration.teaching import Label, with_kind
from rules.dice import BLANK, FATE, Doubt, Shape, Square
from tests.calibration.trays import examples, reader, taught, thrown
from vision.classes import COLORS, FACES
from vision.judging import Guesses, judge
from vision.profile import Profile
from vision.recognizer import Detection


def faces(profile, dice, **options):
    read = reader().fitted(profile, **options).read(thrown(dice, seed=7)[0])
    return sorted((die.face, die.kind) for die in read)


def test_a_blank_die_is_reported_only_to_a_lesson_or_a_profile_that_has_one():
    assert faces(Profile(), "red:blank red:4") == [("4", None)]
    assert faces(taught(["red:bolt"], lambda _: ["bolt"]), "red:blank red:4") == [("4", None)]
    assert faces(Profile(), "red:blank", blanks=True) == [(BLANK, None)]


@pytest.mark.parametrize("shown", ["red:plus red:minus red:blank", "red:plus red:minus"])
def test_fate_dice_have_a_blank_even_if_it_never_came_up_in_the_lesson(shown):
    profile = with_kind(Profile(), "Ada's", FATE, examples(shown))
    assert faces(profile, "blue:blank red:plus") == [(BLANK, FATE), ("plus", FATE)]


def test_blank_faces_go_by_the_name_that_their_color_was_given():
    said = {"red": Label("miss"), "blue": Label("empty"), "green": Label(is_die=False)}
    dice = "red:blank blue:blank green:blank"
    profile = taught([dice], lambda die: said[die.color])
    assert faces(profile, dice) == [("empty", None), ("miss", None)]


@pytest.mark.parametrize(("chance", "shown"), [(0.95, []), (0.55, [("4", (Doubt.FACE,))])])
def test_a_face_that_may_only_be_washed_out_is_asked_about(chance, shown):
    chances = {BLANK: chance, "4": 0.04}
    faces = np.array([chances.get(face, 0.001) for face in FACES], np.float32)
    red = np.array([color == "red" for color in COLORS], np.float32)
    detection = Detection(
        Square(100, 100, 50), Shape.D6, faces, red, die=1, cocked=0, lean=0, hidden=0
    )
    dice = judge([Guesses.of(detection)], (200, 200, 3))
    assert [(die.face, die.doubts) for die in dice] == shown
