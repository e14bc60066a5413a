"""A photo cannot tell new dice from those that still lie there, so none may count twice."""

import pytest

SOURCES = pytest.mark.parametrize(
    ("first", "second"), [("photo", "photo"), ("throw", "photo"), ("photo", "throw")]
)


def see(evening, source, dice):
    getattr(evening, source)(dice)


@SOURCES
@pytest.mark.parametrize(("answer", "faces"), [("Instead", "45"), ("As well", "445")])
def test_after_a_short_throw(evening, first, second, answer, faces):
    evening.underfoot(skill="Climbing")
    see(evening, first, "4")
    see(evening, second, "4 5")
    assert (evening.check.verdict, evening.asked) == (None, ["photo"])
    evening.tap(answer)
    assert evening.faces == list(faces)


@pytest.mark.parametrize(
    ("answer", "faces"), [("Instead of all", "345"), ("Instead of only the last", "3345")]
)
def test_after_a_throw_in_parts(evening, answer, faces):
    evening.underfoot(skill="Stalking")
    evening.throw("3")
    evening.add("4")
    evening.photo("3 4 5")
    evening.tap(answer)
    assert evening.faces == list(faces)


def test_after_too_many(evening):
    evening.underfoot(skill="Climbing")
    evening.throw("charm")
    evening.add("4 5 4")
    evening.photo("charm 4")
    evening.tap("Instead of all")
    assert (evening.faces, evening.check.prompt) == (["charm", "4"], "Throw 1 die more")


@pytest.mark.parametrize(("answer", "faces"), [("Instead", "45"), ("As well", "445")])
def test_after_a_cocked_die(evening, answer, faces):
    evening.underfoot(skill="Climbing")
    evening.photo("4 1?cocked")
    evening.tap("Throw it again")
    evening.photo("4 5")
    assert (evening.check.verdict, evening.asked) == (None, ["photo"])
    evening.tap(answer)
    assert evening.faces == list(faces)


def test_of_a_reroll(evening):
    evening.blood()
    evening.photo("red:2 blue:3")
    evening.photo("blue:3 red:6")
    evening.tap("Reroll: red 2 to 6")
    assert (evening.check.success, evening.check.notices) == (True, ())


@SOURCES
def test_with_a_die_that_was_missed_in_blood_and_bile(evening, first, second):
    evening.blood()
    see(evening, first, "red:4")
    see(evening, second, "red:4 green:6")
    evening.send(evening.questions[0].answers[0].command)
    assert evening.faces == ["4", "6"]
    assert evening.check.verdict.details == ("No blood lost",)


def test_typed_cups_and_photos_add_up(evening):
    evening.liars(3, "4", 30)
    evening.type("4 " + "1 " * 9)
    evening.photo("4 " + "2 " * 9)
    evening.tap("Bank")
    evening.photo("6 " + "3 " * 9)
    assert evening.check.success


@pytest.mark.parametrize(("first", "second"), [("throw", "photo"), ("photo", "throw")])
@pytest.mark.parametrize(("answer", "faces"), [("Instead", "441"), ("As well", "44441")])
def test_of_a_banked_cup(evening, first, second, answer, faces):
    evening.liars(3, "4", 5)
    see(evening, first, "4 4")
    evening.tap("Bank")
    see(evening, second, "4 4 1")
    assert (evening.check.verdict, evening.asked) == (None, ["photo"])
    evening.tap(answer)
    assert evening.faces == list(faces)
