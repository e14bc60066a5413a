import pytest

from rules.dice import Motion
from table.errors import RefusedError


def blood(evening, name="Mircalla"):
    return [die.color for die in evening.character(name).dice if not die.lost]


def test_each_choice_of_dice_shows_its_odds_and_cost(evening):
    evening.blood(assets=True)
    rows = {row.label: row for row in evening.check.advice}
    assert list(rows) == ["1 red die", "2 red dice", "1 green and 2 red dice"]
    one, two, three = rows.values()
    assert (one.chance.fraction, one.cost, one.with_asset) == ("5/9", "0 blood", "75%, 0 blood")
    assert (two.chance.fraction, two.best) == ("65/81", False)
    assert (three.chance.fraction, three.best) == ("211/243", True)


def test_options_follow_the_throw_with_the_best_marked(evening):
    evening.blood(assets=True, dangerous=True)
    evening.throw("red:2 blue:4")
    assert (evening.check.stage, evening.check.verdict.headline) == ("decide", "Failure")
    assert [(row.label, row.chance.fraction, row.best) for row in evening.check.advice] == [
        ("Keep", "0", False),
        ("Reroll the red 2", "1", True),
        ("Asset on the blue 4", "1", False),
    ]


def test_a_check_that_nothing_can_improve_settles_by_itself(evening):
    evening.blood(assets=True)
    evening.throw("red:2 blue:5")
    assert (evening.check.success, len(blood(evening))) == (True, 5)


def test_a_reroll_counts_even_on_the_same_number(evening):
    evening.blood(dangerous=True)
    evening.throw("red:2 blue:3")
    evening.add("red:2", lifting=[0])
    assert evening.check.verdict.details == ("Set aside the red 2",)
    assert evening.check.dice[0].notes == ("Rerolled from 2",)
    assert blood(evening) == ["blue", "green", "green", "red"]


def test_a_die_may_be_held_a_while_before_its_reroll(evening):
    evening.blood()
    evening.throw("red:2 blue:3")
    evening.add("", lifting=[0])
    evening.add("red:6")
    assert evening.check.success


@pytest.mark.parametrize(("dice", "asked"), [("red:2 red:3", True), ("red:2 red:3 blue:1", False)])
def test_rerolls_together_are_asked_about_only_if_they_empty_the_tray(evening, dice, asked):
    evening.blood()
    evening.throw(dice)
    evening.add("red:4 red:5", lifting=[0, 1])
    if asked:
        evening.tap("Reroll: red 2 to 4 and red 3 to 5")
    assert (evening.faces[:2], evening.check.success) == (["4", "5"], True)


def test_a_second_reroll_is_refused(evening):
    evening.blood()
    evening.throw("red:2 red:3")
    evening.add("red:1", lifting=[0])
    evening.add("red:6", lifting=[1])
    evening.tap("Reroll: red 1 to 6 (not allowed)")
    assert evening.check.notices == ("The red 1 has had its one reroll: it still counts as 1.",)
    assert "Shows 6, still counts as 1" in evening.check.dice[0].notes
    evening.add("red:4", lifting=[0])
    assert (evening.faces, evening.check.success) == (["1", "4"], False)


def test_a_reroll_of_the_wrong_color_is_refused(evening):
    evening.blood()
    evening.throw("red:2 blue:3")
    evening.add("blue:6", lifting=[1])
    evening.tap("Reroll: blue 3 to 6")
    assert "Only reflexes (red) dice" in evening.check.notices[0]
    assert (evening.faces, evening.check.stage) == (["2", "3"], "decide")


def test_a_reroll_after_the_outcome_is_told_why_it_does_not_count(evening):
    evening.blood()
    evening.throw("red:2 blue:3")
    evening.add("red:1", lifting=[0])
    evening.add("red:6", lifting=[1])
    assert evening.check.success is False
    assert "still counts as 1" in evening.view.plain_roll.notices[0]


def test_which_of_two_lifted_dice_came_back_is_asked(evening):
    evening.blood()
    evening.throw("red:2 red:3 blue:1")
    evening.add("red:4", lifting=[0, 1])
    evening.tap("Reroll: red 3 to 4")
    evening.add("red:6")
    assert (evening.faces, evening.check.success) == (["6", "4", "1"], True)


