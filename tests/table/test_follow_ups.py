"""Rolls whose throws call for throws, and the scores and turns that a rule keeps."""

import random

import pytest

from rules.dice import Vocabulary
from rules.roll_rules.presets import preset
from table.errors import RefusedError
from tests.table.test_roll_rules import outcomes, told


def steps(evening):
    found = {}
    for die in evening.check.dice:
        found[die.step] = f"{found.get(die.step, '')} {die.face}".strip()
    return found


def scores(evening):
    sheets = evening.view.sheets
    return *(seat.score for seat in sheets.scoreboard.seats), sheets.roller


@pytest.fixture
def attack(play):
    evening = play("attack")
    evening.throw("3 4 5 1")
    evening.throw("4 2 6")
    evening.throw("1 5")
    return evening


@pytest.fixture
def pig(play):
    evening = play("bank", goal=20)
    evening.do("rules.players", players=["Ana", "Bo", "Cy"])
    return evening


@pytest.mark.parametrize("way", ["throw", "type", "photo", "add"])
def test_each_throw_is_called_for_and_taken_with_no_tap(play, way):
    evening = play("attack")
    getattr(evening, way)("3 4 5 1")
    assert (evening.check.prompt, outcomes(evening)) == ("3 hits: throw 3 to wound", [])
    assert [die.role for die in evening.check.dice] == ["hit", "hit", "hit", "miss"]
    evening.restart()
    getattr(evening, way)("4 2 6")
    assert evening.check.prompt == "Defender, 2 wounds: throw 2 to save"
    getattr(evening, way)("1 5")
    assert steps(evening) == {"Hit": "3 4 5 1", "Wound": "4 2 6", "Save": "1 5"}
    assert "then 4, 2 and 6, then 1 and 5" in evening.view.log[0].text
    getattr(evening, way)("2")
    assert (outcomes(evening), evening.asked) == (["1 wound", "No wounds"], [])


@pytest.mark.parametrize(
    ("rule", "throws", "before", "face", "after"),
    [
        ("exploding", ["6 1", "2"], "Success", "3", "Failure"),
        ("aces", ["6 1", "2"], "Raise", "1", "Fumble"),
        ("battle", ["6", "5 1"], "Attacker wins", "5", "Defender wins"),
        ("attack", ["6", "5", "1"], "1 wound", "2", "No wounds"),
        ("bank", ["6", "5"], "11 points", "1", "Bust"),
        ("d20", ["d20/20"], "Critical", "9", "Failure"),
        ("percent", ["d%/00 d10/0"], "Failure", "10", "Extreme success"),
    ],
)
def test_a_roll_is_corrected_and_undone_across_restarts(play, rule, throws, before, face, after):
    evening = play(rule)
    for dice in throws:
        evening.throw(dice)
        evening.restart()
    assert evening.check.verdict.headline == before
    evening.correct(0, face=face)
    evening.restart()
    assert outcomes(evening) == [after]
    assert evening.tap("Undo").check.verdict.headline == before


def test_a_correction_asks_for_the_dice_that_are_now_missing(attack):
    attack.correct(3, face="6")
    assert (attack.check.prompt, outcomes(attack)) == ("Wound: throw 1 die more", [])
    attack.throw("5")
    assert attack.check.prompt == "Defender, save: throw 1 die more"
    attack.throw("2")
    assert list(steps(attack).values()) == ["3 4 5 6", "4 2 6 5", "1 5 2"]
    assert outcomes(attack) == ["2 wounds"]
    for _ in range(3):
        attack.tap("Undo")
    assert outcomes(attack) == ["1 wound"]


def test_dice_that_a_correction_leaves_over_are_shown_and_can_come_back(attack):
    attack.correct(0, face="1")
    assert steps(attack)["Not counted"] == "6 5"
    assert told(attack) == "1 wound, Hits 2, Wounding 1, 2 dice no longer called for"
    attack.correct(0, face="3")
    assert told(attack) == "1 wound, Hits 3, Wounding 2"


