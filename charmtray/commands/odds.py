"""`charmtray odds`: exact chances, before any die is thrown."""

from fractions import Fraction
from typing import Annotated

import typer

from charmtray.dice_options import (
    BidOption,
    CharmChoice,
    CharmOption,
    CountOption,
    DiceOption,
    DifficultyOption,
    KindOption,
    SizeOption,
    parse_bid,
    parse_dice,
    require_within,
)
from charmtray.output import InputError, JsonFlag, print_json
from rules import blood_and_bile, liars_dice, underfoot
from rules.charm import is_numbered

MOST_UNDERFOOT_DICE = 100
"""The game sets no limit; this one keeps the fraction printable."""

LABELS = {
    "chance": "Chance of success",
    "double": "A double on the first throw",
    "triple": "A triple on the first throw",
    "match_after_best_play": "Either at the end, playing to avoid them",
}


app = typer.Typer(name="odds", help="Give a check's exact odds.")


@app.command("underfoot")
def underfoot_odds(
    size: SizeOption, kind: KindOption, count: CountOption, as_json: JsonFlag = False
) -> None:
    """The chance of an Underfoot check."""
    require_within("--size", size, underfoot.SIZES)
    require_within("--count", count, range(1, MOST_UNDERFOOT_DICE + 1))
    _print(as_json, chance=underfoot.chance(size, kind, count))


@app.command("blood-and-bile")
def blood_and_bile_odds(
    difficulty: DifficultyOption,
    count: CountOption,
    matching: Annotated[int, typer.Option(help="How many of them have the trait's color.")],
    asset: Annotated[bool, typer.Option("--asset", help="An asset can be used.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """The chance of a Blood & Bile check, and of doubles and triples."""
    require_within("--difficulty", difficulty, blood_and_bile.DIFFICULTIES)
    require_within("--count", count, range(1, blood_and_bile.MOST_DICE + 1))
    require_within("--matching", matching, range(count + 1))
    _print(
        as_json,
        chance=blood_and_bile.chance(difficulty, count, matching, asset=asset),
        double=blood_and_bile.first_throw_chance(count, alike=2),
        triple=blood_and_bile.first_throw_chance(count, alike=3),
        match_after_best_play=blood_and_bile.match_after_best_play(count, matching, asset=asset),
    )


@app.command("liars-dice")
def liars_dice_odds(
    bid: BidOption,
    unseen: Annotated[int, typer.Option(help="How many dice you cannot see.")],
    dice: DiceOption = None,
    charm_on: CharmOption = CharmChoice.SIX,
    as_json: JsonFlag = False,
) -> None:
    """The chance that a bid stands, given the dice that you can see."""
    called, seen = parse_bid(bid), parse_dice(dice or "")
    if not all(map(is_numbered, seen)):
        raise InputError("Liar's Dice is played with d6s: give only those in --dice.")
    require_within("--unseen", unseen, range(liars_dice.MOST_DICE + 1))
    if (in_play := unseen + len(seen)) > liars_dice.MOST_DICE:
        raise InputError(
            f"That makes {in_play} dice in play: give at most {liars_dice.MOST_DICE} "
            "between --dice and --unseen."
        )
    counted = sum(liars_dice.counts(die, charm_on.on, called) for die in seen)
    _print(as_json, chance=liars_dice.chance(called, charm_on.on, unseen, counted))


def _print(as_json: bool, **chances: Fraction) -> None:
    if as_json:
        print_json({name: str(chance) for name, chance in chances.items()})
        return
    for name, chance in chances.items():
        print_chance(LABELS[name], chance)


def print_chance(label: str, chance: Fraction) -> None:
    print(f"{label}: {chance} ({float(chance):.2%})")
