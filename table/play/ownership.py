"""Whose throw it was, when that could be either of two players'."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rules.dice import Source
from table.checks.check import Check
from table.checks.judging import standing_of
from table.commands import DisownThrow
from table.errors import RefusedError
from table.gathering.throw import Claim, Throw
from table.play.campaign import Campaign
from table.views.sentences import describe
from table.views.wording import names

if TYPE_CHECKING:
    from table.play.turn import Turn


def with_claim(throw: Throw, check: Check, state: Campaign) -> Throw:
    """A check's first throw, marked if it could be a reroll for the check before."""
    last = next((other for other in state.game_checks if other.id != check.id), None)
    if check.dice or last is None or throw.source is Source.TYPED:
        return throw
    if not last.pool.may_be_reroll(throw, last.but(closed=False)):
        return throw
    return throw.but(claim=Claim(check=last.id, theirs=describe(last), ours=describe(check)))


def give_back(turn: Turn, check: Check) -> None:
    """Gives the throw that this check is asking about to the check before, as a reroll."""
    throw, *later = check.pool.waiting
    if throw.claim is None:
        raise RefusedError("That throw is no reroll for an earlier check: see what the tray asks.")
    last = turn.check(throw.claim.check)
    rolls = tuple(roll for roll in check.pool.rolls if roll != throw.id)
    check = check.but(pool=check.pool.but(waiting=tuple(later), rolls=rolls))
    throw = throw.but(place="again", claim=None)
    taken = last.take(throw)
    if isinstance(taken, Check) and standing_of(taken).stage == "settled":
        turn.give(last, throw)
        turn.update(check)
    else:
        # The reroll raises a question, and only one check can be open.
        turn.cancel(check)
        turn.give(last.but(closed=False), throw)


def may_disown(check: Check) -> bool:
    """A check that play has left cannot go back to waiting for dice."""
    pool = check.pool
    if pool.waiting or not pool.may_be_disowned():
        return False
    return not (check.closed and pool.disowning().is_short)


def disown(turn: Turn, command: DisownThrow) -> None:
    check = turn.check(command.check)
    if not may_disown(check):
        raise RefusedError("That check has no such throw to give up: correct a die, or cancel it.")
    dice = check.pool.last_throw()
    turn.log(f"The throw of {names(dice)} was someone else's.", check)
    pool = check.pool.disowning()
    # Someone else has thrown, so play has moved on.
    check = check.but(pool=pool, closed=not pool.is_short)
    corrected = {die.id: die.but(earlier=None) for die in dice}
    throws = [Throw.of(roll) for roll in turn.tray.throws if roll.id == dice[0].roll_id]
    throws = [one.but(dice=tuple(corrected.get(die.id, die) for die in one.dice)) for one in throws]
    turn.update(turn.release(check, throws))
