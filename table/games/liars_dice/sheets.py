"""Liar's Dice keeps nothing between showdowns."""

from typing import Literal

from rules.charm import is_charm
from rules.dice import Face
from table.checks.charms import Charms
from table.checks.check import Check
from table.checks.game import Sheets
from table.commands import OpenCheck
from table.errors import RefusedError
from table.games.liars_dice import forms
from table.games.liars_dice.check import Showdown
from table.limits import MAX_DICE
from table.views.wording import dice_count

_UNITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
NUMBER_WORDS = (
    *_UNITS,
    *("ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen", "twenty", *(f"twenty-{unit}" for unit in _UNITS), "thirty"),
)
"""A bid is spoken as "five 4s", and "5 4s" is easily misread."""


class LiarsSheets(Sheets):
    game: Literal["liars-dice"] = "liars-dice"

    def open(self, form: OpenCheck, charms: Charms, amended: Check | None) -> Showdown:
        assert isinstance(form, forms.Open)
        if (named := max(form.count, len(form.hand))) > form.in_play:
            raise RefusedError(
                f"That takes {dice_count(named)}, with only {form.in_play} in play: "
                "lower it, or put more dice in play."
            )
        bid = "wild" if form.face is Face.CHARM else form.face.value
        count = NUMBER_WORDS[form.count - 1].capitalize()
        return Showdown(
            form=form,
            title=f"{count} {bid}{'s' * (form.count > 1)} among {dice_count(form.in_play)}",
            least=form.in_play,
            most=form.in_play,
            charms=charms,
        )

    def view(self, charms: Charms) -> forms.SheetsView:
        faces = []
        for face in Face:
            wild = is_charm(face, charms.for_table)
            if face is not Face.CHARM:
                label = f"{face}s (wild)" if wild else f"{face}s"
                faces.append(forms.FaceView(face=face, label=label, wild=wild))
        return forms.SheetsView(faces=tuple(faces), most_dice=MAX_DICE)
