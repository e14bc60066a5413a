"""What the checks of all games share: gathering dice, and asking until they are beyond doubt."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal, Self

from pydantic import Field

from rules.charm import CharmOn
from rules.dice import Die, Doubt, Face
from rules.doubts import doubts_that_matter
from table.checks.charms import Charms
from table.commands import CheckCommand, OpenCheck
from table.gathering.throw import RecordedDie, Throw, names
from table.limits import MAX_TRAY_DICE
from table.model import Model
from table.views import questions
from table.views.models import Action, Advice, DieView, Question, Role, Verdict
from table.views.wording import dice_count

Effects = dict[str, int]
"""Changes to the sheets' numbers, by account."""


class Outcome(Model):
    success: bool
    verdict: Verdict
    roles: tuple[Role, ...]
    """One for each die."""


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
    """Each game adds its terms, copied from the sheets, and its players' choices."""

    game: str
    id: int = 0
    form: OpenCheck
    character: str | None = None
    title: str
    least: int
    most: int
    """With `least`, how many dice it takes."""
    cost: Effects = Field(default_factory=dict)
    """Paid on opening."""
    charms: Charms

    dice: tuple[RecordedDie, ...] = ()
    waiting: tuple[Throw, ...] = ()
    """Throws held up by a question, oldest first."""
    rolls: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    """The tray ids of earlier checks' dice, and of what was left out of this one."""
    notices: tuple[str, ...] = ()
    closed: bool = False
    """Play has moved on, so no decision is waited for."""

    outcome: Outcome | None = None
    applied: Effects = Field(default_factory=dict)
    """The cost and effects that the sheets have been given."""
    waived: Effects = Field(default_factory=dict)
    """The part of `applied` that the sheets had no room for."""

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
    def play(self, command: CheckCommand) -> Self:
        """Takes one of the game's own decisions."""

    @abstractmethod
    def explain(self, die: RecordedDie, shown: DieView) -> DieView:
        """Adds what the game makes of a die to its view."""

    def repeat(self) -> OpenCheck:
        return self.form

    def objection(self) -> Question | None:
        """The game's own question about the dice, if it has one."""
        return None

    def tidied(self) -> Self:
        """Drops whatever choices a correction has made impossible."""
        return self

    def late_notices(self, throw: Throw) -> tuple[str, ...]:
        """Why a throw that came after the outcome changes nothing, if it looks meant to."""
        return ()

    def with_terms_of(self, other: "Check") -> Self:
        """This check, its dice and choices kept, under the terms that the other was opened with."""
        return self.but(**{name: getattr(other, name) for name in other.model_fields_set})

    def standing(self) -> Standing:
        if self.waiting and isinstance(held := self.take(self.waiting[0]), Question):
            return Standing("ask", questions=(held,))
        if question := self._question():
            return Standing("ask", questions=(question,))
        if again := [die for die in self.dice if die.to_throw_again]:
            return Standing("throw", prompt=f"Throw {names(again)} again")
        if len(self.dice) < self.least:
            standing = self.before_throw()
            return replace(standing, prompt=standing.prompt or self._ask_for_dice())
        return self.judge()

    def _ask_for_dice(self) -> str:
        missing = self.least - len(self.dice)
        return f"Throw {dice_count(missing)}{' more' if self.dice else ''}"

    def _question(self) -> Question | None:
        if self.has_too_many:
            return _about_phantoms(self.dice) or self.too_many()
        readings = [(die.die, () if die.to_throw_again else die.doubts) for die in self.dice]
        doubts = [
            (self.dice[position], doubt)
            for position, doubt in doubts_that_matter(readings, self.meaning, self.result_of)
        ]
        if any(doubt is not Doubt.COLOR for _, doubt in doubts):
            return questions.about_doubts(doubts)
        if objection := self.objection():
            about = (die for die in self.dice if die.id in objection.dice)
            return _about_phantoms(about) or objection
        if doubts:
            return questions.about_doubts(doubts)
        return questions.about_charm(blocking=True) if self._charm_matters() else None

    def too_many(self) -> Question:
        return questions.about_too_many(self.dice, self.least, self.most)

    def _charm_matters(self) -> bool:
        if not unexplained_symbol(self.dice, self.charms):
            return False
        either = (self.but(charms=self.charms.but(table=on)) for on in CharmOn)
        return len({check.result_of(check.meanings()) for check in either}) > 1

    def meanings(self) -> list[Any]:
        return [self.meaning(position, die.die) for position, die in enumerate(self.dice)]

    @property
    def is_past(self) -> bool:
        """Thrown, and play has moved on. Later settings and sheets are not about it."""
        return self.closed and bool(self.dice)

    @property
    def has_too_many(self) -> bool:
        return len(self.dice) > self.most

    def take(self, throw: Throw) -> Self | Question | None:
        """The check with this throw in it, or what must be asked first, or None if it has no
        use for the throw."""
        if throw.unclear:
            return questions.about_unclear(throw.unclear)
        if not throw.thrown:
            return self
        if not self.dice:
            return self.adding(throw.thrown)
        # What a later throw means hangs on how many dice it and the check really hold.
        if question := _about_phantoms(self.dice):
            return question
        taken = self._take_later(throw)
        return taken and (_about_phantoms(throw.thrown) or taken)

    def _take_later(self, throw: Throw) -> Self | Question | None:
        if throw.place == "same_throw":
            return self.adding(throw.thrown, same_batch=True)
        if throw.place == "afresh":
            return self.without(self.dice).adding(throw.thrown)
        if throw.place != "instead" and not self.has_too_many:
            return self.take_more(throw)
        earlier = self.without_last_batch()
        check = earlier.adding(throw.thrown)
        if throw.place is None and any(map(throw.may_repeat, earlier.dice)):
            return questions.about_repeats(throw, self.dice, as_well=None)
        still_lying = any(throw.stayed(die) for die in self.dice if die not in check.dice)
        if still_lying and throw.place is None and len(check.dice) != self.most:
            return questions.about_later_throw(throw)
        return check

    def take_more(self, throw: Throw) -> Self | Question | None:
        """A throw after the first."""
        cocked = [
            die
            for die in self.dice
            if die.to_throw_again or (die.is_cocked and not throw.stayed(die))
        ]
        short = len(self.dice) < self.least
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
        return self.but(
            dice=(*self.dice, *(die.but(batch=batch) for die in dice)),
            # Play has come back to a check that is thrown afresh.
            closed=self.closed and bool(self.dice),
        )

    def without(self, dice: Sequence[RecordedDie]) -> Self:
        ignored = (*self.ignored, *(die.tray_id for die in dice if die.tray_id))
        kept = tuple(die for die in self.dice if die not in dice)
        return self.but(dice=kept, ignored=ignored[-MAX_TRAY_DICE:])

    def without_last_batch(self) -> Self:
        """With room for a throw in its stead, which may take the earlier ones too."""
        check = self.without([die for die in self.dice if die.batch == self.last_batch])
        return check if len(check.dice) < self.most else check.without(check.dice)

    def replacing(self, old: RecordedDie, new: RecordedDie) -> Self:
        return self.but(dice=tuple(new if die.id == old.id else die for die in self.dice))


def _about_phantoms(dice: Iterable[RecordedDie]) -> Question | None:
    """There is no sense in objecting to a die that may be none."""
    phantoms = [(die, Doubt.DIE) for die in dice if die.may_be_no_die]
    return questions.about_doubts(phantoms) if phantoms else None


def unexplained_symbol(dice: Iterable[RecordedDie], charms: Charms) -> bool:
    """Whether a die shows a symbol, and nobody has said which number that replaces."""
    return any(die.face is Face.CHARM and charms.chosen(die.color) is None for die in dice)
