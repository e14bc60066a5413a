"""Blood & Bile, by Richard Woolcock: a vampire's dice are also their blood."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from rules.dice import COLORS, Trait

BLOOD = 5
"""A character's dice."""
MOST_DICE = 3
"""In one check."""
DIFFICULTIES = range(1, 8)
SIDES = range(1, 7)

TRAIT_OF = {color: trait for color, trait in COLORS.items() if trait}
COLOR_OF: dict[Trait, str] = {trait: color for color, trait in TRAIT_OF.items()}
"""The colors of the rules, and so of the sheets. Real dice of any color may stand for them."""


@dataclass(frozen=True)
class Stakes:
    difficulty: int
    dangerous: bool = False
    extended: bool = False


@dataclass(frozen=True)
class Outcome:
    successes: int
    lost: tuple[int, ...]
    """The final values of the dice that are lost, lowest first."""

    @property
    def success(self) -> bool:
        return self.successes > 0


def with_asset(values: Sequence[int], position: int | None) -> tuple[int, ...]:
    """The final values, with an asset's +1 on the die at `position`, if any."""
    return tuple(value + (index == position) for index, value in enumerate(values))


def resolve(values: Sequence[int], stakes: Stakes) -> Outcome:
    """Judges the final values, after any rerolls and asset."""
    successes = sum(value >= stakes.difficulty for value in values)
    lost = [value for value, times in Counter(values).items() for _ in range(times - 1)]
    if stakes.dangerous and not successes:
        lost.append(min(values))
    return Outcome(successes, tuple(sorted(lost)))


def ways_to_lose(values: Sequence[int], outcome: Outcome) -> list[tuple[int, ...]]:
    """Each set of positions that pays the loss. The player chooses between equal dice."""
    return [
        positions
        for positions in combinations(range(len(values)), len(outcome.lost))
        if tuple(sorted(values[position] for position in positions)) == outcome.lost
    ]


def chance(difficulty: int, count: int, matching: int, *, asset: bool = False) -> Fraction:
    """The chance of success when playing for nothing else."""
    needed = max(1, difficulty - asset)
    return 1 - Fraction(needed - 1, 6) ** (count + matching)


def first_throw_chance(count: int, alike: int) -> Fraction:
    """The chance that a first throw is a double (`alike` 2) or a triple (3)."""
    return _mean(max(Counter(throw).values()) == alike for throw in product(SIDES, repeat=count))


def match_after_best_play(count: int, matching: int, *, asset: bool = False) -> Fraction:
    """The chance of ending on a double or triple when playing only to avoid one."""

    @cache
    def risk(hand: Hand) -> Fraction:
        endings = (_final(hand, position) for position in _asset_positions(hand, asset))
        stop = Fraction(all(len(set(values)) < count for values in endings))
        return min([stop, *(_mean(map(risk, _rerolls(hand, i))) for i in _rerollable(hand))])

    return _mean(map(risk, _first_throws(count, matching)))


class Held(NamedTuple):
    """A die that has been thrown."""

    value: int
    can_reroll: bool


Hand = tuple[Held, ...]


class Move(StrEnum):
    KEEP = "keep"
    REROLL = "reroll"
    ASSET = "asset"


class Prospect(NamedTuple):
    """What to expect from a choice, if the best play follows it."""

    chance: Fraction
    successes: Fraction
    blood: Fraction
    asset: Fraction
    """The chance that the asset gets used."""

    def rank(self, stakes: Stakes) -> tuple[Fraction, ...]:
        """Higher is better: most success, then least blood, then keeping the asset."""
        success = self.successes if stakes.extended else self.chance
        # The last two only make the figures definite where the aims above tie.
        return (success, -self.blood, -self.asset, self.chance, self.successes)


@dataclass(frozen=True)
class Option:
    move: Move
    position: int | None
    prospect: Prospect


def options(hand: Hand, stakes: Stakes, *, asset: bool) -> list[Option]:
    """All that the player may do now, with keeping first."""
    found = [Option(Move.KEEP, None, _ending(_final(hand, None), stakes, False))]
    for position in _rerollable(hand):
        after = [_best(rerolled, stakes, asset) for rerolled in _rerolls(hand, position)]
        found.append(Option(Move.REROLL, position, _average(after)))
    for position in range(len(hand)) if asset else ():
        found.append(Option(Move.ASSET, position, _ending(_final(hand, position), stakes, True)))
    return found


def best_option(choices: Sequence[Option], stakes: Stakes) -> Option:
    """The first of the best, so that nobody is told to reroll for nothing."""
    return max(choices, key=lambda option: option.prospect.rank(stakes)[:3])


@cache
def prospect(count: int, matching: int, stakes: Stakes, *, asset: bool) -> Prospect:
    """Before the throw, for `count` dice of which `matching` have the trait's color."""
    return _average([_best(hand, stakes, asset) for hand in _first_throws(count, matching)])


@cache
def can_improve(hand: Hand, stakes: Stakes, *, asset: bool) -> bool:
    """Whether any rerolls or asset could, with luck, give more success or cost less blood."""

    def worth(values: tuple[int, ...]) -> tuple[int, int]:
        outcome = resolve(values, stakes)
        return (outcome.successes if stakes.extended else outcome.success, -len(outcome.lost))

    standing = worth(_final(hand, None))
    return any(
        worth(with_asset(values, position)) > standing
        for values in product(*(SIDES if die.can_reroll else (die.value,) for die in hand))
        for position in _asset_positions(hand, asset)
    )


@cache
def _best(hand: Hand, stakes: Stakes, asset: bool) -> Prospect:
    prospects = (option.prospect for option in options(hand, stakes, asset=asset))
    return max(prospects, key=lambda found: found.rank(stakes))


@cache
def _ending(values: tuple[int, ...], stakes: Stakes, asset_used: bool) -> Prospect:
    outcome = resolve(values, stakes)
    figures = (outcome.success, outcome.successes, len(outcome.lost), asset_used)
    return Prospect(*map(Fraction, figures))


def _first_throws(count: int, matching: int) -> list[Hand]:
    return [
        tuple(sorted(Held(value, index < matching) for index, value in enumerate(throw)))
        for throw in product(SIDES, repeat=count)
    ]


def _rerollable(hand: Hand) -> list[int]:
    return [position for position, die in enumerate(hand) if die.can_reroll]


def _rerolls(hand: Hand, position: int) -> list[Hand]:
    """The six hands that a reroll can leave, sorted so that equal hands are searched once."""
    others = hand[:position] + hand[position + 1 :]
    return [tuple(sorted((*others, Held(value, False)))) for value in SIDES]


def _asset_positions(hand: Hand, asset: bool) -> list[int | None]:
    return [None, *range(len(hand))] if asset else [None]


def _final(hand: Hand, asset_on: int | None) -> tuple[int, ...]:
    return tuple(sorted(with_asset([die.value for die in hand], asset_on)))


def _mean(figures: Iterable[Fraction | int]) -> Fraction:
    listed = list(figures)
    return Fraction(sum(listed), len(listed))


def _average(prospects: Sequence[Prospect]) -> Prospect:
    by_figure = zip(*prospects, strict=True)
    return Prospect(*map(_mean, by_figure))
