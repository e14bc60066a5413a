"""Roll rules at the table: a throw needs no tap, and a reroll keeps the dice that lie."""

import random
from dataclasses import replace

import pytest

from rules.dice import FATE, Die, Motion, Vocabulary
from rules.roll_rules.presets import preset
from table.errors import RefusedError
from tests.rules.roll_rules.test_presets import judge


def told(evening):
    verdict = evening.check.verdict
    return verdict and ", ".join([verdict.headline, *verdict.details])


def outcomes(evening):
    """Those that stand in the log, oldest first."""
    log = reversed(evening.view.log)
    return [e.verdict for e in log if e.kind == "outcome" and e.status == "standing"]


def test_each_throw_is_a_roll_with_no_tap(play):
    evening = play("highest")
    evening.throw("6 charm 2")
    evening.throw("3")
    evening.type("5 1")
    evening.photo("6 1")
    assert outcomes(evening) == ["Critical", "Failure", "Partial success", "Success"]
    assert [entry.kind for entry in evening.view.log[:4]] == ["outcome"] * 4
    assert evening.view.plain_roll is None and evening.asked == []
    assert (evening.view.log[0].outcome, evening.view.log[0].tallies) == ("success", {"result": 6})


def test_sixty_dice_and_carrying_the_hits(play):
    evening = play("target")
    evening.throw("1 2 3 4 5 6 " * 10)
    assert told(evening) == "30 hits" and len(evening.view.log[0].text) < 200
    assert [die.role for die in evening.check.dice[2:4]] == ["miss", "hit"]
    evening.tap("Roll 30 dice next")
    evening.do("rules.set", name="need", value=6)
    evening.throw("5 6 " * 10)
    assert evening.check.prompt == "Throw 10 dice more"
    evening.add("6 " * 10)
    assert outcomes(evening) == ["30 hits", "20 hits"]


def test_a_second_handful_joins_the_roll_in_one_tap(play):
    evening = play("target")
    evening.throw("4 4 1")
    evening.add("5 2")
    evening.tap("Add to the last roll")
    assert (outcomes(evening), len(evening.faces)) == (["3 hits"], 5)
    evening.throw("6")
    assert "Add to the last roll" not in [button.label for button in evening.buttons()]


def test_inputs_and_the_roller_hold_from_the_next_roll_and_a_past_one_is_corrected(play):
    evening = play("two-dice", modifier=1)
    evening.do("rules.players", players=["Ana", "Bo"])
    evening.do("rules.roller", player="Ana")
    evening.throw("4 5")
    evening.do("rules.set", name="modifier", value=-1)
    evening.do("rules.roller", player="Bo")
    assert (evening.check.character, told(evening)) == ("Ana", "Strong hit, Total 10")
    evening.throw("4 3")
    assert (evening.check.character, evening.check.title) == ("Bo", "Two dice, modifier -1")
    evening.amend(player="Ana", inputs={"modifier": 0})
    assert (evening.check.character, outcomes(evening)) == ("Ana", ["Strong hit", "Weak hit"])
    with pytest.raises(RefusedError, match="whole number"):
        evening.do("rules.set", name="modifier", value="x")


def test_a_push_keeps_the_lying_dice_and_replaces_the_outcome(play):
    evening = play("push")
    evening.throw("blue:1 blue:3 green:1 red:4")
    assert (told(evening), evening.check.prompt) == ("Failure", "To push, throw 3 dice again")
    evening.add("red:1 green:6 blue:2", lifting=[1, 2, 3])
    assert evening.faces == ["1", "2", "6", "1"] and evening.asked == []
    assert told(evening) == "Success, Sixes 1, Damage 1, Wear 1, After the push"
    assert outcomes(evening) == ["Success"]
    evening.tap("Undo")
    assert outcomes(evening) == ["Failure"]


def test_a_pushed_die_keeps_a_note_that_mentions_its_old_face(play):
    evening = play("push")
    evening.throw("blue:1 blue:3")
    evening.add("blue:3", lifting=[1])
    assert evening.check.dice[1].notes == ()
    evening.correct(1, face="5")
    assert evening.check.dice[1].notes == ("Read as 3",)


