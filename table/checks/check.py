"""A check: its terms, the dice that it has gathered, and what its game makes of them."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from pydantic import Field

from rules.charm import is_numbered
from rules.dice import Die, Shape, Vocabulary
from table.checks.asks import Ask
from table.checks.charms import Charms
from table.checks.ledger import Effects, Posted
from table.commands import CheckCommand, OpenCheck
from table.errors import RefusedError
from table.facts import Role
from table.gathering.pool import Policy, Pool
from table.gathering.throw import Dice, RecordedDie
from table.model import Model

Stage = Literal["throw", "ask", "decide", "settled"]
"""Waiting for dice, for an answer, for a player's choice, or for nothing."""


class Outcome(Model):
    success: bool
    roles: tuple[Role, ...]
    """One for each die."""
    id: str | None = None
    """With `tallies`, what a roll rule calls it."""
    tallies: dict[str, bool | int] = Field(default_factory=dict)


@dataclass(frozen=True)
class Standing:
    """Where a check stands."""

    stage: Stage
    outcome: Outcome | None = None
    """Final at the stage `settled`."""
    effects: Effects = field(default_factory=dict)
    """Those of a final outcome."""
    ask: Ask | None = None
    """A settled check may have one too, for which nothing waits."""


class Check(Model, ABC):
    """Each game adds its terms and its players' choices."""

    game: str
    id: int = 0
    order: int = 0
    """Rises as checks are opened, which need not be in the order in which they were set up."""
    group: int | None = None
    """The same for all that the GM called together."""
    form: OpenCheck
    character: str | None = None
    cost: Effects = Field(default_factory=dict)
    """Paid when its dice land."""
    charms: Charms
    vocabulary: Vocabulary = Field(default_factory=Vocabulary)
    """Its own copy, so that what is taught later does not change it."""
    policy: Policy
    pool: Pool = Pool()
    moved_on: bool = False
    """The next roll has been prepared, so no throw is taken for this one's unasked."""
    closed: bool = False
    """Play has left it, so no decision is waited for."""
    outcome: Outcome | None = None
    left_out: tuple[Die, ...] = ()
    """Dice that came with its throws, of shapes that its game does not use."""
    beside: int | None = None
    """An earlier check whose dice all still lay there, and which this throw may be part of."""
    posted: Posted = Posted()

    @abstractmethod
    def meaning(self, position: int, die: Die) -> Hashable:
        """What the game makes of this die, were it the one at this position."""

    @abstractmethod
    def result_of(self, meanings: list[Any]) -> Hashable:
        """All that hangs on dice with these meanings. A doubt is asked if it could change this."""

    @abstractmethod
    def judge(self) -> Standing:
        """Once the dice are all there, and no doubt about them matters."""

    def play(self, command: CheckCommand) -> Self:
        """Takes one of the game's own decisions."""
        raise RefusedError("This check has no such choice to make now: see what it asks for.")

    def can_count(self, die: Die) -> bool:
        return is_numbered(die)

    def objection(self) -> Ask | None:
        """What the game has against the dice, if anything."""
        return None

    def tidied(self) -> Self:
        """Drops whatever choices a correction has made impossible."""
        return self

    def with_new_dice(self) -> Self:
        """Drops the choices that were made before these dice came."""
        return self

    def shifted(self, change: Effects) -> Self:
        """As it would be, had an earlier check done this much more to the sheets."""
        return self

    def may_reroll(self, die: RecordedDie) -> bool:
        """Whether the game lets such a die be rerolled, if a reroll is left."""
        return False

    def has_use_for_rerolls(self) -> bool:
        """Where each die has its own: whether its player could still want one."""
        return False

    def ask_before_reroll(self, lifted: Dice) -> Ask | None:
        """What must be known to say whether these dice may be rerolled."""
        return None

    @property
    def minds_color(self) -> bool:
        """Whether the colors of the dice mean anything to it."""
        return False

    @property
    def is_contest(self) -> bool:
        """Whether it can both succeed and fail."""
        return True

    @property
    def character_id(self) -> int | None:
        """None in a game without character sheets, where `character` is only a name."""
        return None

    @property
    def dice(self) -> tuple[RecordedDie, ...]:
        return self.pool.dice

    @property
    def is_short(self) -> bool:
        return len(self.dice) < self.policy.least

    @property
    def lacks_dice(self) -> bool:
        return self.is_short or any(die.to_throw_again for die in self.dice)

    @property
    def has_too_many(self) -> bool:
        return len(self.dice) > self.policy.most

    @property
    def free_dice(self) -> list[RecordedDie]:
        """Those that may now be thrown again."""
        if not self.policy.per_die:
            is_left = self.pool.made < self.policy.rerolls
            return [die for die in self.dice if is_left and self.may_reroll(die)]
        wanted = bool(self.dice) and not self.has_too_many and self.has_use_for_rerolls()
        unused = [die for die in self.dice if wanted and not die.earlier and self.may_reroll(die)]
        return [die for die in self.dice if die.is_cocked or die in unused]

    @property
    def is_decided(self) -> bool:
        """It no longer needs its character's sheet, so it outlasts what is removed from there."""
        return self.closed or self.outcome is not None

    @property
    def is_past(self) -> bool:
        """Thrown, and play has moved on. Later settings and sheets are not about it."""
        return self.closed and bool(self.dice)

    @property
    def has_unexplained_symbol(self) -> bool:
        return not all(self.charms.explains(die.die) for die in self.dice)

    def takes(self, shape: Shape) -> bool:
        return self.can_count(Die(shape.faces[0], shape=shape))

    def has_dice_of(self, other: "Check") -> bool:
        """Whether both count the same faces, colors and kinds, in the same order."""
        return [die.die for die in self.dice] == [die.die for die in other.dice]

    def meanings(self) -> list[Any]:
        return [self.meaning(position, die.die) for position, die in enumerate(self.dice)]

    def with_pool(self, pool: Pool) -> Self:
        before = {die.id for die in self.dice}
        if all(die.ids & before for die in pool.dice):
            return self.but(pool=pool)
        # Play has come back to a check that is thrown afresh.
        closed = self.closed and any(die.ids & before for die in pool.dice)
        return self.but(pool=pool, closed=closed).with_new_dice()

    def without_refusals(self) -> Self:
        return self.but(pool=self.pool.but(refused=()))

    def with_terms_of(self, other: "Check") -> Self:
        """This check, its dice and choices kept, under the terms that the other was opened with."""
        return self.but(**{name: getattr(other, name) for name in other.model_fields_set})
