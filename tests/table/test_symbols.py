"""A symbol is confirmed once, and then trusted."""

import uuid

import pytest

from rules.dice import SYMBOL_ON_ONE, SYMBOL_ON_SIX, Doubt, Kind, Reading, Roll, Side, Vocabulary
from table.errors import RefusedError
from table.reports.rolls import Rolls
from table.reports.spreadsheet import to_csv

LOGO, SKULL = Reading("charm", kind=SYMBOL_ON_SIX), Reading("charm", kind=SYMBOL_ON_ONE)


def new(design=None, **fields):
    return Reading("charm", unconfirmed=True, design=design, **fields)


def throw(evening, *dice):
    readings = tuple(Reading(die) if isinstance(die, str) else die for die in dice)
    roll_id = uuid.uuid4().hex
    return evening.table.take_roll(Roll(id=roll_id, dice=readings, picture_id=roll_id))


def total(evening):
    roll = evening.view.plain_roll
    return roll.total if roll.sure else None


@pytest.mark.parametrize(
    ("answer", "expected"),
    [("Symbol for the 6", 9), ("Symbol for the 1", 4), ("2", 5), ("Not a die", 3)],
)
def test_one_question_with_its_picture_settles_a_new_symbol(new_evening, answer, expected):
    roll = throw(new_evening, "3", new()).roll
    [question] = new_evening.questions
    assert (question.kind, total(new_evening)) == ("symbol", None)
    assert dict(question.picture) == {"picture_id": roll.id, "index": 1}
    assert not new_evening.view.log[0].settled
    new_evening.tap(answer)
    assert (total(new_evening), new_evening.asked) == (expected, [])


def test_each_design_of_a_throw_is_asked_about_once_and_keeps_its_own_number(new_evening):
    throw(new_evening, new(0), new(1), new(0), new(1), new(1))
    new_evening.tap("Symbol for the 1")
    new_evening.tap("Symbol for the 6")
    assert (total(new_evening), new_evening.asked) == (2 * 1 + 3 * 6, [])
    taught = [entry.correction.die_kind for entry in new_evening.view.log if entry.correction]
    assert taught == [SYMBOL_ON_SIX, SYMBOL_ON_ONE]


def test_a_setting_does_not_make_an_unknown_symbol_sure(evening):
    evening.underfoot()
    throw(evening, new())
    assert (evening.check.stage, evening.asked) == ("ask", ["symbol"])
    evening.tap("Symbol for the 6")
    assert evening.check.verdict.headline == "Charmed failure"
    evening.tap("Undo")
    assert evening.asked == ["symbol"]


def test_it_is_not_asked_about_where_it_cannot_change_the_outcome(evening):
    evening.liars(1, "4", 3)
    throw(evening, "4", "4", new())
    assert (evening.check.success, evening.asked) == (True, [])


def test_a_symbol_that_may_be_one_die_too_many_is_asked_about_first(evening):
    evening.underfoot()
    throw(evening, "2", new())
    evening.tap("Not a die")
    assert evening.check.success


def test_a_cocked_die_is_thrown_again_before_its_symbol_is_learned(evening):
    evening.underfoot()
    throw(evening, new(doubts=(Doubt.COCKED,)))
    assert evening.asked == ["cocked"]


def test_a_new_campaign_takes_its_setting_from_a_symbol_that_is_known(new_evening):
    new_evening.underfoot(skill="Climbing")
    throw(new_evening, SKULL, "6", "5")
    assert (new_evening.view.charm_on, new_evening.check.success) == (1, True)
    assert [die.conversion for die in new_evening.check.dice][1] == "6 counts as 1"


def test_a_colors_setting_holds_for_the_usual_symbol_and_not_for_another_design(evening):
    throw(evening, LOGO, SKULL)
    assert total(evening) == 7
    evening.do("set_charm_on", charm_on=1, color="other")
    throw(evening, LOGO, SKULL)
    assert total(evening) == 2


def test_an_answer_that_comes_twice_is_refused(evening):
    throw(evening, new())
    answer = evening.questions[0].answers[0].command
    evening.send(answer)
    with pytest.raises(RefusedError, match="not asking"):
        evening.send(answer)


def test_faces_that_have_no_number_are_told_by_name_and_asked_about_when_in_doubt(evening):
    raid = Kind("Raid", 3 * (Side("axe"), Side("=shield")))
    evening.table.use_vocabulary(Vocabulary((raid,)))
    axe, unsure = Reading("axe", kind=raid), Reading("axe", kind=raid, doubts=(Doubt.FACE,))
    throw(evening, unsure, axe, axe)
    assert (evening.asked, evening.view.plain_roll.sure) == (["face"], False)
    evening.tap("=shield")
    assert evening.view.plain_roll.headline == "2 axe, 1 =shield"
    roll = next(entry for entry in evening.view.log if entry.kind == "roll")
    assert roll.text == "Someone rolled =shield, axe and axe."
    assert b",'=shield | axe | axe," in to_csv(
        Rolls(evening.table.history, evening.view.campaign.id)
    )


@pytest.mark.parametrize(
    ("answer", "expected"), [("Symbol for the 1", 2), ("heart", 0), ("axe", 4)]
)
def test_a_symbol_that_looks_a_little_like_a_taught_face_may_be_either(evening, answer, expected):
    raid = Kind("Raid", 3 * (Side("heart"), Side("axe", 2)))
    evening.table.use_vocabulary(Vocabulary((raid,)))
    guess = Reading("heart", kind=raid, doubts=(Doubt.FACE,), runner_up_face="charm", design=0)
    throw(evening, guess, guess)
    evening.tap(answer)
    assert (total(evening), evening.asked) == (expected, [])
