"""A check: its terms, the dice that it has gathered, and what its game makes of them."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, Self

from pydantic import Field

from rules.charm import is_numbered
from rules.dice import Die, Vocabulary
from table.checks.charms import Charms
from table.checks.ledger import Effects, Posted
from table.commands import CheckCommand, OpenCheck
from table.errors import RefusedError
from table.gathering.pool import Pool
from table.gathering.throw import RecordedDie, Throw
from table.model import Model
from table.views.models import Action, Advice, DieView, Question, Role, Verdict


class Outcome(Model):
    success: bool
    verdict: Verdict
    roles: tuple[Role, ...]
    """One for each die."""
    id: str | None = None
    """With `tallies`, what a roll rule calls it."""
    tallies: dict[str, bool | int] = Field(default_factory=dict)


@dataclass(frozen=True)
class Standing:
    """Where a check stands."""

    stage: Literal["throw", "ask", "decide", "settled"]
    prompt: str | None = None
    chance: Fraction | None = None
    outcome: Outcome | None = None
    """Final at the stage `settled`."""
    effects: Effects = field(default_factory=dict)
    """Those of a final outcome."""
    advice: tuple[Advice, ...] = ()
    questions: tuple[Question, ...] = ()
    actions: tuple[Action, ...] = ()


class Check(Model, ABC):
    """Each game picks its kind of `pool`, and adds its terms and its players' choices."""

    game: str
    id: int = 0
    form: OpenCheck
    character: str | None = None
    title: str
    cost: Effects = Field(default_factory=dict)
    """Paid on opening."""
    charms: Charms
    vocabulary: Vocabulary = Field(default_factory=Vocabulary)
    """Its own copy, so that what is taught later does not change it."""
    pool: Pool
    closed: bool = False
    """Play has moved on, so no decision is waited for."""
    outcome: Outcome | None = None
    held_outcome: Outcome | None = None
    """Its outcome from before a later throw that is being asked about."""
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
    def before_throw(self) -> Standing:
        """While dice are missing."""

    @abstractmethod
    def judge(self) -> Standing:
        """Once the dice are all there, and no doubt about them matters."""

    @abstractmethod
    def explain(self, die: RecordedDie, shown: DieView) -> DieView:
        """Adds what the game makes of a die to its view."""

    def play(self, command: CheckCommand) -> Self:
        """Takes one of the game's own decisions."""
        raise RefusedError("This check has no such choice to make now: see what it asks for.")

    def repeat(self) -> OpenCheck | None:
        """What opens such a check again."""
        return self.form

    def can_count(self, die: Die) -> bool:
        return is_numbered(die)

    def objection(self) -> Question | None:
        """The game's own question about the dice, if it has one."""
        return None

    def tidied(self) -> Self:
        """Drops whatever choices a correction has made impossible."""
        return self

    def with_new_dice(self) -> Self:
        """Drops the choices that were made before these dice came."""
        return self

    def takes_rerolls(self) -> bool:
        """Whether a reroll could still matter."""
        return False

    def reroll_refusal(self, die: RecordedDie) -> str | None:
        """Why the game does not let this die be rerolled."""
        return None

    def question_before_reroll(self, lifted: Sequence[RecordedDie]) -> Question | None:
        return None

    def for_dice_count(self, count: int) -> OpenCheck | None:
        """What corrects the terms to this many dice, if players may do that."""
        return None

    @property
    def character_id(self) -> int | None:
        """None in a game without character sheets, where `character` is only a name."""
        return None

    @property
    def is_decided(self) -> bool:
        """It no longer needs its character's sheet, so it outlasts what is removed from there."""
        return self.closed or self.outcome is not None

    @property
    def dice(self) -> tuple[RecordedDie, ...]:
        return self.pool.dice

    @property
    def logged_outcome(self) -> Outcome | None:
        return self.outcome or self.held_outcome

    @property
    def is_past(self) -> bool:
        """Thrown, and play has moved on. Later settings and sheets are not about it."""
        return self.closed and bool(self.dice)

    @property
    def has_unexplained_symbol(self) -> bool:
        return not all(self.charms.explains(die.die) for die in self.dice)

    def has_dice_of(self, other: "Check") -> bool:
        """Whether both count the same faces, colors and kinds, in the same order."""
        return [die.die for die in self.dice] == [die.die for die in other.dice]

    def meanings(self) -> list[Any]:
        return [self.meaning(position, die.die) for position, die in enumerate(self.dice)]

    def take(self, throw: Throw) -> Self | Question | None:
        """The check with this throw in it, or what must be asked first, or None if it has no
        use for the throw."""
        taken = self.pool.take(throw, self)
        return self.with_pool(taken) if isinstance(taken, Pool) else taken

    def with_pool(self, pool: Pool) -> Self:
        before = {die.id for die in self.dice}
        if all(die.ids & before for die in pool.dice):
            return self.but(pool=pool)
        # Play has come back to a check that is thrown afresh.
        closed = self.closed and any(die.ids & before for die in pool.dice)
        return self.but(pool=pool, closed=closed).with_new_dice()

    def late_notices(self, throw: Throw) -> tuple[str, ...]:
        """Why a plain roll changes nothing here, if it looks like a reroll that came too late."""
        return self.pool.late_notices(throw, self) if self.outcome and not self.closed else ()

    def without_notices(self) -> Self:
        return self.but(pool=self.pool.but(notices=()))

    def with_terms_of(self, other: "Check") -> Self:
        """This check, its dice and choices kept, under the terms that the other was opened with."""
        pool = self.pool.but(**_given(other.pool))
        return self.but(**_given(other)).but(pool=pool)


def _given(model: Model) -> dict[str, Any]:
    return {name: getattr(model, name) for name in model.model_fields_set}
