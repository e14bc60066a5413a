"""What a change at the table means to those who only hear of settled rolls and outcomes."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC
from typing import Literal

from table.facts import Change, Entry
from table.journal.history import History
from table.reports.rolls import when

Event = Literal["settled", "corrected", "withdrawn", "undone", "restored"]


@dataclass(frozen=True)
class News:
    event: Event
    entry: Entry
    """An outcome or a plain roll."""
    replaces: Entry | None = None


def is_settled(entry: Entry) -> bool:
    return entry.kind in ("outcome", "roll") and entry.settled


def public_id(entry: Entry) -> str:
    """Unique within a data folder."""
    return f"{entry.campaign}-{entry.id}"


def public_time(entry: Entry) -> str:
    return when(entry, "%Y-%m-%dT%H:%M:%SZ", UTC)


def replaced_by(entry: Entry, history: History) -> Entry | None:
    """The entry whose place this one takes, if that had been settled."""
    if not entry.replaces:
        return None
    # Damage may have cost the log that line.
    found = next(history.entries(entry.campaign, before=entry.replaces + 1), None)
    return found if found and found.id == entry.replaces and is_settled(found) else None


def news_of(change: Change, history: History) -> Iterator[News]:
    def about(event: Event, entry: Entry) -> News:
        return News(event, entry, replaced_by(entry, history))

    yield from (about("undone", entry) for entry in change.undone if is_settled(entry))
    yield from (about("restored", entry) for entry in change.restored if is_settled(entry))
    for entry in change.added:
        earlier = replaced_by(entry, history)
        if is_settled(entry):
            yield News("corrected" if earlier else "settled", entry, earlier)
        elif earlier:
            yield about("withdrawn", earlier)
