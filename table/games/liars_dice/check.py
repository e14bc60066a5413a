"""The showdown of Liar's Dice, which counts what lies in the tray rather than what was thrown."""

from collections.abc import Hashable, Sequence
from typing import Literal, Self

from rules import liars_dice
from rules.charm import is_charm
from rules.dice import Die
from rules.doubts import variants
from table.checks.check import Check, Outcome, Standing
from table.commands import CheckCommand
from table.errors import RefusedError
from table.games.liars_dice.forms import Bank, CountLying, Open
from table.gathering.throw import RecordedDie, Throw
from table.limits import MAX_DICE, MAX_TRAY_DICE
from table.roll import Motion, Source
from table.views import questions
from table.views.models import Action, DieView, Question, Role, Verdict
from table.views.wording import dice_count


class Showdown(Check):
    game: Literal["liars-dice"] = "liars-dice"
    form: Open
    banked: tuple[str, ...] = ()
    """The ids of dice that count though they may have left the tray."""

    @property
    def bid(self) -> liars_dice.Bid:
        return liars_dice.Bid(self.form.count, self.form.face)

    def meaning(self, position: int, die: Die) -> bool:
        return liars_dice.counts(die.face, self.charms.on(die.color), self.bid)

    def result_of(self, meanings: list[bool]) -> Hashable:
        # A cup is cleared before the next is shown, so a doubt is asked while it may yet matter.
        needed = self.form.count - sum(meanings)
        unseen = self.form.in_play - len(meanings)
        return unseen, min(max(needed, 0), unseen + 1)

    def before_throw(self) -> Standing:
        seen = self.meanings() or [self.meaning(0, Die(face)) for face in self.form.hand]
        unseen = self.form.in_play - len(seen)
        bank = Action(label="Bank this cup", command=Bank(check=self.id), primary=True)
        missing = dice_count(self.form.in_play - len(self.dice))
        if not self.dice:
            prompt = f"Slide in all {missing}, or one cup at a time"
        elif self._in_tray():
            prompt = f"{missing} to go: add them, or bank these and clear the tray"
        else:
            prompt = f"{missing} to go: clear the tray and slide in the next cup"
        return Standing(
            "throw",
            prompt=prompt,
            chance=liars_dice.chance(self.bid, self.charms.for_table, unseen, sum(seen)),
            actions=(bank,) if self._in_tray() else (),
        )

    def judge(self) -> Standing:
        result = liars_dice.resolve(self.meanings(), self.bid)
        verdict = Verdict(
            headline="The bid stands" if result.success else "Liar!",
            tone="success" if result.success else "failure",
            details=(
                f"{self._count_text()} against a bid of {self.form.count}",
                f"The {'bidder' if result.success else 'challenger'} was right",
            ),
        )
        roles = tuple(map(self._role, self.dice))
        return Standing(
            "settled", outcome=Outcome(success=result.success, verdict=verdict, roles=roles)
        )

    def _count_text(self) -> str:
        """Doubts that could not change who was right were not asked, so they widen the count."""
        ways = [
            {self.meaning(0, die) for die in variants(one.die, one.doubts)} for one in self.dice
        ]
        least, most = sum(map(min, ways)), sum(map(max, ways))
        return f"Counted {least}" if least == most else f"Counted {least} to {most}"

    def _role(self, die: RecordedDie) -> Role:
        if is_charm(die.face, self.charms.on(die.color)):
            return "charm"
        return "hit" if self.meaning(0, die.die) else "miss"

    def _in_tray(self) -> list[RecordedDie]:
        return [die for die in self.dice if die.id not in self.banked]

    def _banking(self, dice: Sequence[RecordedDie]) -> Self:
        return self.but(banked=(*self.banked, *(die.id for die in dice)))

    def _dropping(self, dice: Sequence[RecordedDie]) -> Self:
        """They count again if they turn up, as one that a hand was hiding does."""
        return self.without(dice).but(ignored=self.ignored)

    def play(self, command: CheckCommand) -> Self:
        if isinstance(command, CountLying):
            return self._counting_strays(command.count)
        if self.outcome or self.waiting or not self._in_tray():
            raise RefusedError("There is no cup to bank: slide its dice into the tray first.")
        return self._banking(self._in_tray())

    def _strays(self, throw: Throw) -> list[RecordedDie]:
        """Dice that were not seen to arrive: a cup slid in early, or leftovers, or banked dice
        that the tray lost track of."""
        known, arrived = self.tray_ids, throw.arrived
        return [die for die in throw.dice if die not in arrived and die.tray_id not in known]

    def _about_strays(self, strays: Sequence[RecordedDie]) -> Question:
        which, them = f"the {len(strays)} dice that were", "them"
        if len(strays) == 1:
            which, them = f"the {strays[0].name} that was", "it"
        return Question(
            kind="lying",
            text=f"Count {which} already lying in the tray?",
            answers=(
                Action(label=f"Count {them}", command=CountLying(check=self.id, count=True)),
                Action(label=f"Leave {them} out", command=CountLying(check=self.id, count=False)),
            ),
        )

    def _counting_strays(self, count: bool) -> Self:
        strays = self._strays(self.waiting[0]) if self.waiting else []
        if not strays:
            raise RefusedError("The tray is not asking about such dice: see what it asks now.")
        if not count:
            ignored = (*self.ignored, *(die.tray_id for die in strays))
            return self.but(ignored=ignored[-MAX_TRAY_DICE:])
        throw, *later = self.waiting
        dice = (die.but(motion=Motion.THROWN) if die in strays else die for die in throw.dice)
        return self.but(waiting=(throw.but(dice=tuple(dice)), *later))

    def take(self, throw: Throw) -> Self | Question | None:
        strays = self._strays(throw)
        if not throw.arrived:
            if self.has_too_many:
                return self._dropping([die for die in self._in_tray() if throw.lifted(die)])
            return self._about_strays(strays) if strays and len(self.dice) < self.most else self
        cocked = [die for die in self.dice if die.to_throw_again]
        if throw.source is Source.TYPED:
            check = self.without(cocked)
            has_room = len(check.dice) < self.most
            return check.adding(throw.thrown)._banking(throw.thrown) if has_room else None
        if unclear := [die for die in throw.unclear if die.tray_id in self.tray_ids]:
            return questions.about_unclear(unclear)
        cocked += [die for die in self._in_tray() if die.is_cocked and throw.lifted(die)]
        check = self.without(cocked)._unbanking_leftovers(throw)
        gone = [die for die in check._in_tray() if not throw.stayed(die)]
        full = len(self.dice) == self.most and not any(die.to_throw_again for die in self.dice)
        if full and gone and throw.place is None:
            return None  # Only an answer was missing, so this is the next round.
        if strays:
            return self._about_strays(strays)
        if throw.place is None and (question := self._about_missing(throw, check, gone)):
            return question
        return check._recount(throw, gone)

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
            check = self._banking(gone)
        elif throw.place == "afresh":
            check = self._dropping([die for die in self.dice if not throw.stayed(die)])
        elif throw.place == "instead":
            check = self._dropping(gone or self._last_seen())
        else:
            check = self._dropping(gone)
        return check.adding(throw.arrived)

    def too_many(self) -> Question:
        count = len(self.dice)
        answers = list(questions.without_throwing_again(super().too_many()).answers)
        if count <= MAX_DICE:
            amend = self.form.but(in_play=count, amends=self.id)
            answers.insert(0, Action(label=f"There are {count} in play", command=amend))
        return Question(
            kind="too_many",
            text=f"That makes {dice_count(count)}, with {self.most} in play. "
            "Take the extra ones out, or say which is right.",
            answers=tuple(answers),
        )

    def repeat(self) -> Open:
        return self.form.but(hand=())

    def explain(self, die: RecordedDie, shown: DieView) -> DieView:
        wild = is_charm(die.face, self.charms.on(die.color))
        banked = die.id in self.banked and die.source is not Source.TYPED
        return shown.but(
            conversion=f"{die.face} is wild" if wild else None,
            notes=(*shown.notes, "Banked") if banked else shown.notes,
        )
