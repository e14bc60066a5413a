"""One step of play in the making: the state as it changes, and the facts that it leaves."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from rules.charm import number
from table.checks import ledger
from table.checks.charms import Charms
from table.checks.check import Check, unexplained_symbol
from table.checks.game import Sheets
from table.commands import OpenCheck
from table.errors import RefusedError
from table.facts import Entry, EntryKind
from table.gathering.throw import RecordedDie, Throw
from table.gathering.tray_memory import RECENT_THROWS, TrayMemory
from table.limits import RECENT_CHECKS
from table.play import earlier_rolls
from table.play.campaign import Campaign
from table.roll import Motion, Roll
from table.views.models import Question
from table.views.wording import listed

MOST_WAITING = 4
"""Throws that can queue behind a question. Later ones are plain rolls."""


class Fact(NamedTuple):
    entry: Entry
    replaces_outcome: bool = False
    """Whether it takes the place of its check's standing outcome."""


class Turn:
    def __init__(self, state: Campaign, tray: TrayMemory) -> None:
        self.state = state
        self.tray = tray
        self.facts: list[Fact] = []
        self.troubles: list[str] = []
        """Consequences that could not be redone, because they were already spent."""

    def change(self, **fields: object) -> None:
        self.state = self.state.but(**fields)

    def new_id(self) -> int:
        self.change(last_id=self.state.last_id + 1)
        return self.state.last_id

    def set_sheets(self, sheets: Sheets) -> None:
        self.change(sheets=self.state.sheets | {sheets.game: sheets})

    def log(
        self,
        text: str,
        kind: EntryKind = "note",
        check: Check | None = None,
        *,
        replaces_outcome: bool = False,
        **details: object,
    ) -> None:
        entry = Entry(kind=kind, session=self.state.session, game=self.state.game, text=text)
        if check:
            entry = entry.but(game=check.game, check=check.id, character=check.character)
        self.facts.append(Fact(entry.but(**details), replaces_outcome))

    def check(self, check_id: int) -> Check:
        if check_id not in self.state.checks:
            raise RefusedError(
                "That check is too far back to change: undo up to it, or adjust the sheet by hand."
            )
        return self.state.checks[check_id]

    def see(self, roll: Roll) -> None:
        self.tray, roll = self.tray.seeing(roll)
        throw = Throw.of(roll)
        check = self.state.open_check
        if check and check.waiting and not check.waiting[0].arrived:
            # It was only asking about what lay in the tray, and this is a newer look at that.
            check = self.update(check.but(waiting=()))
        if not throw.arrived:
            taken = check.take(throw) if check and not check.waiting else None
            if check and isinstance(taken, Question):
                self.give(check, throw)
            elif isinstance(taken, Check) and taken != check:
                self.update(taken)
        elif check and self._wants(check, throw):
            self.give(check, throw)
        else:
            self.log_plain(throw)

    @staticmethod
    def _wants(check: Check, throw: Throw) -> bool:
        return len(check.waiting) < MOST_WAITING if check.waiting else check.take(throw) is not None

    def give(self, check: Check, throw: Throw) -> None:
        throw = earlier_rolls.as_recorded(throw, check, self.state, self.tray)
        self.update(self._queueing(check, throw))

    def _queueing(self, check: Check, throw: Throw) -> Check:
        self.spend(throw.id)
        rolls = (*check.rolls, throw.id)[-RECENT_THROWS:]
        return check.but(waiting=(*check.waiting, throw), rolls=rolls, notices=())

    def _spend_rolls_counted_by(self, check: Check) -> None:
        counted = {die.id for die in check.dice}
        for roll in self.state.plain_rolls(self.tray).values():
            if any(die.id in counted for die in roll.arrived):
                self.spend(roll.id)

    def spend(self, roll_id: str) -> None:
        self.change(spent_rolls=(*self.state.spent_rolls, roll_id)[-2 * RECENT_THROWS :])

    def release(self, check: Check, throws: Sequence[Throw]) -> Check:
        """The check without these waiting throws, which become plain rolls."""
        ids = [throw.id for throw in throws]
        for throw in throws:
            self.log_plain(throw)
            self.keep_plain(throw.but(place=None))
        return check.but(
            waiting=tuple(throw for throw in check.waiting if throw.id not in ids),
            rolls=tuple(roll for roll in check.rolls if roll not in ids),
        )

    def keep_plain(self, throw: Throw) -> None:
        """Makes this the plain roll of its id, for as long as the tray remembers that roll."""
        self.change(spent_rolls=tuple(roll for roll in self.state.spent_rolls if roll != throw.id))
        recent = {roll.id for roll in self.tray.throws}
        corrected = self.state.corrected_rolls | {throw.id: throw}
        self.change(corrected_rolls={key: one for key, one in corrected.items() if key in recent})

    def log_plain(self, throw: Throw) -> None:
        if dice := throw.thrown:
            unsure = ", unsure" if throw.unclear or any(die.doubts for die in dice) else ""
            total = plain_total(dice, self.state.charms)
            text = f"Plain roll of {listed(die.name for die in dice)}: total {total}{unsure}."
            self.log(text, "roll", **_dice_details(dice))

    def open(self, form: OpenCheck, game: str) -> Check:
        self.close_checks()
        known = {tray_id for check in self.state.checks.values() for tray_id in check.tray_ids}
        ignored = tuple(die.tray_id for die in self.tray.lying if die.tray_id in known)
        check = self.state.sheets_of(game).open(form, self.state.charms, None)
        check = check.but(id=self.new_id(), ignored=ignored)
        recent = sorted(self.state.checks.items())[1 - RECENT_CHECKS :]
        self.change(game=game, checks=dict(recent))
        self.log(f"Opened {describe(check)}.", check=check)
        return self.update(check)

    def amended(self, check: Check, form: OpenCheck) -> Check:
        """The check under these terms and today's sheets. A past one keeps what held for it."""
        without_it, _, _ = ledger.post(self.state.sheets_of(check.game), check, {})
        terms = without_it.open(form, self.state.charms, check)
        if check.is_past and terms.character == check.character:
            terms = terms.but(charms=check.charms)
        return check.with_terms_of(terms)

    def refresh_open_check(self, before: Campaign) -> None:
        """A check that stays open follows its character's sheet and the table's settings."""
        check, was_open = self.state.open_check, before.open_check
        changed = (self.state.sheets, self.state.charms) != (before.sheets, before.charms)
        if changed and check and was_open and check.id == was_open.id:
            try:
                self.update(self.amended(check, check.form))
            except RefusedError as error:
                raise RefusedError(
                    f"The open check ({describe(check)}) depends on that: "
                    "finish or cancel it first."
                ) from error

    def leave_checks(self) -> None:
        """For another game or session, which says nothing of what a player would have decided."""
        if (check := self.state.open_check) and check.dice:
            raise RefusedError(
                f"The open check ({describe(check)}) is not settled: finish or cancel it first."
            )
        self.close_checks()

    def close_checks(self) -> None:
        """Play moves on: the open check is settled as it stands, or dropped if never thrown."""
        if check := self.state.open_check:
            unanswered = check.waiting and not _may_be_next_players(check, check.waiting[0])
            check = self.release(check, check.waiting)
            if not check.dice:
                self.cancel(check)
            elif unanswered or self.update(check.but(closed=True)).outcome is None:
                raise RefusedError(
                    f"The open check ({describe(check)}) still needs dice or an answer: "
                    "finish or cancel it first."
                )
        checks = {key: check.but(closed=True) for key, check in self.state.checks.items()}
        self.change(checks=checks)

    def cancel(self, check: Check) -> None:
        sheets, _, troubles = ledger.post(self.state.sheets_of(check.game), check, {})
        self.troubles += troubles
        self.set_sheets(sheets)
        self._hand_on_dice(self.release(check, check.waiting))
        self.change(checks={key: one for key, one in self.state.checks.items() if key != check.id})
        withdrawn = check.outcome is not None
        self.log(f"Cancelled {describe(check)}.", check=check, replaces_outcome=withdrawn)

    def _hand_on_dice(self, check: Check) -> None:
        """A cancelled check's dice become one plain roll, with their rerolls and corrections."""
        rolls = [roll for roll in self.tray.throws if roll.id in check.rolls]
        if check.dice and rolls:
            dice = (die.but(motion=Motion.THROWN, to_throw_again=False) for die in check.dice)
            self.keep_plain(Throw.of(rolls[-1]).but(dice=tuple(dice)))

    def update(self, check: Check) -> Check:
        """Stores a changed check, takes it as far as it can go, and redoes its consequences."""
        before = self.state.checks.get(check.id)
        if unexplained_symbol(check.dice, check.charms):
            check = check.but(charms=self.state.charms)
        check = self._taking_waiting(check.tidied())
        if before and before.outcome and not before.closed:
            check = self._asking_about_late_rerolls(check)
        self._spend_rolls_counted_by(check)
        standing = check.standing()
        settled = standing.stage == "settled"
        check = check.but(outcome=standing.outcome if settled else None)
        if not settled:
            other = self.state.open_check
            if other and other.id != check.id:
                raise RefusedError(
                    f"That would reopen {describe(check)}: finish or cancel the open check first."
                )
            self.change(game=check.game)
        effects = ledger.combined(check.cost, standing.effects)
        sheets, check, troubles = ledger.post(self.state.sheets_of(check.game), check, effects)
        self.troubles += troubles
        self.set_sheets(sheets)
        self.change(checks=self.state.checks | {check.id: check})
        self._log_outcome(check, before)
        return check

    def _asking_about_late_rerolls(self, check: Check) -> Check:
        """A die that was thrown again while the check seemed settled may count after all."""
        late = earlier_rolls.late_throws(check, self.state, self.tray)
        if not late or check.standing().stage != "decide":
            return check
        check = check.losing_sight_by(late[0])
        for throw in late[:MOST_WAITING]:
            check = self._queueing(check, throw.but(place=None))
        return self._taking_waiting(check)

    def _taking_waiting(self, check: Check) -> Check:
        while check.waiting:
            taken = check.take(check.waiting[0])
            if isinstance(taken, Question):
                break
            if taken is None:
                check = self.release(check, check.waiting[:1])
                continue
            rest = check.waiting[1:]
            check = taken.but(waiting=()).tidied()
            settled = check.standing().stage == "settled"
            check = self.release(check, rest) if settled else check.but(waiting=rest)
        return check

    def _log_outcome(self, check: Check, before: Check | None) -> None:
        replaces = before is not None and before.outcome is not None
        if check.outcome is None:
            if replaces:
                self.log(f"Reopened {describe(check)}.", check=check, replaces_outcome=True)
            return
        if before and _told(before) == _told(check):
            return
        verdict = check.outcome.verdict
        dice = listed(die.name for die in check.dice)
        self.log(
            ". ".join(
                [f"{describe(check)}, with {dice}: {verdict.headline}", *verdict.details]
            ).replace("!.", "!")
            + ".",
            "outcome",
            check,
            replaces_outcome=replaces,
            title=check.title,
            verdict=verdict.headline,
            success=check.outcome.success,
            **_dice_details(check.dice),
        )
        self.change(throw_before_outcome=self.tray.throws[-1].id if self.tray.throws else None)


def _may_be_next_players(check: Check, throw: Throw) -> bool:
    """Whether opening the next check says enough about a throw that this one is asking about."""
    question = check.take(throw)
    all_or_none_stayed = len(set(map(throw.stayed, check.dice))) == 1
    asks_whose = isinstance(question, Question) and question.kind in ("reroll", "added")
    return asks_whose and all_or_none_stayed


def describe(check: Check) -> str:
    return f"{check.character}'s {check.title}" if check.character else check.title


def plain_total(dice: Iterable[RecordedDie], charms: Charms) -> int:
    return sum(number(die.face, charms.on(die.color)) for die in dice)


def _told(check: Check) -> tuple[object, ...]:
    return check.outcome, describe(check), [die.die for die in check.dice]


def _dice_details(dice: Sequence[RecordedDie]) -> dict[str, Any]:
    pictured = [die for die in dice if die.picture_id] or dice
    latest = max(reversed(pictured), key=lambda die: (die.earlier is not None, die.batch))
    facts = tuple(die.fact() for die in dice)
    return {"dice": facts, "source": latest.source, "picture_id": latest.picture_id}
