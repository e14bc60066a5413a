"""The queue of throws, and the one loop that applies what the interpreter makes of them."""

from dataclasses import replace

from rules.dice import Doubt, Roll, Source
from table import commands
from table.checks.asks import Ask
from table.checks.check import Check
from table.checks.game import Sheets
from table.checks.judging import about_odd_dice, standing_of
from table.errors import RefusedError
from table.gathering.throw import RecordedDie, Throw
from table.gathering.tray_memory import RECENT_THROWS
from table.play import plain_rolls, queue
from table.play.campaign import Campaign
from table.play.events import Done, Rolled
from table.play.turn import MOST_WAITING, Turn
from table.throws.interpreter import NEW_ROLL, interpret, may_be_part_of
from table.throws.meanings import Meaning


def meanings_of(throw: Throw, state: Campaign) -> Ask | list[Meaning]:
    check = state.open_check
    if check and state.queue and throw.owner == state.queue[0].id:
        # It is the next check's, and so waits for whatever the open one asks.
        if ask := standing_of(check).ask:
            return ask
        if check.lacks_dice:
            return [NEW_ROLL]
    return interpret(throw, _claimants(throw, state), untapped=state.selected_check is not None)


def _claimants(throw: Throw, state: Campaign) -> list[Check]:
    checks, check = state.game_checks, state.open_check
    if check is None:
        # Where the outcome stands at once, its rerolls are open until play leaves it.
        return [one for one in checks if not one.closed][:1] if state.selected_check else []
    if state.queue and check.policy.per_die and len(check.dice) == 1:
        # Picking up its only die is also how the next player's turn would begin.
        return [check.but(moved_on=True)]
    is_given = throw.owner == check.id or throw.source is Source.TYPED
    last = [] if check.dice or is_given else [one for one in checks[1:2] if one.policy.per_die]
    return [*last, check]


def place_waiting(turn: Turn) -> None:
    """Takes the throws in order, up to the first that players must be asked about."""
    while turn.state.waiting:
        if turn.state.queue and queue.takes_no_throw(turn.state.open_check):
            queue.open_next(turn)
        if _has_lost_its_check(turn) or _leave_out_other_shapes(turn):
            continue
        meanings = meanings_of(turn.state.waiting[0], turn.state)
        if isinstance(meanings, Ask) or len(meanings) > 1:
            return
        _apply(turn, meanings[0])


def _has_lost_its_check(turn: Turn) -> bool:
    """If the first throw's check has left the queue, it is a plain roll and not the next one's."""
    state, (throw, *later) = turn.state, turn.state.waiting
    if throw.owner is None or throw.owner in state.checks or queue.find(state, throw.owner):
        return False
    turn.state = state.but(waiting=tuple(later))
    turn.roll_plain(throw)
    return True


def _leave_out_other_shapes(turn: Turn) -> bool:
    """In a game of d6s, those that are surely none. Says whether the first throw had any."""
    (throw, *later), check = turn.state.waiting, turn.state.open_check
    if check is None or turn.state.selected_check or not check.lacks_dice:
        return False
    odd = [die for die in throw.dice if not (check.takes(die.shape) or die.doubts)]
    if not odd:
        return False
    rest = throw.but(dice=tuple(die for die in throw.dice if die not in odd))
    thrown = tuple(die.die for die in throw.thrown if die in odd)
    is_all = bool(throw.arrived) and not rest.arrived
    turn.state = turn.state.but(waiting=tuple(later) if is_all else (rest, *later))
    turn.update(check.but(left_out=thrown or check.left_out))
    if is_all:
        turn.roll_plain(throw)
    return True


def _apply(turn: Turn, meaning: Meaning) -> None:
    throw, *later = turn.state.waiting
    turn.state = turn.state.but(waiting=(*filter(None, [meaning.throw]), *later))
    check = meaning.check
    is_recent = throw.id in {roll.id for roll in turn.tray.throws}
    if (throw.arrived or is_recent) and meaning.place != "new" and not meaning.throw:
        turn.spend(throw.id)
        check = check or turn.state.game_checks[0]
        rolls = (*check.pool.rolls, throw.id)[-RECENT_THROWS:]
        check = check.but(pool=check.pool.but(rolls=rolls))
    if check and meaning.cancels:
        turn.cancel(check)
    elif check:
        _update(turn, check)
    if meaning.place == "new" and not meaning.throw:
        _start_roll(turn, throw)
    _catch_up(turn, throw)


def note_edit(turn: Turn, before: Sheets, sheets: Sheets) -> None:
    """Where throws open checks, a new choice takes its turn behind those that wait."""
    state = turn.state
    if state.selected_check and before.game == state.game:
        # A new name is no choice, and holds at once: the scores go by it.
        chosen = {one.id: state.sheets_when(one).with_names_of(sheets) for one in _unplaced(turn)}
        turn.state = state.but(chosen=chosen)
        for throw in state.waiting[:1]:
            before, sheets = state.sheets_when(throw), chosen[throw.id]
    turn.follow(before, sheets)


