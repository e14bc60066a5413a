"""Underfoot, by James Mullen: fairy folk roll against their own Size."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from rules.charm import CharmOn, charm_number, is_charm, number
from rules.dice import Die

SIZES = range(1, 6)
SKILL_POINTS = 5
FREE_TRICKS = 1
STARTING_CHARM_POINTS = 1


class Approach(StrEnum):
    BIG = "big"
    SMALL = "small"


class Result(StrEnum):
    """What one die does for a check."""

    SUCCESS = "success"
    MISS = "miss"
    CHARM = "charm"


@dataclass(frozen=True)
class Outcome:
    success: bool
    charms: int
    """Each earns a charm point, whatever the outcome."""

    @property
    def charmed_failure(self) -> bool:
        return not self.success and self.charms > 0


def value(die: Die, charm_on: CharmOn) -> int | None:
    """1 to 5, or None for a charm. Where the charm has taken the 1, the 6 stands in for it."""
    if is_charm(die, charm_on):
        return None
    rolled = number(die, charm_on)
    return charm_number(die, charm_on) if rolled == 6 else rolled


def judge(die: Die, charm_on: CharmOn, size: int, approach: Approach) -> Result:
    rolled = value(die, charm_on)
    if rolled is None:
        return Result.CHARM
    succeeds = rolled <= size if approach is Approach.BIG else rolled >= size
    return Result.SUCCESS if succeeds else Result.MISS


def resolve(results: Iterable[Result]) -> Outcome:
    dice = list(results)
    return Outcome(success=Result.SUCCESS in dice, charms=dice.count(Result.CHARM))


def chance(size: int, approach: Approach, count: int) -> Fraction:
    """The chance that at least one of `count` dice succeeds."""
    one_die = Fraction(size if approach is Approach.BIG else 6 - size, 6)
    return 1 - (1 - one_die) ** count


def dice_rolled(skill_points: int = 0, *, bonus_die: bool = False, bought: int = 0) -> int:
    return 1 + skill_points + bonus_die + bought


def trick_cost(bought: int, *, is_ability: bool = False) -> int:
    """Charm points for using a trick and buying dice. The species' ability alone is free."""
    return 0 if is_ability and not bought else 1 + bought


def points_for_skills(tricks: int) -> int:
    return SKILL_POINTS - max(0, tricks - FREE_TRICKS)
