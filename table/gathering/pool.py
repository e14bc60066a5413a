"""A pool: so many dice, thrown together or topped up. The other ways of gathering build on it."""

from collections.abc import Iterable, Sequence
from typing import Protocol, Self

from rules.dice import Source, Vocabulary
from table.commands import OpenCheck, PoolCommand
from table.errors import RefusedError
from table.gathering.throw import RecordedDie, Throw
from table.limits import MAX_TRAY_DICE
from table.model import Model
from table.views import questions
from table.views.models import Action, DieView, Question
from table.views.wording import dice_count


class CheckLike(Protocol):
    """What gathering asks of the check that it serves. `Check` says what each means."""

    @property
    def id(self) -> int: ...
    @property
    def vocabulary(self) -> Vocabulary: ...
    def reroll_refusal(self, die: RecordedDie) -> str | None: ...
    def takes_rerolls(self) -> bool: ...
    def question_before_reroll(self, lifted: Sequence[RecordedDie]) -> Question | None: ...
    def for_dice_count(self, count: int) -> OpenCheck | None: ...


class Pool(Model):
    least: int
    most: int
    """With `least`, how many dice it takes."""
    dice: tuple[RecordedDie, ...] = ()
    waiting: tuple[Throw, ...] = ()
    """Throws held up by a question, oldest first."""
    rolls: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    """The tray ids of earlier checks' dice, and of what was left out of this one."""
    notices: tuple[str, ...] = ()
    """Such as why a reroll was refused. They last until the next throw or tap."""

    @property
    def is_short(self) -> bool:
        return len(self.dice) < self.least

    @property
    def has_too_many(self) -> bool:
        return len(self.dice) > self.most

    def prompt(self) -> str:
        """While dice are missing."""
        return f"Throw {dice_count(self.least - len(self.dice))}{' more' if self.dice else ''}"

    def actions(self, check: CheckLike) -> tuple[Action, ...]:
        """While dice are missing."""
        return ()

    def explain(
        self, die: RecordedDie, shown: DieView, check: CheckLike, *, is_open: bool
    ) -> DieView:
        return shown

    def about_too_many(self, check: CheckLike) -> Question:
        return questions.about_too_many(self.dice, self.least, self.most)

    def play(self, command: PoolCommand, check: CheckLike) -> Self:
        raise RefusedError("This check has no such choice to make now: see what it asks for.")

    def tidied(self, check: CheckLike) -> Self:
        """After a correction, which may have changed what was allowed."""
        return self

    def late_notices(self, throw: Throw, check: CheckLike) -> tuple[str, ...]:
        """Why a throw that came after the outcome changes nothing, if it looks meant to."""
        return ()

    def may_be_reroll(self, throw: Throw, check: CheckLike) -> bool:
        """Whether a throw that came after play moved on could be a lawful reroll of these dice."""
        return False

    def last_throw(self) -> list[RecordedDie]:
        """The dice of the latest throw that counts."""
        throws = ([die for die in self.dice if die.roll_id == roll] for roll in self.rolls[::-1])
        return next(filter(None, throws), [])

    def may_be_disowned(self) -> bool:
        """Whether it took a judgement to count the latest throw here, and not as someone else's."""
        last = self.last_throw()
        is_later = len(last) < len(self.dice) or all(die.earlier for die in last)
        return bool(last) and last[0].source is not Source.TYPED and is_later

    def disowning(self) -> Self:
        """As before the latest throw. The dice that it lifted are not followed further."""
        last = self.last_throw()
        pool = self.without([die for die in last if die.earlier is None])
        for die in last:
            pool = pool.replacing(die, die.earlier.but(tray_id=None)) if die.earlier else pool
        return pool.but(notices=())

    def take(self, throw: Throw, check: CheckLike) -> Self | Question | None:
        """The pool with this throw in it, or what must be asked first, or None if it has no
        use for the throw."""
        if throw.unclear:
            return questions.about_unclear(throw.unclear)
        if not throw.thrown:
            return self
        if not self.dice and throw.claim and throw.place is None:
            return questions.about_phantoms(throw.thrown) or questions.about_owner(
                throw, throw.claim
            )
        if not self.dice:
            return self.adding(throw.thrown)
        # What a later throw means hangs on how many dice it and the check really hold.
        if question := questions.about_phantoms(self.dice):
            return question
        taken = self._take_later(throw, check)
        return taken and (questions.about_phantoms(throw.thrown) or taken)

    def _take_later(self, throw: Throw, check: CheckLike) -> Self | Question | None:
        if throw.place == "same_throw":
            return self.adding(throw.thrown, same_batch=True)
        if throw.place == "afresh":
            return self.without(self.dice).adding(throw.thrown)
        if throw.place != "instead" and not self.has_too_many:
            return self._take_more(throw, check)
        earlier = self.without_last_batch()
        pool = earlier.adding(throw.thrown)
        if throw.place is None and any(map(throw.may_repeat, earlier.dice)):
            return questions.about_repeats(throw, self.dice, as_well=None)
        still_lying = any(throw.stayed(die) for die in self.dice if die not in pool.dice)
        if still_lying and throw.place is None and len(pool.dice) != self.most:
            return questions.about_later_throw(throw)
        return pool

    def _take_more(self, throw: Throw, check: CheckLike) -> Self | Question | None:
        """A throw after the first."""
        cocked = [
            die
            for die in self.dice
            if die.to_throw_again or (die.is_cocked and not throw.stayed(die))
        ]
        short = self.is_short
        if not cocked:
            return self._topped_up(throw) if short else None
        rest = self.without(cocked)
        mixed_up = any(map(throw.lifted, rest.dice)) and any(map(throw.stayed, cocked))
        expected = (all(die.to_throw_again for die in cocked) and not mixed_up) or (
            all(throw.lifted(die) if die in cocked else throw.stayed(die) for die in self.dice)
            and all(any(new.could_be(die) for die in cocked) for new in throw.thrown)
        )
        fits = len(throw.thrown) <= len(cocked) + max(0, self.least - len(self.dice))
        repeats = len(throw.thrown) > len(cocked) and any(map(throw.may_repeat, rest.dice))
        if repeats and throw.place is None:
            return questions.about_repeats(throw, self.dice, as_well="again" if fits else None)
        if throw.place == "again" or (fits and expected):
            return rest.adding(throw.thrown, same_batch=not short)
        answers = [questions.placing(throw, "The cocked die, thrown again", "again")] * fits
        if short:
            answers.append(
                questions.placing(throw, "More dice; the cocked one stays", "same_throw")
            )
        return questions.about_later_throw(throw, answers)

    def _topped_up(self, throw: Throw) -> Self | Question:
        if any(map(throw.may_repeat, self.dice)):
            return questions.about_repeats(throw, self.dice)
        return self.adding(throw.thrown)

    def losing_sight_by(self, throw: Throw) -> Self:
        """Dice that this throw lifted are not followed further, so a reroll is asked about."""
        dice = (die.but(tray_id=None) if throw.lifted(die) else die for die in self.dice)
        return self.but(dice=tuple(dice))

    @property
    def tray_ids(self) -> set[str]:
        """Of the dice that it counts, and of those that it is known not to."""
        return {*self.ignored, *(die.tray_id for die in self.dice if die.tray_id)}

    @property
    def last_batch(self) -> int:
        return max((die.batch for die in self.dice), default=0)

    def adding(self, dice: Iterable[RecordedDie], *, same_batch: bool = False) -> Self:
        batch = self.last_batch + (not same_batch)
        return self.but(dice=(*self.dice, *(die.but(batch=batch) for die in dice)))

    def without(self, dice: Sequence[RecordedDie]) -> Self:
        ignored = (*self.ignored, *(die.tray_id for die in dice if die.tray_id))
        kept = tuple(die for die in self.dice if die not in dice)
        return self.but(dice=kept, ignored=ignored[-MAX_TRAY_DICE:])

    def without_last_batch(self) -> Self:
        """With room for a throw in its stead, which may take the earlier ones too."""
        pool = self.without([die for die in self.dice if die.batch == self.last_batch])
        return pool if len(pool.dice) < self.most else pool.without(pool.dice)

    def replacing(self, old: RecordedDie, new: RecordedDie) -> Self:
        return self.but(dice=tuple(new if die.id == old.id else die for die in self.dice))
