"""Renders throws at one table: the same tray, lamp and camera, and the same dice each time."""

import functools
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from rules.dice import CHARM, Square
from training.labels import Scene
from training.render.chance import Random
from training.render.colors import from_hsv, random_ink
from training.render.glyphs import Glyphs, load_glyphs
from training.render.layout import DieMake, Layout, Piece
from training.render.materials import plain_material, random_material
from training.render.optics import photograph
from training.render.scene import Recipe, draw_pieces, render
from training.render.solids import UP, Vectors
from training.render.surfaces import random_surface
from training.render.view import Camera, aim_camera, random_lamps
from vision.seen import Image

CACHE = Path(".cache/calibration")
# Apart from the seeds of training and of its trials.
SEEDS = 2000
SMALL_FRAME = (400, 300)
WHOLE_FRAME = (640, 480)
SIDE_PX = 44
# A 16 mm die under a camera at 24 cm.
HEIGHT_SIDES = 15
STEEPEST_MOUNT_DEGREES = 8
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


@dataclass(frozen=True)
class Die(DieMake):
    """One die: unlike in training, its faces are printed the same way at every throw."""

    shows: str = "1"

    def piece(self, rng: Random, face: str, spot: Vectors, rotation: Vectors) -> Piece:
        return super().piece(
            np.random.default_rng(self.printing.emblem), self.shows, spot, rotation
        )


@dataclass(frozen=True)
class Throw:
    image: Image
    dice: list[tuple[Square, str, int]]
    """Where each lies, what it shows, and which of the thrown dice it is."""


def mounted_camera(rng: Random, frame: tuple[int, int]) -> Camera:
    tilt = rng.uniform(0, STEEPEST_MOUNT_DEGREES)
    return aim_camera(frame, SIDE_PX, HEIGHT_SIDES, tilt, rng.uniform(0, 360), rng.uniform(0, 360))


def throw(table: int, rng: Random, dice: Sequence[Die], *, good_light: bool = False) -> Throw:
    """`good_light` is as in `Recipe`."""
    room = np.random.default_rng([SEEDS, table])
    camera = mounted_camera(room, SMALL_FRAME)
    lamps, picture = (
        random_lamps(room, camera),
        random_surface(room, SMALL_FRAME, SIDE_PX, (), None),
    )
    if good_light:
        lamps = lamps._replace(strip=np.zeros(3))
    layout, landed = Layout(rng, camera, crowding=0.2), []
    for number, die in enumerate(dice):
        layout.add_die(die)
        if len(layout.pieces) > len(landed):
            center = layout.pieces[-1].solid.center
            x, y = camera.project(center + UP * center[2]).tolist()
            whole = min(x, y, SMALL_FRAME[0] - x, SMALL_FRAME[1] - y) > SIDE_PX * 0.7
            landed.append((Square(x, y, SIDE_PX), die.shows, number) if whole else None)
    draw_pieces(rng, picture, camera, lamps, layout.pieces)
    plain = (picture.clip(0, 1) * 255).astype(np.uint8)
    image = plain if good_light else photograph(room, picture, SIDE_PX)
    return Throw(image, [die for die in landed if die])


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
    flat = Recipe(WHOLE_FRAME, SIDE_PX, 8, camera=mounted_camera(rng, WHOLE_FRAME))
    mixed = (replace(flat, dice=int(rng.integers(1, 7)), cocked_chance=0.3) for _ in range(count))
    return [render(rng, recipe, glyphs()) for recipe in (flat, *mixed)]
