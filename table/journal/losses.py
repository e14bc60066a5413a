"""Says what a sound journal lacks of the damaged one whose place it takes."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection
from typing import Self

from table.grammar import counted
from table.journal.salvage import rows


@dataclass(frozen=True)
class Contents:
    """As far as they can be read. All but `revision` and `deleted` are by campaign."""

    names: dict[int, str]
    lines: Counter[int]
    steps: Counter[int]
    deleted: set[int]
    revision: int | None

    @classmethod
    def of(cls, db: Connection) -> Self:
        return cls(
            names={id: str(name) for id, name in rows(db, "campaigns", "id, name")},
            lines=Counter(campaign for (campaign,) in rows(db, "entries", "campaign")),
            steps=Counter(campaign for (campaign,) in rows(db, "steps", "campaign")),
            deleted={id for (id,) in rows(db, "deleted_campaigns", "id")},
            revision=next((revision for (revision,) in rows(db, "head", "revision")), None),
        )


def of_backup(held: Contents, backup: Connection, *, all_seen: bool) -> Iterator[str]:
    """Without `all_seen`, the journal had more changes than `held` shows."""
    kept = Contents.of(backup)
    if all_seen and kept.revision == held.revision:
        yield "The latest sound backup holds all that was played, so nothing is lost."
        return
    # Not by the file's date: it may only just have been made, from what a crash left.
    times = [time for each in kept.names if (time := _last_time(backup, each)) is not None]
    when = f"{_in_words(max(times))}, by the tray's clock" if times else "before the first roll"
    yield (
        f"Play goes back to the backup, which ends {when}. "
        "Whatever was played since is lost, with any campaign that was begun since."
    )
    for campaign, name in kept.names.items():
        lost = held.lines[campaign] - kept.lines[campaign]
        if campaign in held.deleted:
            yield f"“{name}” was deleted since, and comes back without its pictures."
        elif lost > 0:
            yield f"“{name}” loses {counted(lost, 'line')} of its log, {_end(backup, campaign)}."
        else:
            yield f"“{name}” is as it was then, {_end(backup, campaign)}."
    yield from _whole_campaigns(held, kept)


def of_salvage(held: Contents, salvaged: Connection) -> Iterator[str]:
    kept = Contents.of(salvaged)
    if kept.names:
        yield (
            "There is no sound backup, so only what can be read is kept. "
            "Damage does not always show: check the sheets, and look for gaps in History."
        )
    else:
        yield (
            "There is no sound backup, and no campaign can be read. All are lost, "
            "and the tray starts afresh: import any that you have exported."
        )
    for campaign, name in kept.names.items():
        lost = held.lines[campaign] - kept.lines[campaign]
        parts = [f"{counted(lost, 'line')} of its log"] if lost > 0 else []
        parts += ["its steps of undo"] if held.steps[campaign] > kept.steps[campaign] else []
        fate = f"loses {' and '.join(parts)}" if parts else "is kept"
        yield f"“{name}” {fate}, {_end(salvaged, campaign)}."
    yield from _whole_campaigns(held, kept)


def _whole_campaigns(held: Contents, kept: Contents) -> Iterator[str]:
    for campaign, name in held.names.items():
        if campaign not in kept.names:
            yield f"“{name}” is lost altogether: import it again, if you have exported it."
    # A single line may just have a damaged campaign's number.
    logged = {campaign for campaign, lines in held.lines.items() if lines > 1}
    if nameless := logged - held.names.keys() - kept.names.keys():
        yield f"The names of {counted(len(nameless), 'lost campaign')} cannot be read."


def _last_time(db: Connection, campaign: int) -> float | None:
    clauses = "WHERE campaign = ? ORDER BY id DESC LIMIT 1"
    query = f"SELECT json_extract(entry, '$.time') FROM entries {clauses}"
    return next((time for (time,) in db.execute(query, (campaign,))), None)


def _end(db: Connection, campaign: int) -> str:
    time = _last_time(db, campaign)
    return "and its log is empty" if time is None else f"and its play ends {_in_words(time)}"


def _in_words(time: float) -> str:
    with suppress(OverflowError, OSError, ValueError):
        moment = datetime.fromtimestamp(time).astimezone()
        return f"on {moment.day} {moment:%B %Y at %H:%M}"
    return "on an unknown day"
