"""The dice that `check` is given, in a photo or typed, and how it reports on them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from charmtray.dice_options import parse_dice
from charmtray.output import InputError, UsageError, print_json
from charmtray.reading import open_reader, open_vocabulary, path_option
from rules.dice import UNREAD, UNTAUGHT, Die, Doubt, Reading, Vocabulary
from rules.doubts import Meaning, doubts_that_matter

PhotoOption = Annotated[Path | None, path_option("FILE", "A photo of the dice.")]


@dataclass(frozen=True)
class GivenThrow:
    dice: list[Reading]
    vocabulary: Vocabulary = UNTAUGHT
    trimmed: bool = False
    """Whether doubtful objects were left out: unread ones, or more than the game allows."""

    def then(self, typed: list[Die]) -> "GivenThrow":
        """With the dice of a later throw."""
        return replace(self, dice=[*self.dice, *(Reading(**vars(die)) for die in typed)])

    def is_sure(
        self, meaning: Callable[[int, Die], Meaning], outcome: Callable[[list[Meaning]], Hashable]
    ) -> bool:
        def if_any(meanings: list[Meaning]) -> Hashable:
            return outcome(meanings) if meanings else None

        doubts = doubts_that_matter(self.dice, meaning, if_any, self.vocabulary)
        return not self.trimmed and not doubts

    def meanings(self, meaning: Callable[[int, Die], Meaning]) -> list[Meaning]:
        return [meaning(position, die) for position, die in enumerate(self.dice)]

    def report(self, as_json: bool, sentence: str, sure: bool, **outcome: object) -> None:
        if as_json:
            print_json({**outcome, "dice": [die.to_json() for die in self.dice], "sure": sure})
            return
        print("Dice:", ", ".join(die.name + "?" * bool(die.doubts) for die in self.dice))
        print(sentence)
        if not sure:
            print("Not sure: look at the dice yourself, and give them with --dice.")


def given_throw(
    photo: Path | None,
    typed: str | None,
    profile: Path | None,
    most: int | None = None,
    vocabulary: Vocabulary | None = None,
) -> GivenThrow:
    """`vocabulary` is the profile's unless given."""
    if (photo is None) == (typed is None):
        raise UsageError("Give the dice in one way: either --photo FILE or --dice red:2,charm,4.")
    vocabulary = vocabulary or open_vocabulary(profile)
    if photo is None:
        dice = [Reading(**vars(die)) for die in parse_dice(typed or "", vocabulary)]
        cure = "list the dice that were thrown"
    else:
        dice = open_reader(profile).read(photo)
        cure = "photograph just the dice that were thrown"
    # A thing with no face that may be no die either cannot count, but leaves the outcome unsure.
    seen, dice = dice, [die for die in dice if die.face != UNREAD or Doubt.DIE not in die.doubts]
    if not dice:
        raise InputError(f"There are no dice in {photo or '--dice'}: {cure}.")
    if unread := next((die for die in dice if die.face == UNREAD), None):
        raise InputError(
            f"The {unread.name} in {photo} cannot be read: take it out of the picture, "
            "or give the dice with --dice, as in 4,d20:17."
        )
    if most is not None and len(dice) > most:
        doubtful = [die for die in dice if Doubt.DIE in die.doubts]
        if len(dice) - len(doubtful) > most:
            raise InputError(
                f"That is {len(dice)} dice, and this check takes at most {most}: {cure}."
            )
        left_out = sorted(doubtful, key=lambda die: die.confidence)[: len(dice) - most]
        dice = [die for die in dice if die not in left_out]
    return GivenThrow(dice, vocabulary, trimmed=len(dice) < len(seen))
