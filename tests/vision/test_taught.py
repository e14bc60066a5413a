from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.teaching import Label, with_examples, with_kind, with_set
from rules.dice import CHARM, FATE, SYMBOL_ON_ONE, SYMBOL_ON_SIX, Doubt
from tests.calibration.trays import examples, reader, taught, thrown
from vision.face_match import Gallery
from vision.profile import Profile
from vision.recognizer import Recognizer

SYMBOLS = "red:swords red:bolt red:crown red:moon red:anchor"
TRAITS = {"purple": "red", "teal": "green", "orange": "blue"}


def read(profile, dice, seed=7):
    """Each of the demo's dice, with its reading."""
    frame, lying = thrown(dice, seed)
    return list(zip(lying, reader().fitted(profile).read(frame), strict=True))


def by_face(profile, dice):
    return {die.face: seen for die, seen in read(profile, dice)}


def test_one_picture_of_each_symbol_is_enough_in_any_color():
    profile = with_examples(Profile(), examples(SYMBOLS))
    for die, seen in read(profile, "other:swords green:bolt blue:crown teal:moon red:anchor red:4"):
        assert (seen.face, Doubt.FACE in seen.doubts, seen.unconfirmed) == (die.face, False, False)


def test_a_symbol_under_glints_is_still_named_by_its_color():
    profile = with_examples(Profile(), examples(SYMBOLS))
    frame, lying = thrown(SYMBOLS, seed=7)
    speckle = np.random.default_rng(0).normal(0, 1, frame.shape[:2])
    glints = np.zeros(frame.shape[:2])
    for die in lying:
        cv2.circle(glints, (round(die.x), round(die.y)), 27, 1, -1)
    glints *= (cv2.GaussianBlur(speckle, (0, 0), 2.5) * 1200).clip(0, 150)
    frame = (frame * 0.4 + glints[..., None]).astype(np.uint8)
    seen = reader().fitted(profile).read(frame)
    assert [die.face for die in seen] == [die.face for die in lying]


@pytest.mark.parametrize("shown", "2345")
def test_a_taught_number_casts_no_doubt_on_others_whose_pips_are_like_it(shown):
    seen = by_face(
        taught([f"red:{shown}"], lambda die: [die.face]), "red:2 red:3 red:4 red:5 red:6"
    )
    assert all((die.face, die.sure) == (face, True) for face, die in seen.items())


def test_teaching_fate_dice_leaves_the_pips_of_other_dice_sure():
    profile = with_kind(Profile(), "Ada's", FATE, examples("red:plus red:minus"))
    for die, seen in read(profile, "red:1 blue:1 green:1 red:3 other:5"):
        assert (seen.face, seen.sure) == (die.face, True)


def test_a_symbol_that_was_never_taught_is_asked_about():
    [(_, seen)] = read(with_examples(Profile(), examples(SYMBOLS)), "red:heart")
    assert Doubt.FACE in seen.doubts


def test_two_confirmed_symbols_stand_for_different_numbers_in_one_throw():
    kinds = {"skull": SYMBOL_ON_ONE, "charm": SYMBOL_ON_SIX}
    profile = taught(["red:skull red:charm"], lambda die: Label(CHARM, kind=kinds[die.face].name))
    seen = by_face(profile, "blue:skull green:charm red:crown red:1")
    assert {face: (seen[face].kind, seen[face].sure) for face in kinds} == {
        face: (kind, True) for face, kind in kinds.items()
    }
    assert (seen["crown"].unconfirmed, seen["crown"].doubts) == (True, (Doubt.FACE,))
    assert (seen["1"].face, seen["1"].kind, seen["1"].sure) == ("1", None, True)


def test_with_no_symbol_taught_a_charm_is_sure_but_unconfirmed():
    [(_, seen)] = read(Profile(), "red:charm")
    assert (seen.face, seen.sure, seen.unconfirmed) == (CHARM, True, True)


def test_a_symbol_can_be_confirmed_as_a_number_or_as_no_die():
    said = {"crown": Label("4"), "moon": Label(is_die=False)}
    profile = taught(["red:crown red:moon"], lambda die: said[die.face])
    [seen] = reader().fitted(profile).read(thrown("red:crown red:moon", seed=7)[0])
    assert (seen.face, seen.sure) == ("4", True)