def test_after_an_emptied_tray_it_asks_only_if_the_dice_fit_a_push(play):
    evening = play("push")
    evening.throw("blue:2 green:3")
    evening.throw("blue:2 red:3")
    evening.throw("blue:2 red:3 red:3")
    assert len(outcomes(evening)) == 3 and evening.asked == []
    lines = len(evening.view.log)
    evening.throw("blue:6 red:1 red:3")
    assert (evening.asked, told(evening), len(evening.view.log)) == (["reroll"], None, lines)
    evening.tap("A new roll")
    assert (told(evening), len(evening.view.log)) == ("Success, Sixes 1", lines + 1)
    evening.tap("Undo")
    evening.tap("The push of 3 dice")
    assert outcomes(evening) == ["Failure", "Failure", "Success"] and "Wear 1" in told(evening)


def test_a_die_that_may_not_be_pushed_is_not_taken_for_a_push(play):
    evening = play("push")
    evening.throw("blue:1 blue:3 green:6")
    evening.add("blue:5 blue:6", lifting=[0, 1])
    assert evening.questions[0].text.startswith("The blue 1 may not be rerolled")
    evening.tap("Ignore it")
    assert (evening.faces, outcomes(evening)) == (["1", "3", "6"], ["Success"])


def test_three_throws_of_sets_and_no_fourth(play):
    evening = play("sets")
    evening.throw("2 2 3 4 6")
    evening.add("2 5 5", lifting=[2, 3, 4])
    assert told(evening) == "Full house, Total 16, After reroll 1 of 2"
    evening.add("2", lifting=[3])
    assert outcomes(evening) == ["Four alike"]
    evening.add("2", lifting=[3])
    assert evening.check.notices == ("No reroll is left: it still counts as the 5.",)
    evening.throw("1 2 3 4 5")
    assert outcomes(evening) == ["Four alike", "Long run"] and evening.asked == []


@pytest.mark.parametrize("way", ["throw", "type"])
def test_with_the_kept_dice_out_of_sight_it_asks_which_they_were(play, way):
    evening = play("sets")
    getattr(evening, way)("1 2 6 6 6")
    getattr(evening, way)("6 3")
    assert "which 2 dice were thrown" in evening.questions[0].text
    evening.tap("1")
    evening.tap("2")
    assert outcomes(evening) == ["Four alike"]
    getattr(evening, way)("3 3 3 3")
    assert "which die was kept" in evening.questions[0].text
    evening.tap("3")
    assert outcomes(evening) == ["Five alike"]


@pytest.mark.parametrize("signal", ["Keep", "Bo"])
def test_the_next_players_throw_needs_no_question_once_the_last_is_done(play, signal):
    evening = play("sets")
    evening.do("rules.players", players=["Ana", "Bo"])
    evening.throw("1 1 1 2 2")
    evening.tap("Keep") if signal == "Keep" else evening.do("rules.roller", player="Bo")
    evening.throw("1 2 3 4 6")
    assert outcomes(evening) == ["Full house", "Short run"] and evening.asked == []


def test_a_reroll_after_the_next_player_is_chosen_is_asked_about(play):
    evening = play("sets")
    evening.do("rules.players", players=["Ana", "Bo"])
    evening.do("rules.roller", player="Ana")
    evening.throw("1 1 1 1 2")
    evening.do("rules.roller", player="Bo")
    evening.add("1", lifting=[4])
    evening.tap("The reroll of 1 die")
    assert (evening.check.character, outcomes(evening)) == ("Ana", ["Five alike"])


def test_a_photo_of_all_the_dice_after_a_push(play):
    evening = play("push")
    evening.photo("blue:1 green:3 red:4")
    evening.photo("red:1 blue:1 green:2")
    evening.tap("The push of 2 dice")
    assert told(evening) == "Failure, Damage 1, Wear 1, After the push"


def test_typed_dice_get_no_color_by_guessing(play):
    evening = play("push")
    evening.type("blue:2 red:3")
    evening.type("1 4")
    evening.tap("The push")
    assert evening.asked == ["color"] and told(evening) is None


