"""The page's routes for looking back over the open campaign: its rolls, and how fair they were."""

from itertools import islice
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from fastapi import Query, Response
from pydantic import BaseModel, RootModel

from server.downloads import download
from server.site import Site
from table.facts import Entry
from table.limits import MAX_NAME_LENGTH
from table.model import Serial, Token
from table.reports import fairness, recap, spreadsheet
from table.reports.rolls import KINDS, Rolls

PAGE_ENTRIES = 20

Character = Annotated[str | None, Query(max_length=2 * MAX_NAME_LENGTH)]
"""A key of `HistoryPage.characters`."""


class HistoryPage(BaseModel):
    entries: list[Entry]
    """Newest first."""
    older: int | None
    """The `before` of the next page."""
    kept_pictures: list[str]
    characters: dict[str, str]
    """Their present names, by key."""
    sessions: list[int]


class Fairness(RootModel[list[fairness.ColorReport]]):
    """A report for each shape, color and kind that has been thrown."""


def attach(site: Site) -> None:
    table = site.station.table

    @site.router.get("/ui/history")
    def history(
        character: Character = None,
        session: Serial | None = None,
        before: Serial | None = None,
        rolls_only: bool = False,
    ) -> HistoryPage:
        campaign = table.view().campaign.id
        log = table.history.entries(
            campaign,
            before=before,
            kinds=KINDS if rolls_only else (),
            character=character,
            session=session,
        )
        entries = list(islice(log, PAGE_ENTRIES))
        pictures = site.station.shown_pictures()
        pictured = {entry.picture_id for entry in entries if entry.picture_id}
        return HistoryPage(
            entries=entries,
            older=entries[-1].id if next(log, None) else None,
            kept_pictures=[roll for roll in pictured if pictures.picture(roll)],
            characters=table.character_names(),
            sessions=table.history.sessions(campaign),
        )

    @site.router.get("/ui/history.csv", response_class=Response)
    def history_csv(
        character: Character = None, session: Serial | None = None, zone: Token | None = None
    ) -> Response:
        campaign = table.view().campaign
        rolls = Rolls(table.history, campaign.id, character, session, table.character_names())
        content = spreadsheet.to_csv(rolls, _time_zone(zone))
        return download(content, _file_name(campaign.name, rolls), ".csv", "text/csv")

    @site.router.get("/ui/recap.md", response_class=Response)
    def session_recap(
        session: Serial, character: Character = None, zone: Token | None = None
    ) -> Response:
        campaign = table.view().campaign
        rolls = Rolls(table.history, campaign.id, character, session, table.character_names())
        content = recap.to_markdown(rolls, campaign.name, _time_zone(zone)).encode()
        return download(content, _file_name(campaign.name, rolls), ".md", "text/markdown")

    @site.router.get("/ui/fairness")
    def fairness_by_color() -> Fairness:
        counts = table.history.face_counts(table.view().campaign.id)
        return Fairness(fairness.judge(counts, table.vocabulary.kinds))


def _file_name(campaign: str, rolls: Rolls) -> str:
    session = None if rolls.session is None else f"session {rolls.session}"
    return " - ".join(filter(None, [campaign, session, rolls.whose]))


def _time_zone(name: str | None) -> ZoneInfo | None:
    """The tablet's, since a Pi is often left on another. None stands for this machine's."""
    try:
        return ZoneInfo(name) if name else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None
