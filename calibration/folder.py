"""Teaches from labelled photos."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from calibration.errors import CalibrationError
from calibration.faces import check_picture
from calibration.teaching import Label, example_of, face_counts, with_examples, with_set
from rules.dice import FATE, Doubt, Square
from vision.evaluation.photos import judge_photo
from vision.examples import cut_out
from vision.labels import LabelledDie, LabelledPhoto
from vision.photo import load_photo
from vision.profile import NEUTRAL, Example, Profile
from vision.reader import Reader
from vision.seen import Image

# A label holds the whole die, loosely. This share of its width is about the top face's.
TOP_FACE_SHARE = 0.7
LOCATING_LOOKS = 3
# Below this, the label lies on nothing that is at all like a die.
LEAST_DIE_LOGIT = -4


@dataclass
class FolderExamples:
    examples: list[Example] = field(default_factory=list)
    not_found: int = 0
    """Labelled dice that the reader does not find, and so has no crop of."""
    unconfirmed: int = 0
    """Labels that may be the reader's own opinion, from which there is nothing to learn."""
    refused: list[str] = field(default_factory=list)
    """For each die whose picture is too poor: where it is, and why."""


def examples_in(
    photos: Iterable[LabelledPhoto], reader: Reader, profile: Profile
) -> FolderExamples:
    """The examples that these photos give to `profile`. Raises `PhotoError`."""
    found, untaught = FolderExamples(), reader.fitted(Profile(tray=profile.tray), blanks=True)
    for photo in photos:
        image = load_photo(photo.path)
        tray = untaught.tray_in(image.shape)
        # Named after the pixels, so that teaching twice from a photo is no second opinion.
        name = hashlib.sha256(np.ascontiguousarray(image).data).hexdigest()[:16]
        all_confirmed = all(label.confirmed is not False for label in photo.dice)
        for verdict in judge_photo(photo.dice, untaught.read(image)):
            label, seen = verdict.label, verdict.seen
            if label and label.confirmed is False:
                found.unconfirmed += 1
                continue
            if label and label.face:
                said = Label(label.face, label.color)
                place = seen.square if seen else _locate(label, image, reader)
            # A sure die without a label is likelier to have been overlooked than to be no die.
            elif not label and seen and all_confirmed and Doubt.DIE in seen.doubts:
                said, place = Label(is_die=False), seen.square
            else:
                continue
            if place is None:
                found.not_found += 1
                continue
            crop = cut_out(image, place, tray.white_gains if tray else NEUTRAL)
            left, top = (label.box if label else place.box)[:2]
            try:
                check_picture(crop, place.side)
                found.examples.append(
                    example_of(f"{name}-{left:.0f}-{top:.0f}", "folder", said, crop)
                )
            except CalibrationError as error:
                if label:
                    found.refused.append(f"{photo.path.name}, at {left:.0f}, {top:.0f}: {error}")
    return found


def _locate(label: LabelledDie, image: Image, reader: Reader) -> Square | None:
    """The top face of a die that the search passed over, going by its label."""
    left, top, right, bottom = label.box
    side = min(right - left, bottom - top) * TOP_FACE_SHARE
    place = Square((left + right) / 2, (top + bottom) / 2, side)
    if place.sides_from_edge(image.shape) <= 0 or side > min(image.shape[:2]):
        return None
    for _ in range(LOCATING_LOOKS):
        [look] = reader.recognizer.classifier.predict(image, [place])
        place = look.place
    inside = left < place.x < right and top < place.y < bottom
    return place if inside and look.die > LEAST_DIE_LOGIT else None


def with_folder(profile: Profile, examples: Iterable[Example], set_name: str) -> Profile:
    """Labels say nothing of kinds, but plus, minus and blank together are known as Fate dice."""
    profile = with_examples(profile, examples, set_name)
    for dice in profile.sets:
        loose = face_counts([e for e in dice.examples if dice.kind_of(e) is None])
        if dice.name == set_name and loose.keys() >= {*FATE.faces}:
            return with_set(profile, dice.model_copy(update={"kinds": (*dice.kinds, FATE)}))
    return profile
