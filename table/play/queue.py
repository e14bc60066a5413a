"""The checks that wait for their dice. The next throw opens the first of them."""

from collections.abc import Sequence
from contextlib import suppress

from table import commands
from table.checks.check import Check
from table.checks.judging import standing_of
from table.commands import OpenCheck
from table.errors import RefusedError
from table.games import GAME_OF
from table.limits import MAX_QUEUED
from table.play.campaign import Campaign, Queued
from table.play.events import Done, Dropped, Lined
from table.play.turn import Turn, unfinished


def as_check(state: Campaign, queued: Queued) -> Check:
    """As it would be, were it opened now. Raises `RefusedError`."""
    if GAME_OF[type(queued.form)] != state.game:
        raise RefusedError("That check is one of another game.")
    check = state.sheets_of(state.game).open(queued.form, state.charms, None)
    return check.but(id=queued.id, group=queued.group, vocabulary=state.vocabulary)


def possible(state: Campaign, queue: Sequence[Queued]) -> list[Check]:
    """Those of these that the sheets allow."""
    checks = []
    for queued in queue:
        with suppress(RefusedError):
            checks.append(as_check(state, queued))
    return checks


def find(state: Campaign, check_id: int | None) -> Queued | None:
    return next((queued for queued in state.queue if queued.id == check_id), None)


def takes_no_throw(check: Check | None) -> bool:
    """Whether all is decided, but perhaps for a choice that can still be made afterwards."""
    if check is None:
        return True
    standing = standing_of(check)
    return standing.stage == "ask" and standing.outcome is not None


def join(turn: Turn, command: commands.Command, forms: Sequence[OpenCheck]) -> list[Check]:
    """Puts these last. The first opens at once if no other waits."""
    if len(turn.state.queue) + len(forms) > MAX_QUEUED:
        raise RefusedError(f"The queue holds {MAX_QUEUED} checks: throw for some of them first.")
    ids = [turn.new_id() for _ in forms]
    group = ids[0] if len(ids) > 1 else None
    new = [Queued(id=key, form=form, group=group) for key, form in zip(ids, forms, strict=True)]
    checks = [as_check(turn.state, queued) for queued in new]
    is_first = not (turn.state.open_check or turn.state.queue)
    turn.state = turn.state.but(queue=(*turn.state.queue, *new))
    if is_first:
        open_next(turn)
    turn.tell(Done(forms[0], checks[0]) if is_first and not group else Lined(command, checks))
    return checks


def open_next(turn: Turn) -> None:
    turn.close_checks()
    drop_impossible(turn)
    for head in turn.state.queue[:1]:
        check = as_check(turn.state, head)
        turn.state = turn.state.but(queue=turn.state.queue[1:])
        turn.begin(check)


def change(turn: Turn, command: OpenCheck, queued: Queued) -> None:
    changed = queued.but(form=command.but(amends=None, roll=None))
    check = as_check(turn.state, changed)
    queue = tuple(changed if one is queued else one for one in turn.state.queue)
    turn.state = turn.state.but(queue=queue)
    turn.tell(Lined(command, [check]))


def cancel(turn: Turn, queued: Queued) -> None:
    turn.state = turn.state.but(queue=tuple(one for one in turn.state.queue if one != queued))
    for check in possible(turn.state, [queued]):
        turn.tell(Done(commands.CancelCheck(check=check.id), check))


def move(turn: Turn, check_id: int, to: int) -> Check:
    """The open check has a place too, until its dice land."""
    check = turn.state.open_check
    was_open = check and not check.dice
    if check and was_open and (check.id == check_id or not to):
        if turn.state.waiting:
            raise unfinished()
        turn.put_back(check)
    elif was_open:
        to -= 1
    if (moved := find(turn.state, check_id)) is None:
        raise RefusedError("That check is no longer waiting for its dice: look at the queue again.")
    others = [one for one in turn.state.queue if one is not moved]
    turn.state = turn.state.but(queue=(*others[:to], moved, *others[to:]))
    check = as_check(turn.state, moved)
    if (was_open or not to) and not turn.state.waiting and takes_no_throw(turn.state.open_check):
        open_next(turn)
    return check


def open_now(turn: Turn, check_id: int) -> None:
    """For dice that have been thrown already, which cannot wait their turn."""
    check = turn.state.open_check
    if check and check.id == check_id:
        return
    if check and check.dice and not takes_no_throw(check):
        raise unfinished()
    move(turn, check_id, 0)


def drop_impossible(turn: Turn) -> None:
    """Those whose character has no blood left, say, or no longer has that skill."""
    for queued in turn.state.queue:
        try:
            as_check(turn.state, queued)
        except RefusedError as error:
            rest = tuple(one for one in turn.state.queue if one is not queued)
            turn.state = turn.state.but(queue=rest)
            turn.tell(Dropped(next(iter(possible(turn.before, [queued])), None), str(error)))
