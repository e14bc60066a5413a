"""Teaches from labelled photos."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from calibration.teaching import Word, example_of
from rules.dice import Color, Doubt, Face
from vision.evaluation.photos import judge_photo
from vision.examples import cut_out
from vision.labels import LabelledPhoto
from vision.photo import load_photo
from vision.profile import NEUTRAL, Example, Profile
from vision.reader import Reader


@dataclass
class Harvest:
    examples: list[Example] = field(default_factory=list)
    not_found: int = 0
    """Labelled dice that the reader does not find, and so has no crop of."""
    unconfirmed: int = 0
    """Labels that may be the reader's own opinion, from which there is nothing to learn."""


def harvest(photos: Iterable[LabelledPhoto], reader: Reader, profile: Profile) -> Harvest:
    """The examples that these photos give to `profile`. Raises `PhotoError`."""
    found, untaught = Harvest(), reader.fitted(Profile(tray=profile.tray))
    for photo in photos:
        image = load_photo(photo.path)
        tray = untaught.tray_in(image.shape)
        # Named after the pixels, so that teaching twice from a photo is no second opinion.
        name = hashlib.sha256(np.ascontiguousarray(image).data).hexdigest()[:16]
        dice = untaught.read(image)
        all_confirmed = all(label.confirmed is not False for label in photo.dice)
        for verdict in judge_photo(photo.dice, dice):
            label, seen = verdict.label, verdict.seen
            if seen is None:
                found.not_found += 1
            elif label and label.confirmed is False:
                found.unconfirmed += 1
            # A sure die without a label is likelier to have been overlooked than to be no die.
            elif label or (all_confirmed and Doubt.DIE in seen.doubts):
                word = Word(is_die=False)
                if label and label.face:
                    word = Word(Face(label.face), Color(label.color) if label.color else None)
                crop = cut_out(image, seen.place, tray.white_gains if tray else NEUTRAL)
                left, top = (label or seen).box[:2]
                example_id = f"{name}-{left:.0f}-{top:.0f}"
                classifier = reader.recognizer.classifier
                found.examples.append(example_of(example_id, "folder", word, crop, classifier))
    return found
