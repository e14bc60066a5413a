from dataclasses import replace

import pytest

from rules.dice import Motion
from table.errors import RefusedError
from tests.table.evening import COMMAND, rolled


def test_the_showdown_lights_the_counted_dice(evening):
    evening.liars(3, "4", 5)
    assert evening.check.title == "Three 4s among 5 dice"
    evening.throw("4 6 charm")
    assert evening.check.verdict is None
    evening.add("1 2")
    assert [die.role for die in evening.check.dice] == ["hit", "charm", "charm", "miss", "miss"]
    assert evening.check.verdict.details[1] == "The bidder was right"


def test_cups_are_banked_and_cleared(evening):
    evening.liars(3, "4", 6)
    evening.throw("4 1")
    evening.tap("Bank")
    evening.add("", lifting=[0, 1])
    evening.throw("4 2")
    evening.tap("Bank")
    evening.add("3 5")
    assert evening.check.verdict.details == (
        "Counted 2 against a bid of 3",
        "The challenger was right",
    )


@pytest.mark.parametrize(("answer", "count"), [("Yes", 4), ("No", 2)])
def test_a_cup_cleared_without_banking_is_asked_about(evening, answer, count):
    evening.liars(2, "4", 4)
    evening.throw("4 1")
    evening.throw("4 2")
    evening.tap(answer)
    assert len(evening.faces) == count


def test_a_banked_die_that_is_jostled_does_not_count_twice_unasked(evening):
    evening.liars(2, "4", 4)
    evening.throw("4 1")
    evening.tap("Bank")
    evening.add("4 2", lifting=[0])
    assert (evening.check.verdict, evening.asked) == (None, ["cleared"])


def test_a_knocked_die_keeps_its_value(evening):
    evening.liars(1, "4", 3)
    evening.throw("2 1")
    evening.knock(0, "4")
    evening.add("3")
    assert evening.check.success is False


def test_cups_slid_in_before_the_bid_was_entered_count(evening):
    evening.throw("4 1")
    evening.add("4")
    evening.liars(2, "4", 3)
    evening.tap("Use these dice")
    evening.tap("Count them")
    assert evening.check.success


def test_the_last_showdowns_dice_are_not_counted_again(evening):
    evening.liars(1, "4", 2)
    evening.throw("4 4")
    evening.tap("Again")
    evening.add("1 2")
    assert (evening.faces, evening.check.success) == (["1", "2"], False)


@pytest.mark.parametrize(
    ("mend", "success"),
    [(lambda e: e.tap("There are 3"), True), (lambda e: e.add("", lifting=[0]), False)],
)
def test_too_many_dice(evening, mend, success):
    evening.liars(1, "4", 2)
    evening.throw("4 1 2")
    assert evening.asked == ["too_many"]
    mend(evening)
    assert evening.check.success is success


def test_a_doubt_that_cannot_change_who_was_right_only_widens_the_count(evening):
    evening.liars(2, "4", 3)
    evening.throw("4 4 2?face")
    assert evening.check.verdict.details[0] == "Counted 2 to 3 against a bid of 2"


def test_a_doubt_is_asked_before_its_cup_is_banked(evening):
    evening.liars(2, "4", 6)
    evening.throw("4 2?face 1?die")
    evening.tap("Not a die")
    assert evening.asked == ["face"]
    evening.tap("2")
    evening.add("3")
    assert evening.faces == ["4", "2", "3"]


def test_the_odds_of_a_bid_can_be_previewed(evening):
    bid = {"type": "liars.check", "count": 3, "face": "4", "in_play": 5, "hand": ["4", "6", "1"]}
    before = evening.view
    assert evening.table.preview(COMMAND.validate_python(bid)).check.chance.fraction == "5/9"
    assert evening.view == before


def test_a_bid_cannot_pass_the_dice_in_play(evening):
    with pytest.raises(RefusedError, match="only 2 in play"):
        evening.liars(3, "4", 2)


def test_the_next_round_does_not_replace_one_that_waits_for_an_answer(evening):
    evening.liars(2, "4", 2)
    evening.throw("4 2?cocked")
    evening.throw("4 4")
    assert (evening.faces, evening.check.verdict) == (["4", "2"], None)


def test_a_cocked_die_is_thrown_again(evening):
    evening.liars(2, "4", 2)
    evening.throw("4 2?cocked")
    evening.add("4", lifting=[1])
    assert evening.check.success


def test_a_die_that_was_only_hidden_counts_when_it_turns_up(evening):
    evening.liars(1, "4", 4)
    evening.throw("4 2")
    hidden = evening.lying[0]
    evening.add("3", lifting=[0])
    evening.tap("No")
    evening.lying.append(hidden)
    evening.add("1")
    evening.tap("Count it")
    assert evening.check.success


def test_dice_left_lying_do_not_decide_a_showdown_unasked(evening):
    evening.throw("4 4")
    evening.liars(2, "4", 4)
    evening.add("1 2")
    assert (evening.check.verdict, evening.asked) == (None, ["lying"])
    evening.tap("Leave them out")
    evening.add("3 5")
    assert (evening.faces, evening.check.success) == (["1", "2", "3", "5"], False)


