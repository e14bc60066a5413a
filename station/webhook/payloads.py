"""A piece of news as JSON for any receiver, or as a message for Discord."""

import uuid

from pydantic import JsonValue

from station.news import Event, News
from station.public import SettledRoll
from table.reports.markdown import in_markdown

PAYLOAD_VERSION = 1

DISCORD_MAX_LENGTH = 2000
"""Counted here in UTF-16 units, which is the stricter way to count an emoji."""
DISCORD_SUPPRESS_EMBEDS = 1 << 2

DISCORD_LINES: dict[Event, str] = {
    "settled": "\N{GAME DIE} {}",
    "corrected": "Revised: {}",
    "withdrawn": "Withdrawn: ~~{}~~",
    "undone": "Undone: ~~{}~~",
    "restored": "Stands again: {}",
}


def as_json(news: News, campaign: str) -> dict[str, JsonValue]:
    """Public: it may gain keys, but never loses or changes one."""
    return {
        "version": PAYLOAD_VERSION,
        "id": uuid.uuid4().hex,
        "event": news.event,
        "campaign": campaign,
        news.entry.kind: SettledRoll.of(news.entry, news.replaces).model_dump(mode="json"),
    }


def for_discord(news: News) -> dict[str, JsonValue]:
    line = DISCORD_LINES[news.event]
    room = DISCORD_MAX_LENGTH - len(_utf16(line)) // 2
    return discord_message(line.format(_shortened(in_markdown(news.entry), room)))


def discord_message(markdown: str) -> dict[str, JsonValue]:
    return {
        "content": markdown,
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
