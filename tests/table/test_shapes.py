"""A die of another shape, or one that cannot be read, is asked about and never passed over."""

import pytest

from rules.dice import Shape
from station.public import SettledRoll
from table.errors import RefusedError
from table.reports.rolls import Rolls
from table.reports.spreadsheet import to_csv

SIX_OTHERS = "d4/?face d8/?face d10/?face d%/?face d12/?face d20/?face"


def test_a_plain_roll_has_no_total_until_every_die_is_accounted_for(evening):
    roll = evening.throw(f"1 2 2 4 {SIX_OTHERS}").plain_roll
    assert (roll.total, roll.headline, roll.sure) == (None, "10 dice", False)
    assert "total" not in evening.view.log[0].text and not evening.view.log[0].settled
    assert [(mark.label, mark.shape) for mark in evening.view.marks[3:5]] == [
        ("4", "d6"),
        ("?", "d4"),
    ]
    for answer in ("3", "7", "0", "Leave it out", "12"):
        assert evening.tap(answer).plain_roll.total is None
    roll = evening.tap("20").plain_roll
    assert (roll.total, roll.sure) == (9 + 3 + 7 + 10 + 12 + 20, True)
    assert roll.dice[6].conversion == "0 counts as 10"
    assert evening.view.log[0].text.endswith("0 (d10), 12 (d12) and 20 (d20), for a total of 61.")


def test_a_rule_counts_the_number_that_is_given(evening):
    evening.by_rule("total")
    evening.throw("4 d10/red:?face")
    assert (evening.check.verdict, evening.asked) == (None, ["face"])
    evening.tap("0")
    assert evening.check.verdict.headline == "Total 14"
    assert (evening.check.dice[1].label, evening.check.dice[1].origin) == ("red 0 (d10)", "typed")


@pytest.mark.parametrize("die", ["d8/?face", "?face?color?die"])
def test_it_is_asked_about_even_where_no_face_could_change_the_outcome(evening, die):
    evening.by_rule("highest")
    evening.throw(f"6 6 {die}")
    assert (evening.check.verdict, evening.asked) == (None, ["face"])


@pytest.mark.parametrize(("answer", "total"), [("Not a die", 4), ("Leave it out", 4), ("5", 9)])
def test_what_cannot_be_read_may_be_no_die(evening, answer, total):
    evening.throw("4 ?face?color?die")
    roll = evening.tap(answer).plain_roll
    assert (roll.total, roll.sure) == (total, True)


@pytest.mark.parametrize("game", ["underfoot", "blood", "liars"])
def test_a_built_in_game_leaves_out_what_surely_is_no_d6_and_says_so(evening, game):
    evening.liars(1, "4", 1) if game == "liars" else getattr(evening, game)()
    evening.throw("d20/17")
    assert (evening.check.stage, evening.view.plain_roll.total) == ("throw", 17)
    evening.add("red:6 d8/3")
    assert (evening.faces, evening.check.stage) == (["6"], "settled")
    assert evening.check.notices == ("This game is played with d6s, so the 3 (d8) is left out.",)


@pytest.mark.parametrize("game", ["underfoot", "blood", "liars", "fate"])
def test_a_game_of_d6s_only_offers_to_leave_it_out_or_to_call_it_a_d6(evening, game):
    if game == "liars":
        evening.liars(1, "4", 1)
    else:
        evening.by_rule(game) if game == "fate" else getattr(evening, game)()
    evening.throw("d8/red:?face")
    assert (evening.check.verdict, evening.asked) == (None, ["uncountable"])
    faces = [*"123456", "charm"]
    name = "red d8" if game == "blood" else "d8"
    assert evening.answers == [f"Leave out the {name}", *(f"A d6 showing {face}" for face in faces)]
    evening.tap("A d6 showing 5")
    (die,) = evening.check.dice
    assert (die.face, die.shape, evening.asked) == ("5", Shape.D6, [])


def test_all_the_other_shapes_are_left_out_of_a_check_in_one_tap(evening):
    evening.underfoot(skill="Climbing")
    evening.throw(f"1 4 5 {SIX_OTHERS}")
    evening.tap("Leave out all 6")
    assert (evening.faces, evening.check.success) == (["1", "4", "5"], True)


