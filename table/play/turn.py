"""One step of play in the making: the state as it changes, and what happened on the way."""

from itertools import dropwhile, takewhile

from rules.charm import CharmOn
from rules.dice import Die, Motion
from table.checks import ledger
from table.checks.check import Check
from table.checks.game import Sheets
from table.checks.judging import standing_of
from table.checks.ledger import Effects, Trouble
from table.commands import CancelCheck, OpenCheck
from table.errors import RefusedError
from table.gathering.pool import Pool
from table.gathering.throw import Throw
from table.gathering.tray_memory import RECENT_THROWS, TrayMemory
from table.limits import RECENT_CHECKS
from table.play.campaign import Campaign, Queued
from table.play.events import Done, Event, Judged, Rolled
from table.throws import rerolls

MOST_WAITING = 4
"""Throws that can queue behind a question. Later ones are plain rolls."""


class Turn:
    def __init__(self, state: Campaign, tray: TrayMemory) -> None:
        self.before = self.state = state
        self.tray = tray
        self.events: list[tuple[Event, Campaign]] = []
        """Each with the state at the time."""
        self.troubles: list[Trouble] = []
        """Consequences that could not be redone, because they were already spent."""

    def tell(self, event: Event) -> None:
        self.events.append((event, self.state))

    def new_id(self) -> int:
        self.state = self.state.but(last_id=self.state.last_id + 1)
        return self.state.last_id

    def set_sheets(self, sheets: Sheets) -> None:
        self.state = self.state.but(sheets=self.state.sheets | {sheets.game: sheets})

    def follow(self, before: Sheets, sheets: Sheets) -> None:
        checks = {key: sheets.following(before, one) for key, one in self.state.checks.items()}
        self.state = self.state.but(checks=checks)

    def check(self, check_id: int) -> Check:
        if check_id not in self.state.checks:
            raise RefusedError(
                "That check is too far back to change: undo up to it, or adjust the sheet by hand."
            )
        return self.state.checks[check_id]

    def plain_roll(self, roll_id: str) -> Throw:
        if throw := self.state.plain_roll(self.tray, roll_id):
            return throw
        raise RefusedError("That roll has been used or is too old: throw again, or type it in.")

    def adopt_symbol(self, die: Die) -> None:
        """A table that has no setting yet takes it from its first symbol, since on such dice the
        printed 1 and 6 count differently too."""
        side, check = die.side, self.state.open_check
        settings = check.charms if check else self.state.charms
        if side.charm and side.number in tuple(CharmOn) and settings.chosen(die.color) is None:
            self.state = self.state.but(charms=self.state.charms.but(table=CharmOn(side.number)))
            if check:
                self._store(check.but(charms=self.state.charms))

    def spend(self, roll_id: str) -> None:
        spent = (*self.state.spent_rolls, roll_id)
        self.state = self.state.but(spent_rolls=spent[-2 * RECENT_THROWS :])

    def keep_plain(self, throw: Throw) -> None:
        """Makes this the plain roll of its id, for as long as the tray remembers that roll."""
        if throw == self.state.plain_roll(self.tray, throw.id):
            return
        recent = {roll.id for roll in self.tray.throws}
        corrected = self.state.corrected_rolls | {throw.id: throw}
        self.state = self.state.but(
            spent_rolls=tuple(roll for roll in self.state.spent_rolls if roll != throw.id),
            corrected_rolls={key: one for key, one in corrected.items() if key in recent},
        )

    def roll_plain(self, throw: Throw) -> None:
        if throw.id in {roll.id for roll in self.tray.throws}:
            self.keep_plain(throw.but(owner=None, early=False, named=()))
        self.tell(Rolled(throw))

    def open(self, form: OpenCheck, game: str, chosen: Sheets | None = None) -> Check:
        self.close_checks()
        check = (chosen or self.state.sheets_of(game)).open(form, self.state.charms, None)
        return self.begin(check.but(id=self.new_id()))

    def begin(self, check: Check) -> Check:
        """Makes this the open check. The others are closed already."""
        earlier = sorted(self.state.checks.values(), key=lambda one: (one.order, one.id))
        known = {tray_id for one in earlier for tray_id in one.pool.tray_ids}
        ignored = tuple(die.tray_id for die in self.tray.lying if die.tray_id in known)
        order = earlier[-1].order + 1 if earlier else 0
        check = check.but(order=order, pool=Pool(ignored=ignored))
        # A group's results stand together, however large it is.
        recent = [*earlier[1 - RECENT_CHECKS :], check]
        groups = {one.group for one in recent} | {queued.group for queued in self.state.queue}
        kept = [*(one for one in earlier if one.group and one.group in groups), *recent]
        self.state = self.state.but(game=check.game, checks={one.id: one for one in kept})
        return self.update(check)

    def put_back(self, check: Check) -> None:
        """The open check, which has no dice, goes back to the head of the queue."""
        self.withdraw(check)
        queued = Queued(id=check.id, form=check.form, group=check.group)
        self.state = self.state.but(queue=(queued, *self.state.queue))

    def amended(self, check: Check, form: OpenCheck) -> Check:
        """The check under these terms and today's sheets. A past one keeps what held for it."""
        without_it, _, _ = _post(self.state.sheets_of(check.game), check, {})
        terms = without_it.open(form, self.state.charms, check)
        if check.is_past and terms.character_id == check.character_id:
            terms = terms.but(charms=check.charms)
        return check.with_terms_of(terms)

    def close_checks(self) -> None:
        """Play moves on: the open check is settled as it stands, or dropped if never thrown."""
        check = self.state.open_check
        if check and not check.dice:
            self.cancel(check)
        elif check and self.update(check.but(closed=True)).outcome is None:
            raise unfinished()
        for check in self.state.checks.values():
            if not check.closed:
                self._store(check.but(closed=True))

    def cancel(self, check: Check) -> None:
        """Its dice become one plain roll, with their rerolls and corrections."""
        rolls = [roll for roll in self.tray.throws if roll.id in check.pool.rolls]
        if check.dice and rolls:
            dice = (die.but(motion=Motion.THROWN, to_throw_again=False) for die in check.dice)
            self.keep_plain(Throw.of(rolls[-1]).but(dice=tuple(dice)))
        self.withdraw(check)
        self.tell(Done(CancelCheck(check=check.id), check))

    def withdraw(self, check: Check) -> None:
        """Takes a check away, and with it what it did to the sheets."""
        self._repost(check, {})
        checks = {key: one for key, one in self.state.checks.items() if key != check.id}
        self.state = self.state.but(checks=checks)
        self._carry_forward(check, None)

    def update(self, check: Check) -> Check:
        """Judges a changed check, stores it, and redoes its consequences."""
        before = self.state.checks[check.id]
        if not check.is_past:
            check = check.but(vocabulary=self.state.vocabulary)
        if check.has_unexplained_symbol:
            check = check.but(charms=self.state.charms)
        check = rerolls.rechecked(check).tidied()
        standing = standing_of(check)
        if standing.stage != "settled":
            self._make_way_for(check)
        if standing.stage == "decide" and before.outcome and not before.closed:
            check = self._recalling_late_rerolls(check)
        check = self._repost(
            check, ledger.combined(check.cost if check.dice else {}, standing.effects)
        )
        check = check.but(outcome=standing.outcome if standing.stage == "settled" else None)
        self._store(check)
        if check.outcome and (not before.outcome or check.form != before.form):
            self.set_sheets(self.state.sheets_of(check.game).remembering(check))
        self.tell(Judged(before, check))
        as_before = check.but(closed=before.closed, pool=before.pool, vocabulary=before.vocabulary)
        if check.outcome and not (as_before == before and check.has_dice_of(before)):
            latest = self.tray.throws[-1].id if self.tray.throws else None
            self.state = self.state.but(throw_before_outcome=latest)
        self._carry_forward(before, check)
        return check

    def _carry_forward(self, before: Check, after: Check | None) -> None:
        """The latest check says whose turn it is. A change to an earlier one reaches the others."""
        checks = sorted(self.state.checks.values(), key=lambda one: one.order)
        later = [one for one in checks if one.game == before.game and one.order > before.order]
        if not later:
            chosen = {key: one.passing(before, after) for key, one in self.state.chosen.items()}
            self.state = self.state.but(chosen=chosen)
            self.set_sheets(self.state.sheets_of(before.game).passing(before, after))
        taken_back = {account: -change for account, change in before.posted.applied.items()}
        change = ledger.combined(after.posted.applied if after else {}, taken_back)
        for one in later:
            if one.outcome and (shifted := one.shifted(change)) != one:
                self.update(shifted)

    def _make_way_for(self, check: Check) -> None:
        """Only one check can be open."""
        state = self.state
        busy = state.open_check or (state.game_checks[0] if state.waiting else None)
        other = busy if busy and busy.id != check.id else None
        can_wait = not other or (other.character_id and not (other.dice or state.waiting))
        if not can_wait or ((other or state.queue) and check.game != state.game):
            raise RefusedError(
                "That would reopen an earlier check: finish or cancel the open one first."
            )
        if other:
            self.put_back(other)
        self.state = self.state.but(game=check.game)

    def _store(self, check: Check) -> None:
        self.state = self.state.but(checks=self.state.checks | {check.id: check})

    def _repost(self, check: Check, effects: Effects) -> Check:
        # A throw that waits goes by sheets of its own, which must keep the score too.
        chosen = {key: _post(one, check, effects)[0] for key, one in self.state.chosen.items()}
        self.state = self.state.but(chosen=chosen)
        sheets, check, troubles = _post(self.state.sheets_of(check.game), check, effects)
        self.troubles += troubles
        self.set_sheets(sheets)
        return check

    def _recalling_late_rerolls(self, check: Check) -> Check:
        """A die that was thrown again while the check seemed settled may count after all."""
        since = takewhile(lambda roll: roll.id not in check.pool.rolls, reversed(self.tray.throws))
        plain = [throw for roll in since if (throw := self.state.plain_roll(self.tray, roll.id))]
        late = list(dropwhile(lambda one: not any(map(one.lifted, check.dice)), reversed(plain)))
        self.state = self.state.but(waiting=(*late[:MOST_WAITING], *self.state.waiting))
        return check.but(pool=check.pool.losing_sight_by(late[0])) if late else check


def unfinished() -> RefusedError:
    return RefusedError("The open check still needs dice or an answer: finish or cancel it first.")


def _post(sheets: Sheets, check: Check, effects: Effects) -> tuple[Sheets, Check, list[Trouble]]:
    balances, posted, troubles = ledger.post(sheets.accounts(), check.posted, effects)
    for account, value in balances.items():
        sheets = sheets.with_balance(account, value)
    return sheets, check.but(posted=posted), troubles
