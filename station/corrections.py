"""Teaches the profile what players say of misread dice, and takes it back on Undo."""

from dataclasses import replace
from functools import partial

from calibration.errors import CalibrationError
from calibration.faces import color_warnings
from calibration.teaching import (
    Crop,
    Label,
    example_of,
    home_of,
    picture_of,
    with_examples,
    without_examples,
)
from rules.dice import Source
from station.labels import key_of, labels_of
from station.station import Station
from table.facts import Change, Correction, Entry
from vision.jpeg import decode_jpeg
from vision.profile import Profile, ProfileError

# Far more than are made of the dice that can still be corrected.
RECENT_CORRECTIONS = 500


def teach_corrections(station: Station) -> None:
    def table_changed(change: Change) -> None:
        for entry in (*change.added, *change.undone):
            if said := entry.correction:
                # The throw's picture is recorded by an earlier chore.
                station.chores.post(_teach, station, entry, said, entry in change.undone)

    station.changes.add(table_changed)


def _teach(station: Station, entry: Entry, said: Correction, undone: bool) -> None:
    """Change the example of each die whose label this correction changes."""
    earlier = station.table.history.corrections(entry.campaign, entry.id, RECENT_CORRECTIONS)
    without, with_it = labels_of(earlier), labels_of([*earlier, said])
    before, after = (with_it, without) if undone else (without, with_it)
    trouble = None
    for key, about in {key_of(each): each for each in (*earlier, said)}.items():
        old, new = before.get(key, Label()), after.get(key, Label())
        said_now = about is said and said.kind == "misread" and not undone
        file = station.calibrator.file_for(about.source)
        if (said_now or old != new) and about.source is not Source.TYPED and file.is_readable:
            # Only a new word brings back an example that has been forgotten.
            may_add = said_now or not old.teaches
            try:
                file.change(partial(_relabelled, station, about, old, new, may_add))
            except (CalibrationError, ProfileError) as error:
                trouble = f"The correction counts, but nothing was learned from it. {error}"
    station.notify("not-learned", trouble, passing=True)
    station.notify("alike", None if undone else _contradiction(station, said), passing=True)


def _contradiction(station: Station, said: Correction) -> str | None:
    """Only players know whether two names for one shade are two dice or a slip. While both are
    taught the tray keeps asking, so whoever answers is shown the way out."""
    if said.kind != "misread" or not said.color or said.source is Source.TYPED:
        return None
    warnings = color_warnings(station.calibrator.profile_for(said.source).examples, said.color)
    return f"{warnings[0]} See “My dice” in the menu." if warnings else None


def _relabelled(
    station: Station, about: Correction, old: Label, new: Label, may_add: bool, profile: Profile
) -> Profile:
    example_id = f"{about.roll_id}-{about.index}"
    held = [(dice, it) for dice in profile.sets for it in dice.examples if it.id == example_id]
    profile = without_examples(profile, [example_id])
    for dice, was in held:
        # Its color may have been renamed or removed since.
        label = replace(new, color=was.color) if new.color == old.color and was.is_die else new
        if label.teaches:
            example = example_of(example_id, "correction", label, Crop(was.crop))
            return with_examples(profile, [example], home_of(example, profile) or dice.name)
    if not held and may_add and new.teaches and (crop := _crop(station, about)):
        return with_examples(profile, [example_of(example_id, "correction", new, crop)])
    return profile


def _crop(station: Station, said: Correction) -> Crop | None:
    """None if its roll is no longer kept."""
    for picture, jpeg in station.pictures.recorded([said.roll_id]):
        places = [die.place for die in picture.dice[said.index :]]
        if places and places[0] and (image := decode_jpeg(jpeg)) is not None:
            return picture_of(image, places[0], station.calibrator.profile_for(said.source).tray)
    return None
