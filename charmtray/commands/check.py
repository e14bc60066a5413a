"""`charmtray check`: the outcome of one check, from a photo or from typed dice."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from charmtray.dice_options import (
    BidOption,
    CharmChoice,
    CharmOption,
    DiceOption,
    DifficultyOption,
    KindOption,
    SizeOption,
    parse_bid,
    parse_dice,
    require_within,
)
from charmtray.output import InputError, JsonFlag, UsageError, print_json
from charmtray.reading import ProfileOption, open_photo, open_reader, open_vocabulary
from rules import blood_and_bile, liars_dice, underfoot
from rules.charm import is_numbered, number
from rules.dice import UNTAUGHT, Die, Doubt, Reading, Trait, Vocabulary
from rules.doubts import Meaning, doubts_that_matter

PhotoOption = Annotated[
    Path | None,
    typer.Option("--photo", metavar="FILE", readable=False, help="A photo of the dice."),
]

app = typer.Typer(name="check", help="Resolve a check from a photo or from typed dice.")


@dataclass(frozen=True)
class Throw:
    dice: list[Reading]
    vocabulary: Vocabulary = UNTAUGHT
    trimmed: bool = False
    """Whether doubtful objects were left out, to get no more dice than the game allows."""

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


@app.command("underfoot")
def check_underfoot(
    size: SizeOption,
    kind: KindOption,
    photo: PhotoOption = None,
    dice: DiceOption = None,
    charm_on: CharmOption = CharmChoice.SIX,
    profile: ProfileOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Resolve an Underfoot check."""
    require_within("--size", size, underfoot.SIZES)
    throw = _throw(photo, dice, profile)

    def meaning(_: int, die: Die) -> underfoot.Result:
        return underfoot.judge(die, charm_on.on, size, kind)

    outcome = underfoot.resolve(throw.meanings(meaning))
    failure = "Charmed failure" if outcome.charmed_failure else "Failure"
    throw.report(
        as_json,
        f"{'Success' if outcome.success else failure}. Charm points earned: {outcome.charms}.",
        throw.is_sure(meaning, underfoot.resolve),
        success=outcome.success,
        charms=outcome.charms,
    )


@app.command("blood-and-bile")
def check_blood_and_bile(
    trait: Annotated[Trait, typer.Option(case_sensitive=False, help="The trait being checked.")],
    difficulty: DifficultyOption,
    dangerous: Annotated[bool, typer.Option("--dangerous", help="Failing costs a die.")] = False,
    asset_on: Annotated[
        int | None, typer.Option(metavar="POSITION", help="The die that gets +1, from 1.")
    ] = None,
    photo: PhotoOption = None,
    dice: DiceOption = None,
    charm_on: CharmOption = CharmChoice.SIX,
    profile: ProfileOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Resolve a Blood & Bile check from its final dice, after any rerolls."""
    require_within("--difficulty", difficulty, blood_and_bile.DIFFICULTIES)
    throw = _throw(photo, dice, profile, blood_and_bile.MOST_DICE)
    if asset_on is not None:
        require_within("--asset-on", asset_on, range(1, len(throw.dice) + 1))
    stakes = blood_and_bile.Stakes(difficulty, dangerous)

    def meaning(position: int, die: Die) -> int:
        return number(die, charm_on.on) + (position + 1 == asset_on)

    def counts(values: list[int]) -> tuple[int, int]:
        outcome = blood_and_bile.resolve(values, stakes)
        return outcome.successes, len(outcome.lost)

    successes, lost = counts(throw.meanings(meaning))
    # If something to its left is no die, the asset belongs on another.
    misplaced = any(Doubt.DIE in die.doubts for die in throw.dice[: asset_on or 0])
    throw.report(
        as_json,
        f"{'Success' if successes else 'Failure'} at {trait} {difficulty}. "
        f"Successes: {successes}. Dice lost: {lost}.",
        throw.is_sure(meaning, counts) and not misplaced,
        success=successes > 0,
        successes=successes,
        dice_lost=lost,
    )


@app.command("liars-dice")
def check_liars_dice(
    bid: BidOption,
    photo: PhotoOption = None,
    dice: DiceOption = None,
    charm_on: CharmOption = CharmChoice.SIX,
    profile: ProfileOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Say whether a challenged bid stands."""
    called = parse_bid(bid)
    throw = _throw(photo, dice, profile, liars_dice.MOST_DICE)

    def meaning(_: int, die: Die) -> bool:
        return liars_dice.counts(die, charm_on.on, called)

    outcome = liars_dice.resolve(throw.meanings(meaning), called)
    throw.report(
        as_json,
        f"The bid {'stands' if outcome.success else 'fails'}. Counted: {outcome.count}.",
        throw.is_sure(meaning, sum),
        success=outcome.success,
        count=outcome.count,
    )


def _throw(
    photo: Path | None, typed: str | None, profile: Path | None, most: int | None = None
) -> Throw:
    """For the games that are played with 1 to 6."""
    throw = given_throw(photo, typed, profile, most)
    if odd := next((die for die in throw.dice if not is_numbered(die)), None):
        raise InputError(f"The {odd.name} is no number from 1 to 6: leave that die out.")
    return throw


def given_throw(
    photo: Path | None,
    typed: str | None,
    profile: Path | None,
    most: int | None = None,
    vocabulary: Vocabulary | None = None,
) -> Throw:
    """`vocabulary` is the profile's unless given."""
    if (photo is None) == (typed is None):
        raise UsageError("Give the dice in one way: either --photo FILE or --dice red:2,charm,4.")
    vocabulary = vocabulary or open_vocabulary(profile)
    if photo is None:
        dice = [Reading(d.face, d.color, d.kind) for d in parse_dice(typed or "", vocabulary)]
        cure = "list the dice that were thrown"
    else:
        image = open_photo(photo)
        dice, cure = (
            open_reader(profile).read(image),
            "photograph just the dice that were thrown",
        )
    if not dice:
        raise InputError(f"There are no dice in {photo or '--dice'}: {cure}.")
    if most is None or len(dice) <= most:
        return Throw(dice, vocabulary)
    doubtful = [die for die in dice if Doubt.DIE in die.doubts]
    if len(dice) - len(doubtful) > most:
        raise InputError(f"That is {len(dice)} dice, and this check takes at most {most}: {cure}.")
    left_out = sorted(doubtful, key=lambda die: die.confidence)[: len(dice) - most]
    return Throw([die for die in dice if die not in left_out], vocabulary, trimmed=True)
