"""What the table says leaves no doubt about which check is meant, or what became of it."""

import pytest

from rules.dice import Motion
from table.limits import RECENT_CHECKS
from table.reports import recap
from table.reports.rolls import Rolls


def warnings(evening):
    return [entry.text for entry in evening.view.log if entry.warning]


def test_two_charmed_failures_are_told_apart(evening):
    for dice in ("5 charm 4", "charm 5 5"):
        evening.underfoot(skill="Climbing")
        evening.type(dice)
    earlier, latest = evening.questions
    assert earlier.text.startswith(
        "The check before this one: Soot's Big & Strong, Climbing, with 5, charm and 4."
    )
    assert latest.text.startswith("Soot's charmed failure")


@pytest.mark.parametrize("whose", ["table", "character"])
def test_a_new_symbol_setting_offers_to_redo_the_check(evening, whose):
    evening.underfoot()
    evening.type("6")
    if whose == "table":
        evening.do("set_charm_on", charm_on=1)
    else:
        evening.send(evening.character("Soot").form.model_dump() | {"charm_on": 1})
    assert (evening.check.success, evening.asked) == (False, ["redo", "way_on"])
    evening.tap("Redo it")
    assert (evening.check.success, evening.asked) == (True, [])


def test_a_setting_that_changes_nothing_offers_nothing(evening):
    evening.underfoot()
    evening.type("2")
    evening.do("set_charm_on", charm_on=1)
    assert evening.asked == []


def test_using_a_plain_roll_says_which_check_it_is_for(evening):
    evening.underfoot()
    evening.throw("2")
    evening.throw("5")
    assert evening.view.plain_roll.actions[0].label == "For Soot's Big & Strong"


@pytest.mark.parametrize(
    ("answer", "lines"),
    [
        (None, ["Someone rolled a 4, unless the 4 only got knocked."]),
        ("Thrown", ["Someone rolled a 4."]),
        ("Only knocked", []),
    ],
)
def test_an_unclear_plain_roll_stays_in_the_log_until_it_is_answered(evening, answer, lines):
    evening.add("4", motion=Motion.UNCLEAR)
    if answer:
        evening.tap(answer)
    evening.throw("5")
    rolls = [one for one in evening.view.log if one.kind == "roll" and one.status == "standing"]
    assert [one.text for one in rolls] == ["Someone rolled a 5.", *lines]
    assert rolls[-1].settled == bool(answer)


def test_a_cancelled_check_is_called_so(evening):
    evening.underfoot()
    evening.throw("2")
    evening.tap("Cancel check")
    assert [one.status for one in evening.view.log if one.kind == "outcome"] == ["cancelled"]
    evening.do("undo")
    assert [one.status for one in evening.view.log if one.kind == "outcome"] == ["standing"]


def test_a_corrected_check_keeps_its_place_in_the_recap(evening):
    for name in ("Soot", "Borin"):
        evening.underfoot(name)
        evening.throw("2")
    evening.send(evening.view.earlier[0].terms.model_dump() | {"kind": "small"})
    rolls = Rolls(evening.table.history, evening.view.campaign.id, session=1)
    lines = [line for line in recap.to_markdown(rolls, "Ours").splitlines() if line[:1] == "-"]
    assert ["for Small" in lines[0], "Borin" in lines[1], len(lines)] == [True, True, 2]


def test_a_dispute_does_not_lapse_without_a_word(evening):
    evening.underfoot()
    evening.type("charm")
    evening.do("underfoot.points", character=evening.character("Soot").id, points=0)
    evening.correct(0, face="2")
    assert "dispute" in evening.asked
    evening.underfoot("Borin")
    (warning,) = warnings(evening)
    assert "the change was not made" in warning


@pytest.mark.parametrize("ending", ["session", "checks"])
def test_nor_does_a_charmed_failure(evening, ending):
    evening.underfoot()
    evening.type("charm")
    if ending == "session":
        evening.do("new_session")
    else:
        for _ in range(RECENT_CHECKS):
            evening.underfoot("Borin")
            evening.type("2")
    (warning,) = warnings(evening)
    assert "Soot's Big & Strong was never answered" in warning


BY_COLOR = """
name = "Reds"
[outcomes]
hit = { when = "count(color == 'red') > 0", success = true }
miss = {}
"""


@pytest.mark.parametrize(
    ("game", "line"),
    [
        ("underfoot", "Soot rolled 2, 4 and 5 for Big & Strong, Climbing: Success."),
        ("liars", "Someone bid one 4 among 3 dice, and the dice showed 2, 4 and 5: The bid"),
        ("total", "Someone rolled 2, 4 and 5 for Total: Total 11."),
        ("reds", "Someone rolled red 2, blue 4 and green 5 for Reds: Hit."),
        ("plain", "Someone rolled 2, 4 and 5, for a total of 11."),
    ],
)
def test_a_color_is_named_only_where_it_matters(evening, game, line):
    match game:
        case "underfoot":
            evening.underfoot(skill="Climbing")
        case "liars":
            evening.liars(1, "4", 3)
        case "total":
            evening.by_rule("total")
        case "reds":
            evening.by_rule("total")
            evening.do("rules.choose", rule="reds", text=BY_COLOR)
    evening.throw("red:2 blue:4 green:5")
    assert evening.view.log[0].text.startswith(line)


def test_questions_and_corrections_name_a_color_only_where_it_matters(evening):
    evening.underfoot()
    evening.throw("red:5?cocked")
    assert evening.questions[0].text.startswith("The 5 looks cocked.")
    evening.correct(0, face="2")
    evening.correct(0, color="blue")
    assert [entry.text for entry in evening.view.log if entry.kind == "correction"] == [
        "The red 2 was misread: it is a blue 2.",
        "The 5 was misread: it is a 2.",
    ]
    evening.blood()
    evening.throw("red:2?cocked blue:3")
    assert evening.questions[0].text.startswith("The red 2 looks cocked.")


@pytest.mark.parametrize(
    ("dice", "line"),
    [
        ("red:1 blue:2 green:3 4 5 6 " * 10, "Someone rolled 60 dice, for a total of 210."),
        ("d20/18", "Someone rolled an 18 (d20)."),
        ("2 3?face", "Someone rolled 2 and 3, for a total of 5, but the tray is unsure."),
    ],
)
def test_a_plain_roll_takes_one_short_line(evening, dice, line):
    assert evening.throw(dice).log[0].text == line
