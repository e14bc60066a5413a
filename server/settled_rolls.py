"""Settled rolls and outcomes as other programs get them: a page at a time, or as they happen."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal

from pydantic import BaseModel

from rules.dice import Doubt, Shape, Source
from server.errors import RequestError
from server.stream import Stream
from station.news import is_settled, news_of, public_id, public_time, replaced_by
from station.station import Station
from table.facts import Change, DieFact, Entry, Status
from table.reports.markdown import caveats
from table.table import Table

USUAL_PAGE = 50
LARGEST_PAGE = 200
ID_PATTERN = r"^[0-9]{1,15}-[0-9]{1,15}$"
D6_NUMBERS = {1, 2, 3, 4, 5, 6}


class SettledDie(BaseModel):
    id: str | None
    shape: Shape
    face: str
    color: str
    source: Source
    sure: bool
    doubts: tuple[Doubt, ...]
    number: int | None
    d6: int | None
    """Its number, if that is certain and it is a d6 that counts from 1 to 6."""


class SettledRoll(BaseModel):
    id: str
    kind: Literal["roll", "outcome"]
    status: Status
    replaces: str | None
    time: str
    session: int
    game: str
    character: str | None
    title: str | None
    success: bool | None
    verdict: str | None
    outcome: str | None
    tallies: dict[str, bool | int]
    text: str
    notes: list[str]
    dice: list[SettledDie]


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
    found = list(islice(_settled(table, campaign, entry_id, limit + 1), limit + 1))
    rolls = [_roll(entry, replaced_by(entry, table.history)) for entry in found[:limit]]
    return RollsPage(rolls=rolls, older=rolls[-1].id if len(found) > limit else None)


def announce_rolls(station: Station, stream: Stream) -> None:
    def hear(change: Change) -> None:
        for news in news_of(change, station.table.history):
            name = "roll" if news.event in ("settled", "corrected") else "status"
            stream.announce(name, _roll(news.entry, news.replaces))

    station.changes.add(hear)


def _settled(table: Table, campaign: int, before: int | None, batch: int) -> Iterator[Entry]:
    while entries := table.history.entries(
        campaign, before=before, limit=batch, kinds=("outcome", "roll"), standing_only=True
    ):
        yield from filter(is_settled, entries)
        before = entries[-1].id


def _roll(entry: Entry, replaces: Entry | None) -> SettledRoll:
    return SettledRoll(
        id=public_id(entry),
        kind="outcome" if entry.kind == "outcome" else "roll",
        status=entry.status,
        replaces=public_id(replaces) if replaces else None,
        time=public_time(entry),
        session=entry.session,
        game=entry.game,
        character=entry.character,
        title=entry.title,
        success=entry.success,
        verdict=entry.verdict,
        outcome=entry.outcome,
        tallies=entry.tallies,
        text=entry.text,
        notes=caveats(entry),
        dice=[_die(die) for die in entry.dice],
    )


def _die(die: DieFact) -> SettledDie:
    number = die.die.side.number
    numbered = die.kind is None or {side.number for side in die.kind.sides} == D6_NUMBERS
    is_d6 = die.shape is Shape.D6 and numbered
    return SettledDie(
        id=die.id,
        shape=die.shape,
        face=die.face,
        color=die.color,
        source=die.source,
        sure=not die.doubts,
        doubts=die.doubts,
        number=number,
        d6=number if is_d6 and {*die.doubts} <= {Doubt.COLOR} else None,
    )