@pytest.mark.parametrize(
    ("rule", "dice", "asked"),
    [
        ("highest", "6 6 2?face", []),
        ("highest", "6 3 2?face", ["face"]),
        ("total", "red:2?color 3", []),
        ("total", "2?die 3", ["die"]),
        ("target", "2?die 4", []),
        ("push", "red:1?color 2", []),
        ("symbols", "charm?face", ["face"]),
    ],
)
def test_a_doubt_is_asked_about_only_if_it_could_change_the_outcome_or_a_tally(
    play, rule, dice, asked
):
    evening = play(rule)
    evening.throw(dice)
    assert evening.asked == asked and (told(evening) is None) == bool(asked)


def test_a_knock_and_a_cocked_die_use_no_reroll(play):
    evening = play("sets")
    evening.throw("1 1 1 2 3?cocked")
    evening.add("2", lifting=[4])
    lines = len(evening.view.log)
    evening.knock(0, "5", Motion.UNCLEAR)
    evening.tap("Only knocked")
    assert (told(evening), len(evening.view.log)) == ("Full house, Total 7", lines)
    assert evening.tap("Cancel").plain_roll.total == 7


def test_a_cocked_die_that_may_not_be_pushed_is_just_thrown_again(play):
    evening = play("push")
    evening.throw("red:2 green:6?cocked")
    evening.add("green:4", lifting=[1])
    assert (evening.faces, told(evening)) == (["2", "4"], "Failure")


def test_taught_dice(play):
    evening = play("fate", skill=1)
    evening.table.use_vocabulary(Vocabulary((FATE,)))
    evening.type("plus plus plus minus")
    assert told(evening) == "Success with style, Total 3, Margin 3"


def test_an_edited_rule_leaves_past_outcomes_as_they_were(play):
    text = preset("target").source
    evening = play("mine.toml", text, need=5)
    evening.throw("4 5 6")
    play("mine.toml", text.replace("value >= need", "value < need").replace("need", "under"))
    evening.restart()
    evening.correct(0, face="6")
    assert told(evening) == "3 hits"
    evening.throw("1 6 6")
    play("total")
    assert outcomes(evening) == ["3 hits", "1 hit"]


def test_a_cancelled_roll_is_not_opened_again(play):
    evening = play("sets")
    evening.throw("1 2")
    evening.tap("Cancel")
    assert evening.check is None and outcomes(evening) == []


def say_it_was_a_reroll(evening, kept, replaced):
    """Answers one question, and strikes a die that it names from its list."""
    (question,) = evening.questions
    if "which" not in question.text:
        return evening.tap("The ")
    dice = kept if "kept" in question.text else replaced
    offered = {(answer.color, answer.face): answer for answer in question.answers}
    die = next(die for die in dice if (die.color, die.face) in offered)
    dice.remove(die)
    return evening.send(offered[die.color, die.face].command.model_dump())


@pytest.mark.parametrize("rule", ["push", "sets", "target"])
def test_whatever_is_rolled_and_rerolled_the_outcomes_that_stand_are_the_true_ones(play, rule):
    inputs = {"reroll_ones": True} if rule == "target" else {}
    evening, chance = play(rule, **inputs), random.Random(13)
    dice, made, truth = [], 0, []

    def thrown(colors):
        return [Die(chance.choice("11234566"), color) for color in colors]

    def words(dice):
        return " ".join(f"{die.color}:{die.face}" for die in dice)

    for _ in range(25):
        terms = preset(rule).terms(inputs, made)
        lifted = [at for at, die in enumerate(dice) if terms.may_reroll(die)]
        lifted = [at for at in lifted if rule != "sets" or chance.random() < 0.6]
        if lifted and chance.random() < 0.6:
            new = thrown(dice[at].color for at in lifted)
            kept = [die for at, die in enumerate(dice) if at not in lifted]
            old, unnamed_kept = [dice[at] for at in lifted], list(kept)
            in_the_tray = len(evening.lying) == len(dice) and chance.random() < 0.6
            evening.add(words(new), lifted) if in_the_tray else evening.throw(words(new))
            while evening.questions:
                say_it_was_a_reroll(evening, unnamed_kept, old)
            dice, made, truth = [*kept, *new], made + 1, truth[:-1]
        else:
            count = 5 if rule == "sets" else chance.randint(1, 4)
            dice, made = thrown(chance.choices(["blue", "green"], k=count)), 0
            evening.throw(words(dice))
            if evening.questions:
                evening.tap("A new roll")
        truth.append(dict(judge(preset(rule).terms(inputs, made), dice).tallies))
        assert sorted(evening.faces) == sorted(die.face for die in dice)
    log = list(evening.table.history.entries(evening.view.campaign.id, kinds=["outcome"]))
    assert [entry.tallies for entry in reversed(log) if entry.status == "standing"] == truth


