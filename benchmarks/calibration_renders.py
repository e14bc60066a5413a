"""The rendered throws that teaching and the tray's set-up are measured on."""

import functools
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from rules.dice import CHARM
from training.labels import Scene
from training.render.chance import Random
from training.render.colors import from_hsv, random_ink
from training.render.glyphs import Glyphs, load_glyphs
from training.render.layout import DieMake
from training.render.materials import plain_material, random_material
from training.render.scene import Recipe, render
from training.render.tables import HEIGHT_SIDES, Die, Table, Throw
from training.render.view import aim_camera

CACHE = Path(".cache/calibration")
# Apart from the seeds of training and of its trials.
SEEDS = 2000
WHOLE_FRAME = (640, 480)
# In degrees. Hues nearer than this are one color to a player as well.
LEAST_HUE_GAP = 30

Made = TypeVar("Made")


@functools.cache
def glyphs() -> Glyphs:
    return load_glyphs(Path(".cache/training"), held_out=True)


def cached(name: str, make: Callable[[], Made]) -> Made:
    """Rendering takes most of the time, and does not depend on the models."""
    path = CACHE / f"{name}.pickle"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(make()))
    made: Made = pickle.loads(path.read_bytes())
    return made


def throw(table: int, rng: Random, dice: Sequence[Die], *, good_light: bool = False) -> Throw:
    return Table((SEEDS, table), good_light).throw(rng, dice)


@dataclass(frozen=True)
class SymbolThrows:
    """Throws of one die with six symbols. In each, die number N shows symbol N."""

    taught: Throw
    same: list[Throw]
    recolored: list[Throw]
    """The same symbols on dice of other bodies and inks."""
    strangers: list[Throw]
    """Dice of the same make, with other symbols."""


def symbol_throws(table: int, *, good_light: bool) -> SymbolThrows:
    rng = np.random.default_rng([SEEDS + 1, table])
    make = DieMake.random(rng, glyphs())
    own, *others = rng.choice(len(glyphs().emblems), (3, 6), replace=False).tolist()

    def thrown(emblems: list[int], *, recolor: bool = False) -> Throw:
        dice = [
            Die(
                make.shape,
                replace(make.printing, emblem=emblem),
                random_material(rng) if recolor else make.material,
                CHARM,
            )
            for emblem in emblems
        ]
        return throw(table, rng, dice, good_light=good_light)

    taught = thrown(own)
    while len(taught.dice) < len(own):
        taught = thrown(own)
    return SymbolThrows(
        taught,
        [thrown(own) for _ in range(4)],
        [thrown(own, recolor=True) for _ in range(2)],
        [thrown(emblems) for emblems in others],
    )


def dice_of_three_colors(table: int) -> list[Die]:
    """Any three hues that are not too close, of any strength. The first are the classic trouble."""
    rng = np.random.default_rng([SEEDS + 2, table])
    hues = np.array([280, 180, 30])
    while table:
        hues = rng.uniform(0, 360, 3)
        if np.diff(np.sort(hues), append=hues.min() + 360).min() >= LEAST_HUE_GAP:
            break
    make = DieMake.random(rng, glyphs())
    bodies = [from_hsv(hue, rng.uniform(0.5, 1), rng.uniform(0.45, 0.95)) for hue in hues]
    ink = random_ink(rng, *bodies)
    return [Die(make.shape, make.printing, plain_material(body, ink)) for body in bodies]


def throws_with_cocked_dice(table: int, count: int) -> list[Scene]:
    """Under one camera. In the first, for setting up with, eight dice lie flat."""
    rng = np.random.default_rng([SEEDS + 3, table])
    tilt = rng.uniform(0, Table.steepest_degrees)
    camera = aim_camera(WHOLE_FRAME, Table.side_px, HEIGHT_SIDES, tilt, *rng.uniform(0, 360, 2))
    flat = Recipe(WHOLE_FRAME, Table.side_px, 8, camera=camera)
    mixed = (replace(flat, dice=int(rng.integers(1, 7)), cocked_chance=0.3) for _ in range(count))
    return [render(rng, recipe, glyphs()) for recipe in (flat, *mixed)]
