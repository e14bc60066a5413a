"""One explanation of a throw, with what would follow from it."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from enum import IntEnum

from table.checks.check import Check
from table.commands import Placement
from table.gathering.throw import Dice, Throw


class Fit(IntEnum):
    """How well a meaning fits what the tray saw."""

    REMOTE = 0
    """Never a reason to ask, but offered as an answer."""
    POSSIBLE = 1
    """It cannot be ruled out, nor taken without asking."""
    EVIDENT = 2
    """Taken without asking, unless another is possible."""


@dataclass(frozen=True)
class Meaning:
    place: Placement
    fit: Fit = Fit.POSSIBLE
    check: Check | None = None
    """The check that it changes, as it would then be."""
    old: Dice = ()
    new: Dice = ()
    """With `old`, the check's dice that it is about, and what they became."""
    lawful: bool = True
    throw: Throw | None = None
    """The throw with more known of it, if this is only a step toward its meaning."""
    cancels: bool = False
    """The check cannot end as it stands, so this calls it off."""
    missing: int = 0
    """How many dice are yet to be named as thrown or kept, this one included."""


NOTHING = Meaning("ignore", Fit.EVIDENT)


def distinct(meanings: Iterable[Meaning]) -> list[Meaning]:
    """The likeliest first, and only the likeliest of those that end the same."""

    def unlikeliness(meaning: Meaning) -> tuple[int, bool, int]:
        # Dice that were thrown again seldom show what they showed before.
        before, after = (Counter(die.face for die in dice) for dice in (meaning.old, meaning.new))
        return -meaning.fit, not meaning.lawful, (before & after).total()

    endings: dict[Hashable, Meaning] = {}
    for meaning in sorted(meanings, key=unlikeliness):
        endings.setdefault(_ending(meaning), meaning)
    return list(endings.values())


def _ending(meaning: Meaning) -> Hashable:
    if meaning.check is None:
        return meaning.place, *(die.name for die in meaning.old)
    check = meaning.check
    free = {die.id for die in check.free_dice}
    dice = sorted((die.name, die.doubts, die.id in free) for die in check.dice)
    return check.pool.made, bool(check.pool.refused), *dice
