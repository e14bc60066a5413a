"""What a throw may mean where all that lies in the tray counts, and may come cup by cup."""

from rules.dice import Motion, Source
from table.checks.asks import Ask
from table.checks.check import Check
from table.checks.judging import about_odd_dice
from table.commands import Placement
from table.gathering.pool import Pool
from table.gathering.throw import Dice, Throw
from table.throws.meanings import NOTHING, Fit, Meaning, distinct


def explain(throw: Throw, check: Check) -> Ask | list[Meaning]:
    """Empty if the check has no use for it."""
    pool, most, arrived = check.pool, check.policy.most, throw.arrived
    # Not seen to arrive: a cup slid in early, leftovers, or banked dice that were lost track of.
    known = pool.tray_ids
    strays = [die for die in throw.dice if die not in arrived and die.tray_id not in known]
    if not arrived:
        if check.has_too_many:
            fewer = pool.dropping([die for die in pool.unbanked if throw.lifted(die)])
            return [Meaning("instead", Fit.EVIDENT, check.with_pool(fewer))]
        return _of_strays(throw, check, strays) if strays and check.is_short else [NOTHING]
    cocked = [die for die in pool.dice if die.to_throw_again]
    is_full = len(pool.dice) == most and not cocked
    if throw.source is Source.TYPED:
        kept = pool.without(cocked)
        typed = check.with_pool(kept.adding(arrived).banking(arrived))
        return [Meaning("more", Fit.EVIDENT, typed)] if len(kept.dice) < most else []
    if unclear := [die for die in throw.unclear if die.tray_id in known]:
        return Ask("unclear", unclear)
    cocked += [die for die in pool.unbanked if die.is_cocked and throw.lifted(die)]
    kept = _unbanking_leftovers(pool.without(cocked), throw)
    gone = [die for die in kept.unbanked if not throw.stayed(die)]
    if is_full and gone:
        # If every die counts, only an answer was missing, and this is the next round.
        return about_odd_dice(pool.dice, check) or []
    return _of_strays(throw, check, strays) if strays else _recounts(throw, check, kept, gone)


def _of_strays(throw: Throw, check: Check, strays: Dice) -> list[Meaning]:
    counted = tuple(die.but(motion=Motion.THROWN) if die in strays else die for die in throw.dice)
    without = check.but(pool=check.pool.ignoring(strays))
    return [
        Meaning("count_lying", old=strays, throw=throw.but(dice=counted)),
        Meaning("leave_lying", check=without, old=strays, throw=throw),
    ]


def _unbanking_leftovers(pool: Pool, throw: Throw) -> Pool:
    """A cup that was banked but not cleared lies in the tray like any other. Were one of its
    dice jostled and taken for a new one, it would otherwise count twice."""
    batches = {die.batch for die in pool.dice if throw.stayed(die)}
    banked = (die.id for die in pool.dice if die.id in pool.banked and die.batch not in batches)
    return pool.but(banked=tuple(banked))


def _recounts(throw: Throw, check: Check, kept: Pool, gone: Dice) -> list[Meaning]:
    """The dice that this throw does not show as lying may still count, or may not."""

    def meaning(place: Placement, pool: Pool) -> Meaning:
        return Meaning(place, check=check.with_pool(pool.adding(throw.arrived)), old=gone)

    seen = [die for die in kept.dice if die.source is not Source.TYPED]
    last_cup = [die for die in seen if die.batch == seen[-1].batch]
    banking = meaning("more", kept.banking(gone))
    # A banked cup is cleared before the next, but the camera and a photo can share one.
    shared = any(throw.may_repeat(die) and die.source is not throw.source for die in last_cup)
    if shared or any(map(throw.may_repeat, gone)):
        afresh = meaning("afresh", kept.dropping([d for d in kept.dice if not throw.stayed(d)]))
        instead = meaning("instead", kept.dropping(gone or last_cup))
        return [*distinct([afresh, instead, banking]), NOTHING]
    most, pool = check.policy.most, check.pool
    certain = [die for die in (*kept.dice, *throw.arrived) if not die.may_be_no_die]
    meant_to_count = len(pool.dice) == most or any(die.id in pool.banked for die in gone)
    only_the_tray = meaning("instead", kept.dropping(gone))
    if gone and (len(certain) <= most or meant_to_count):
        return [banking, only_the_tray]
    return [only_the_tray]
