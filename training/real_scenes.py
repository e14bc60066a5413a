"""Uses earlier models to prepare what the next ones learn from."""

from dataclasses import replace

import numpy as np

from rules.dice import Shape, Square
from training.classifier_task import could_be_taken_for
from training.labels import (
    NOT_A_DIE,
    OUTLINE_SHARE,
    UNKNOWN_FACE,
    Labels,
    Scene,
    join_labels,
    make_label,
    place_of,
    place_within,
)
from training.photos import Photo
from vision.classes import COLORS, FACES, NUMERALS, SHAPES
from vision.classifier import Classifier
from vision.detector import Detector
from vision.labels.records import LabelledDie
from vision.looks import CLEAR, look_at
from vision.numerals import NumeralReader
from vision.recognizer import Recognizer
from vision.seen import Image

# The top face's side, as a share of a label's loose box round the whole die.
USUAL_SIDE_SHARE = 0.64
SIDE_SHARE_RANGE = (0.4, 1.05)
# From a chair, the top face lies this many of its sides above the middle of the box.
RAISED_SIDES = 0.35
# A label's box is about this much wider than the die.
LOOSENESS = 1.06
# A find with this logit that has no label is taken for a die that the labeller skipped.
UNLABELLED_LOGIT = 2
FOOLED_LOGIT = -1.5


def locate_dice(recognizer: Recognizer, photo: Photo) -> Scene:
    detector, classifier = recognizer.detector, recognizer.classifier
    labels = [
        _label_d6(classifier, photo.image, die)
        if die.shape is Shape.D6
        else _label_other_shape(recognizer.numerals, photo.image, die)
        for die in photo.dice
    ]
    known = join_labels(labels)
    looks = (find.look for find in look_at(classifier, photo.image, detector.find(photo.image)))
    labels += [
        make_label(look.place, UNKNOWN_FACE, visible=0.5)
        for look in looks
        if look.die > UNLABELLED_LOGIT and not any(_is_in(look.place, die) for die in photo.dice)
        if _is_clear_of(look.place, known)
    ]
    return Scene(photo.image, join_labels(labels))


def _colors(die: LabelledDie) -> list[bool]:
    return [color == die.color for color in COLORS]


def _label_other_shape(reader: NumeralReader, image: Image, die: LabelledDie) -> Labels:
    """Its numeral is learned from only if it is found on top, and its turn only if it is read."""
    place = place_within(die.box, OUTLINE_SHARE / LOOSENESS)
    [top] = reader.read(image, [place])
    label = make_label(
        top.outline, UNKNOWN_FACE, shape=SHAPES.index(die.shape), colors=_colors(die)
    )
    if die.face in NUMERALS:
        numeral = NUMERALS.index(die.face)
        read = top.numerals.argmax() == numeral
        if read or (top.chance > CLEAR and top.numerals.max() < CLEAR):
            turn = top.place.angle if read and die.shape is not Shape.D4 else np.nan
            label["numeral"], label["top"] = numeral, (top.place.x, top.place.y, turn)
    return label


def _label_d6(classifier: Classifier, image: Image, die: LabelledDie) -> Labels:
    """Labels give faces and loose boxes; the classifier finds the top face within each."""
    face = UNKNOWN_FACE if die.face is None else FACES.index(die.face)
    guess = place_within(die.box, USUAL_SIDE_SHARE)
    places = [guess, replace(guess, y=guess.y - RAISED_SIDES * guess.side, side=guess.side * 0.8)]
    for _ in range(3):
        looks = classifier.look(image, places)
        places = [look.place for look in looks]
    smallest, largest = np.multiply(SIDE_SHARE_RANGE, guess.side / USUAL_SIDE_SHARE)
    fitting = [it for it in looks if _is_in(it.place, die) and smallest < it.place.side < largest]
    # A side face shows another number.
    best = max(fitting, key=lambda it: it.face_chances[face] if face >= 0 else it.die, default=None)
    return make_label(best.place if best else guess, face, colors=_colors(die))


def false_alarms(
    detector: Detector, classifier: Classifier, scene: Scene
) -> list[tuple[Scene, Square]]:
    """Where the detector sees a die and there is none: the negatives that matter."""
    dice = scene.labels[scene.labels["face"] != NOT_A_DIE]
    found = [place for place, _ in detector.find(scene.image) if _is_clear_of(place, dice)]
    # Those that fool the classifier too count again, where its second look would fall.
    looks = classifier.look(scene.image, found)
    believed = [
        look.place for look in looks if look.die > FOOLED_LOGIT and _is_clear_of(look.place, dice)
    ]
    return [(scene, place) for place in found + believed * 3]


def _is_in(place: Square, die: LabelledDie) -> bool:
    left, top, right, bottom = die.box
    return left < place.x < right and top < place.y < bottom


def _is_clear_of(place: Square, dice: Labels) -> bool:
    return not any(could_be_taken_for(place, place_of(die)) for die in dice)
