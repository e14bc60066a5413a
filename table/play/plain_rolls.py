"""What a plain roll still needs to be settled, and what it may be part of."""

from collections.abc import Hashable, Iterator
from itertools import pairwise

from rules.charm import has_number
from rules.dice import UNREAD, Die, Shape, add_up
from rules.doubts import doubts_that_matter
from table.checks.asks import Ask, about_doubts, about_unread
from table.checks.check import Check
from table.gathering.throw import Dice, Throw
from table.gathering.tray_memory import TrayMemory
from table.play.campaign import Campaign
from table.throws.interpreter import may_be_part_of


def total_of(dice: Dice, state: Campaign) -> int | None:
    """None while a die is unread."""
    is_read = all(die.face != UNREAD for die in dice)
    return add_up([(die.shape, state.charms.number(die.die)) for die in dice]) if is_read else None


def about_total(throw: Throw, state: Campaign) -> Ask | None:
    """What could change its total, or its faces that have no number."""

    def value(_: int, die: Die) -> tuple[Shape, int] | str:
        return (die.shape, state.charms.number(die)) if has_number(die) else die.face

    def total(values: list[tuple[Shape, int] | str]) -> Hashable:
        names = sorted(each for each in values if isinstance(each, str))
        return add_up([each for each in values if isinstance(each, tuple)]), *names

    dice = throw.thrown
    if ask := Ask("unclear", throw.unclear) if throw.unclear else about_unread(dice):
        return ask
    doubts = doubts_that_matter([die.reading for die in dice], value, total, state.vocabulary)
    return about_doubts([(dice[at], doubt) for at, doubt in doubts])


def is_settled(throw: Throw, state: Campaign) -> bool:
    explained = all(state.charms.explains(die.die) for die in throw.thrown)
    return explained and not about_total(throw, state)


def may_join(throw: Throw, state: Campaign, tray: TrayMemory) -> Check | Throw | None:
    """Dice that were added with none lifted may belong to the check or plain roll before."""
    if throw.apart or not throw.thrown:
        return None
    if (checks := state.game_checks) and may_be_part_of(throw, checks[0]):
        return checks[0]
    before = {later.id: earlier.id for earlier, later in pairwise(tray.throws)}
    earlier = state.plain_roll(tray, before.get(throw.id, ""))
    return earlier if earlier and throw.joining(earlier) else None


def changed(before: Campaign, after: Campaign, tray: TrayMemory) -> Iterator[tuple[Throw, Throw]]:
    """Each plain roll whose settled dice are not what they were: as it was, and as it is."""

    def settled_dice(throw: Throw, state: Campaign) -> list[Die] | None:
        return [die.die for die in throw.thrown] if is_settled(throw, state) else None

    for now in after.plain_rolls(tray):
        # Saying what a symbol replaces must not bring old rolls back as news.
        reread = before.charms != after.charms and now.id == tray.throws[-1].id
        was = before.plain_roll(tray, now.id)
        if was and (was != now or reread) and settled_dice(was, before) != settled_dice(now, after):
            yield was, now
