"""Which number a die's symbol stands in place of."""

from enum import IntEnum

from rules.dice import CHARM


class CharmOn(IntEnum):
    SIX = 6
    ONE = 1


def number(face: str, charm_on: CharmOn) -> int:
    """The face as a plain number from 1 to 6."""
    return int(charm_on) if face == CHARM else int(face)


def is_charm(face: str, charm_on: CharmOn) -> bool:
    """The symbol is a charm, and so is the number that it replaces on other dice."""
    return number(face, charm_on) == charm_on
