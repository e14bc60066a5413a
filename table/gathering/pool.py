"""The dice that a check has gathered, and its game's policy on which it takes."""

from collections.abc import Iterable
from typing import Self

from table.gathering.throw import Dice, RecordedDie, Throw
from table.limits import MAX_TRAY_DICE
from table.model import Model


class Policy(Model):
    """With `Check.may_reroll`, all that the interpreter of throws knows of a game."""

    least: int
    most: int
    """With `least`, how many dice the check takes."""
    rerolls: int = 0
    per_die: bool = False
    """Each die has one reroll of its own, and the outcome waits for them. Otherwise the outcome
    stands at once, and a throw of any number of dice uses one of the `rerolls`."""
    together: bool = False
    """A reroll is of all the dice that may be rerolled, and not the player's pick."""
    follow_up: bool = False
    """Its dice so far call for another throw, which `least` and `most` take in. That may be of
    dice that are lifted again, which still count as they were."""
    whole_tray: bool = False
    """What lies in the tray counts, rather than what was thrown, and may come cup by cup."""


class Pool(Model):
    dice: tuple[RecordedDie, ...] = ()
    rolls: tuple[str, ...] = ()
    """The latest throws that it was given."""
    ignored: tuple[str, ...] = ()
    """The tray ids of earlier checks' dice, and of what was left out of this one."""
    banked: tuple[str, ...] = ()
    """The ids of dice that count though they may have left the tray."""
    made: int = 0
    """How many rerolls have been made, where they are not counted die by die."""
    refused: tuple[str, ...] = ()
    """The ids of dice whose reroll was refused, until the next throw or tap."""

    @property
    def tray_ids(self) -> set[str]:
        """Of the dice that it counts, and of those that it is known not to."""
        return {*self.ignored, *(die.tray_id for die in self.dice if die.tray_id)}

    @property
    def unbanked(self) -> list[RecordedDie]:
        return [die for die in self.dice if die.id not in self.banked]

    @property
    def last_batch(self) -> list[RecordedDie]:
        last = max((die.batch for die in self.dice), default=0)
        return [die for die in self.dice if die.batch == last]

    @property
    def last_throw(self) -> list[RecordedDie]:
        """The dice of the latest throw that counts."""
        throws = ([die for die in self.dice if die.roll_id == roll] for roll in self.rolls[::-1])
        return next(filter(None, throws), [])

    def adding(self, dice: Iterable[RecordedDie], *, same_batch: bool = False) -> Self:
        batch = max((die.batch for die in self.dice), default=0) + (not same_batch)
        return self.adding_to(batch, dice)

    def adding_to(self, batch: int, dice: Iterable[RecordedDie]) -> Self:
        return self.but(dice=(*self.dice, *(die.but(batch=batch) for die in dice)))

    def banking(self, dice: Dice) -> Self:
        return self.but(banked=(*self.banked, *(die.id for die in dice)))

    def ignoring(self, dice: Dice) -> Self:
        ignored = (*self.ignored, *(die.tray_id for die in dice if die.tray_id))
        return self.but(ignored=ignored[-MAX_TRAY_DICE:])

    def dropping(self, dice: Dice) -> Self:
        """They may count again if they turn up, as one that a hand was hiding does."""
        ids = {die.id for die in dice}
        return self.but(dice=tuple(die for die in self.dice if die.id not in ids))

    def without(self, dice: Dice) -> Self:
        return self.dropping(dice).ignoring(dice)

    def without_last_batch(self, most: int) -> Self:
        """With room for a throw in its stead, which may take the earlier ones too."""
        pool = self.without(self.last_batch)
        return pool if len(pool.dice) < most else pool.without(pool.dice)

    def without_last_throw(self) -> Self:
        """The dice that the throw lifted come back, and are not followed further."""
        last = self.last_throw
        pool = self.without([die for die in last if die.earlier is None])
        for die in last:
            pool = pool.replacing(die, die.earlier.but(tray_id=None)) if die.earlier else pool
        return pool.but(made=max(0, self.made - any(die.earlier for die in last)))

    def refunding(self, false: RecordedDie) -> Self:
        """A reroll that brought nothing but this false die was never made."""
        others = self.dropping([false]).dice
        rolls = {one.roll_id for die in others for one in (die, die.earlier) if one}
        return self if false.roll_id in rolls else self.but(made=max(0, self.made - 1))

    def replacing(self, old: RecordedDie, new: RecordedDie) -> Self:
        return self.but(dice=tuple(new if die.id == old.id else die for die in self.dice))

    def losing_sight_by(self, throw: Throw) -> Self:
        """Dice that this throw lifted are not followed further, so a reroll is asked about."""
        dice = (die.but(tray_id=None) if throw.lifted(die) else die for die in self.dice)
        return self.but(dice=tuple(dice))
