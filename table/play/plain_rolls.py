"""When a plain roll is settled, and which ones a command has changed."""

from collections.abc import Hashable, Iterator

from rules.charm import has_number
from rules.dice import Die, Doubt
from rules.doubts import doubts_that_matter
from table.gathering.throw import RecordedDie, Throw
from table.gathering.tray_memory import TrayMemory
from table.play.campaign import Campaign


def doubts_on_total(throw: Throw, state: Campaign) -> list[tuple[RecordedDie, Doubt]]:
    def value(_: int, die: Die) -> int | str:
        return state.charms.total([die]) if has_number(die) else die.face

    def total(values: list[int | str]) -> Hashable:
        names = sorted(each for each in values if isinstance(each, str))
        return sum(each for each in values if isinstance(each, int)), *names

    dice = throw.thrown
    doubts = doubts_that_matter([die.reading for die in dice], value, total, state.vocabulary)
    return [(dice[at], doubt) for at, doubt in doubts]


def is_settled(throw: Throw, state: Campaign) -> bool:
    """Whether no answer could change its total, or its faces that have no number."""
    explained = all(state.charms.explains(die.die) for die in throw.thrown)
    return explained and not throw.unclear and not doubts_on_total(throw, state)


def changed(before: Campaign, after: Campaign, tray: TrayMemory) -> Iterator[tuple[Throw, Throw]]:
    """Each plain roll whose settled dice are not what they were: as it was, and as it is."""

    def settled_dice(throw: Throw, state: Campaign) -> list[Die] | None:
        return [die.die for die in throw.thrown] if is_settled(throw, state) else None

    earlier = before.plain_rolls(tray)
    for now in after.plain_rolls(tray).values():
        # Saying what a symbol replaces must not bring old rolls back as news.
        reread = before.charms != after.charms and now.id == tray.throws[-1].id
        was = earlier.get(now.id)
        if was and (was != now or reread) and settled_dice(was, before) != settled_dice(now, after):
            yield was, now