@pytest.mark.parametrize("throw", ["red:6", "red:6 blue:6", "green:6 green:5 blue:5"])
def test_the_next_players_throw_is_not_taken_for_a_reroll(evening, throw):
    evening.blood(dangerous=True)
    evening.throw("red:2 blue:3")
    evening.throw(throw)
    assert (evening.check.verdict, evening.asked) == (None, ["reroll"])
    evening.tap("The next player's")
    assert (evening.faces, evening.check.success) == (["2", "3"], False)
    evening.blood("Varney")
    evening.tap("Use these dice")
    assert evening.faces == [die[-1] for die in throw.split()]


def test_after_an_emptied_tray_a_reroll_can_be_claimed(evening):
    evening.blood()
    evening.throw("red:2 blue:3")
    evening.throw("red:6")
    evening.tap("Reroll: red 2 to 6")
    assert evening.check.success


@pytest.mark.parametrize("throw", ["blue:6 red:5", "red:6", "red:6 red:5 red:4"])
def test_an_emptied_tray_of_rerollable_dice_must_come_back_as_it_left(evening, throw):
    evening.blood()
    evening.throw("red:2 red:3")
    evening.throw(throw)
    assert evening.asked == ["reroll"]


def test_the_next_checks_throw_settles_this_one(evening):
    evening.blood(dangerous=True)
    evening.throw("red:2 blue:3")
    evening.blood("Varney")
    evening.throw("blue:6")
    evening.tap("The next player's throw")
    assert (evening.view.earlier[0].success, len(blood(evening))) == (False, 4)


@pytest.mark.parametrize("first", ["red:2", "red:6"])
def test_a_die_added_with_none_lifted_is_asked_about(evening, first):
    evening.blood()
    evening.throw(first)
    evening.add("blue:5")
    assert evening.asked == ["added"]
    evening.tap("Part of that throw")
    assert (len(evening.faces), evening.check.success) == (2, True)


def test_a_knocked_die_keeps_its_value_and_its_reroll(evening):
    evening.blood()
    evening.throw("red:2 blue:3")
    evening.knock(0, "6")
    assert evening.check.dice[0].notes == ("Shows 6, still counts as 2",)
    evening.add("red:5", lifting=[0])
    assert evening.check.success


@pytest.mark.parametrize(("answer", "success"), [("Thrown", True), ("Only knocked", None)])
def test_an_unclear_die_is_asked_about(evening, answer, success):
    evening.blood()
    evening.throw("red:2 blue:3")
    evening.knock(0, "6", Motion.UNCLEAR)
    assert evening.check.verdict is None
    evening.tap(answer)
    assert evening.check.success is success


@pytest.mark.parametrize("tapping", [False, True])
def test_a_cocked_die_is_thrown_again_without_using_a_reroll(evening, tapping):
    evening.blood()
    evening.throw("red:2?cocked blue:3?cocked")
    if tapping:
        evening.tap("Throw it again")
    evening.add("red:1", lifting=[0])
    evening.add("blue:4", lifting=[0])
    assert (evening.faces, evening.check.stage) == (["1", "4"], "decide")
    evening.add("red:3?cocked", lifting=[0])
    evening.add("red:2", lifting=[1])
    assert (evening.faces, evening.check.success) == (["2", "4"], False)


def test_a_color_that_the_character_lacks_is_questioned(evening):
    evening.blood()
    evening.throw("blue:5 blue:2")
    assert evening.questions[0].text.endswith("this throw has 2 blue dice.")
    evening.tap("The 2: guile")
    assert evening.check.success


def test_dice_of_no_traits_color_get_theirs_by_a_tap_and_keep_it(evening):
    evening.blood()
    evening.throw("2 3")
    evening.tap("Reflexes")
    evening.tap("Brawn")
    assert evening.check.dice[1].notes == ()
    evening.add("3", lifting=[0])
    assert [die.label for die in evening.check.dice] == ["red 3, reflexes", "blue 3, brawn"]


def test_a_fourth_die_is_questioned(evening):
    evening.blood()
    evening.throw("blue:5 green:2 green:1 red:6")
    assert evening.asked == ["too_many"]
    evening.tap("Leave out the red 6")
    assert evening.check.success


def test_a_color_is_asked_only_when_it_matters(evening):
    evening.blood()
    evening.throw("green:6?color")
    assert evening.check.success
    evening.tap("Again")
    evening.throw("green:2?color")
    evening.tap("The throw for")
    assert (evening.check.verdict, evening.asked) == (None, ["color"])


def test_the_player_chooses_between_equal_dice(evening):
    evening.blood()
    evening.throw("blue:5 green:5")
    assert (evening.check.verdict.headline, len(blood(evening))) == ("Success", 5)
    evening.tap("Lose the blue 5")
    assert blood(evening) == ["green", "green", "red", "red"]