def test_corrected_inputs_redo_the_later_throws(attack):
    attack.amend(inputs={"wound": 2})
    assert attack.check.dice_wanted == 1
    attack.amend(text=preset("total").source, inputs={})
    assert (told(attack), steps(attack).keys()) == ("Total 31", {None})


def test_an_input_that_is_changed_between_throws_holds_for_that_roll(play):
    evening = play("battle")
    evening.throw("6 2")
    evening.do("rules.set", name="defenders", value=1)
    evening.throw("5")
    evening.do("rules.set", name="defenders", value=2)
    assert (outcomes(evening), evening.check.title) == (["Attacker wins"], "Battle, defenders 1")


def test_too_few_dice_are_waited_for_and_too_many_asked_about(play):
    evening = play("attack")
    evening.throw("3 4 5")
    evening.throw("4 4")
    evening.add("1 2")
    assert evening.questions[0].text.startswith("That is 2 dice, and the rule calls for 1.")
    evening.add("6", lifting=[2, 3])
    assert steps(evening)["Wound"] == "4 4 6"
    evening.throw("1 1 5 6")
    evening.tap("Leave out the 6")
    assert outcomes(evening) == ["2 wounds"]


@pytest.mark.parametrize("second", ["6", "6 6 6"])
def test_a_second_handful_can_be_called_part_of_the_first_throw(play, second):
    evening = play("attack")
    evening.throw("3 4 1")
    evening.add(second)
    evening.tap("Part of the first throw")
    assert steps(evening) == {"Hit": f"3 4 1 {second}"}
    assert evening.check.dice_wanted == 2 + len(second.split())


def test_sixes_are_lifted_and_thrown_again_and_again(play):
    evening = play("aces")
    evening.throw("6 6 3")
    evening.add("6 2", lifting=[0, 1])
    assert evening.check.prompt == "12 so far: throw 1 again"
    evening.add("4", lifting=[1])
    assert told(evening) == "Raise, Total 16"
    evening.add("2 3", lifting=[1, 2])
    assert (outcomes(evening), evening.asked) == (["Raise", "Failure"], [])


@pytest.mark.parametrize(("face", "after"), [("6", ["Success"]), ("5", ["Success", "Failure"])])
def test_the_next_throw_waits_for_a_doubt_that_decides_whether_it_is_called_for(play, face, after):
    for read in "65":
        evening = play("exploding")
        before = outcomes(evening)
        evening.throw(f"{read}?face 1")
        evening.add("2")
        evening.tap(face)
        assert outcomes(evening)[len(before) :] == after


def test_a_cocked_die_is_thrown_again_within_its_own_throw(play):
    evening = play("exploding")
    evening.throw("6 2?cocked")
    evening.add("6", lifting=[1])
    evening.add("6 1", lifting=[0])
    evening.add("3?cocked")
    evening.add("5", lifting=[3])
    assert (steps(evening), evening.asked) == ({"First throw": "6 6", "Extra": "6 1 5"}, [])
    assert outcomes(evening) == ["Success"]


def test_the_attackers_doubt_is_settled_before_the_other_player_throws(play):
    evening = play("battle")
    evening.do("rules.players", players=["Ana", "Bo"])
    evening.do("rules.roller", player="Ana")
    evening.throw("6 3?face")
    evening.tap("3")
    assert evening.check.prompt == "Bo, throw 2 dice"
    evening.add("3 5")
    assert told(evening) == "Split, Defender loses 1, Attacker loses 1"
    assert steps(evening) == {"Attack": "6 3", "Defense by Bo": "3 5"}
    evening.throw("1 2 3 4")
    assert evening.asked == ["too_many"]


def test_a_photo_that_looks_like_the_last_is_asked_about(play):
    evening = play("attack")
    evening.photo("3 4")
    evening.photo("4 3")
    evening.tap("As well as")
    assert steps(evening) == {"Hit": "3 4", "Wound": "4 3"}


