"""Settled rolls and outcomes as other programs get them: a page at a time, or as they happen."""

from itertools import islice

from pydantic import BaseModel

from server.errors import RequestError
from server.stream import Stream
from station.news import is_settled, news_of, replaced_by
from station.public import SettledRoll
from station.station import Station
from table.facts import Change
from table.table import Table

USUAL_PAGE = 50
LARGEST_PAGE = 200
ID_PATTERN = r"^[0-9]{1,15}-[0-9]{1,15}$"


class RollsPage(BaseModel):
    rolls: list[SettledRoll]
    """Newest first."""
    older: str | None
    """The `before` of the next page."""


def page_of_rolls(table: Table, limit: int, before: str | None) -> RollsPage:
    campaign = table.view().campaign.id
    named_campaign, entry_id = map(int, before.split("-")) if before else (campaign, None)
    if named_campaign != campaign:
        raise RequestError(409, "stale", "Another campaign is open: start from the first page.")
    entries = table.history.entries(
        campaign, before=entry_id, kinds=("outcome", "roll"), standing_only=True
    )
    found = list(islice(filter(is_settled, entries), limit + 1))
    rolls = [SettledRoll.of(entry, replaced_by(entry, table.history)) for entry in found[:limit]]
    return RollsPage(rolls=rolls, older=rolls[-1].id if len(found) > limit else None)


def announce_rolls(station: Station, stream: Stream) -> None:
    def hear(change: Change) -> None:
        for news in news_of(change, station.table.history):
            name = "roll" if news.event in ("settled", "corrected") else "status"
            stream.announce(name, SettledRoll.of(news.entry, news.replaces))

    station.changes.add(hear)