def test_a_new_symbol_is_not_passed_off_as_a_face_of_other_dice():
    profile = taught(["red:crown red:plus"], lambda die: [die.face.replace("crown", "4")])
    [(_, seen)] = read(profile, "blue:skull")
    assert (seen.face, seen.unconfirmed, seen.sure) == (CHARM, True, False)


def test_a_set_that_is_put_away_is_not_read_until_it_comes_back():
    profile = with_kind(Profile(), "Ada's", FATE, examples("red:plus red:minus"))
    seen = by_face(profile, "blue:plus green:minus")
    assert [(seen[face].side.number, seen[face].sure) for face in ("plus", "minus")] == [
        (1, True),
        (-1, True),
    ]
    away = with_set(profile, profile.sets[0].model_copy(update={"put_away": True}))
    assert read(away, "blue:plus green:minus") == read(Profile(), "blue:plus green:minus")
    assert away.vocabulary == Profile().vocabulary


def test_a_color_is_called_by_its_own_name_after_one_picture():
    profile = taught(["purple:2 orange:3"], lambda die: (None, die.color))
    for die, seen in read(profile, "purple:5 orange:1 blue:2 red:3 other:4"):
        assert (seen.color, seen.sure) == (die.color, True)


def test_odd_colors_count_as_what_they_were_taught_as_and_others_stay():
    profile = taught(["purple:1 teal:2 orange:3"] * 2, lambda die: (die.face, TRAITS[die.color]))
    for die, seen in read(profile, "purple:6 teal:1 orange:2 other:3 red:4"):
        assert (seen.face, seen.color) == (die.face, TRAITS.get(die.color, die.color))
        assert seen.sure


@pytest.mark.parametrize(("lessons", "expected"), [(1, ("1", False)), (2, (CHARM, True))])
def test_it_takes_two_pictures_to_call_a_sure_number_by_another_common_name(lessons, expected):
    seen = by_face(taught(["red:1"] * lessons, lambda _: [CHARM]), "red:1 red:2")
    assert (seen["1"].face, seen["1"].sure) == expected
    assert (seen["2"].face, seen["2"].sure) == ("2", True)


def test_one_wrong_example_only_makes_the_reader_ask_until_it_is_answered():
    wrong = taught(["red:3"], lambda _: ("5", "blue"))
    [(_, seen)] = read(wrong, "red:3")
    assert (seen.face, seen.color, seen.doubts) == ("3", "red", (Doubt.FACE, Doubt.COLOR))
    assert (seen.runner_up_face, seen.runner_up_color) == ("5", "blue")
    answers = examples("red:3", lambda _: ("3", "red"), seed=101)
    [(_, seen)] = read(with_examples(wrong, answers), "red:3")
    assert (seen.face, seen.color, seen.sure) == ("3", "red", True)


def test_a_sure_die_that_was_taught_to_be_none_is_asked_about_but_never_dropped():
    seen = by_face(taught(["red:3 red:3"], lambda _: Label(is_die=False)), "red:3 red:4")
    assert {face: die.doubts for face, die in seen.items()} == {"3": (Doubt.DIE,), "4": ()}


def test_colors_that_look_alike_are_asked_about():
    colors = iter(["red", "blue"] * 3)
    [(_, seen)] = read(taught(["orange:2 " * 6], lambda _: (None, next(colors))), "orange:2")
    assert seen.doubts == (Doubt.COLOR,)


@pytest.mark.parametrize(("score", "face"), [(0.4, "1"), (1, "minus")])
def test_it_takes_a_strong_match_to_displace_a_sure_number(monkeypatch, score, face):
    profile = with_examples(Profile(), examples("red:minus"))
    monkeypatch.setattr(Gallery, "likeliest", lambda _, faces: [[(0, score)]] * len(faces))
    [(_, seen)] = read(profile, "red:1")
    assert seen.face == face


def test_what_matches_a_taught_face_is_a_die_though_the_network_thinks_little_of_it(monkeypatch):
    profile = with_examples(Profile(), examples(SYMBOLS))
    recognize = Recognizer.recognize
    monkeypatch.setattr(
        Recognizer, "recognize", lambda *its: [replace(it, die=0.1) for it in recognize(*its)]
    )
    seen = reader().fitted(profile).read(thrown("red:crown red:4", seed=7)[0])
    assert [die.face for die in seen] == ["crown"]
