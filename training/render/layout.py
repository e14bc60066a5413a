"""Makes dice and other solids, and finds each a place in the tray."""

import math
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from rules.dice import Shape as DieShape
from training.render.chance import Random, happens, pick, pick_weighted
from training.render.colors import random_color
from training.render.glyphs import Glyphs
from training.render.impostors import random_impostor
from training.render.marks import Printing
from training.render.materials import Material, plain_material, random_material
from training.render.polyhedra import random_polyhedron
from training.render.solids import (
    BLANK,
    UP,
    Shape,
    Solid,
    Vectors,
    box,
    engrave,
    heading,
    rotation_about,
)
from training.render.view import Camera
from vision.classes import FACES

FACE_WEIGHTS = dict.fromkeys(FACES, 1.0) | {"charm": 2.4, "blank": 0.45}
SHAPE_WEIGHTS = {
    DieShape.D4: 2,
    DieShape.D8: 3,
    DieShape.D10: 4,
    DieShape.PERCENT: 2.5,
    DieShape.D12: 3,
    DieShape.D20: 8,
}
COCKED_DEGREES = (22, 42)
PLACING_TRIES = 12


@dataclass(frozen=True)
class Piece:
    solid: Solid
    material: Material
    face: str | None = None
    """None for anything but a d6."""
    design: int = -1
    tilt: float = 0.0
    """Degrees from lying flat."""
    shape: DieShape | None = None
    """None for anything but a die."""
    numeral: tuple[str, float] | None = None
    """What is uppermost on another shape, and its turn on the print."""


@dataclass(frozen=True)
class DieMake:
    """What the dice of one set have in common."""

    shape: Shape
    printing: Printing
    material: Material

    @classmethod
    def random(cls, rng: Random, glyphs: Glyphs) -> "DieMake":
        size = rng.uniform(0.8, 1) if happens(rng, 0.3) else 1.0
        # Dice with their corners turned off have round faces.
        ball = rng.uniform(0.68, 0.78) if happens(rng, 0.45) else 0.9
        edge = rng.uniform(0.015, 0.07) if ball < 0.9 else rng.uniform(0.015, 0.17)
        room = size * min(1 - edge * 0.8, 0.88 if ball < 0.74 else 1)
        shape = box(np.full(3, size), ball * size, edge)
        return cls(shape, Printing.random(rng, glyphs, room), random_material(rng))

    def piece(self, rng: Random, face: str, spot: Vectors, rotation: Vectors) -> Piece:
        """A die that rests on the floor over `spot`."""
        others = [other for other in FACES if other != face]
        faces = [face, *(others[index] for index in rng.permutation(7)[:5])]
        softness = 5 if self.printing.font is not None else 11
        prints = engrave([self.printing.draw(rng, shown) for shown in faces], softness)
        height = float(np.abs(rotation[2]).sum() * self.shape.distances[0])
        solid = Solid(self.shape, np.array([spot[0], spot[1], height]), rotation, prints)
        tilt = float(np.degrees(np.arccos(min(1, rotation[2, 2]))))
        return Piece(solid, self.material, face, self.printing.design(face), tilt, DieShape.D6)


