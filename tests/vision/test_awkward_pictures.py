"""Pictures in which a die is easily dropped, or read surely and wrongly."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from rules.dice import NUMBERS
from tests.vision.sprites import shown, tray
from vision.evaluation.photos import DiceFigures, judge_photo
from vision.labels import load_labels
from vision.reader import Reader

FIXTURES = Path(__file__).parents[1] / "fixtures"
# Gains in linear light, as of a lamp that the camera's white balance is not set for.
LAMPS = {"warm": (0.6, 1, 1.35), "cool": (1.5, 1, 0.72), "magenta": (1.15, 0.78, 1.15)}


@pytest.fixture(scope="module")
def reader():
    return Reader(threads=1)


def photos(name):
    return [(cv2.imread(str(it.path)), it.dice) for it in load_labels(FIXTURES / name)]


@pytest.mark.parametrize(
    ("trial", "most_missed", "most_silent"),
    [("chair", 3, 0), ("containers", 0, 0), ("walls", 0, 0), ("flash", 0, 1)],
)
def test_hard_renders_are_read_at_least_this_well(reader, trial, most_missed, most_silent):
    """Some of their dice are past reading. Raise these floors as the models improve."""
    judged = (judge_photo(dice, reader.read(image)) for image, dice in photos(f"trials/{trial}"))
    verdicts = [verdict for verdicts in judged for verdict in verdicts]
    figures = DiceFigures.of(verdicts)
    assert figures.right >= 0.65 * figures.dice > 0
    assert figures.missed <= most_missed
    assert figures.silent <= most_silent
    assert not any(verdict.silent and not verdict.label for verdict in verdicts)


@pytest.mark.parametrize("width", [170, 230])
def test_a_dome_that_fills_the_picture_does_not_swallow_its_die(reader, width):
    image = tray([("5", "red", 400, 300, 20)], width, size=(800, 600))
    for radius, color in ((200, (170, 230, 240)), (240, (60, 150, 200)), (285, (200, 245, 250))):
        cv2.circle(image, (400, 300), radius, color, 36, cv2.LINE_AA)
    assert shown(reader.read(image)) == [("5", "red")]


def test_mirrored_faces_are_read_nearly_as_well_as_others(reader):
    def right(verdicts):
        return sum(verdict.face_right for verdict in verdicts)

    def is_number(verdict):
        return verdict.label and verdict.label.face in NUMBERS

    plain, mirrored = [], []
    for image, dice in photos("images")[:20]:
        width = image.shape[1]
        boxes = [(width - it.box[2], it.box[1], width - it.box[0], it.box[3]) for it in dice]
        flipped = [it.model_copy(update={"box": box}) for it, box in zip(dice, boxes, strict=True)]
        plain += judge_photo(dice, reader.read(image))
        mirrored += judge_photo(flipped, reader.read(cv2.flip(image, 1)))
    assert right(mirrored) >= 0.9 * right(plain) > 50
    assert sum(it.silent and not it.face_right for it in mirrored if is_number(it)) <= 1


@pytest.mark.parametrize("lamp", LAMPS)
def test_no_color_is_surely_wrong_under_a_tinted_lamp(reader, lamp):
    colors = ["other", "blue", "green", "red"]
    dice = [("4", color, 130 + 180 * at, 200, 10) for at, color in enumerate(colors)]
    gains = (np.array(LAMPS[lamp]) / max(LAMPS[lamp])) ** (1 / 2.2)
    seen = reader.read((tray(dice, 80, size=(800, 400)) * gains).astype(np.uint8))
    assert all(it.color == color or not it.sure for it, color in zip(seen, colors, strict=True))
    assert sum(it.sure for it in seen) >= 3
