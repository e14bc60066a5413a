"""`charmtray check`: the outcome of one check, from a photo or from typed dice."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NamedTuple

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
from charmtray.reading import ProfileOption, open_photo, open_reader
from rules import blood_and_bile, liars_dice, underfoot
from rules.blood_and_bile import Trait
from rules.charm import number
from rules.dice import Die, Doubt
from rules.doubts import Meaning, doubts_that_matter

PhotoOption = Annotated[
    Path | None,
    typer.Option("--photo", metavar="FILE", readable=False, help="A photo of the dice."),
]

app = typer.Typer(name="check", help="Resolve a check from a photo or from typed dice.")


class Given(NamedTuple):
    die: Die
    doubts: tuple[Doubt, ...]
    confidence: float
    record: dict[str, object]
    """The DIE that `--json` prints."""


@dataclass(frozen=True)
class Throw:
    dice: list[Given]
    trimmed: bool = False
    """Whether doubtful objects were left out, to get no more dice than the game allows."""

    def is_sure(
        self, meaning: Callable[[int, Die], Meaning], outcome: Callable[[list[Meaning]], Hashable]
    ) -> bool:
        def if_any(meanings: list[Meaning]) -> Hashable:
            return outcome(meanings) if meanings else None

        readings = [(given.die, given.doubts) for given in self.dice]
        return not self.trimmed and not doubts_that_matter(readings, meaning, if_any)

    def meanings(self, meaning: Callable[[int, Die], Meaning]) -> list[Meaning]:
        return [meaning(position, given.die) for position, given in enumerate(self.dice)]

    def report(self, as_json: bool, sentence: str, sure: bool, **outcome: object) -> None:
        if as_json:
            print_json({**outcome, "dice": [given.record for given in self.dice], "sure": sure})
            return
        print("Dice:", ", ".join(given.die.name + "?" * bool(given.doubts) for given in self.dice))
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
        return underfoot.judge(die.face, charm_on.on, size, kind)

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
        return number(die.face, charm_on.on) + (position + 1 == asset_on)

    def counts(values: list[int]) -> tuple[int, int]:
        outcome = blood_and_bile.resolve(values, stakes)
        return outcome.successes, len(outcome.lost)

    successes, lost = counts(throw.meanings(meaning))
    # If something to its left is no die, the asset belongs on another.
    misplaced = any(Doubt.DIE in given.doubts for given in throw.dice[: asset_on or 0])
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
        return liars_dice.counts(die.face, charm_on.on, called)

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
    if photo is not None and typed is None:
        dice, cure = _read(photo, profile), "photograph just the dice that were thrown"
    elif typed is not None and photo is None:
        dice, cure = list(map(_typed, parse_dice(typed))), "list the dice that were thrown"
    else:
        raise UsageError("Give the dice in one way: either --photo FILE or --dice red:2,charm,4.")
    if not dice:
        raise InputError(f"There are no dice in {photo or '--dice'}: {cure}.")
    if most is None or len(dice) <= most:
        return Throw(dice)
    doubtful = [given for given in dice if Doubt.DIE in given.doubts]
    if len(dice) - len(doubtful) > most:
        raise InputError(f"That is {len(dice)} dice, and this check takes at most {most}: {cure}.")
    left_out = sorted(doubtful, key=lambda given: given.confidence)[: len(dice) - most]
    return Throw([given for given in dice if given not in left_out], trimmed=True)


def _read(photo: Path, profile: Path | None) -> list[Given]:
    image = open_photo(photo)
    return [
        Given(Die(seen.face, seen.color), seen.doubts, seen.confidence, seen.to_json())
        for seen in open_reader(profile).read(image)
    ]


def _typed(die: Die) -> Given:
    certain: dict[str, object] = {"confidence": 1.0, "sure": True, "doubts": []}
    return Given(die, (), 1.0, {"box": None, "face": die.face, "color": die.color, **certain})
