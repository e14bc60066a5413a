"""Teaches from labelled photos."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from calibration.errors import CalibrationError
from calibration.teaching import (
    Label,
    example_of,
    picture_of,
    set_in,
    with_changed_set,
    with_examples,
)
from rules.dice import FATE, Doubt, Reading, Shape, Square
from vision.evaluation.photos import judge_photo
from vision.labels.records import LabelledDie, LabelledPhoto
from vision.photo import load_photo
from vision.profile import Example, Profile
from vision.reader import Reader
from vision.seen import Image

# A photo this small is taken to be cut out round its die. In a larger one, that may lie anywhere.
LARGEST_CUT_OUT_PX = 256


@dataclass
class FolderExamples:
    examples: list[Example] = field(default_factory=list)
    unconfirmed: int = 0
    """Labels that may be the reader's own opinion, from which there is nothing to learn."""
    refused: list[str] = field(default_factory=list)
    """For each die that cannot be taught: where it is, and why."""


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
                said = Label(label.face, label.color, shape=label.shape)
                if not (place := _place(label, seen, image, reader)):
                    found.refused.append(f"No die was found in {photo.path}: crop it to the die.")
                    continue
                if verdict.among_others:
                    found.refused.append(
                        f"{photo.path} shows several dice: only that nearest the middle counts."
                    )
            # A sure die without a label is likelier to have been overlooked than to be no die.
            elif not label and seen and all_confirmed and Doubt.DIE in seen.doubts:
                said, place = Label(is_die=False), seen.square
            else:
                continue
            left, top = (label.box if label else place.box)[:2]
            try:
                if said.shape is not Shape.D6 and said.face not in said.shape.faces:
                    raise CalibrationError(
                        f"Label a {said.shape} with the number that it counts as."
                    )
                crop = picture_of(image, place, tray)
                found.examples.append(
                    example_of(f"{name}-{left:.0f}-{top:.0f}", "folder", said, crop)
                )
            except CalibrationError as error:
                if label:
                    found.refused.append(f"{photo.path}, at {left:.0f}, {top:.0f}: {error}")
    return found


def _place(label: LabelledDie, seen: Reading | None, image: Image, reader: Reader) -> Square | None:
    """The top face of a labelled die, whether or not the reader found it."""
    if seen and seen.shape is label.shape:
        return seen.square
    if not label.whole_photo or max(image.shape) <= LARGEST_CUT_OUT_PX:
        return reader.die_at(image, label.box)
    return reader.die_at(image, seen.square.box) if seen else None


def with_folder(profile: Profile, examples: Iterable[Example], set_name: str) -> Profile:
    """Labels say nothing of kinds, but plus, minus and blank together are known as Fate dice."""
    profile = with_changed_set(with_examples(profile, examples, set_name), set_name, put_away=False)
    dice = set_in(profile, set_name)
    if {each.face for each in dice.examples if dice.kind_of(each) is None} >= {*FATE.faces}:
        return with_changed_set(profile, set_name, kinds=(*dice.kinds, FATE))
    return profile
