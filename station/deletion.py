"""Deleting a campaign deletes its pictures."""

from station.pictures import FULL, NOTE, PAGE
from station.station import Station
from table.facts import Change


def delete_pictures_with_campaigns(station: Station) -> None:
    def table_changed(change: Change) -> None:
        if change.deleted_rolls is not None:
            # On the tray's thread, so that they are gone when the tap is answered.
            _forget(station, change.deleted_rolls)
            # Whose these are cannot be told, and nothing shows them.
            station.pictures.forget_damaged()

    station.changes.add(table_changed)
    if station.table.history.deleted_campaigns():
        # A kill may have cut a deletion short.
        station.chores.post(_forget, station, set())


def _forget(station: Station, deleted_rolls: set[str]) -> None:
    """Deleted campaigns' pictures, but for what another campaign, such as a copy, still shows.

    The first two releases noted no campaign, so theirs are known by `deleted_rolls`.
    """
    pictures, table = station.pictures, station.table
    deleted = table.history.deleted_campaigns()
    notes = filter(None, map(pictures.note, pictures.rolls(NOTE)))
    theirs = [
        each
        for each in notes
        if each.campaign in deleted or (each.campaign is None and each.roll in deleted_rolls)
    ]
    if not theirs:
        return
    shown = {roll for each in table.view().campaigns for roll in table.history.roll_ids(each.id)}
    for picture in theirs:
        if picture.roll not in shown:
            pictures.forget(picture.roll, PAGE)
        # A recording goes with the corrections that label it, which a copy may lack.
        if picture.roll not in shown or picture.campaign in deleted:
            pictures.forget(picture.roll, FULL)
