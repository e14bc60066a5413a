"""`charmtray check`: the outcome of one check, from a photo or from typed dice."""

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
    require_within,
)
from charmtray.given_throw import GivenThrow, PhotoOption, given_throw
from charmtray.output import InputError, JsonFlag
from charmtray.reading import ProfileOption
from rules import blood_and_bile, liars_dice, underfoot
from rules.charm import is_numbered, number
from rules.dice import Die, Doubt, Trait

app = typer.Typer(name="check", help="Resolve a check from a photo or from typed dice.")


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

    count = sum(throw.meanings(meaning))
    throw.report(
        as_json,
        f"The bid {'stands' if called.stands(count) else 'fails'}. Counted: {count}.",
        throw.is_sure(meaning, sum),
        success=called.stands(count),
        count=count,
    )


def _throw(
    photo: Path | None, typed: str | None, profile: Path | None, most: int | None = None
) -> GivenThrow:
    """For the games that are played with 1 to 6."""
    throw = given_throw(photo, typed, profile, most)
    if odd := next((die for die in throw.dice if not is_numbered(die)), None):
        raise InputError(f"The {odd.name} is no number from 1 to 6 on a d6: leave that die out.")
    return throw
