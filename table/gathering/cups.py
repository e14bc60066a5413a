"""Cups: what lies in the tray counts, rather than what was thrown, and may come cup by cup."""

from collections.abc import Sequence
from typing import Self

from rules.dice import Motion, Source
from table.commands import BankCup, CountLying, PoolCommand
from table.errors import RefusedError
from table.gathering.pool import CheckLike, Pool
from table.gathering.throw import RecordedDie, Throw
from table.limits import MAX_TRAY_DICE
from table.views import questions
from table.views.models import Action, DieView, Question
from table.views.wording import dice_count


class Cups(Pool):
    banked: tuple[str, ...] = ()
    """The ids of dice that count though they may have left the tray."""

    def prompt(self) -> str:
        missing = dice_count(self.most - len(self.dice))
        if not self.dice:
            return f"Slide in all {missing}, or one cup at a time"
        if self._in_tray():
            return f"{missing} to go: add them, or bank these and clear the tray"
        return f"{missing} to go: clear the tray and slide in the next cup"

    def actions(self, check: CheckLike) -> tuple[Action, ...]:
        bank = Action(label="Bank this cup", command=BankCup(check=check.id), primary=True)
        return (bank,) if self._in_tray() else ()

    def explain(
        self, die: RecordedDie, shown: DieView, check: CheckLike, *, is_open: bool
    ) -> DieView:
        banked = die.id in self.banked and die.source is not Source.TYPED
        return shown.but(notes=(*shown.notes, "Banked")) if banked else shown

    def about_too_many(self, check: CheckLike) -> Question:
        count = len(self.dice)
        answers = list(questions.without_throwing_again(super().about_too_many(check)).answers)
        if amend := check.for_dice_count(count):
            answers.insert(0, Action(label=f"There are {count} in play", command=amend))
        return Question(
            kind="too_many",
            text=f"That makes {dice_count(count)}, with {self.most} in play. "
            "Take the extra ones out, or say which is right.",
            answers=tuple(answers),
        )

    def may_be_disowned(self) -> bool:
        return False

    def _in_tray(self) -> list[RecordedDie]:
        return [die for die in self.dice if die.id not in self.banked]

    def _banking(self, dice: Sequence[RecordedDie]) -> Self:
        return self.but(banked=(*self.banked, *(die.id for die in dice)))

    def _dropping(self, dice: Sequence[RecordedDie]) -> Self:
        """They count again if they turn up, as one that a hand was hiding does."""
        return self.without(dice).but(ignored=self.ignored)

    def play(self, command: PoolCommand, check: CheckLike) -> Self:
        if isinstance(command, CountLying):
            return self._counting_strays(command.count)
        if not isinstance(command, BankCup) or self.waiting or not self._in_tray():
            raise RefusedError("There is no cup to bank: slide its dice into the tray first.")
        return self._banking(self._in_tray())

    def _strays(self, throw: Throw) -> list[RecordedDie]:
        """Dice that were not seen to arrive: a cup slid in early, or leftovers, or banked dice
        that the tray lost track of."""
        known, arrived = self.tray_ids, throw.arrived
        return [die for die in throw.dice if die not in arrived and die.tray_id not in known]

    def _about_strays(self, strays: Sequence[RecordedDie], check: CheckLike) -> Question:
        which, them = f"the {len(strays)} dice that were", "them"
        if len(strays) == 1:
            which, them = f"the {strays[0].name} that was", "it"
        return Question(
            kind="lying",
            text=f"Count {which} already lying in the tray?",
            answers=(
                Action(label=f"Count {them}", command=CountLying(check=check.id, count=True)),
                Action(label=f"Leave {them} out", command=CountLying(check=check.id, count=False)),
            ),
        )

    def _counting_strays(self, count: bool) -> Self:
        strays = self._strays(self.waiting[0]) if self.waiting else []
        if not strays:
            raise RefusedError("The tray is not asking about such dice: see what it asks now.")
        if not count:
            ignored = (*self.ignored, *(die.tray_id for die in strays if die.tray_id))
            return self.but(ignored=ignored[-MAX_TRAY_DICE:])
        throw, *later = self.waiting
        dice = (die.but(motion=Motion.THROWN) if die in strays else die for die in throw.dice)
        return self.but(waiting=(throw.but(dice=tuple(dice)), *later))

    def take(self, throw: Throw, check: CheckLike) -> Self | Question | None:
        strays = self._strays(throw)
        if not throw.arrived:
            if self.has_too_many:
                return self._dropping([die for die in self._in_tray() if throw.lifted(die)])
            return (
                self._about_strays(strays, check) if strays and len(self.dice) < self.most else self
            )
        cocked = [die for die in self.dice if die.to_throw_again]
        if throw.source is Source.TYPED:
            cups = self.without(cocked)
            has_room = len(cups.dice) < self.most
            return cups.adding(throw.thrown)._banking(throw.thrown) if has_room else None
        if unclear := [die for die in throw.unclear if die.tray_id in self.tray_ids]:
            return questions.about_unclear(unclear)
        cocked += [die for die in self._in_tray() if die.is_cocked and throw.lifted(die)]
        cups = self.without(cocked)._unbanking_leftovers(throw)
        gone = [die for die in cups._in_tray() if not throw.stayed(die)]
        full = len(self.dice) == self.most and not any(die.to_throw_again for die in self.dice)
        if full and gone and throw.place is None:
            return None  # Only an answer was missing, so this is the next round.
        if strays:
            return self._about_strays(strays, check)
        if throw.place is None and (question := self._about_missing(throw, cups, gone)):
            return question
        return cups._recount(throw, gone)

    def _unbanking_leftovers(self, throw: Throw) -> Self:
        """A cup that was banked but not cleared lies in the tray like any other. Were one of its
        dice jostled and taken for a new one, it would otherwise count twice."""
        batches = {die.batch for die in self.dice if throw.stayed(die)}
        return self.but(
            banked=tuple(
                die.id for die in self.dice if die.id in self.banked and die.batch not in batches
            )
        )

    def _about_missing(
        self, throw: Throw, kept: Self, gone: Sequence[RecordedDie]
    ) -> Question | None:
        """What to ask before dice that this throw does not show as lying are kept or dropped."""
        last = kept._last_seen()
        # A banked cup is cleared before the next, but the camera and a photo can share one.
        shared = any(throw.may_repeat(die) and die.source is not throw.source for die in last)
        if shared or any(map(throw.may_repeat, gone)):
            return questions.about_repeats(throw, kept.dice)
        certain = [die for die in (*kept.dice, *throw.arrived) if not die.may_be_no_die]
        meant_to_count = len(self.dice) == self.most or any(die.id in self.banked for die in gone)
        if not gone or (len(certain) > self.most and not meant_to_count):
            return None
        them = "them" if len(gone) > 1 else "it"
        return questions.about_throw(
            "cleared",
            f"{dice_count(len(gone))} left the tray. Keep counting {them}?",
            throw,
            [
                questions.placing(throw, f"Yes, bank {them}", "same_throw"),
                questions.placing(throw, "No, count only the tray", "instead"),
            ],
        )

    def _last_seen(self) -> list[RecordedDie]:
        seen = [die for die in self.dice if die.source is not Source.TYPED]
        return [die for die in seen if die.batch == seen[-1].batch]

    def _recount(self, throw: Throw, gone: Sequence[RecordedDie]) -> Self:
        if throw.place == "same_throw":
            cups = self._banking(gone)
        elif throw.place == "afresh":
            cups = self._dropping([die for die in self.dice if not throw.stayed(die)])
        elif throw.place == "instead":
            cups = self._dropping(gone or self._last_seen())
        else:
            cups = self._dropping(gone)
        return cups.adding(throw.arrived)
