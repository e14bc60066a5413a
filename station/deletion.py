"""Deleting a campaign deletes its pictures."""

from collections.abc import Set

from station.picture_notes import Picture
from station.pictures import FULL, NOTE, PAGE
from station.station import Station


def delete_pictures_with_campaigns(station: Station) -> None:
    def campaigns() -> set[int]:
        return {campaign.id for campaign in station.table.view().campaigns}

    known = campaigns()

    def table_changed(_: object) -> None:
        nonlocal known
        was, known = known, campaigns()
        if was - known:
            # On the tray's thread, so that they are gone when the tap is answered. Whose a picture
            # with no owner or a damaged one is cannot be told, so those go too.
            _forget(station, {None, *station.table.history.deleted_campaigns()})
            station.pictures.forget_damaged()

    station.changes.add(table_changed)
    if deleted := station.table.history.deleted_campaigns():
        # A kill may have cut a deletion short.
        station.chores.post(_forget, station, deleted)


def _forget(station: Station, owners: Set[int | None]) -> None:
    """The pictures of these owners, but for what another campaign, such as a copy, still shows."""
    pictures, table = station.pictures, station.table
    notes = filter(None, map(pictures.note, pictures.rolls(NOTE)))
    theirs = {each.roll: each.campaign for each in notes if _is_of(each, owners)}
    if not theirs:
        return
    shown = {roll for each in table.view().campaigns for roll in table.history.roll_ids(each.id)}
    for roll, owner in theirs.items():
        if roll not in shown:
            pictures.forget(roll, PAGE)
        # A recording goes with the corrections that label it, which a copy may lack.
        if roll not in shown or owner is not None:
            pictures.forget(roll, FULL)


def _is_of(picture: Picture, owners: Set[int | None]) -> bool:
    is_lessons = picture.campaign is None and any(die.word for die in picture.dice)
    return picture.campaign in owners and not is_lessons
