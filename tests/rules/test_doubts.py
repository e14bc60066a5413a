import pytest

from rules.dice import Doubt, Reading
from rules.doubts import doubts_that_matter

FACE, COLOR, COCKED, DIE = ([doubt] for doubt in Doubt)


def at_least(needed, *dice):
    """The doubts that matter in a game of throwing enough 4s."""
    readings = [Reading(face, "red", doubts=tuple(doubts)) for face, doubts in dice]
    return doubts_that_matter(
        readings, lambda _, die: die.face == "4", lambda fours: sum(fours) >= needed
    )


@pytest.mark.parametrize("doubt", [FACE, COCKED, DIE])
def test_a_doubt_about_the_deciding_die_matters(doubt):
    assert at_least(2, ("4", []), ("4", doubt)) == [(1, *doubt)]


def test_a_doubt_that_cannot_change_the_outcome_does_not():
    assert at_least(1, ("4", COLOR), ("4", FACE), ("2", DIE)) == []


def test_doubts_that_only_matter_together_all_matter():
    assert at_least(2, ("1", FACE), ("2", FACE)) == [(0, Doubt.FACE), (1, Doubt.FACE)]


def test_only_the_telling_doubt_of_a_die_is_given():
    assert at_least(1, ("4", FACE + COLOR)) == [(0, Doubt.FACE)]


def test_too_many_doubts_to_try_are_all_asked():
    assert len(at_least(1, ("4", []), *[("2", FACE)] * 29)) == 29