def test_a_reroll_keeps_its_throw_and_redoes_what_follows(play):
    text = preset("attack").source + "[rerolls]\nwhich = \"value == 1 and throw == 'hit'\""
    evening = play("mine.toml", text)
    evening.throw("3 4 1")
    evening.add("5", lifting=[2])
    assert (steps(evening), evening.check.dice_wanted) == ({"Hit": "3 4 5"}, 3)
    evening.throw("1 1 2")
    assert outcomes(evening) == ["No wounds"]


def test_a_game_of_pig(pig):
    pig.throw("6")
    pig.throw("5")
    assert (told(pig), pig.check.prompt) == ("11 points, Ana has 0", "Throw 1 die, or bank")
    pig.tap("Bank 11")
    assert (scores(pig), pig.check.prompt) == ((11, 0, 0, "Bo"), "Bo is next")
    for face in "41" + "1" + "63":
        pig.throw(face)
    pig.restart()
    assert scores(pig) == (11, 0, 0, "Ana")
    pig.tap("Bank 9")
    assert (told(pig), pig.view.sheets.scoreboard.winner) == (
        "Ana wins!, 9 points, Ana has 20",
        "Ana",
    )
    assert outcomes(pig) == ["11 points", "Bust", "Bust", "Ana wins!"]
    pig.tap("New game")
    assert (scores(pig), pig.view.focus) == ((0, 0, 0, "Bo"), "none")
    pig.correct(0, face="2")
    assert scores(pig) == (0, 0, 0, "Bo")
    for _ in range(3):
        pig.tap("Undo")
    assert (scores(pig), pig.view.sheets.scoreboard.winner) == ((11, 0, 0, "Ana"), None)


def test_corrections_redo_the_score_and_the_turn(pig):
    pig.throw("4")
    pig.throw("1")
    pig.correct(1, face="3")
    assert (scores(pig), pig.check.stage) == ((0, 0, 0, "Ana"), "decide")
    pig.tap("Bank 7")
    first = pig.check
    pig.throw("2")
    pig.do("correct_die", die=first.dice[0].id, kind="misread", face="6")
    assert scores(pig) == (9, 0, 0, "Bo")
    pig.tap("Bank 2")
    pig.do("cancel_check", check=first.id)
    assert scores(pig) == (0, 2, 0, "Cy")
    pig.tap("Cancel")
    assert scores(pig) == (0, 0, 0, "Bo")


def test_a_throw_that_waits_behind_a_bust_is_the_next_players(pig):
    pig.throw("1?face")
    pig.throw("4")
    pig.do("rules.set", name="goal", value=30)
    pig.tap("1")
    assert (pig.check.character, pig.faces, pig.asked) == ("Bo", ["4"], [])


def test_a_player_who_forgot_to_bank_loses_nothing(pig):
    pig.throw("6")
    pig.throw("1")
    pig.tap("That was someone else's throw")
    assert (scores(pig), outcomes(pig)) == ((6, 0, 0, "Cy"), ["6 points", "Bust"])
    pig.throw("3")
    pig.do("rules.roller", player="Bo")
    pig.throw("5")
    pig.tap("A new roll")
    assert (scores(pig), pig.check.character) == ((6, 0, 3, "Bo"), "Bo")


def test_scores_are_set_by_hand_and_outlast_a_new_name_and_another_rule(pig):
    pig.throw("6")
    with pytest.raises(RefusedError, match="finish or cancel"):
        pig.do("rules.new_game")
    pig.tap("Bank")
    pig.do("rules.scores", scores={"Bo": 25, "Cy": -3})
    assert pig.view.log[0].text == "Bo now has 25, not 0. Cy now has -3, not 0. Bo wins!"
    pig.do("rules.scores", scores={"Cy": 30})
    pig.do("rules.players", players=["Ann", "Bob", "Cy"])
    pig.by_rule("total")
    assert pig.view.sheets.scoreboard is None
    pig.correct(0, face="2")
    pig.by_rule("bank")
    assert (scores(pig), pig.view.sheets.scoreboard.winner) == ((2, 25, 30, "Bob"), "Bob")
    pig.table.import_campaign(pig.table.export_campaign(pig.view.campaign.id))
    assert scores(pig) == (2, 25, 30, "Bob")


