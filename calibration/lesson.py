"""Teaching at the table: throw a handful, confirm or correct it, and throw again."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from calibration.activity import Activity
from calibration.errors import OutdatedError
from calibration.faces import color_warnings
from calibration.teaching import (
    Label,
    example_of,
    face_counts,
)
from calibration.views import LessonDie, LessonThrow, LessonView
from rules.dice import FACES, Reading
from vision.examples import cut_out
from vision.profile import SIDES, Bgr, Example, Profile
from vision.roll import PicturedRoll


@dataclass(frozen=True)
class Shown:
    """A throw that waits to be confirmed."""

    id: str
    pictured: PicturedRoll
    dice: Sequence[Reading]
    crops: Sequence[bytes]


class Lesson(Activity):
    notice = "Dice are being taught, so throws do not count. See “Teach my dice” in the menu."

    def __init__(self, white_gains: Bgr) -> None:
        self.shown: Shown | None = None
        self._white_gains = white_gains
        self._taught: list[Example] = []
        self._taught_dice: set[str | None] = set()
        self._warnings: list[str] = []

    def see_roll(self, pictured: PicturedRoll) -> None:
        roll, image = pictured
        # A die that was left lying would be its own second opinion.
        fresh = [die for die in roll.dice if die.tray_id not in self._taught_dice]
        if fresh and roll.is_throw:
            crops = [cut_out(image, die.square, self._white_gains) for die in fresh]
            self.shown = Shown(secrets.token_hex(8), pictured, fresh, crops)

    def examples(self, throw: str, words: Sequence[Label]) -> tuple[Shown, list[Example]]:
        shown = self.shown
        if shown is None or shown.id != throw or len(words) != len(shown.dice):
            raise OutdatedError("Those dice are no longer the ones shown: look, and tap again.")
        return shown, [
            example_of(f"{throw}-{index}", "lesson", word, crop)
            for index, (word, crop) in enumerate(zip(words, shown.crops, strict=True))
        ]

    def learned(self, shown: Shown, examples: Sequence[Example], profile: Profile) -> None:
        self._taught += examples
        self._taught_dice |= {die.tray_id for die in shown.dice}
        self._warnings = color_warnings(profile.examples)
        self.shown = None

    def view(self) -> LessonView:
        shown = self.shown
        seen = shown.dice if shown else []
        dice = [LessonDie(face=die.face, color=die.color, sure=die.sure) for die in seen]
        counts = face_counts(self._taught)
        return LessonView(
            kind="lesson",
            throw=LessonThrow(id=shown.id, dice=dice) if shown else None,
            faces=dict.fromkeys(FACES, 0) | counts,
            wanted=dict.fromkeys(FACES, 1),
            complete=len(counts) >= SIDES,
            warnings=self._warnings,
        )
