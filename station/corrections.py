"""Teaches the profile what players say of misread dice, and takes it back on Undo."""

from calibration.errors import CalibrationError
from calibration.teaching import Crop, example_of, picture_of, with_examples, without_examples
from rules.dice import Source
from station.recordings import corrected_labels
from station.station import Station
from table.facts import Change, Correction
from vision.jpeg import decode_jpeg
from vision.profile import NEUTRAL, Profile, ProfileError


def teach_corrections(station: Station) -> None:
    def table_changed(change: Change) -> None:
        for entry in (*change.added, *change.undone):
            said = entry.correction
            if said and said.kind == "misread" and said.source is not Source.TYPED:
                # The throw's picture is recorded by an earlier chore.
                station.chores.post(_teach, station, entry.campaign, said, entry in change.undone)

    station.changes.add(table_changed)


def _teach(station: Station, campaign: int, said: Correction, undone: bool) -> None:
    """Make the die's example agree with whatever corrections of it still stand."""
    file = station.calibrator.files["demo" if said.source is Source.SIMULATED else "own"]
    example_id, trouble = f"{said.roll_id}-{said.index}", None
    words = corrected_labels(station.table, campaign)
    word = words.get((said.roll_id, said.index))

    def taught(profile: Profile) -> Profile:
        # An undo must not bring back an example that has been forgotten.
        forgotten = undone and all(each.id != example_id for each in profile.examples)
        crop = _crop(station, said) if word and word.can_be_taught and not forgotten else None
        examples = [example_of(example_id, "correction", word, crop)] if word and crop else []
        return with_examples(without_examples(profile, [example_id]), examples)

    try:
        if file.is_readable:
            file.change(taught)
    except (CalibrationError, ProfileError) as error:
        trouble = f"The correction counts, but nothing was learned from it. {error}"
    station.notify("not-learned", trouble, passing=True)


def _crop(station: Station, said: Correction) -> Crop | None:
    """None if its roll is no longer kept."""
    for picture, jpeg in station.pictures.recorded([said.roll_id]):
        places = [die.place for die in picture.dice[said.index :]]
        if places and places[0] and (image := decode_jpeg(jpeg)) is not None:
            from_photo = said.source is Source.PHOTO
            gains = NEUTRAL if from_photo else station.calibrator.readers.white_gains
            return picture_of(image, places[0], gains)
    return None