def test_a_reroll_that_was_someone_elses_throw_becomes_a_roll_of_its_own(play):
    evening = play("push")
    evening.throw("blue:1 green:3")
    evening.add("green:6", lifting=[1])
    evening.tap("That was someone else's throw")
    assert (outcomes(evening), evening.faces) == (["Failure", "Success"], ["6"])
    assert evening.view.earlier[0].verdict.details == ()


def test_a_plain_roll_does_not_follow_into_another_game(evening):
    evening.throw("2 3")
    evening.do("choose_game", game="roll-rules")
    assert (evening.view.plain_roll, evening.view.focus) == (None, "none")
    evening.tap("Undo")
    assert evening.view.plain_roll.total == 5


@pytest.mark.parametrize(
    ("doubt", "taps"),
    [
        ("face", ["5"]),
        ("die", ["Yes"]),
        ("cocked", ["A new roll", "Accept"]),
    ],
)
def test_the_next_roll_waits_for_an_answer_about_the_last(evening, doubt, taps):
    evening.by_rule("total")
    evening.throw(f"4 5?{doubt}")
    evening.throw("3 3")
    for label in taps:
        assert evening.check.verdict is None
        evening.tap(label)
    rolls = (*evening.view.earlier, evening.check)
    assert [roll.verdict.headline for roll in rolls] == ["Total 9", "Total 6"]


def test_a_new_roll_calls_off_one_whose_cocked_die_was_never_thrown_again(evening):
    evening.by_rule("total")
    evening.throw("4 5?cocked")
    evening.tap("Throw it again")
    evening.throw("3 3")
    evening.tap("A new roll, and cancel")
    assert (evening.check.verdict.headline, evening.view.earlier) == ("Total 6", ())


def test_a_throw_that_was_called_a_new_roll_is_not_then_taken_for_the_cocked_die(evening):
    evening.by_rule("total")
    evening.throw("4 5?cocked")
    evening.throw("3")
    evening.tap("A new roll")
    evening.tap("Throw it again")
    assert (evening.check.verdict, evening.asked) == (None, ["reroll"])


def test_a_second_push_is_asked_about_though_a_die_missed_the_tray(evening):
    evening.by_rule("push")
    evening.throw("6 2 3")
    evening.add("4 4", lifting=[1, 2])
    evening.add("6", lifting=[1, 2])
    assert evening.answers == ["The push of 1 die (not allowed)", "A new roll", "Ignore it"]


@pytest.fixture
def ana(evening):
    evening.do("rules.players", players=["Ana", "Bo", "Cy"])
    evening.do("rules.roller", player="Ana")
    return evening


def rolls(evening):
    """Whose each was, and what it came to, oldest first."""
    checks = (*reversed(evening.view.earlier), evening.check)
    return [(check.character, check.verdict and check.verdict.headline) for check in checks]


def test_waiting_throws_go_by_what_was_chosen_when_they_were_thrown(ana):
    ana.by_rule("total")
    ana.throw("4 5?face")
    ana.throw("3 3")
    ana.do("rules.roller", player="Bo")
    ana.by_rule("two-dice")
    ana.throw("4 5")
    ana.do("rules.set", name="modifier", value=1)
    ana.do("rules.roller", player="Cy")
    ana.restart()
    ana.tap("5")
    ana.throw("4 5")
    assert rolls(ana) == [
        ("Ana", "Total 9"),
        ("Ana", "Total 6"),
        ("Bo", "Weak hit"),
        ("Cy", "Strong hit"),
    ]


