"""Which number a die's symbol stands in place of."""

from enum import IntEnum

from rules.dice import Die, Kind, Shape


class CharmOn(IntEnum):
    """The players' setting, for dice whose kind does not say."""

    SIX = 6
    ONE = 1


def charm_number(die: Die, charm_on: CharmOn) -> int:
    """The number that is the charm on this die."""
    sides = die.kind.sides if die.kind else ()
    return next((side.number for side in sides if side.charm and side.number), int(charm_on))


def with_charm_on(die: Die, on: CharmOn) -> Die:
    """A charm as one that replaces a number: the players' setting, unless its kind says which."""
    if not die.side.charm or die.side.number is not None:
        return die
    kind = Kind.with_symbol(charm_number(die, on), die.face)
    return Die(die.face, die.color, Kind(die.kind.name, kind.sides) if die.kind else kind)


def number(die: Die, charm_on: CharmOn) -> int:
    """The die as a plain number. A face that has none counts as 0."""
    side = die.side
    return side.number or (charm_number(die, charm_on) if side.charm else 0)


def has_number(die: Die) -> bool:
    """False for a face that is nothing but its name."""
    return die.side.charm or die.side.number is not None


def is_numbered(die: Die) -> bool:
    """Whether a game that is played with d6s of 1 to 6 can count it."""
    return die.shape is Shape.D6 and 1 <= number(die, CharmOn.SIX) <= 6


def is_charm(die: Die, charm_on: CharmOn) -> bool:
    """The symbol is a charm, and so is the number that it replaces on other dice."""
    return die.side.charm or number(die, charm_on) == charm_number(die, charm_on)