def _unplaced(turn: Turn) -> list[Throw]:
    """Those that may yet open a check."""
    plain = turn.state.plain_rolls(turn.tray)
    return [*turn.state.waiting, *(throw for throw in plain if throw.may_be_nothing)]


def _catch_up(turn: Turn, placed: Throw) -> None:
    """Checks follow what was chosen between this throw and the next."""
    state = turn.state
    before, sheets = state.sheets_when(placed), state.sheets_when(next(iter(state.waiting), None))
    if sheets != before:
        turn.follow(before, sheets)
        if (check := turn.state.open_check) and (not check.dice or check.policy.follow_up):
            turn.update(turn.amended(check, check.form))
    ids = {throw.id for throw in _unplaced(turn)}
    turn.state = turn.state.but(
        chosen={key: state.chosen[key] for key in state.chosen if key in ids}
    )


def reconsider(turn: Turn) -> None:
    """Where throws open checks: after a word on some dice, a roll has one if it has a die."""
    state, check = turn.state, turn.state.open_check
    if state.selected_check is None or state.waiting:
        return
    if check and not check.dice and (check.moved_on or check.form == state.selected_check):
        turn.withdraw(check)
    for roll in () if check else turn.tray.throws[-1:]:
        was, now = (one.plain_roll(turn.tray, roll.id) for one in (turn.before, state))
        if was and now and was.may_be_nothing and not now.may_be_nothing:
            _queue(turn, now)
            place_waiting(turn)


def _update(turn: Turn, check: Check) -> None:
    open_check = turn.state.open_check
    if open_check and open_check.id != check.id and standing_of(check).stage != "settled":
        # A late reroll raises a question, and only one check can be open.
        turn.put_back(open_check)
        check = check.but(closed=False)
    turn.update(check)
    if check.policy.whole_tray:
        counted = {die.id for die in check.dice}
        for roll in turn.state.plain_rolls(turn.tray):
            if any(die.id in counted for die in roll.arrived):
                turn.spend(roll.id)


def _start_roll(turn: Turn, throw: Throw) -> None:
    """It goes to the next check in the queue, or opens the selected one, or is a plain roll."""
    state, sheets = turn.state, turn.state.sheets_when(throw)
    form = sheets.selected_check()
    can_wait = state.open_check is None or standing_of(state.open_check).ask
    if state.queue and can_wait and not throw.may_be_nothing:
        turn.state = state.but(waiting=(throw.but(owner=state.queue[0].id), *state.waiting))
        return
    if form is None or state.open_check or throw.may_be_nothing:
        turn.roll_plain(throw)
        return
    turn.state = state.but(waiting=())
    check = turn.open(form, state.game, sheets)
    for last in _claimants(throw, state):
        has_room = len(last.dice) + len(throw.thrown) <= last.policy.most
        if has_room and throw.source is not Source.TYPED and may_be_part_of(throw, last):
            turn.update(check.but(beside=last.id))
    given = throw.but(owner=check.id, named=())
    turn.state = turn.state.but(waiting=(given, *state.waiting))


def see(turn: Turn, roll: Roll) -> None:
    for die in roll.thrown:
        if Doubt.FACE not in die.doubts:
            turn.adopt_symbol(die)
    following = turn.state.charms.following
    dice = tuple(replace(die, kind=following(die.kind)) for die in roll.dice)
    turn.tray, roll = turn.tray.seeing(replace(roll, dice=dice))
    throw, state = Throw.of(roll), turn.state
    check = state.open_check
    # A question about what merely lay in the tray gives way to this newer look at that.
    waiting = tuple(one for one in state.waiting if one.arrived)
    turn.state = state.but(waiting=waiting)
    if not throw.arrived:
        if check and check.policy.whole_tray and not waiting:
            _queue(turn, throw)
    elif len(waiting) >= MOST_WAITING:
        turn.roll_plain(throw)
    else:
        early = bool(waiting or (check and about_odd_dice(check.dice, check)))
        _queue(turn, throw.but(early=early))


def _queue(turn: Turn, throw: Throw) -> None:
    check = turn.state.open_check
    if check and check.policy.whole_tray and any(map(throw.stayed, throw.dice)):
        throw = _as_recorded(turn, throw, check)
    turn.state = turn.state.but(waiting=(*turn.state.waiting, throw))


