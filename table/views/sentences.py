"""The log's sentences about checks and rolls."""

from collections.abc import Iterable
from typing import Protocol

from rules.dice import Die
from table.facts import Entry
from table.views.wording import Named, listed


class Titled(Protocol):
    @property
    def character(self) -> str | None: ...
    @property
    def title(self) -> str | None: ...


def describe(check: Titled) -> str:
    return f"{check.character}'s {check.title}" if check.character else check.title or ""


def outcome_parts(outcome: Entry) -> tuple[str, str, str]:
    """What leads up to the verdict, the verdict, and what follows it."""
    dice = listed(Die(die.face, die.color).name for die in outcome.dice)
    verdict, after = outcome.verdict or "", ""
    for detail in (*outcome.details, ""):
        after += f"{'' if (verdict + after).endswith('!') else '.'} {detail}"
    return f"{describe(outcome)}, with {dice}:", verdict, after.rstrip()


def outcome(entry: Entry) -> str:
    return "{} {}{}".format(*outcome_parts(entry))


def plain_roll(dice: Iterable[Named], total: int, *, sure: bool) -> str:
    unsure = "" if sure else ", unsure"
    return f"Plain roll of {listed(die.name for die in dice)}: total {total}{unsure}."
