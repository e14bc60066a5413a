"""Whole frames for measuring, from seeds and fonts that training never uses."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from training.labels import Scene
from training.render.chance import Random, log_uniform
from training.render.glyphs import Glyphs
from training.render.scene import Recipe, render
from training.render.view import aim_camera, random_camera

# Shards are seeded with 0 and 1 in this place.
TRIAL_SEEDS = 1000
FRAME = (640, 480)
STEEPEST_DEGREES = 35


def _frame(rng: Random, side_px: float, dice: int, size: tuple[int, int] = FRAME) -> Recipe:
    return Recipe(size, side_px, dice, camera=random_camera(rng, size, side_px, STEEPEST_DEGREES))


def _handful(rng: Random) -> Recipe:
    return _frame(rng, log_uniform(rng, 36, 70), 10)


def _slanted(rng: Random) -> Recipe:
    camera = aim_camera(FRAME, 48, 60, STEEPEST_DEGREES, rng.uniform(0, 360), rng.uniform(0, 360))
    return Recipe(FRAME, 48, 6, camera=camera)


def _from_a_chair(rng: Random) -> Recipe:
    bearing = rng.uniform(0, 360)
    return Recipe(FRAME, 56, 6, camera=aim_camera(FRAME, 56, 60, 55, bearing, bearing))


def _flashed(rng: Random) -> Recipe:
    camera = aim_camera((320, 240), 44, 30, rng.uniform(0, 3), *rng.uniform(0, 360, 2))
    return Recipe((320, 240), 44, 6, good_light=True, flash=True, camera=camera)


def _cocked(rng: Random) -> Recipe:
    """Under a camera mounted over the tray."""
    camera = aim_camera(FRAME, 44, 15, rng.uniform(0, 8), rng.uniform(0, 360), rng.uniform(0, 360))
    return Recipe(FRAME, 44, int(rng.integers(1, 7)), cocked_chance=0.25, camera=camera)


def _other_shapes(rng: Random, tilt: float) -> Recipe:
    """About 90 px wide. The picture's edges are seen 12° further aside than its middle."""
    bearing = rng.uniform(0, 360)
    camera = aim_camera(FRAME, 64, 24, tilt, bearing, bearing)
    return Recipe(FRAME, 64, 0, other_dice=7, camera=camera)


def _filling(rng: Random) -> Recipe:
    side_px = rng.uniform(100, 160)
    camera = aim_camera((240, 240), side_px, 12, rng.uniform(0, 20), *rng.uniform(0, 360, 2))
    return Recipe((240, 240), side_px, 1, camera=camera)


# Each trial's number of frames, and its recipe.
TRIALS: dict[str, tuple[int, Callable[[Random], Recipe]]] = {
    "any light": (250, _handful),
    "thirty dice": (15, lambda rng: _frame(rng, 40, 30)),
    "32 px, 1/50 of the frame": (25, lambda rng: _frame(rng, 32, 12, (1600, 1200))),
    "a third of the frame": (60, lambda rng: _frame(rng, 213, 1)),
    "35° off vertical": (50, _slanted),
    "no dice": (150, lambda rng: Recipe(FRAME, 48, 0, distractions=4, hand_chance=0.3)),
    "cocked": (150, _cocked),
    "good light": (250, lambda rng: replace(_handful(rng), good_light=True)),
    "filling the picture": (100, _filling),
    "partly hidden": (300, lambda rng: replace(_frame(rng, 48, 1, (240, 180)), cover_chance=1)),
    "55° from a chair": (50, _from_a_chair),
    "other shapes": (100, lambda rng: _other_shapes(rng, rng.uniform(0, 8))),
    "beside a glossy wall": (
        100,
        lambda rng: replace(_frame(rng, 48, 3, (320, 240)), glossy_wall=True),
    ),
    "in a cup or a tray": (100, lambda rng: replace(_frame(rng, 56, 1), container=0.8)),
    "with a flash or a ring light": (60, _flashed),
    "other shapes from 40°": (40, lambda rng: _other_shapes(rng, 40)),
    "one other shape from 40°": (200, lambda rng: replace(_other_shapes(rng, 40), other_dice=1)),
}


def trial_scenes(name: str, glyphs: Glyphs) -> Iterator[Scene]:
    count, recipe = TRIALS[name]
    for number in range(count):
        rng = np.random.default_rng([TRIAL_SEEDS + list(TRIALS).index(name), number])
        yield render(rng, recipe(rng), glyphs)
