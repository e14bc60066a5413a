"""Scores and turns stay right, whatever is corrected."""

import pytest

from rules.roll_rules.presets import preset
from tests.table.test_follow_ups import scores
from tests.table.test_roll_rules import outcomes, told


@pytest.fixture
def pig(play):
    evening = play("bank", goal=20)
    evening.do("rules.players", players=["Ana", "Bo", "Cy"])
    return evening


def bank(evening, faces):
    for face in faces:
        evening.throw(face)
    return evening.tap("Bank").check


def test_a_handful_that_joins_the_last_roll_is_paid_once(play):
    text = preset("hits").source + "[score]\ntally = 'hits'"
    evening = play("mine.toml", text)
    evening.do("rules.players", players=["Ana", "Bo", "Cy"])
    evening.throw("5 6")
    evening.add("5")
    evening.tap("Add to the last roll")
    assert scores(evening) == (3, 0, 0, "Bo")


def test_cancelling_an_earlier_roll_leaves_the_turn_alone(pig):
    first = bank(pig, "2")
    for face in "345":
        bank(pig, face)
    pig.do("cancel_check", check=first.id)
    assert (scores(pig), pig.asked) == ((5, 3, 4, "Bo"), [])


@pytest.mark.parametrize("is_banked", [True, False])
def test_the_turn_follows_a_roll_that_is_given_to_another_player(pig, is_banked):
    pig.throw("4")
    if is_banked:
        pig.tap("Bank")
    pig.amend(player="Bo")
    if not is_banked:
        pig.tap("Bank")
    assert (scores(pig), pig.check.prompt) == ((0, 4, 0, "Cy"), "Cy is next")


def test_a_win_comes_and_goes_with_the_correction_of_an_earlier_roll(pig):
    first = bank(pig, "65")
    pig.throw("1")
    pig.throw("1")
    bank(pig, "63")
    pig.do("correct_die", die=first.dice[0].id, kind="misread", face="2")
    assert (told(pig), pig.view.sheets.scoreboard.winner) == ("9 points, Ana has 16", None)
    assert "Ana wins!" not in outcomes(pig)
    pig.do("correct_die", die=first.dice[0].id, kind="misread", face="6")
    assert told(pig) == "Ana wins!, 9 points, Ana has 20"
    pig.do("cancel_check", check=first.id)
    assert told(pig) == "9 points, Ana has 9"


def test_a_throw_that_was_none_does_not_cost_those_after_it(pig):
    bank(pig, "453")
    pig.correct(1, remove=True)
    assert (scores(pig), told(pig)) == ((7, 0, 0, "Bo"), "7 points, Ana has 7")


def test_players_who_are_renamed_while_a_throw_waits_get_their_points(play):
    evening = play("mine.toml", preset("two-dice").source + "[score]\ntally = 'total'")
    evening.do("rules.players", players=["Ana", "Bo"])
    evening.throw("3?face 4")
    evening.throw("1 2")
    evening.do("rules.players", players=["Ann", "Bob"])
    evening.tap("3")
    assert (scores(evening), evening.check.prompt) == ((7, 3, "Ann"), "Ann is next")


def test_the_next_player_is_called_by_their_new_name(pig):
    bank(pig, "4")
    pig.do("rules.players", players=["Ana", "Bob", "Cy"])
    assert pig.check.prompt == "Bob is next"


def test_a_roll_that_began_before_players_were_named_is_the_first_players(play):
    evening = play("bank")
    evening.throw("6")
    evening.do("rules.players", players=["Ana", "Bo"])
    bank(evening, "2")
    assert scores(evening) == (8, 0, "Bo")


def test_a_score_outlasts_a_new_name_that_comes_with_a_new_player(pig):
    bank(pig, "4")
    pig.do("rules.players", players=["Anna", "Bo", "Cy", "Di"])
    assert scores(pig) == (4, 0, 0, 0, "Bo")


def test_a_score_outlasts_a_new_name_that_comes_as_another_player_leaves(pig):
    bank(pig, "4")
    pig.do("rules.players", players=["Anna", "Bo"])
    assert scores(pig) == (4, 0, "Bo")


@pytest.mark.parametrize("way", ["Bank", "A new roll"])
def test_a_roll_that_is_paid_after_another_rule_was_chosen_passes_the_turn(pig, way):
    pig.throw("4")
    pig.by_rule("total")
    if way == "Bank":
        pig.tap(way)
    pig.throw("2")
    if way == "A new roll":
        pig.tap(way)
    assert (pig.check.character, told(pig)) == ("Bo", "Total 2")
    pig.by_rule("bank")
    assert scores(pig) == (4, 0, 0, "Bo")


@pytest.mark.parametrize(
    ("command", "has"),
    [
        ({"type": "rules.scores", "scores": {"Ana": 15}}, 15),
        ({"type": "rules.set", "name": "goal", "value": 25}, 22),
    ],
)
def test_a_win_leaves_the_screen_when_the_scoreboard_takes_it_back(pig, command, has):
    bank(pig, "6655")
    pig.do("rules.players", players=["Ana", "Bo"])
    assert told(pig) == "Ana wins!, 22 points, Ana has 22"
    pig.send(command)
    assert told(pig) == f"22 points, Ana has {has}"
    assert "New game" not in [button.label for button in pig.buttons()]
    pig.tap("Undo")
    assert told(pig) == "Ana wins!, 22 points, Ana has 22"


def test_the_last_roll_tells_a_score_that_was_set_by_hand(pig):
    bank(pig, "64")
    pig.do("rules.scores", scores={"Ana": 15})
    assert told(pig) == "10 points, Ana has 15"
    pig.correct(0, face="2")
    assert (told(pig), scores(pig)) == ("6 points, Ana has 11", (11, 0, 0, "Bo"))


def test_a_correction_wins_nothing_on_a_score_that_was_lowered_by_hand(pig):
    bank(pig, "6642")
    pig.do("rules.scores", scores={"Ana": 5})
    pig.correct(3, face="6")
    assert told(pig) == "22 points, Ana has 9"