def test_it_is_not_taken_for_a_reroll(evening):
    evening.blood()
    evening.throw("red:2 blue:3")
    evening.add("d20/red:?face", lifting=[0])
    assert evening.asked == ["uncountable"]
    evening.tap("A d6 showing 6")
    assert (evening.faces, evening.check.success) == (["6", "3"], True)


def test_the_shape_is_only_a_guess(evening):
    die = evening.throw("d10/?face").plain_roll.dice[0].id
    evening.tap("It is a d8")
    assert evening.answers[:9] == [*"12345678", "Leave it out"]
    with pytest.raises(RefusedError, match="has the face 9"):
        evening.do("correct_die", die=die, kind="misread", face="9")
    assert evening.tap("8").plain_roll.total == 8
    evening.do("correct_die", die=die, kind="misread", shape="d6")
    assert (evening.view.plain_roll.total, evening.asked) == (None, ["face"])


def test_history_and_fairness_do_not_take_it_for_a_d6(evening):
    roll = evening.throw("red:2 red:3 d8/red:?face").plain_roll
    evening.tap("4")
    evening.do("correct_die", die=roll.dice[1].id, kind="misread", shape="d12")
    history, campaign = evening.table.history, evening.view.campaign.id
    assert history.face_counts(campaign) == {
        "d6": {("red", "2"): 1},
        "d8": {("red", "4"): 1},
        "d12": {("red", "3"): 1},
    }
    assert b",red 2 | red 3 (d12) | red 4 (d8),red 2 | red 3 | red d8," in to_csv(
        Rolls(history, campaign)
    )
    evening.restart()
    assert [die.shape for die in evening.view.plain_roll.dice] == ["d6", "d12", "d8"]


@pytest.mark.parametrize("game", ["underfoot", "liars"])
def test_a_d6_may_be_thrown_in_its_place_before_anybody_answers(evening, game):
    evening.liars(2, "4", 3) if game == "liars" else evening.underfoot(skill="Climbing")
    evening.throw("4 5 d8/?face")
    evening.add("2", lifting=[2])
    assert evening.asked == ["uncountable"]
    evening.tap("Leave out the d8")
    assert (evening.faces, evening.check.stage) == (["4", "5", "2"], "settled")


def test_the_last_rule_does_not_bar_it_from_the_next(evening):
    evening.by_rule("fate")
    evening.throw("1 2 3 4")
    evening.by_rule("total")
    evening.add("d8/?face", lifting=[0])
    evening.tap("7")
    evening.tap("A new roll")
    assert evening.check.verdict.headline == "Total 7"


@pytest.mark.parametrize(("lifted", "asked"), [(0, ["reroll"]), (4, [])])
def test_a_reroll_of_another_shape_is_asked_about(evening, lifted, asked):
    evening.by_rule("sets")
    evening.throw("1 2 3 4 d8/?face")
    evening.tap("4")
    evening.add("d8/?face", lifting=[lifted])
    evening.tap("7")
    assert (evening.asked, evening.faces[-1]) == (asked, "7")


@pytest.mark.parametrize("rule", ["highest", "push"])
def test_a_number_above_6_is_as_good_as_a_6(evening, rule):
    evening.by_rule(rule)
    evening.throw("2 d8/?face")
    assert evening.tap("7").check.verdict.headline == "Success"


@pytest.mark.parametrize(
    ("dice", "total"),
    [
        ("d4/4 5 d8/8 d12/12 d20/20", 49),
        ("d10/0", 10),
        ("d%/40 d10/7", 47),
        ("d10/0 d%/40", 40),
        ("d%/00 d10/0", 100),
        ("d%/00 d10/3 d4/2", 5),
        ("d%/40 d10/0 d10/1", 51),
    ],
)
def test_every_shape_can_be_typed_and_a_percentile_pair_is_one_number(evening, dice, total):
    roll = evening.type(dice).plain_roll
    assert (roll.total, roll.sure) == (total, True)
    assert SettledRoll.of(evening.view.log[0], None).total == total


def test_the_zero_of_a_percentile_pair_is_not_said_to_count_as_ten(evening):
    assert [die.conversion for die in evening.type("d%/40 d10/0").plain_roll.dice] == [None, None]


@pytest.mark.parametrize("die", ["d4/5", "d10/10", "d%/5", "d20/charm", "7"])
def test_a_face_that_the_shape_lacks_cannot_be_typed(evening, die):
    with pytest.raises(RefusedError, match="has the face"):
        evening.type(die)
