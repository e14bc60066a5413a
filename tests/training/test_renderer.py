import numpy as np
import pytest

from rules.dice import Color
from training.labels import NOT_A_DIE
from training.render.colors import color_shares, from_hsv
from training.render.fonts import font_files
from training.render.scene import Recipe, render
from training.render.view import aim_camera
from vision.classes import COLORS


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
        ((220, 0.9, 0.4), Color.BLUE),
        ((130, 0.8, 0.6), Color.GREEN),
        ((355, 0.9, 0.8), Color.RED),
        ((5, 0.9, 0.8), Color.RED),
        ((280, 0.7, 0.6), Color.OTHER),
        ((32, 0.9, 0.9), Color.OTHER),
        ((345, 0.3, 0.9), Color.OTHER),
        ((220, 0.1, 0.9), Color.OTHER),
        ((220, 0.9, 0.05), Color.OTHER),
    ],
)
def test_plain_colors_have_one_name(hsv, name):
    assert color_shares(from_hsv(*hsv))[COLORS.index(name)] == pytest.approx(1)


def test_teal_divides_opinion():
    assert color_shares(from_hsv(181, 0.9, 0.6))[:2].max() < 0.7
