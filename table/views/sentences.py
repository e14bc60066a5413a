"""The log's sentences about checks and rolls."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Protocol

from rules.dice import Die
from table.facts import Entry
from table.gathering.pool import Pool
from table.views.models import DieView
from table.views.wording import Named, dice_count, listed

MOST_LISTED = 10
"""More dice than this are counted, not listed."""

LAPSED_CHECK = "Play went on before anyone answered, so the check in question was not started."


class Titled(Protocol):
    @property
    def character(self) -> str | None: ...
    @property
    def title(self) -> str | None: ...


def describe(check: Titled) -> str:
    return f"{check.character}'s {check.title}" if check.character else check.title or ""


def outcome_parts(outcome: Entry) -> tuple[str, str, str]:
    """What leads up to the verdict, the verdict, and what follows it."""
    dice = _dice([Die(die.face, die.color).name for die in outcome.dice])
    verdict, after = outcome.verdict or "", ""
    for detail in (*outcome.details, ""):
        after += f"{'' if (verdict + after).endswith('!') else '.'} {detail}"
    return f"{describe(outcome)}, with {dice}:", verdict, after.rstrip()


def outcome(entry: Entry) -> str:
    return "{} {}{}".format(*outcome_parts(entry))


def plain_roll(dice: Iterable[Named], total: int | None, *, sure: bool, colors_sure: bool) -> str:
    unsure = ", unsure" if not sure else "" if colors_sure else ", with a color in doubt"
    summed = "" if total is None else f": total {total}"
    return f"Plain roll of {_dice([die.name for die in dice])}{summed}{unsure}."


def rerolls(before: Pool, after: Pool) -> list[str]:
    """The rerolls that were made or refused between these."""
    known = {one for die in before.dice for one in die.ids}
    made = [
        f"the {die.earlier.name} to {die.face}"
        for die in after.dice
        if die.earlier and die.id not in known
    ]
    told = listed(made) if len(made) <= MOST_LISTED else dice_count(len(made))
    # A reroll is refused in the same words each time, but with a throw of its own.
    is_new = (after.notices, after.rolls) != (before.notices, before.rolls)
    refused = [refused_reroll(notice) for notice in after.notices if is_new]
    return [f"Rerolled {told}."] * bool(made) + refused


def refused_reroll(notice: str) -> str:
    return f"A reroll was refused. {notice}"


def _dice(names: Sequence[str]) -> str:
    if len(names) <= MOST_LISTED:
        return listed(names)
    counts = sorted(Counter(names).items())
    return listed(f"{count} \N{MULTIPLICATION SIGN} {name}" for name, count in counts)


def earlier_check(check: Titled, dice: Iterable[DieView], back: int) -> str:
    """Tells it from the check in hand, which may be just like it."""
    when = "The check before this one" if back == 1 else f"{back} checks back"
    return f"{when}: {describe(check)}, with {_dice([die.label for die in dice])}."


def amendment(before: Titled, after: Titled) -> str:
    if describe(before) == describe(after):
        return f"Judged {describe(before)} again."
    return f"Corrected {describe(before)} to {describe(after)}."


def lapsed_dispute(trouble: str) -> str:
    return f"Play went on before the GM answered, so the change was not made. {trouble}"


def lapsed_question(check: Titled) -> str:
    return f"The question about {describe(check)} was never answered, so its outcome stands."