@dataclass
class Layout:
    rng: Random
    camera: Camera
    crowding: float
    """The chance that a piece is put against one that is already there."""
    spread: float = 0.9
    """The share of the picture, about its middle, that pieces lie in."""
    reach: float = 1
    """The share of it that they may lie in, when they are put against another."""
    pieces: list[Piece] = field(default_factory=list)
    _taken: list[tuple[Vectors, float, float]] = field(default_factory=list)

    def add_die(self, make: DieMake, *, cocked: bool = False) -> None:
        rng, size = self.rng, float(make.shape.distances[0]) * 2
        if (found := self._claim(2.4 if cocked else size)) is None:
            return
        spot, turn = found
        rotation = rotation_about(UP, turn)
        if cocked:
            tilt = rng.uniform(*COCKED_DEGREES)
            bearing = turn + rng.normal(0, 12)
            rotation = rotation_about(heading(bearing - 90), tilt) @ rotation
            self._add_support(make, spot, bearing, tilt)
        self.pieces.append(make.piece(rng, pick_weighted(rng, FACE_WEIGHTS), spot, rotation))

    def add_block(self, make: DieMake, count: int) -> None:
        """Dice in rows, some with a letter on every face. They must not pass for a keyboard."""
        rng, size = self.rng, float(make.shape.distances[0]) * 2
        across, turn = math.ceil(math.sqrt(count)), rng.uniform(0, 360)
        glyphs = make.printing.glyphs
        lettered = glyphs.letters and happens(rng, 0.4)
        pitch, looseness = size * rng.uniform(1, 1.25 if lettered else 1.07), rng.uniform(0, 0.02)
        for index in range(count):
            steps = np.array(divmod(index, across)) - (across - 1) / 2 + rng.normal(0, looseness, 2)
            spot = (heading(turn) * steps[0] + heading(turn + 90) * steps[1]) * pitch
            rotation = rotation_about(UP, turn + rng.normal(0, looseness * 80))
            face = "charm" if lettered else pick_weighted(rng, FACE_WEIGHTS)
            if lettered:
                letter = len(glyphs.emblems) - 1 - int(rng.integers(glyphs.letters))
                make = replace(make, printing=replace(make.printing, emblem=letter, border="none"))
            self.pieces.append(make.piece(rng, face, spot, rotation))
            self._taken.append((spot, size, turn))

    def add_wall(self) -> None:
        """A wall behind the last piece, so that lying by one is no sign of being cocked."""
        spot, _, turn = self._taken[-1]
        self._add_wall(spot, turn + self.rng.normal(0, 15), self.rng.uniform(0.6, 0.9))

    def add_other_die(self, glyphs: Glyphs, material: Material) -> None:
        shape = pick_weighted(self.rng, SHAPE_WEIGHTS)
        solid, prints, numeral, numeral_turn = random_polyhedron(self.rng, shape, glyphs)
        if found := self._claim(1.6 * float(np.hypot(*solid.corners[:, :2].T).max())):
            center, turn = found[0] + UP * solid.distances[0], rotation_about(UP, found[1])
            placed = Solid(solid, center, turn, prints)
            self.pieces.append(
                Piece(placed, material, shape=shape, numeral=(numeral, numeral_turn))
            )

    def add_impostor(self, glyphs: Glyphs) -> None:
        shape, prints, material = random_impostor(self.rng, glyphs)
        if (found := self._claim(max(1.2, 1.8 * float(shape.distances.max())))) is None:
            return
        center = found[0] + UP * shape.distances[0]
        solid = Solid(shape, center, rotation_about(UP, found[1]), prints)
        self.pieces.append(Piece(solid, material))

    def _add_support(self, make: DieMake, spot: Vectors, bearing: float, tilt: float) -> None:
        """What a cocked die leans on, under its raised edge."""
        reach = 0.5 * (np.cos(np.radians(tilt)) + np.sin(np.radians(tilt)))
        if happens(self.rng, 0.5):
            self._add_wall(spot, bearing, reach)
        else:
            beside = spot + heading(bearing) * (reach + 0.48)
            turn = rotation_about(UP, bearing + self.rng.normal(0, 8))
            self.pieces.append(make.piece(self.rng, pick(self.rng, FACES), beside, turn))

    def _add_wall(self, spot: Vectors, bearing: float, gap: float) -> None:
        rng = self.rng
        size = np.array([rng.uniform(0.3, 0.8), rng.uniform(3, 5), rng.uniform(0.6, 1.4)])
        foot = spot + heading(bearing) * (gap + size[0] / 2)
        solid = Solid(
            box(size, 9.0, 0.05), foot + UP * size[2] / 2, rotation_about(UP, bearing), BLANK
        )
        color = random_color(rng)
        self.pieces.append(Piece(solid, plain_material(color, color, gloss=0.1)))
        self._taken += [
            (foot + heading(bearing + 90) * step, 0.9, bearing) for step in range(-2, 3)
        ]

    def _claim(self, size: float) -> tuple[Vectors, float] | None:
        """A free square of floor in view, and its heading."""
        rng, middle = self.rng, self.camera.middle
        for _ in range(PLACING_TRIES):
            turn = rng.uniform(0, 360)
            if self._taken and happens(rng, self.crowding):
                spot, other_size, other_turn = pick(rng, self._taken)
                gap, bearing = rng.uniform(1.05, 1.45), rng.uniform(0, 360)
                if happens(rng, 0.5):  # Face to face.
                    gap, bearing = rng.uniform(1.01, 1.08), other_turn + 90 * int(rng.integers(4))
                    turn = other_turn + rng.normal(0, 2)
                    spot = spot + heading(bearing + 90) * rng.normal(0, 0.2)
                spot = spot + heading(bearing) * gap * (size + other_size) / 2
            else:
                spot = (
                    self.camera.point_at(middle * (1 + rng.uniform(-1, 1, 2) * self.spread), 1) - UP
                )
            in_view = (np.abs(self.camera.project(spot + UP) - middle) < middle * self.reach).all()
            if in_view and not any(_overlap((spot, size, turn), other) for other in self._taken):
                self._taken.append((spot, size, turn))
                return spot, turn
        return None


def _overlap(*squares: tuple[Vectors, float, float]) -> bool:
    (spot, size, _), (other_spot, other_size, _) = squares
    if abs(spot[0] - other_spot[0]) + abs(spot[1] - other_spot[1]) > size + other_size:
        return False
    first, second = (((at[0], at[1]), (side * 0.98,) * 2, turn) for at, side, turn in squares)
    return bool(cv2.rotatedRectangleIntersection(first, second)[0] != cv2.INTERSECT_NONE)