def _as_recorded(turn: Turn, throw: Throw, check: Check) -> Throw:
    """Dice that lie there from before the check keep their values, and any doubt about them."""
    recorded: dict[str | None, RecordedDie] = {}
    for roll in turn.tray.throws:
        if roll.id not in check.pool.rolls:
            seen = Throw.of(roll)
            said = turn.state.corrected_rolls.get(roll.id, seen)
            left_in = {die.tray_id for die in said.dice}
            removed = [die for die in seen.arrived if die.tray_id not in left_in]
            recorded |= {die.tray_id: die.doubting(Doubt.DIE) for die in removed}
            recorded |= {die.tray_id: die for die in said.thrown}
            recorded |= {die.tray_id: die.doubting(Doubt.FACE) for die in said.unclear}

    def recalled(die: RecordedDie) -> RecordedDie:
        return recorded.get(die.tray_id, die).but(motion=die.motion) if throw.stayed(die) else die

    return throw.but(dice=tuple(map(recalled, throw.dice)))


def answer(turn: Turn, command: commands.PlaceRoll) -> None:
    for throw in turn.state.waiting[:1]:
        meanings = meanings_of(throw, turn.state)
        offered = [] if isinstance(meanings, Ask) else meanings[command.way :][:1]
        if throw.id == command.roll and offered and offered[0].place == command.place:
            _apply(turn, offered[0])
            return
    raise RefusedError("The tray is not asking about that roll: see what it asks now.")


def cancel(turn: Turn, check: Check) -> None:
    if turn.state.is_asking_for(check):
        make_plain(turn)
    turn.cancel(check)
    if turn.state.queue and check.outcome is None:
        queue.open_next(turn)


def make_plain(turn: Turn) -> None:
    waiting, turn.state = turn.state.waiting, turn.state.but(waiting=(), chosen={})
    for throw in waiting:
        turn.roll_plain(throw)


def use_plain_roll(turn: Turn, roll_id: str) -> None:
    check = turn.state.open_check
    throw = turn.plain_roll(roll_id).but(owner=check.id if check else None, apart=False)
    if check is None or turn.state.waiting or meanings_of(throw, turn.state) == [NEW_ROLL]:
        raise RefusedError("No check is waiting for dice: open one, then use these dice.")
    _queue(turn, throw)


def join_plain_roll(turn: Turn, command: commands.JoinRoll) -> None:
    throw = turn.plain_roll(command.roll)
    earlier = plain_rolls.may_join(throw, turn.state, turn.tray) if command.joins else None
    if isinstance(earlier, Check):
        pool = earlier.pool.adding(throw.thrown, same_batch=True)
        turn.spend(throw.id)
        turn.update(earlier.with_pool(pool.but(rolls=(*pool.rolls, throw.id), refused=())))
    elif earlier and (joined := throw.joining(earlier)):
        turn.spend(earlier.id)
        turn.tell(Rolled(joined))
        turn.keep_plain(joined.but(apart=True))
    elif command.joins:
        raise RefusedError("That roll cannot join the one before: correct that one's dice instead.")
    else:
        turn.keep_plain(throw.but(apart=True))


def join_check(turn: Turn, command: commands.JoinCheck) -> None:
    check = turn.check(command.check)
    if check.beside is None or turn.state.open_check or turn.state.waiting or check.closed:
        raise RefusedError("That roll cannot join the last one: correct that one's dice instead.")
    last = turn.check(check.beside).but(closed=False)
    turn.withdraw(check)
    turn.tell(Done(command, check))
    turn.update(last.with_pool(last.pool.adding(check.dice, same_batch=True)))


def may_disown(check: Check) -> bool:
    """Whether it took a judgement to count its latest throw, and that can be taken back."""
    pool, policy, last = check.pool, check.policy, check.pool.last_throw
    if not last or last[0].source is Source.TYPED or policy.whole_tray:
        return False
    # Where characters take turns, even a first throw may have been another's.
    is_first = len(last) == len(pool.dice)
    judged = all(die.earlier for die in last) or (
        check.character_id is not None if is_first else not policy.per_die
    )
    # A check that play has left cannot go back to waiting for dice.
    return judged and not (check.closed and len(pool.without_last_throw().dice) < policy.least)


def disown(turn: Turn, command: commands.DisownThrow) -> None:
    check = turn.check(command.check).without_refusals()
    if turn.state.waiting or not may_disown(check):
        raise RefusedError("That check has no such throw to give up: correct a die, or cancel it.")
    dice = check.pool.last_throw
    turn.tell(Done(command, check, dice))
    check = check.but(pool=check.pool.without_last_throw()).tidied()
    rolls = tuple(roll for roll in check.pool.rolls if roll != dice[0].roll_id)
    # Someone else has thrown, so play has moved on.
    turn.update(check.but(pool=check.pool.but(rolls=rolls), closed=not check.is_short))
    corrected = {die.id: die.but(earlier=None) for die in dice}
    for roll in turn.tray.throws:
        if roll.id == dice[0].roll_id:
            throw = Throw.of(roll)
            _start_roll(turn, throw.but(dice=tuple(corrected.get(d.id, d) for d in throw.dice)))