def test_a_loss_left_unchosen_is_taken_and_can_still_be_chosen(evening):
    evening.blood()
    evening.throw("blue:5 green:5")
    evening.blood("Varney")
    assert len(blood(evening)) == 5
    evening.throw("red:6")
    assert blood(evening) == ["blue", "green", "red", "red"]
    evening.tap("Lose the blue 5")
    assert blood(evening) == ["green", "green", "red", "red"]


def test_an_asset_works_once_a_game_session(evening):
    evening.blood(assets=True, difficulty=7)
    evening.throw("blue:6 green:charm")
    evening.tap("Old money")
    assert evening.check.dice[0].conversion == "6 counts as 7 with Old money"
    assert (evening.check.success, len(blood(evening))) == (True, 5)
    evening.do("blood.scene", difficulty=7)
    evening.tap("Again")
    evening.throw("blue:6")
    with pytest.raises(AssertionError, match="Old money"):
        evening.tap("Old money")
    evening.tap("Keep")
    evening.do("new_session")
    assert [asset.used for asset in evening.character("Mircalla").assets] == [False, False]


def test_successes_add_up_in_an_extended_challenge(evening):
    evening.do("choose_game", game="blood-and-bile")
    evening.do("blood.challenge", name="The vault", total=3)
    challenge = evening.view.sheets.challenges[0].id
    evening.blood(challenge=challenge)
    evening.throw("blue:5 green:6")
    evening.blood("Varney", challenge=challenge)
    evening.throw("blue:5 red:2")
    assert evening.check.advice[1].successes == "1.33 successes"
    evening.tap("Keep")
    assert evening.view.sheets.challenges[0].progress == 3
    evening.tap("Cancel")
    assert evening.view.sheets.challenges[0].progress == 2


def test_a_character_with_no_dice_must_feed(evening):
    evening.blood()
    evening.tap("Cancel")
    mircalla = evening.character("Mircalla").id
    evening.do("blood.set_blood", character=mircalla, dice=[])
    with pytest.raises(RefusedError, match="must feed"):
        evening.blood()
    with pytest.raises(RefusedError, match="restores lost dice"):
        evening.do("blood.feed", character=mircalla, dice=["blue", "blue"])
    evening.do("blood.feed", character=mircalla, dice=["red"])
    evening.blood()
    assert [row.label for row in evening.check.advice] == ["1 red die"]


def test_recoloring_a_character_restores_no_blood(evening):
    evening.blood(dangerous=True)
    evening.throw("blue:1")
    form = evening.character("Mircalla").form.model_dump(mode="json")
    evening.send(form | {"dice": ["red"] * 5})
    assert blood(evening) == ["red"] * 4


def test_corrected_terms_redo_the_consequences(evening):
    evening.blood()
    evening.throw("red:2 blue:3")
    evening.add("red:5", lifting=[0])
    evening.amend(difficulty=6, dangerous=True)
    assert blood(evening) == ["green", "green", "red", "red"]
    evening.amend(trait="guile")
    assert evening.faces == ["2", "3"], "a red die had no reroll in a check of guile"
    assert blood(evening) == ["blue", "green", "green", "red"]


def test_a_correction_after_feeding_goes_to_the_gm(evening):
    evening.blood(dangerous=True)
    evening.throw("blue:1")
    evening.do("blood.feed", character=evening.character("Mircalla").id, dice=["blue"])
    evening.correct(0, face="6")
    evening.tap("Go ahead")
    assert (evening.check.success, len(blood(evening))) == (True, 5)


def test_a_kept_check_can_be_reconsidered(evening):
    evening.blood(dangerous=True)
    evening.throw("red:2")
    evening.tap("Keep")
    evening.tap("Reconsider")
    assert (evening.check.stage, len(blood(evening))) == ("decide", 5)


def test_typed_dice_are_rerolled_by_a_tap(evening):
    evening.blood()
    evening.type("red:2 blue:3")
    evening.tap("Rerolled to 5")
    assert (evening.check.success, evening.check.dice[0].origin) == (True, "typed")


def test_a_restart_resumes_a_check_with_its_rerolls(evening):
    evening.blood()
    evening.throw("red:2 red:3 blue:1")
    evening.add("red:4", lifting=[0])
    before = evening.check
    evening.restart()
    assert evening.check == before
    evening.add("red:6", lifting=[0])
    assert (evening.faces, evening.check.success) == (["4", "6", "1"], True)


def test_dice_that_vanished_during_a_restart_are_not_taken_as_lifted(evening):
    evening.blood()
    evening.throw("red:2")
    evening.lying = []
    evening.restart()
    evening.add("red:6")
    assert evening.asked == ["reroll"]