def test_a_score_needs_no_players_and_a_rule_says_when_the_turn_passes(play):
    text = preset("two-dice").source + "[score]\ntally = 'total'\npass = 'alike() < 2'"
    evening = play("mine.toml", text)
    evening.throw("3 4")
    assert scores(evening) == (7, None)
    evening.do("rules.players", players=["Ana", "Bo"])
    for dice in ("2 2", "1 2", "6 5"):
        evening.throw(dice)
    assert scores(evening) == (7, 11, "Ana")


def test_a_rule_asks_about_dice_that_are_not_of_its_shapes(play):
    evening = play("d20")
    evening.throw("4")
    assert evening.questions[0].text == "This rule calls for d20s, and that looks like a d6."
    evening.tap("The 4 is a d20")
    assert told(evening) == "Failure, Total 4"
    play("percent")
    evening.throw("d10/7 d10/0")
    evening.tap("The 7 (d10) is a d%")
    evening.tap("70")
    assert (told(evening), evening.check.dice[1].conversion) == ("Failure, Result 70", None)


def test_a_rule_that_counts_a_renamed_face_or_color_says_so(play):
    formula = "face == 'axe' and color == 'pink'"
    evening = play("mine.toml", preset("hits").source.replace("value >= 5", formula))
    evening.table.use_vocabulary(Vocabulary(colors={"Pink": None}, other_faces=("Axe",)))
    assert evening.view.sheets.warning is None
    evening.table.use_vocabulary(Vocabulary(colors={"rose": None}, other_faces=("hatchet",)))
    assert "counts the face axe and the color pink, which" in evening.view.sheets.warning


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["exploding", "aces", "battle", "attack", "bank"])
def test_whatever_is_done_the_roll_can_be_finished_and_undone(play, rule):
    evening, chance = play(rule), random.Random(7)
    evening.do("rules.players", players=["Ana", "Bo"])
    start = evening.view.sheets

    def throw():
        check = evening.check
        count = (check and check.dice_wanted) or (1 if rule == "bank" else 3)
        count += chance.choice([0] * 8 + [1, -1])
        doubts = [""] * 12 + ["?face", "?cocked", "?die"]
        dice = " ".join(chance.choice("1345666") + chance.choice(doubts) for _ in range(count or 1))
        evening.add(dice, [at for at in range(len(evening.lying)) if chance.random() < 0.8])

    for _ in range(80):
        move, buttons = chance.random(), evening.buttons()[:-1]
        try:
            if evening.questions and move < 0.8:
                evening.send(chance.choice(evening.questions[0].answers).command)
            elif move < 0.6 or not (evening.check and evening.check.dice):
                throw()
            elif move < 0.8:
                at = chance.randrange(len(evening.faces))
                evening.correct(
                    at, **chance.choice([{"remove": True}, {"face": "1"}, {"face": "6"}])
                )
            else:
                evening.send(chance.choice(buttons).command)
        except RefusedError:
            assert not (evening.questions and move < 0.8)
        if check := evening.check:
            assert check.verdict or check.questions or check.dice_wanted
        if board := evening.view.sheets.scoreboard:
            log = list(evening.table.history.entries(evening.view.campaign.id, kinds=["outcome"]))
            points = sum(one.tallies["points"] for one in log if one.status == "standing")
            assert sum(seat.score for seat in board.seats) == points
    while not evening.view.undo.label.startswith("Undo: The players"):
        evening.tap("Undo")
    assert evening.view.sheets == start
