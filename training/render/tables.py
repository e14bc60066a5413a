"""Renders throws at one table: the same tray, lamp and camera, and the same dice each time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rules.dice import Square
from training.render.chance import Random
from training.render.layout import DieMake, Layout, Piece
from training.render.optics import photograph
from training.render.scene import draw_pieces
from training.render.solids import UP, Vectors
from training.render.surfaces import random_surface
from training.render.view import NO_FLASH, aim_camera, random_lamps
from vision.seen import Image

# A 16 mm die under a camera at 24 cm.
HEIGHT_SIDES = 15
FRAME_SIDES = (9.1, 6.8)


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


@dataclass(frozen=True)
class Table:
    seed: tuple[int, ...]
    good_light: bool = False
    """As in `Recipe`."""
    side_px: float = 44
    steepest_degrees: float = 8

    def throw(self, rng: Random, dice: Sequence[Die]) -> Throw:
        room, side_px = np.random.default_rng(self.seed), self.side_px
        width, height = size = round(FRAME_SIDES[0] * side_px), round(FRAME_SIDES[1] * side_px)
        tilt = room.uniform(0, self.steepest_degrees)
        camera = aim_camera(size, side_px, HEIGHT_SIDES, tilt, *room.uniform(0, 360, 2))
        lamps, picture = random_lamps(room, camera), random_surface(room, size, side_px, (), None)
        if self.good_light:
            lamps = lamps._replace(strip=np.zeros(3), ring=NO_FLASH)
        layout = Layout(rng, camera, crowding=0.2)
        landed: list[tuple[Square, str, int] | None] = []
        for number, die in enumerate(dice):
            layout.add_die(die)
            if len(layout.pieces) > len(landed):
                center = layout.pieces[-1].solid.center
                x, y = camera.project(center + UP * center[2]).tolist()
                whole = min(x, y, width - x, height - y) > side_px * 0.7
                landed.append((Square(x, y, side_px), die.shows, number) if whole else None)
        draw_pieces(rng, picture, camera, lamps, layout.pieces)
        plain = (picture.clip(0, 1) * 255).astype(np.uint8)
        image = plain if self.good_light else photograph(room, picture, side_px)
        return Throw(image, [die for die in landed if die])