def test_a_die_that_the_reader_missed_can_be_typed_in(evening):
    evening.blood()
    evening.throw("blue:2")
    evening.type("green:5")
    evening.tap("Part of that throw")
    assert evening.check.success


def test_a_die_that_was_no_part_of_the_throw_stays_a_plain_roll(evening):
    evening.blood()
    evening.throw("blue:2")
    evening.add("green:5")
    evening.tap("No")
    assert (evening.asked, evening.view.plain_roll.total) == ([], 5)


def test_something_that_may_be_no_die_is_not_asked_its_color(evening):
    evening.blood()
    evening.throw("blue:5 2?die")
    evening.tap("Not a die")
    assert evening.check.success


def test_something_that_may_be_no_die_is_not_taken_for_a_reroll(evening):
    evening.blood()
    evening.throw("red:5 blue:5")
    evening.add("red:2?die", lifting=[0])
    assert (evening.check.verdict, evening.asked) == (None, ["die"])
    evening.tap("Not a die")
    evening.add("red:1")
    assert (evening.faces, evening.check.success) == (["1", "5"], True)


def test_a_reroll_needs_no_matching_once_a_false_die_is_dismissed(evening):
    evening.blood()
    evening.throw("red:2 blue:3")
    evening.add("red:6 1?die", lifting=[0])
    evening.tap("Not a die")
    assert evening.check.success


def test_a_false_die_before_the_throw_is_not_given_a_color(evening):
    evening.blood()
    evening.add("1?die")
    evening.add("blue:5")
    evening.tap("Not a die")
    assert (evening.faces, evening.check.success) == (["5"], True)


def test_one_die_out_of_four_is_not_taken_for_the_whole_throw(evening):
    evening.blood(dangerous=True)
    evening.throw("blue:5 green:2 green:3 red:6")
    evening.add("green:1", lifting=[1])
    assert (evening.check.verdict, len(blood(evening))) == (None, 5)
    evening.tap("Nothing to do")
    assert evening.asked == ["too_many"]


@pytest.mark.parametrize(
    "reroll",
    [
        lambda evening: evening.knock(0, "6", Motion.UNCLEAR),
        lambda evening: evening.add("red:6", lifting=[0, 1]),
        lambda evening: evening.add("red:6?die", lifting=[0]),
    ],
)
def test_the_next_check_does_not_bury_a_reroll_that_is_in_question(evening, reroll):
    evening.blood(dangerous=True)
    evening.throw("red:2 red:3 blue:1")
    reroll(evening)
    asked = evening.questions
    evening.blood("Varney")
    assert asked and evening.questions == asked


def test_a_check_that_is_set_up_after_its_throw_still_gets_it(evening):
    evening.blood()
    evening.throw("red:2 blue:3")
    evening.throw("blue:6")
    evening.blood("Varney")
    evening.tap("The next player's throw")
    assert (evening.view.earlier[0].success, evening.check.success) == (False, True)


def test_the_open_check_follows_a_correction_of_an_earlier_one(evening):
    evening.blood(trait="brawn", dangerous=True)
    evening.throw("blue:5")
    first = evening.check
    evening.tap("Again")
    evening.do("correct_die", die=first.dice[0].id, kind="misread", face="2")
    assert not any("blue" in row.colors for row in evening.check.advice)
    evening.do("cancel_check", check=first.id)
    assert any("blue" in row.colors for row in evening.check.advice)


def test_an_earlier_check_that_is_thrown_afresh_has_its_rerolls(evening):
    evening.blood("Varney")
    evening.throw("blue:5 blue:2")
    evening.tap("Again")
    evening.tap("Cancel")
    evening.amend(character=evening.character("Mircalla").id)
    evening.tap("Throw again")
    evening.throw("red:2")
    assert evening.check.stage == "decide"


def test_a_cancelled_check_hands_on_its_dice_with_their_rerolls(evening):
    evening.blood()
    evening.throw("red:2 blue:3")
    evening.add("red:4", lifting=[0])
    evening.tap("Cancel")
    evening.blood("Varney")
    evening.tap("Use these dice")
    assert (evening.faces, evening.check.success) == (["4", "3"], False)


def test_a_throw_does_not_sweep_away_a_question_to_the_gm(evening):
    evening.blood(dangerous=True)
    evening.throw("blue:1")
    die = evening.check.dice[0].id
    evening.do("blood.feed", character=evening.character("Mircalla").id, dice=["blue"])
    evening.blood("Varney")
    evening.do("correct_die", die=die, kind="misread", face="6")
    evening.throw("blue:5")
    evening.tap("Go ahead")
    assert evening.view.earlier[0].success


