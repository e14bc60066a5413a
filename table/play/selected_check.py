"""A check that stays selected: each throw opens one by itself, unless it continues the last."""

from __future__ import annotations

from typing import TYPE_CHECKING

from table.checks.check import Check
from table.commands import JoinCheck
from table.errors import RefusedError
from table.gathering.throw import Throw

if TYPE_CHECKING:
    from table.play.turn import Turn


def offer(turn: Turn, throw: Throw) -> bool:
    """Whether the game took a throw that no open check wanted."""
    state = turn.state
    form = state.sheets_of(state.game).selected_check()
    if form is None or state.open_check or all(die.may_be_no_die for die in throw.arrived):
        return False
    last = next((check for check in state.game_checks if not check.closed), None)
    if last and last.take(throw) is not None:
        turn.give(last, throw)
        return True
    check = turn.open(form, state.game, quietly=True)
    if last and _may_join(throw, last):
        check = check.but(beside=last.id)
    turn.give(check, throw)
    return True


def _may_join(throw: Throw, last: Check) -> bool:
    room = len(last.dice) + len(throw.thrown) <= last.pool.most
    return room and all(map(throw.stayed, last.dice))


def join(turn: Turn, command: JoinCheck) -> None:
    check = turn.check(command.check)
    if check.beside is None or turn.state.open_check or check.closed:
        raise RefusedError("That roll cannot join the last one: correct that one's dice instead.")
    last = turn.check(check.beside).but(closed=False)
    turn.withdraw(check, "The last two throws were one roll.")
    turn.update(last.with_pool(last.pool.adding(check.dice, same_batch=True)))