def test_a_cup_slid_in_while_the_tray_was_off_can_be_counted(evening):
    evening.liars(2, "4", 4)
    evening.throw("4 1")
    evening.lying += [rolled(face, motion=Motion.LYING) for face in "42"]
    evening.restart()
    evening.tap("Count them")
    assert evening.check.success


def test_a_banked_cup_that_shifted_during_a_restart_does_not_count_twice(evening):
    evening.liars(2, "4", 6)
    evening.throw("4 1")
    evening.tap("Bank")
    evening.lying = [replace(die, box=(900, 900, 940, 940)) for die in evening.lying]
    evening.restart()
    evening.add("2 3")
    evening.tap("Leave them out")
    assert evening.faces == ["4", "1", "2", "3"]


def test_a_die_left_out_of_one_showdown_stays_out_of_the_next(evening):
    evening.liars(1, "4", 2)
    evening.throw("4 1 2")
    evening.tap("Leave out the 4")
    evening.tap("Again")
    evening.add("3", lifting=[1, 2])
    assert (evening.faces, evening.asked) == (["3"], [])


def test_taking_leftovers_out_answers_the_question_about_them(evening):
    evening.throw("4 4")
    evening.liars(1, "4", 2)
    evening.knock(0, "4")
    assert evening.asked == ["lying"]
    evening.throw("3 5")
    assert (evening.faces, evening.check.success) == (["3", "5"], False)


@pytest.mark.parametrize("before", ["a plain roll", "a cancelled bid"])
def test_dice_that_were_lying_keep_their_recorded_values(evening, before):
    evening.do("choose_game", game="liars-dice")
    if before == "a cancelled bid":
        evening.liars(3, "4", 4)
    evening.throw("4 1")
    first = (evening.check or evening.view.plain_roll).dice[0]
    evening.do("correct_die", die=first.id, kind="misread", face="2")
    evening.knock(1, "4")
    if before == "a cancelled bid":
        evening.tap("Cancel check")
    evening.liars(2, "4", 4)
    evening.add("4 3")
    evening.tap("Count them")
    assert (evening.faces, evening.check.success) == (["2", "1", "4", "3"], False)


def test_a_plain_roll_whose_dice_count_cannot_be_used_as_well(evening):
    evening.do("choose_game", game="liars-dice")
    evening.throw("4 4")
    roll = evening.view.plain_roll.id
    evening.liars(3, "4", 4)
    evening.knock(0, "4")
    evening.tap("Count them")
    evening.tap("Bank")
    assert (evening.faces, evening.view.plain_roll) == (["4", "4"], None)
    with pytest.raises(RefusedError, match="has been used"):
        evening.do("apply_roll", roll=roll)


def test_a_banked_die_is_not_dropped_to_make_the_number_right(evening):
    evening.liars(3, "4", 5)
    evening.throw("4 1")
    evening.tap("Bank")
    evening.add("4 4 2 3", lifting=[0])
    evening.tap("Yes")
    evening.tap("There are 6 in play")
    assert evening.check.success


def test_a_full_showdown_is_not_replaced_unasked_while_a_cocked_die_is_awaited(evening):
    evening.liars(3, "4", 3)
    evening.throw("4 4 2?cocked")
    evening.tap("Throw it again")
    evening.throw("1 2 3")
    assert (evening.check.verdict, evening.asked) == (None, ["cleared"])


def test_what_may_be_no_die_does_not_push_out_a_cleared_cup(evening):
    evening.liars(2, "4", 5)
    evening.throw("4 4 1?die")
    evening.throw("1 2 3")
    evening.tap("Yes")
    evening.tap("Not a die")
    assert (evening.faces, evening.check.success) == (["4", "4", "1", "2", "3"], True)


def test_a_die_that_is_corrected_while_two_throws_wait_counts_once(evening):
    evening.throw("2")
    evening.liars(2, "4", 4)
    evening.add("1")
    evening.add("3")
    evening.correct(0, face="4")
    evening.tap("Count it")
    assert evening.faces == ["2", "4", "3"]


def count_what_was_lying(evening):
    evening.liars(2, "4", 4)
    evening.add("4 3")
    evening.tap("Count them")


@pytest.mark.parametrize(("answer", "stands"), [("Thrown", True), ("Only knocked", False)])
def test_what_was_said_of_a_lying_die_outlasts_putting_its_roll_away(evening, answer, stands):
    evening.throw("2 1")
    evening.knock(0, "4", Motion.UNCLEAR)
    evening.tap(answer)
    evening.do("dismiss_roll", roll=evening.last_roll.id)
    count_what_was_lying(evening)
    assert evening.check.success is stands


def test_a_lying_die_that_may_have_been_knocked_is_asked_about(evening):
    evening.throw("2 1")
    evening.knock(0, "4", Motion.UNCLEAR)
    count_what_was_lying(evening)
    assert (evening.check.verdict, evening.asked) == (None, ["face"])


def test_what_was_called_no_die_before_the_bid_is_not_counted_unasked(evening):
    evening.throw("4 1")
    evening.do("correct_die", remove=True, die=evening.view.plain_roll.dice[0].id, kind="misread")
    evening.add("2")
    evening.liars(2, "4", 5)
    evening.add("4 3")
    evening.tap("Count them")
    assert (evening.check.verdict, evening.asked) == (None, ["die"])