def test_the_symbols_number_is_shown_once_somebody_says_it(new_evening):
    new_evening.blood()
    new_evening.throw("blue:charm green:5")
    new_evening.tap("The 1")
    die = new_evening.check.dice[0]
    assert (die.conversion, die.role) == ("charm counts as 1", "miss")


def test_the_next_players_throw_may_come_in_parts(evening):
    evening.blood()
    evening.throw("red:2 blue:3")
    evening.throw("blue:6")
    evening.add("green:6")
    evening.tap("The next player's")
    assert evening.tap("Part of that throw").plain_roll.total == 12


def test_a_reroll_that_a_wrong_trait_refused_can_be_claimed(evening):
    evening.blood()
    evening.throw("red:2 blue:3")
    evening.add("blue:6", lifting=[1])
    evening.tap("Reroll: blue 3 to 6")
    evening.amend(trait="brawn")
    assert evening.check.notices == ()
    evening.tap("Rerolled to 6")
    assert (evening.faces, evening.check.success) == (["2", "6"], True)


def amend_earlier(evening, **terms):
    evening.send(evening.view.earlier[0].terms.model_dump(mode="json") | terms)
    return evening.view.earlier[0]


def test_an_asset_stays_on_a_die_whose_reroll_is_ruled_out(evening):
    evening.blood(dangerous=True, assets=True)
    evening.throw("red:4 green:1")
    evening.add("red:4", lifting=[0])
    evening.do(
        "blood.keep", check=evening.check.id, asset="Old money", die=evening.check.dice[0].id
    )
    evening.blood("Varney")
    assert amend_earlier(evening, trait="brawn").success
    assert len(blood(evening)) == 5


def test_a_reroll_counts_again_when_the_trait_is_corrected_back(evening):
    evening.blood(dangerous=True)
    evening.throw("red:2 green:1")
    evening.add("red:6", lifting=[0])
    dice = evening.check.dice
    evening.blood("Varney")
    assert amend_earlier(evening, trait="brawn").success is False
    assert amend_earlier(evening, trait="reflexes").dice == dice
    assert len(blood(evening)) == 5


@pytest.mark.parametrize(
    "leave", [{"type": "new_session"}, {"type": "choose_game", "game": "underfoot"}]
)
def test_another_game_or_session_does_not_decide_for_a_player(evening, leave):
    evening.blood(dangerous=True)
    evening.throw("red:2 green:4")
    with pytest.raises(RefusedError, match="not settled"):
        evening.send(leave)
    assert (evening.check.stage, len(blood(evening))) == ("decide", 5)


def test_a_reroll_of_an_ignored_throw_is_not_taken_for_the_checks(evening):
    evening.blood(dangerous=True)
    evening.throw("red:2")
    evening.throw("red:1 blue:3")
    evening.add("red:6", lifting=[0])
    evening.tap("Ignore it")
    assert (evening.check.success, evening.asked) == (None, ["reroll"])


def test_a_correction_that_takes_an_asset_away_lets_the_player_decide_again(evening):
    evening.blood(trait="brawn", dangerous=True, assets=True)
    evening.throw("green:4 red:1")
    evening.tap("Old money")
    terms = evening.check.terms.but(character=evening.character("Varney").id)
    evening.tap("Again")
    evening.throw("blue:1 red:2")
    with pytest.raises(RefusedError, match="would reopen"):
        evening.send(terms)
    evening.do("undo")
    evening.send(terms)
    assert [one.character for one in evening.view.queue] == ["Mircalla"]
    evening.tap("Loyal hound")
    assert (evening.check.success, len(blood(evening, "Varney"))) == (True, 5)


def test_a_reroll_made_just_before_a_misread_is_corrected_is_asked_about(evening):
    evening.blood(dangerous=True)
    evening.throw("red:6 green:1")
    evening.add("red:5", lifting=[0])
    evening.correct(0, face="2")
    assert (evening.check.success, evening.asked) == (None, ["reroll"])
    evening.tap("Reroll: red 2 to 5")
    assert (evening.check.success, evening.view.plain_roll) == (True, None)


def test_the_next_check_does_not_answer_for_a_photographed_reroll(evening):
    evening.blood(dangerous=True)
    evening.photo("red:2 green:1")
    evening.photo("red:6 green:1")
    asked = evening.questions
    evening.blood("Varney")
    assert asked and evening.questions == asked
