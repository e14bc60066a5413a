"""One step of play in the making: the state as it changes, and what it adds to the log."""

from collections.abc import Sequence
from dataclasses import replace

from rules.charm import CharmOn
from rules.dice import Die, Doubt, Motion, Roll
from table.checks import ledger
from table.checks.check import Check
from table.checks.game import Sheets
from table.checks.judging import standing_of
from table.checks.ledger import Effects
from table.commands import OpenCheck
from table.errors import RefusedError
from table.facts import Entry, EntryKind
from table.gathering.throw import Throw
from table.gathering.tray_memory import RECENT_THROWS, TrayMemory
from table.limits import RECENT_CHECKS
from table.play import earlier_rolls, log_entries, ownership, plain_rolls, selected_check
from table.play.campaign import Campaign
from table.play.log_entries import NewEntry
from table.views import sentences
from table.views.models import Question
from table.views.sentences import describe

MOST_WAITING = 4
"""Throws that can queue behind a question. Later ones are plain rolls."""


class Turn:
    def __init__(self, state: Campaign, tray: TrayMemory) -> None:
        self.state = state
        self.tray = tray
        self.new_entries: list[NewEntry] = []
        self.troubles: list[str] = []
        """Consequences that could not be redone, because they were already spent."""
        self._unclaimed: list[Throw] = []
        """Throws that a check let go of, and that the game's selected check may take."""

    def new_id(self) -> int:
        self.state = self.state.but(last_id=self.state.last_id + 1)
        return self.state.last_id

    def set_sheets(self, sheets: Sheets) -> None:
        self.state = self.state.but(sheets=self.state.sheets | {sheets.game: sheets})

    def entry(self, text: str, check: Check | None = None, kind: EntryKind = "note") -> Entry:
        return log_entries.entry_of(self.state, text, check, kind)

    def record(self, entry: Entry, *, replaces_outcome: bool = False) -> None:
        self.new_entries.append(NewEntry(entry, replaces_outcome))

    def log(self, text: str, check: Check | None = None) -> None:
        self.record(self.entry(text, check))

    def check(self, check_id: int) -> Check:
        if check_id not in self.state.checks:
            raise RefusedError(
                "That check is too far back to change: undo up to it, or adjust the sheet by hand."
            )
        return self.state.checks[check_id]

    def see(self, roll: Roll) -> None:
        for die in roll.thrown:
            if Doubt.FACE not in die.doubts:
                self.adopt_symbol(die)
        following = self.state.charms.following
        dice = tuple(replace(die, kind=following(die.kind)) for die in roll.dice)
        self.tray, roll = self.tray.seeing(replace(roll, dice=dice))
        throw = Throw.of(roll)
        check = self.state.open_check
        if check and check.pool.waiting and not check.pool.waiting[0].arrived:
            # It was only asking about what lay in the tray, and this is a newer look at that.
            check = self.update(_holding(check, ()))
        if not throw.arrived:
            taken = check.take(throw) if check and not check.pool.waiting else None
            if check and isinstance(taken, Question):
                self.give(check, throw)
            elif isinstance(taken, Check) and taken != check:
                self.update(taken)
        else:
            self._place(throw)

    def _place(self, throw: Throw) -> None:
        check = self.state.open_check
        # While two checks are up for the next throw, it belongs to neither.
        contested = self.state.dispute is not None and self.state.dispute.displaces
        if check and not contested and _wants(check, throw):
            self.give(check, ownership.with_claim(throw, check, self.state))
        elif not selected_check.offer(self, throw):
            self.log_plain(throw)
            for last in self.state.game_checks[:1]:
                for notice in last.late_notices(throw):
                    self.log(sentences.refused_reroll(notice), last)

    def adopt_symbol(self, die: Die) -> None:
        """A table that has no setting yet takes it from its first symbol, since on such dice the
        printed 1 and 6 count differently too."""
        side, check = die.side, self.state.open_check
        settings = check.charms if check else self.state.charms
        if side.charm and side.number in tuple(CharmOn) and settings.chosen(die.color) is None:
            charms = self.state.charms.but(table=CharmOn(side.number))
            self.state = self.state.but(charms=charms)
            if check:
                checks = self.state.checks | {check.id: check.but(charms=charms)}
                self.state = self.state.but(checks=checks)

    def give(self, check: Check, throw: Throw) -> None:
        throw = earlier_rolls.as_recorded(throw, check, self.state, self.tray)
        self.update(self._queueing(check, throw))

    def _queueing(self, check: Check, throw: Throw) -> Check:
        self.spend(throw.id)
        pool = check.pool
        rolls = (*pool.rolls, throw.id)[-RECENT_THROWS:]
        return check.but(pool=pool.but(waiting=(*pool.waiting, throw), rolls=rolls, notices=()))

    def _spend_rolls_counted_by(self, check: Check) -> None:
        counted = {die.id for die in check.dice}
        for roll in self.state.plain_rolls(self.tray).values():
            if any(die.id in counted for die in roll.arrived):
                self.spend(roll.id)

    def spend(self, roll_id: str) -> None:
        self.state = self.state.but(
            spent_rolls=(*self.state.spent_rolls, roll_id)[-2 * RECENT_THROWS :]
        )

    def release(self, check: Check, throws: Sequence[Throw]) -> Check:
        """The check without these waiting throws, which become plain rolls."""
        ids = [throw.id for throw in throws]
        for throw in throws:
            if check.dice and self._stays_selected(check.game):
                self._unclaimed.append(throw.but(place=None))
            else:
                self.log_plain(throw)
            self.keep_plain(throw.but(place=None, claim=None))
        waiting = tuple(throw for throw in check.pool.waiting if throw.id not in ids)
        rolls = tuple(roll for roll in check.pool.rolls if roll not in ids)
        return check.but(pool=check.pool.but(waiting=waiting, rolls=rolls))

    def _stays_selected(self, game: str) -> bool:
        return self.state.sheets_of(game).selected_check() is not None

    def keep_plain(self, throw: Throw) -> None:
        """Makes this the plain roll of its id, for as long as the tray remembers that roll."""
        self.state = self.state.but(
            spent_rolls=tuple(roll for roll in self.state.spent_rolls if roll != throw.id)
        )
        recent = {roll.id for roll in self.tray.throws}
        corrected = self.state.corrected_rolls | {throw.id: throw}
        self.state = self.state.but(
            corrected_rolls={key: one for key, one in corrected.items() if key in recent}
        )

    def log_plain(self, throw: Throw, instead_of: Throw | None = None) -> None:
        if new := log_entries.of_plain_roll(self.state, throw, instead_of):
            self.new_entries.append(new)

    def log_changed_rolls(self, before: Campaign) -> None:
        logged = {die.id for new in self.new_entries for die in new.entry.dice}
        for was, now in plain_rolls.changed(before, self.state, self.tray):
            if not any(die.id in logged for die in now.thrown):
                self.log_plain(now, instead_of=was)

    def open(self, form: OpenCheck, game: str, *, quietly: bool = False) -> Check:
        self.close_checks()
        known = {one for check in self.state.checks.values() for one in check.pool.tray_ids}
        ignored = tuple(die.tray_id for die in self.tray.lying if die.tray_id in known)
        check = self.state.sheets_of(game).open(form, self.state.context, None)
        check = check.but(id=self.new_id(), pool=check.pool.but(ignored=ignored))
        recent = sorted(self.state.checks.items())[1 - RECENT_CHECKS :]
        self.state = self.state.but(game=game, checks=dict(recent))
        if not quietly:
            self.log(f"Opened {describe(check)}.", check=check)
        return self.update(check)

    def amended(self, check: Check, form: OpenCheck) -> Check:
        """The check under these terms and today's sheets. A past one keeps what held for it."""
        without_it, _, _ = _post(self.state.sheets_of(check.game), check, {})
        terms = without_it.open(form, self.state.context, check)
        if check.is_past and terms.character_id == check.character_id:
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
            unanswered = check.pool.waiting and not _may_be_next_players(
                check, check.pool.waiting[0]
            )
            check = self.release(check, check.pool.waiting)
            if not check.dice:
                self.cancel(check)
            elif unanswered or self.update(check.but(closed=True)).outcome is None:
                raise RefusedError(
                    f"The open check ({describe(check)}) still needs dice or an answer: "
                    "finish or cancel it first."
                )
        checks = {key: check.but(closed=True) for key, check in self.state.checks.items()}
        self.state = self.state.but(checks=checks)

    def cancel(self, check: Check) -> None:
        sheets, _, troubles = _post(self.state.sheets_of(check.game), check, {})
        self.troubles += troubles
        self.set_sheets(sheets)
        self._hand_on_dice(self.release(check, check.pool.waiting))
        self.withdraw(check, f"Cancelled {describe(check)}.")

    def withdraw(self, check: Check, why: str) -> None:
        self.state = self.state.but(
            checks={key: one for key, one in self.state.checks.items() if key != check.id}
        )
        self.record(self.entry(why, check), replaces_outcome=check.logged_outcome is not None)

    def _hand_on_dice(self, check: Check) -> None:
        """A cancelled check's dice become one plain roll, with their rerolls and corrections."""
        rolls = [roll for roll in self.tray.throws if roll.id in check.pool.rolls]
        if check.dice and rolls:
            dice = (die.but(motion=Motion.THROWN, to_throw_again=False) for die in check.dice)
            self.keep_plain(Throw.of(rolls[-1]).but(dice=tuple(dice)))

    def update(self, check: Check) -> Check:
        """Stores a changed check, takes it as far as it can go, and redoes its consequences."""
        before = self.state.checks.get(check.id)
        if not check.is_past:
            check = check.but(vocabulary=self.state.vocabulary)
        if check.has_unexplained_symbol:
            check = check.but(charms=self.state.charms)
        check = self._taking_waiting(_tidied(check))
        if before and before.outcome and not before.closed:
            check = self._asking_about_late_rerolls(check)
        self._spend_rolls_counted_by(check)
        standing = standing_of(check)
        settled = standing.stage == "settled"
        # A question about a later throw does not take back what these dice came to.
        asking = check.pool.waiting and self._stays_selected(check.game) and not settled
        held = before.logged_outcome if asking and before and check.has_dice_of(before) else None
        check = check.but(outcome=standing.outcome if settled else None, held_outcome=held)
        if not settled:
            other = self.state.open_check
            if other and other.id != check.id:
                raise RefusedError(
                    f"That would reopen {describe(check)}: finish or cancel the open check first."
                )
            self.state = self.state.but(game=check.game)
        effects = ledger.combined(check.cost, standing.effects)
        sheets, check, troubles = _post(self.state.sheets_of(check.game), check, effects)
        self.troubles += troubles
        self.set_sheets(sheets)
        self.state = self.state.but(checks=self.state.checks | {check.id: check})
        for text in sentences.rerolls(before.pool, check.pool) if before else ():
            self.log(text, check)
        self._log_outcome(check, before)
        unclaimed, self._unclaimed = self._unclaimed, []
        for throw in unclaimed:
            self._place(throw)
        return check

    def _asking_about_late_rerolls(self, check: Check) -> Check:
        """A die that was thrown again while the check seemed settled may count after all."""
        late = earlier_rolls.late_throws(check, self.state, self.tray)
        if not late or standing_of(check).stage != "decide":
            return check
        check = check.but(pool=check.pool.losing_sight_by(late[0]))
        for throw in late[:MOST_WAITING]:
            check = self._queueing(check, throw.but(place=None))
        return self._taking_waiting(check)

    def _taking_waiting(self, check: Check) -> Check:
        while check.pool.waiting:
            taken = check.take(check.pool.waiting[0])
            if isinstance(taken, Question):
                break
            if taken is None:
                check = self.release(check, check.pool.waiting[:1])
                continue
            rest = check.pool.waiting[1:]
            check = _tidied(_holding(taken, ()))
            settled = standing_of(check).stage == "settled"
            check = self.release(check, rest) if settled else _holding(check, rest)
        return check

    def _log_outcome(self, check: Check, before: Check | None) -> None:
        if new := log_entries.of_changed_outcome(self.state, check, before):
            self.new_entries.append(new)
        if new and check.outcome:
            latest = self.tray.throws[-1].id if self.tray.throws else None
            self.state = self.state.but(throw_before_outcome=latest)


def _may_be_next_players(check: Check, throw: Throw) -> bool:
    """Whether opening the next check says enough about a throw that this one is asking about."""
    question = check.take(throw)
    all_or_none_stayed = len(set(map(throw.stayed, check.dice))) == 1
    asks_whose = isinstance(question, Question) and question.kind in ("reroll", "added")
    return asks_whose and all_or_none_stayed


def _wants(check: Check, throw: Throw) -> bool:
    waiting = check.pool.waiting
    return len(waiting) < MOST_WAITING if waiting else check.take(throw) is not None


def _holding(check: Check, waiting: tuple[Throw, ...]) -> Check:
    return check.but(pool=check.pool.but(waiting=waiting))


def _tidied(check: Check) -> Check:
    return check.but(pool=check.pool.tidied(check)).tidied()


def _post(sheets: Sheets, check: Check, effects: Effects) -> tuple[Sheets, Check, list[str]]:
    balances, posted, troubles = ledger.post(sheets.accounts(), check.posted, effects)
    return sheets.with_balances(balances), check.but(posted=posted), troubles
