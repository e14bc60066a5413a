"""What a change at the table means to those who only hear of outcomes, in JSON or for Discord."""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC
from typing import Literal

from table.facts import Change, Entry
from table.journal.history import History
from table.reports.markdown import caveats, in_markdown
from table.reports.rolls import when

PAYLOAD_VERSION = 1

DISCORD_MAX_LENGTH = 2000
"""Counted here in UTF-16 units, which is the stricter way to count an emoji."""
DISCORD_SUPPRESS_EMBEDS = 1 << 2

Event = Literal["settled", "corrected", "withdrawn", "undone", "restored"]

DISCORD_LINES: dict[Event, str] = {
    "settled": "\N{GAME DIE} {}",
    "corrected": "Revised: {}",
    "withdrawn": "Withdrawn: ~~{}~~",
    "undone": "Undone: ~~{}~~",
    "restored": "Stands again: {}",
}


@dataclass(frozen=True)
class News:
    event: Event
    campaign: str
    outcome: Entry


def news_of(change: Change, campaign: str, history: History) -> Iterator[News]:
    for entry in change.undone:
        if entry.kind == "outcome":
            yield News("undone", campaign, entry)
    for entry in change.restored:
        yield News("restored", campaign, entry)
    for entry in change.added:
        if entry.kind == "outcome":
            yield News("corrected" if entry.replaces else "settled", campaign, entry)
        elif entry.replaces:
            (outcome,) = history.entries(entry.campaign, before=entry.replaces + 1, limit=1)
            yield News("withdrawn", campaign, outcome)


def as_json(news: News) -> dict[str, object]:
    """Public: it may gain keys, but never loses or changes one."""
    outcome = news.outcome
    return {
        "version": PAYLOAD_VERSION,
        "id": uuid.uuid4().hex,
        "event": news.event,
        "campaign": news.campaign,
        "outcome": {
            "id": f"{outcome.campaign}-{outcome.id}",
            "replaces": f"{outcome.campaign}-{outcome.replaces}" if outcome.replaces else None,
            "time": when(outcome, "%Y-%m-%dT%H:%M:%SZ", UTC),
            "session": outcome.session,
            "game": outcome.game,
            "character": outcome.character,
            "title": outcome.title,
            "success": outcome.success,
            "verdict": outcome.verdict,
            "text": outcome.text,
            "notes": caveats(outcome),
            "dice": [
                {"face": die.face, "color": die.color, "source": die.source} for die in outcome.dice
            ],
        },
    }


def for_discord(news: News) -> dict[str, object]:
    line = DISCORD_LINES[news.event]
    room = DISCORD_MAX_LENGTH - len(_utf16(line)) // 2
    return {
        "content": line.format(_shortened(in_markdown(news.outcome), room)),
        "allowed_mentions": {"parse": []},
        "flags": DISCORD_SUPPRESS_EMBEDS,
    }


def _shortened(text: str, room: int) -> str:
    """Whole words go from the middle, where the dice are. The name and the verdict stay."""
    units = _utf16(text)
    if len(units) <= 2 * room:
        return text
    gap = " \N{HORIZONTAL ELLIPSIS} "
    kept_bytes = 2 * ((room - len(gap)) // 2)
    start = units[:kept_bytes].decode("utf-16-le", "ignore")
    end = units[-kept_bytes:].decode("utf-16-le", "ignore")
    return start.rpartition(" ")[0] + gap + end.partition(" ")[2]


def _utf16(text: str) -> bytes:
    return text.encode("utf-16-le")
