import json
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from rules.dice import COLORS, FACES, Doubt, Square
from tests.vision.sprites import FELTS, shown, tray
from vision.detector import Focus
from vision.network import MODELS, ModelError
from vision.profile import Profile
from vision.reader import Reader
from vision.recognizer import Recognizer

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures" / "images"


@pytest.fixture(scope="module")
def reader():
    return Reader(threads=1)


@pytest.mark.parametrize("felt", FELTS)
def test_every_face_and_color_is_read_surely_from_left_to_right(reader, felt):
    wanted = [(face, color) for face in FACES for color in COLORS]
    dice = [(*die, 130 + 50 * i, 200 + 270 * (i % 4), 13 * i) for i, die in enumerate(wanted)]
    seen = reader.read(tray(dice, side=100, felt=felt))
    assert shown(seen) == wanted
    assert all(die.sure for die in seen)


@pytest.mark.parametrize("side", [33, 60, 150, 300, 540])
def test_a_die_is_found_at_any_size_and_its_box_bounds_the_top(reader, side):
    [die] = reader.read(tray([("5", "red", 800, 600, 0)], side))
    assert (die.face, die.color, die.sure) == ("5", "red", True)
    half = side / 2
    assert die.box == pytest.approx((800 - half, 600 - half, 800 + half, 600 + half), abs=side / 8)


@pytest.mark.parametrize("side", [32, 60])
def test_small_dice_are_all_found_in_a_large_photo_beside_a_large_die(reader, side):
    # Some lie on the seams between the tiles of each search.
    spots = [(200, 300), (1376, 700), (2000, 1376), (2730, 2730), (3900, 2900)]
    dice = [("4", "red", x, y, 10) for x, y in spots] + [("2", "blue", 700, 2000, 0)]
    photo = np.full((3024, 4032, 3), FELTS["gray"], np.uint8)
    for face, color, x, y, degrees in dice:
        width = side if face == "4" else 110
        patch = tray([(face, color, 100, 100, degrees)], width, size=(200, 200))
        photo[y - 100 : y + 100, x - 100 : x + 100] = patch
    assert sorted(shown(reader.read(photo))) == sorted(die[:2] for die in dice)


