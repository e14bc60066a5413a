"""The lines that a turn adds to the log."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.charm import has_number
from rules.dice import Doubt
from table.checks.charms import Charms
from table.checks.check import Check
from table.facts import Entry, EntryKind
from table.gathering.throw import RecordedDie, Throw
from table.play import plain_rolls
from table.play.campaign import Campaign
from table.views import sentences
from table.views.sentences import describe


class NewEntry(NamedTuple):
    """An entry that is yet to be saved, and the earlier one whose place it takes."""

    entry: Entry
    replaces_outcome: bool = False
    """Whether it takes the place of its check's standing outcome."""
    replaces_roll_of: frozenset[str] = frozenset()
    """The ids of the dice of a plain roll whose place it takes."""


def entry_of(
    state: Campaign, text: str, check: Check | None = None, kind: EntryKind = "note"
) -> Entry:
    entry = Entry(kind=kind, session=state.session, game=state.game, text=text)
    if check is None:
        return entry
    return entry.but(
        game=check.game, check=check.id, character=check.character, character_id=check.character_id
    )


def of_plain_roll(state: Campaign, throw: Throw, instead_of: Throw | None) -> NewEntry | None:
    """None if no die was thrown and no earlier line is replaced."""
    replaced = frozenset(die.id for die in instead_of.thrown) if instead_of else frozenset()
    dice = throw.thrown
    if not dice:
        emptied = entry_of(state, "No die is left of that plain roll.")
        return NewEntry(emptied, replaces_roll_of=replaced) if replaced else None
    settled = plain_rolls.is_settled(throw, state)
    numbered = any(has_number(die.die) for die in dice)
    text = sentences.plain_roll(
        dice,
        state.charms.total(die.die for die in dice) if numbered else None,
        sure=settled,
        colors_sure=not any(Doubt.COLOR in die.doubts for die in dice),
    )
    entry = entry_of(state, text, kind="roll").but(settled=settled)
    return NewEntry(_with_dice(entry, dice, state.charms), replaces_roll_of=replaced)


def of_changed_outcome(state: Campaign, check: Check, before: Check | None) -> NewEntry | None:
    """The check's new outcome, or its reopening. None if the log already tells how it stands."""
    replaces = before is not None and before.logged_outcome is not None
    if check.outcome is None:
        if not replaces or check.held_outcome:
            return None
        reopened = entry_of(state, f"Reopened {describe(check)}.", check)
        return NewEntry(reopened, replaces_outcome=True)
    if before and _reads_the_same(before, check):
        return None
    entry = _with_dice(entry_of(state, "", check, "outcome"), check.dice, check.charms).but(
        title=check.title,
        verdict=check.outcome.verdict.headline,
        details=check.outcome.verdict.details,
        success=check.outcome.success,
        outcome=check.outcome.id,
        tallies=check.outcome.tallies,
    )
    return NewEntry(entry.but(text=sentences.outcome(entry)), replaces_outcome=replaces)


def _reads_the_same(one: Check, other: Check) -> bool:
    same_outcome = one.logged_outcome == other.logged_outcome
    return same_outcome and describe(one) == describe(other) and one.has_dice_of(other)


def _with_dice(entry: Entry, dice: Sequence[RecordedDie], charms: Charms) -> Entry:
    pictured = [die for die in dice if die.picture_id] or dice
    latest = max(reversed(pictured), key=lambda die: (die.earlier is not None, die.batch))
    facts = tuple(die.fact().but(kind=charms.kind_of(die.die)) for die in dice)
    return entry.but(dice=facts, source=latest.source, picture_id=latest.picture_id)
