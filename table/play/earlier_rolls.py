"""What the tray's recent rolls, and what players said of them, mean for a check."""

from itertools import dropwhile, takewhile

from rules.dice import Doubt
from table.checks.check import Check
from table.gathering.throw import RecordedDie, Throw
from table.gathering.tray_memory import TrayMemory
from table.play.campaign import Campaign


def as_recorded(throw: Throw, check: Check, state: Campaign, tray: TrayMemory) -> Throw:
    """Dice that lie there from before the check keep their values, and any doubt about them."""
    recorded: dict[str | None, RecordedDie] = {}
    for roll in tray.throws:
        if roll.id not in check.pool.rolls:
            seen = Throw.of(roll)
            dice = _arrivals(seen, state.corrected_rolls.get(roll.id, seen))
            recorded |= {die.tray_id: die for die in dice}

    def recalled(die: RecordedDie) -> RecordedDie:
        return recorded.get(die.tray_id, die).but(motion=die.motion) if throw.stayed(die) else die

    return throw.but(dice=tuple(map(recalled, throw.dice)))


def _arrivals(seen: Throw, corrected: Throw) -> list[RecordedDie]:
    left_in = {die.tray_id for die in corrected.dice}
    return [
        *(die.doubting(Doubt.DIE) for die in seen.arrived if die.tray_id not in left_in),
        *(die.doubting(Doubt.FACE) for die in corrected.unclear),
        *corrected.thrown,
    ]


def late_throws(check: Check, state: Campaign, tray: TrayMemory) -> list[Throw]:
    """The plain rolls since the check's last, from the first that lifted one of its dice."""
    plain = state.plain_rolls(tray)
    since = takewhile(lambda roll: roll.id not in check.pool.rolls, reversed(tray.throws))
    throws = reversed([plain[roll.id] for roll in since if roll.id in plain])
    return list(dropwhile(lambda throw: not any(map(throw.lifted, check.dice)), throws))