@pytest.mark.parametrize("side", [32, 100])
def test_thirty_dice_pressed_together(reader, side):
    faces = [FACES[(row * 3 + column) % 7] for column in range(6) for row in range(5)]
    gap = side + 1
    dice = [(f, "blue", 500 + i // 5 * gap, 400 + i % 5 * gap, 0) for i, f in enumerate(faces)]
    seen = reader.read(tray(dice, side))
    assert sorted(die.face for die in seen) == sorted(faces)


@pytest.mark.parametrize("share", [0.55, 0.7, 0.85])
def test_a_die_that_fills_the_picture_is_read(reader, share):
    for face in "1256":
        image = tray([(face, "red", 200, 200, 5)], round(400 * share), size=(400, 400))
        assert shown(reader.read(image)) == [(face, "red")]


@pytest.mark.parametrize("wall", [(20, 20, 20), (60, 110, 160), (125, 125, 125)])
@pytest.mark.parametrize("degrees", [0, 90])
def test_a_face_with_a_third_behind_a_wall_is_asked_about(reader, wall, degrees):
    for face in "356":
        image = tray([(face, "red", 400, 300, degrees)], 90, size=(800, 600))
        image[:, 415:520] = wall
        [die] = reader.read(image)
        assert Doubt.FACE in die.doubts


@pytest.mark.parametrize("side", [None, 80])
def test_a_tapped_die_is_framed_and_read(reader, side):
    die = reader.die_near(tray([("3", "red", 400, 300, 0)], 70, size=(800, 600)), 412, 290, side)
    assert (die.face, die.color) == ("3", "red")
    assert die.box == pytest.approx((365, 265, 435, 335), abs=8)


def test_what_a_person_boxed_or_tapped_is_a_die_whatever_the_network_thinks(reader):
    bare = tray([], 70, size=(800, 600))
    assert reader.die_at(bare, (350, 250, 450, 350)).distance_to(Square(400, 300)) < 50
    assert Doubt.DIE not in reader.die_near(bare, 400, 300).doubts


def test_a_red_die_in_the_dark_is_never_surely_another_color(reader):
    image = tray([("4", "red", 400, 300, 10)], 90, size=(800, 600))
    gray = image.mean(axis=2, keepdims=True)
    for hue in (0.1, 0.2, 0.5):
        [die] = reader.read(((gray + (image - gray) * hue) * 0.25).astype(np.uint8))
        assert die.color == "red" or Doubt.COLOR in die.doubts


def test_a_blank_die_is_found_but_reported_only_when_asked_for(reader):
    image = tray([("2", "blue", 200, 300, 10), ("blank", "red", 500, 300, 20)], 90, size=(800, 600))
    assert shown(reader.read(image)) == [("2", "blue")]
    lesson = reader.fitted(Profile(), blanks=True)
    assert shown(lesson.read(image)) == [("2", "blue"), ("blank", "red")]


def test_the_fixture_images_are_read_at_least_this_well():
    """The gate on accuracy that needs no real photos. Raise it as the models improve."""
    command = [sys.executable, "-m", "charmtray", "eval", FIXTURES, "--json"]
    figures = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert figures["right"] >= 0.97 * figures["dice"] > 100
    assert figures["asked"] <= 0.13 * figures["dice"]
    assert figures["silent"] <= 5
    assert figures["missed"] + figures["extra"] <= 2
    assert figures["false_charms"] == 0


def test_a_die_cut_by_the_edge_is_never_sure(reader):
    for x in (10, 25, 35):
        seen = reader.read(tray([("6", "red", x, 300, 0)], 100, size=(800, 600)))
        assert all(Doubt.FACE in die.doubts and die.runner_up_face for die in seen)
    assert seen


@pytest.mark.parametrize("shape", [(1, 1), (1, 3000), (3000, 2), (17, 33), (1232, 1640)])
@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_picture_of_any_shape_has_no_dice(reader, shape, level):
    assert reader.read(np.full((*shape, 3), level, np.uint8)) == []


def test_a_search_of_a_part_outside_the_picture_finds_nothing(reader):
    assert reader.read(tray([], 50, size=(200, 100)), Focus(40, (300, 0, 400, 100))) == []


def test_clutter_without_dice_gives_no_sure_die(reader):
    records = map(json.loads, (FIXTURES / "labels.jsonl").read_text().splitlines())
    empty = [record["image"] for record in records if not record["dice"]]
    assert empty
    for name in empty:
        assert not any(die.sure for die in reader.read(cv2.imread(str(FIXTURES / name))))


def test_a_view_into_another_array_reads_like_a_copy(reader):
    rgb = tray([("2", "red", 300, 300, 20)], 90, size=(800, 600))[..., ::-1].copy()
    assert shown(reader.read(rgb[..., ::-1])) == [("2", "red")]


@pytest.mark.parametrize(
    "image",
    [
        None,
        [[0, 0, 0]],
        np.zeros((50, 50), np.uint8),
        np.zeros((50, 50, 4), np.uint8),
        np.zeros((50, 50, 3), np.float32),
        np.zeros((0, 50, 3), np.uint8),
    ],
)
def test_anything_but_a_bgr_image_is_refused(reader, image):
    with pytest.raises(ValueError, match="BGR uint8"):
        reader.read(image)


def test_a_damaged_model_names_the_cure(tmp_path):
    (tmp_path / "detector.onnx").write_bytes(b"not a model")
    with pytest.raises(ModelError, match="reinstall"):
        Recognizer(models=tmp_path)


def test_the_models_fit_in_eight_megabytes():
    assert 0 < sum(path.stat().st_size for path in MODELS.glob("*.onnx")) <= 8_000_000