def test_choosing_the_next_player_does_not_answer_for_a_waiting_throw(ana):
    ana.by_rule("push")
    ana.throw("blue:2 green:3")
    ana.throw("blue:6 green:3")
    ana.do("rules.roller", player="Bo")
    ana.tap("The push")
    assert rolls(ana) == [("Ana", "Success")]


def test_the_next_players_throw_does_not_complete_one_that_waited(ana):
    ana.by_rule("two-dice")
    ana.throw("4 5?face")
    ana.throw("3")
    ana.do("rules.roller", player="Bo")
    ana.tap("5")
    ana.throw("6")
    assert (ana.check.character, ana.asked) == ("Ana", ["reroll"])


def test_a_roll_that_got_no_dice_goes_to_the_player_chosen_meanwhile(ana):
    ana.by_rule("target")
    ana.throw("4 4")
    ana.tap("Roll 2 dice next")
    ana.knock(0, "5", Motion.UNCLEAR)
    ana.do("rules.roller", player="Bo")
    ana.tap("Only knocked")
    ana.throw("1 6")
    assert rolls(ana) == [("Ana", "2 hits"), ("Bo", "1 hit")]


def test_a_reroll_is_given_back_when_none_of_its_dice_was_one(play):
    evening = play("sets")
    evening.throw("2 2 3 4 6")
    evening.add("2", lifting=[4])
    evening.add("5 5", lifting=[2, 3])
    evening.correct(2, remove=True)
    assert told(evening).endswith("After reroll 2 of 2")
    evening.correct(3, remove=True)
    assert (evening.faces, evening.check.prompt) == (
        [*"22342"],
        "Throw any dice again (1 reroll left)",
    )


@pytest.mark.parametrize(
    ("false_die", "taps"), [("", ["Only knocked"]), ("1?die", ["Only knocked", "Not a die"])]
)
def test_a_knock_leaves_no_empty_roll(play, false_die, taps):
    evening = play("total")
    evening.throw("4 5")
    evening.tap("Cancel")
    evening.lying[0] = replace(evening.lying[0], motion=Motion.UNCLEAR)
    evening.add(false_die)
    for label in taps:
        evening.tap(label)
    assert (evening.check, evening.asked) == (None, [])


@pytest.mark.parametrize("next_rule", ["total", "highest"])
def test_a_roll_goes_with_its_only_die(play, next_rule):
    evening = play("total")
    evening.throw("4 5")
    evening.throw("3")
    play(next_rule)
    evening.correct(0, remove=True)
    assert (told(evening), outcomes(evening)) == ("Total 9", ["Total 9"])


@pytest.mark.parametrize(("answer", "after"), [("Yes", [("Ana", "Total 3")]), ("Not a die", [])])
def test_a_lone_thing_is_judged_by_the_rule_once_it_is_known_to_be_a_die(ana, answer, after):
    ana.by_rule("total")
    ana.throw("4 5")
    ana.throw("3?die")
    ana.do("rules.roller", player="Bo")
    ana.tap(answer)
    assert (rolls(ana), ana.view.plain_roll) == ([("Ana", "Total 9"), *after], None)
    assert not any(entry.settled for entry in ana.view.log if entry.kind == "roll")


@pytest.mark.parametrize(
    ("throws", "answer"), [(["4 5?face", "1 2 3"], "5"), (["1 2 3?die"], "Yes")]
)
def test_too_many_dice_are_not_replaced_by_a_throw_from_before_that_was_known(play, throws, answer):
    evening = play("two-dice")
    for dice in (*throws, "6 6"):
        evening.throw(dice)
    evening.tap(answer)
    assert (evening.faces[:3], evening.asked) == (["1", "2", "3"], ["reroll"])
    evening.tap("A new throw, instead")
    assert evening.faces == ["6", "6"]
    assert evening.view.log[1].text == "There were too many dice, so a throw replaced 1, 2 and 3."
