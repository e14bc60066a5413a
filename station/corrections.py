"""Teaches the profile what players say of misread dice, and takes it back on Undo."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from calibration.errors import CalibrationError
from calibration.faces import same_color_as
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
from vision.profile import Example, Profile, ProfileError
from vision.shades import TWIN_SHADE

# Far more than are made of the dice that can still be corrected.
RECENT_CORRECTIONS = 500

Cancelled = dict[tuple[int, int], tuple[str, Example]]
"""By a correction's campaign and entry: the example that it cancelled, with its set's name.
Undo brings that back, but not after a restart: the tray then only knows less."""


def teach_corrections(station: Station) -> None:
    cancelled: Cancelled = {}

    def table_changed(change: Change) -> None:
        for entry in (*change.added, *change.undone):
            if said := entry.correction:
                # The throw's picture is recorded by an earlier chore.
                undone = entry in change.undone
                station.chores.post(_teach, station, entry, said, undone)
                station.chores.post(_cancel_contrary, station, entry, said, undone, cancelled)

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


def _cancel_contrary(
    station: Station, entry: Entry, said: Correction, undone: bool, cancelled: Cancelled
) -> None:
    """From one roll to the next, a die is known only by its shade. So a word on its color cancels
    an earlier correction that called that shade otherwise: only one, as it may itself be a slip."""
    key = entry.campaign, entry.id

    def cancel(crop: Crop, profile: Profile) -> Profile:
        contrary = [
            (dice.name, each)
            for dice in profile.sets_in_use
            for each in dice.examples
            if each.origin == "correction" and each.color not in (None, said.color)
        ]
        at = same_color_as(crop, [each.crop for _, each in contrary], TWIN_SHADE)
        if at is None:
            return profile
        set_name, was = cancelled[key] = contrary[at]
        if was.face:
            return with_examples(profile, [was.model_copy(update={"color": None})], set_name)
        return without_examples(profile, [was.id])

    file = station.calibrator.file_for(said.source)
    # "Count it as" says nothing of a die's color, unless it puts it back as it was read.
    names_color = said.color and (said.kind == "misread" or said.color == said.read_color)
    # `_teach` tells of a poor picture, or a profile that cannot be saved.
    with suppress(CalibrationError, ProfileError):
        if key in cancelled:
            set_name, was = cancelled.pop(key)
            file.change(lambda profile: with_examples(profile, [was], set_name))
        elif names_color and not undone and (crop := _crop(station, said)):
            file.change(partial(cancel, crop))


def _crop(station: Station, said: Correction) -> Crop | None:
    """None if its roll is no longer kept."""
    for picture, jpeg in station.pictures.recorded([said.roll_id]):
        places = [die.place for die in picture.dice[said.index :]]
        if places and places[0] and (image := decode_jpeg(jpeg)) is not None:
            return picture_of(image, places[0], station.calibrator.profile_for(said.source).tray)
    return None
