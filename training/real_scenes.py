"""Uses earlier models to prepare what the next ones learn from."""

import numpy as np

from rules.dice import Square
from training.classifier_task import could_be_taken_for
from training.labels import (
    NOT_A_DIE,
    UNKNOWN_FACE,
    Labels,
    Scene,
    join_labels,
    make_label,
    place_of,
)
from training.photos import Photo
from vision.classes import COLORS, FACES
from vision.recognizer import Recognizer

# The top face's side, as a share of a label's loose box round the whole die.
USUAL_SIDE_SHARE = 0.64
SIDE_SHARE_RANGE = (0.4, 1.05)
# A detection this likely that has no label is taken for a die that the labeller skipped.
UNLABELLED_DIE = 0.8
FOOLED_LOGIT = -1.5


def locate_dice(recognizer: Recognizer, photo: Photo) -> Scene:
    """Labels give faces and loose boxes; the classifier finds the top face within each."""
    labels = []
    for die in photo.dice:
        left, top, right, bottom = die.box
        extent = ((right - left) * (bottom - top)) ** 0.5
        place = guess = Square((left + right) / 2, (top + bottom) / 2, extent * USUAL_SIDE_SHARE)
        for _ in range(3):
            place = recognizer.classifier.predict(photo.image, [place])[0].place
        smallest, largest = SIDE_SHARE_RANGE
        if place.distance_to(guess) > extent * 0.3 or not smallest < place.side / extent < largest:
            place = guess
        face = UNKNOWN_FACE if die.face is None else FACES.index(die.face)
        colors = np.zeros(len(COLORS))
        if die.color is not None:
            colors[COLORS.index(die.color)] = 1
        labels.append(make_label(place, face, colors=colors))
    known = join_labels(labels)
    labels += [
        make_label(detection.place, UNKNOWN_FACE, visible=0.5)
        for detection in recognizer.recognize(photo.image)
        if detection.die > UNLABELLED_DIE and _is_clear_of(detection.place, known)
    ]
    return Scene(photo.image, join_labels(labels))


def false_alarms(recognizer: Recognizer, scene: Scene) -> list[tuple[Scene, Square]]:
    """Where the detector sees a die and there is none: the negatives that matter."""
    dice = scene.labels[scene.labels["face"] != NOT_A_DIE]
    found = [
        place for place, _ in recognizer.detector.find(scene.image) if _is_clear_of(place, dice)
    ]
    # Those that fool the classifier too count again, where its second look would fall.
    looks = recognizer.classifier.predict(scene.image, found)
    believed = [
        look.place for look in looks if look.die > FOOLED_LOGIT and _is_clear_of(look.place, dice)
    ]
    return [(scene, place) for place in found + believed * 3]


def _is_clear_of(place: Square, dice: Labels) -> bool:
    return not any(could_be_taken_for(place, place_of(die)) for die in dice)
