"""How Check my dice counts, and what it concludes."""

from dataclasses import replace

import pytest

from calibration.advice import GLARE, TOO_DARK
from calibration.errors import CalibrationError
from calibration.scene import Scene
from calibration.trial.cures import NO_CAUSE, SET_UP, TEACH, cures_for
from calibration.trial.tally import Comparison, Tally
from calibration.trial.throws import TrialDie, TrialThrow
from calibration.trial.trial import MOST_THROWS, WANTED_THROWS, Trial
from rules.dice import Die, Doubt, Motion, Reading, Shape, Source, Square
from vision.profile import Profile

FOUR = Reading("4", "red", square=Square(50, 50, 40))
FIVE = Die("5", "red")


def doubting(*doubts):
    return replace(FOUR, doubts=doubts)


def scene(*dice, source=Source.CAMERA, file="own"):
    return Scene(source, file, Profile(), b"", (400, 300), list(dice or [FOUR]))


def throw(face="4", color="red", advice=(), **options):
    made = TrialThrow(scene(**options), advice=list(advice))
    made.correct(0, Shape.D6, face, color, "die")
    return made


@pytest.mark.parametrize(
    ("die", "outcome"),
    [
        (TrialDie(FOUR, FOUR.die), "right"),
        (TrialDie(FOUR, FIVE), "wrong"),
        (TrialDie(FOUR, Die("4", "blue")), "wrong"),
        (TrialDie(FOUR, Die("4", "red", shape=Shape.D8)), "wrong"),
        (TrialDie(None, FIVE), "wrong"),
        (TrialDie(FOUR, FOUR.die, "no die"), "wrong"),
        (TrialDie(doubting(Doubt.COLOR), FIVE), "wrong"),
        (TrialDie(doubting(Doubt.FACE), FIVE), "asked"),
        (TrialDie(doubting(Doubt.FACE), FOUR.die), "asked"),
        (TrialDie(doubting(Doubt.COCKED), FIVE), "asked"),
        (TrialDie(doubting(Doubt.DIE), FOUR.die, "no die"), "asked"),
        (TrialDie(replace(FOUR, unconfirmed=True), FOUR.die), "asked"),
        (TrialDie(replace(FOUR, motion=Motion.UNCLEAR), FOUR.die), "asked"),
    ],
)
def test_a_mistake_is_wrong_unless_the_tray_asks_about_that_very_thing(die, outcome):
    assert die.outcome == outcome


def test_a_die_that_only_lay_there_is_not_counted_again_unless_it_is_tapped():
    lying = replace(FOUR, square=Square(200, 50, 40), motion=Motion.LYING)
    made = TrialThrow(scene(FOUR, lying))
    assert list(made.counted) == [0]
    made.add_missed(lying)
    assert made.counted[1].outcome == "wrong"
    with pytest.raises(CalibrationError, match="already"):
        made.add_missed(FOUR)
    made.correct(1, Shape.D6, "", "red", "no die")
    assert list(made.counted) == [0]


@pytest.mark.parametrize("shape", Shape)
def test_a_die_of_any_shape_takes_each_of_its_faces(shape):
    made = throw()
    for face in shape.faces:
        made.correct(0, shape, face, "red", "die")
        assert (made.labels[0].shape, made.labels[0].face) == (shape, face)
    if shape is not Shape.D6:
        with pytest.raises(CalibrationError, match="choose from the keys"):
            made.correct(0, shape, "21", "red", "die")


@pytest.mark.parametrize(
    ("wrong", "dice", "span"), [(0, 50, (0, 8)), (5, 50, (4, 22)), (1, 1, (20, 100))]
)
def test_the_range_is_wilsons(wrong, dice, span):
    assert Tally(right=dice - wrong, wrong=wrong).wrong_range() == span


def test_the_verdict_claims_no_more_than_the_dice_show():
    assert "too few" in Tally(right=5).headline
    assert "well" in Tally(right=48, asked=2).headline
    assert "often had to ask" in Tally(right=40, asked=10).headline
    assert Tally(right=49, wrong=1).headline == "The tray got 1 die wrong"
    assert "up to 8 in 100" in Tally(right=50).caveat
    assert "worse" in Comparison.of("", Tally(asked=9), Tally(right=8, wrong=1)).finding


def test_the_likeliest_cure_comes_first():
    def cures(*throws):
        return [cure.text for cure in cures_for(throws)]

    assert cures(throw(), throw()) == []
    assert cures(throw("5"), throw()) == [TEACH, SET_UP]
    assert cures(throw(color="blue"), throw()) == [SET_UP, TEACH]
    dark = [throw("5", advice=[TOO_DARK]), throw("5", advice=[TOO_DARK, GLARE]), throw("5")]
    assert cures(*dark) == [TOO_DARK, TEACH, SET_UP]
    assert "never seen “crown”" in cures(throw(" Crown"), throw())[0]
    assert cures(throw("5", source=Source.PHOTO)) == [NO_CAUSE]


def test_ten_confirmed_throws_give_the_verdict_and_no_throw_is_left_out_in_silence():
    trial = Trial()
    for _ in range(WANTED_THROWS):
        trial.add_throw(shown := scene())
        trial.confirm(shown.id)
    assert trial.verdict.tally == Tally(right=WANTED_THROWS)
    trial.add_throw(scene())
    assert "has its verdict" in trial.trouble
    trial.verdict = None
    trial.add_throw(scene(file="demo"))
    assert "demo tray" in trial.trouble
    for _ in range(MOST_THROWS):
        trial.add_throw(scene())
    assert len(trial.scenes) == MOST_THROWS and f"holds {MOST_THROWS}" in trial.trouble
