"""Liar's Dice keeps nothing between showdowns."""

from typing import Literal

from rules.charm import is_charm
from rules.dice import CHARM, FACES, NUMBERS, Die
from rules.liars_dice import MOST_DICE
from table.checks.check import Check
from table.checks.game import Context, Sheets
from table.commands import OpenCheck
from table.errors import RefusedError
from table.games.liars_dice import forms
from table.games.liars_dice.check import Showdown
from table.gathering.cups import Cups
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

    def open(self, form: OpenCheck, context: Context, amended: Check | None) -> Showdown:
        assert isinstance(form, forms.Open)
        if (named := max(form.count, len(form.hand))) > form.in_play:
            raise RefusedError(
                f"That takes {dice_count(named)}, with only {form.in_play} in play: "
                "lower it, or put more dice in play."
            )
        if not {form.face, *form.hand} <= set(FACES):
            raise RefusedError("A bid and a hand are made of the faces 1 to 6 and the charm.")
        bid = "wild" if form.face == CHARM else form.face
        count = NUMBER_WORDS[form.count - 1].capitalize()
        return Showdown(
            form=form,
            title=f"{count} {bid}{'s' * (form.count > 1)} among {dice_count(form.in_play)}",
            pool=Cups(least=form.in_play, most=form.in_play),
            charms=context.charms,
        )

    def view(self, context: Context) -> forms.SheetsView:
        faces = []
        for face in NUMBERS:
            wild = is_charm(Die(face), context.charms.for_table)
            label = f"{face}s (wild)" if wild else f"{face}s"
            faces.append(forms.FaceView(face=face, label=label, wild=wild))
        return forms.SheetsView(faces=tuple(faces), most_dice=MOST_DICE)
