"""Faces and colors are data: the table plays with new ones that only a profile names."""

import pytest

from rules.dice import COLORS, FATE, Kind, Reading, Roll, Source, Trait, Vocabulary
from table.errors import RefusedError
from table.reports import spreadsheet
from table.reports.rolls import Rolls
from tests.table.evening import Evening

SKULL = Kind.with_symbol(1, "skull")
TAUGHT = Vocabulary((SKULL, FATE), {**COLORS, "purple": Trait.REFLEXES, "teal": None})


@pytest.fixture
def evening(evening):
    evening.table.use_vocabulary(TAUGHT)
    return evening


def test_a_new_color_and_face_go_from_a_reading_to_the_view_and_the_journal(evening):
    evening.blood(trait="reflexes", difficulty=2, dangerous=True)
    skull = Reading("skull", "purple", SKULL)
    evening.table.take_roll(Roll(id="1", source=Source.PHOTO, dice=(skull,)))
    (die,) = evening.check.dice
    assert (die.label, die.conversion) == ("purple skull, reflexes", "skull counts as 1")
    assert [action.face for action in die.actions] == ["skull", "2", "3", "4", "5", "6"]
    evening.tap("Keep")
    assert evening.check.verdict.details == ("Set aside the purple skull",)
    assert evening.character("Mircalla").blood == 4
    csv = spreadsheet.to_csv(Rolls(evening.table.history, evening.view.campaign.id))
    assert b"purple skull" in csv

    # The outcome stands even where nobody has taught those dice.
    shown = evening.check
    evening.table.close()
    with Evening(evening.folder) as later:
        assert later.check == shown


def test_only_names_that_were_taught_can_be_typed(evening):
    assert {"skull", "plus"} < set(evening.view.faces)
    evening.type("teal:skull teal:plus minus 4")
    assert evening.view.plain_roll.total == 5
    for dice in ("anchor", "mauve:4"):
        with pytest.raises(RefusedError, match="No die here has"):
            evening.type(dice)


def test_a_doubted_face_is_asked_among_those_of_its_kind(evening):
    blurred = Reading("plus", kind=FATE, doubts=("face",), runner_up_face="blank")
    evening.table.take_roll(Roll(id="1", source=Source.PHOTO, dice=(blurred,)))
    assert [answer.face for answer in evening.questions[0].answers] == ["plus", "blank", "minus"]


def test_a_game_of_numbers_asks_about_a_face_that_is_none(evening):
    evening.underfoot()
    evening.type("minus")
    assert (evening.asked, evening.check.success) == (["uncountable"], None)
    assert evening.check.dice[0].conversion == "minus"
