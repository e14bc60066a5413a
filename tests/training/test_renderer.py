import numpy as np
import pytest
from PIL import Image

from rules.dice import UNREAD, Shape
from training.labels import NOT_A_DIE, face_of
from training.render.backdrops import busy_backdrops
from training.render.colors import color_shares, from_hsv
from training.render.fonts import font_files
from training.render.polyhedra import polyhedron
from training.render.scene import Recipe, render
from training.render.view import aim_camera, chair_camera
from vision.classes import COLORS, SHAPES


def draw(glyphs, seed, recipe):
    return render(np.random.default_rng(seed), recipe, glyphs)


def test_a_seed_gives_one_picture(glyphs):
    recipe = Recipe((160, 120), 30, dice=4, distractions=3, cocked_chance=0.3, hand_chance=0.5)
    first, again, other = (draw(glyphs, seed, recipe) for seed in (1, 1, 2))
    assert first.image.shape == (120, 160, 3)
    assert np.array_equal(first.image, again.image)
    assert np.array_equal(first.labels, again.labels)
    assert not np.array_equal(first.image, other.image)


@pytest.mark.parametrize("tilt", [0, 20, 35])
def test_labels_tell_the_angle_of_view(glyphs, tilt):
    camera = aim_camera((200, 200), 30, distance=500, tilt=tilt, bearing=70, roll=10)
    labels = draw(glyphs, 3, Recipe((200, 200), 30, dice=5, camera=camera)).labels
    leans = np.linalg.norm(labels[labels["face"] != NOT_A_DIE]["lean"], axis=1)
    assert leans == pytest.approx([np.sin(np.radians(tilt))] * 5, abs=0.02)


@pytest.mark.parametrize("emblems", [False, True])
def test_held_out_fonts_are_not_trained_on(emblems):
    trained, held_out = (font_files(emblems=emblems, held_out=held) for held in (False, True))
    assert trained
    assert held_out
    assert not {file.stem for file in trained} & {file.stem for file in held_out}


@pytest.mark.parametrize(
    ("hsv", "name"),
    [
        ((220, 0.9, 0.4), "blue"),
        ((130, 0.8, 0.6), "green"),
        ((355, 0.9, 0.8), "red"),
        ((5, 0.9, 0.8), "red"),
        ((280, 0.7, 0.6), "other"),
        ((32, 0.9, 0.9), "other"),
        ((345, 0.3, 0.9), "other"),
        ((220, 0.1, 0.9), "other"),
        ((220, 0.9, 0.05), "other"),
    ],
)
def test_plain_colors_have_one_name(hsv, name):
    assert color_shares(from_hsv(*hsv))[COLORS.index(name)] == pytest.approx(1)


def test_teal_divides_opinion():
    assert color_shares(from_hsv(181, 0.9, 0.6))[:2].max() < 0.7


def test_a_covered_die_is_labelled_with_how_much_of_it_shows(glyphs):
    def visible(cover_chance):
        recipe = Recipe((300, 300), 30, dice=1, cover_chance=cover_chance)
        return np.array([draw(glyphs, seed, recipe).labels["visible"][0] for seed in range(20)])

    bare, covered = visible(0), visible(1)
    assert (covered <= bare).all()
    assert ((covered > 0.3) & (covered < bare - 0.2)).sum() >= 5


def test_busy_backdrops_of_every_kind_have_something_on_them(tmp_path):
    Image.new("RGBA", (90, 60), "orange").save(tmp_path / "thing.png")
    sheets = list(busy_backdrops(10, [tmp_path / "thing.png"]))
    assert [sheet.shape for sheet in sheets] == [(256, 256, 3)] * 10
    assert all(sheet.std(axis=(0, 1)).max() > 2 for sheet in sheets)


@pytest.mark.parametrize(
    ("sides", "corners", "of_a_face"), [(4, 4, 3), (8, 6, 3), (10, 12, 4), (12, 20, 5), (20, 12, 3)]
)
def test_each_other_shape_is_the_right_solid_and_lies_on_a_face(sides, corners, of_a_face):
    solid, outline = polyhedron(sides)
    assert (len(solid.axes), len(solid.corners), len(outline)) == (sides, corners, of_a_face)
    assert solid.axes[-1, 0] == pytest.approx([0, 0, -1], abs=1e-6)


def test_dice_of_other_shapes_are_labelled_with_their_shape(glyphs):
    labels = draw(glyphs, 0, Recipe((700, 700), 30, dice=0, other_dice=50)).labels
    assert {SHAPES[it] for it in labels["shape"]} == set(Shape) - {Shape.D6}
    assert np.median(labels["visible"]) == 1


def test_a_portrait_gives_the_place_and_turn_of_the_numeral_that_is_up(glyphs):
    camera = aim_camera((128, 128), 60, 30, 0, 0, 0)
    recipe = Recipe((128, 128), 60, 0, other_dice=1, camera=camera, portrait=True)
    for seed in range(20):
        [label] = draw(glyphs, seed, recipe).labels
        shape, (x, y, angle) = SHAPES[label["shape"]], label["top"]
        assert face_of(label) in (*shape.faces, UNREAD)
        assert (x, y) == pytest.approx((63.5, 63.5), abs=1)
        assert np.isnan(angle) == (shape is Shape.D4)


def test_from_a_chair_top_faces_lean_toward_the_top_of_the_picture(glyphs):
    camera = chair_camera(np.random.default_rng(0), (200, 200), 30)
    labels = draw(glyphs, 3, Recipe((200, 200), 30, dice=5, camera=camera)).labels
    assert (labels[labels["face"] != NOT_A_DIE]["lean"][:, 1] < -0.45).all()


def test_a_die_in_a_glossy_wall_is_labelled_as_no_die(glyphs):
    labels = draw(glyphs, 1, Recipe((300, 300), 30, dice=2, glossy_wall=True)).labels
    assert (labels["face"] == NOT_A_DIE).sum() == (labels["face"] != NOT_A_DIE).sum() == 2
