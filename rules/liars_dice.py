"""Liar's Dice: the showdown after a bid is challenged, and who plays on."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import comb

from rules.charm import CharmOn, is_charm, number
from rules.dice import Die

PLAYERS = range(2, 7)
STARTING_DICE = 5
MOST_DICE = PLAYERS[-1] * STARTING_DICE


@dataclass(frozen=True)
class Bid:
    count: int
    face: str

    def stands(self, counted: int) -> bool:
        return counted >= self.count


def counts(die: Die, charm_on: CharmOn, bid: Bid) -> bool:
    """A die counts once if it shows the bid's face or is wild, and also once if both."""
    return is_charm(die, charm_on) or str(number(die, charm_on)) == bid.face


def next_opener(dice_left: Sequence[int], loser: int) -> int:
    """The seat that opens the next round: the loser's, or if they are out the next with dice."""
    seats = [*range(loser, len(dice_left)), *range(loser)]
    return next((seat for seat in seats if dice_left[seat]), loser)


def chance(bid: Bid, charm_on: CharmOn, unseen: int, counted: int = 0) -> Fraction:
    """The chance that the bid stands, when `counted` of the dice in sight count toward it."""
    one_die = Fraction(1 if is_charm(Die(bid.face), charm_on) else 2, 6)
    return sum(
        (
            comb(unseen, hits) * one_die**hits * (1 - one_die) ** (unseen - hits)
            for hits in range(max(0, bid.count - counted), unseen + 1)
        ),
        Fraction(0),
    )
