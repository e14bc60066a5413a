"""What `check` and `odds` have in common: dice, bids and numbers as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated

import typer

from charmtray.output import InputError
from rules.charm import CharmOn
from rules.dice import CHARM, OTHER, UNTAUGHT, Die, Shape, Vocabulary
from rules.liars_dice import MOST_DICE, Bid
from rules.underfoot import Approach


class CharmChoice(StrEnum):
    SIX = "6"
    ONE = "1"

    @property
    def on(self) -> CharmOn:
        return CharmOn(int(self))


CharmOption = Annotated[CharmChoice, typer.Option(help="The number that a die's symbol replaces.")]
DiceOption = Annotated[
    str | None, typer.Option("--dice", metavar="DICE", help="Such as red:2,charm,d20:17.")
]
SizeOption = Annotated[int, typer.Option(help="The character's Size, 1 to 5.")]
KindOption = Annotated[
    Approach, typer.Option(case_sensitive=False, help="Big & Strong, or Small & Quick.")
]
DifficultyOption = Annotated[int, typer.Option(help="1 to 7.")]
CountOption = Annotated[int, typer.Option(help="How many dice are thrown.")]
BidOption = Annotated[str, typer.Option("--bid", metavar="BID", help="5x4 is five 4s.")]

BID = re.compile(r"([0-9]{1,9})\s*[x*\N{MULTIPLICATION SIGN}\s]\s*([1-6]|charm|wild)(?:'?s)?")
AS_PRINTED = {(Shape.D10, "10"): "0", (Shape.PERCENT, "0"): "00"}
"""Faces that people write as the number that they stand for."""


def require_within(option: str, value: int, allowed: range) -> None:
    if value not in allowed:
        choice = f"a number from {allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else allowed[0]
        raise InputError(f"{option} cannot be {value}: give {choice}.")


def parse_dice(text: str, vocabulary: Vocabulary = UNTAUGHT) -> list[Die]:
    faces = {_plain(face): face for face in vocabulary.faces}
    colors = {_plain(color): color for color in vocabulary.colors}
    shapes = _any_of(Shape)
    # People part a color from its face in many ways: red:2, red 2, red=2 or red2.
    colored = rf"(?:({_any_of(colors)})\s*[:=]?\s*)?"
    die = rf"(?:({shapes})\s*[:=\s]\s*)?{colored}({_any_of(faces)}|[0-9]+)(?![^\s,;])"
    dice = []
    for found in re.finditer(rf"{die}|[^\s,;]+", _plain(text)):
        shape, color, face = Shape(found[1] or Shape.D6), found[2], faces.get(found[3], found[3])
        face = AS_PRINTED.get((shape, face), face)
        if face not in vocabulary.faces_of(shape):
            raise InputError(
                f"{found[0]!r} is not a die: write a face ({', '.join(vocabulary.faces_of(shape))})"
                f", after its color ({', '.join(colors)}) if it has one, as in red:2,charm,d20:17."
            )
        dice.append(vocabulary.turned(Die(face, colors.get(color, OTHER), shape=shape), face))
    return dice


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


def parse_bid(text: str) -> Bid:
    match = BID.fullmatch(_plain(text))
    if not match:
        raise InputError(
            f"{text!r} is not a bid: write the count, an x and a face from 1 to 6, as in 5x4."
        )
    require_within("The bid's count", int(match[1]), range(1, MOST_DICE + 1))
    return Bid(int(match[1]), match[2].replace("wild", CHARM))


def _plain(text: str) -> str:
    """As if typed in lower case, even if it was pasted from a file."""
    return unicodedata.normalize("NFKC", text).replace("\N{BYTE ORDER MARK}", "").strip().lower()
