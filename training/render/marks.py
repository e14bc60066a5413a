"""What is printed on the faces of a die."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from training.render.chance import Random, happens, pick, pick_weighted
from training.render.glyphs import Glyphs, Mask
from training.render.ornament import set_in_ornament

FACE_PX = 96
# A design is one drawing: six of pips, six of numerals, then one for each emblem.
FIRST_NUMERAL_DESIGN = 6
FIRST_EMBLEM_DESIGN = 12

_DIAGONAL = [(-1, -1), (1, 1)]
_CORNERS = [*_DIAGONAL, (-1, 1), (1, -1)]
PIP_LAYOUTS = {
    1: [(0, 0)],
    2: _DIAGONAL,
    3: [*_DIAGONAL, (0, 0)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: [*_CORNERS, (-1, 0), (1, 0)],
}


def stamp(sheet: Mask, glyph: Mask, x: float, y: float, size: float, stretch: float = 1) -> None:
    """Print a glyph centered on x and y. All three are shares of the sheet's width."""
    scale = size * sheet.shape[1] / len(glyph)
    left = x * sheet.shape[1] - len(glyph) * scale * stretch / 2
    top = y * sheet.shape[1] - len(glyph) * scale / 2
    placing = np.array([[scale * stretch, 0, left], [0, scale, top]])
    np.maximum(sheet, cv2.warpAffine(glyph, placing, sheet.shape[::-1]), out=sheet)


def _circle(sheet: Mask, x: float, y: float, radius: float, ink: int = 255, pen: int = -1) -> None:
    fine = FACE_PX * 16
    center = (round(x * fine) - 8, round(y * fine) - 8)
    cv2.circle(sheet, center, round(radius * fine), ink, pen, cv2.LINE_AA, 4)


@dataclass(frozen=True)
class Printing:
    """One maker's way of marking dice. Lengths are shares of the die's side."""

    glyphs: Glyphs
    font: int | None
    """None for pips."""
    emblem: int
    room: float = 0.95
    """How much of the face is flat, from 1 on a sharp die down to about 0.8."""
    pip_radius: float = 0.095
    pip_spacing: float = 0.25
    pip_shape: str = "disc"
    ace_radius: float = 0.11
    numeral_height: float = 0.6
    stretch: float = 1
    bolder: bool = False
    six_mark: str = "dot"
    border: str = "none"

    @classmethod
    def random(cls, rng: Random, glyphs: Glyphs, room: float) -> "Printing":
        spacing = rng.uniform(0.2, 0.31) * room
        radius = min(rng.uniform(0.062, 0.125), spacing * 0.49)
        borders = {"none": 76, "square": 4, "ring": 3, "corners": 3, "ornament": 14}
        border = pick_weighted(rng, borders)
        ornate = border == "ornament"
        return cls(
            glyphs=glyphs,
            font=int(rng.integers(len(glyphs.numerals))) if happens(rng, 0.5) else None,
            emblem=int(rng.integers(len(glyphs.emblems))),
            room=room,
            pip_radius=radius,
            pip_spacing=spacing,
            pip_shape=pick_weighted(rng, {"disc": 90, "ring": 3, "eye": 3, "emblem": 4}),
            ace_radius=rng.uniform(radius, 0.23) if happens(rng, 0.3) else radius,
            numeral_height=rng.uniform(0.45, 0.66 if ornate else 0.82) * room,
            stretch=rng.uniform(0.85, 1.2),
            bolder=happens(rng, 0.75 if ornate else 0.25),
            six_mark=pick(rng, ["none", "dot", "bar"]),
            border=border,
        )

    def design(self, face: str) -> int:
        if face == "blank":
            return -1
        if face == "charm":
            return FIRST_EMBLEM_DESIGN + self.emblem
        return int(face) - 1 + (0 if self.font is None else FIRST_NUMERAL_DESIGN)

    def draw(self, rng: Random, face: str) -> Mask:
        sheet = np.zeros((FACE_PX, FACE_PX), np.uint8)
        if face == "blank":
            return sheet
        if face == "charm":
            self._draw_emblem(rng, sheet)
        elif self.font is None:
            self._draw_pips(rng, sheet, int(face))
        else:
            self._draw_numeral(rng, sheet, self.glyphs.numerals[self.font, int(face) - 1], face)
        if self.border == "ornament" and self.font is not None and face != "charm":
            square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32)
            panel = (square * rng.uniform(0.4, 0.47) * self.room + 0.5) * FACE_PX
            sheet = set_in_ornament(rng, sheet, self.glyphs, panel)
        self._draw_border(sheet)
        return np.rot90(sheet, int(rng.integers(4)))

    def _draw_emblem(self, rng: Random, sheet: Mask) -> None:
        emblem, size = self.glyphs.emblems[self.emblem], rng.uniform(0.52, 0.86) * self.room
        if happens(rng, 0.04):  # The plus or minus of a Fate die.
            reach, half = int(size * FACE_PX * 0.45), int(rng.integers(4, 10))
            middle = FACE_PX // 2
            sheet[middle - half : middle + half, middle - reach : middle + reach] = 255
            if happens(rng, 0.65):
                np.maximum(sheet, sheet.T, out=sheet)
        elif happens(rng, 0.06):
            stamp(sheet, emblem, 0.5, 0.5, size * 0.75)
            _circle(sheet, 0.5, 0.5, size * 0.53, pen=int(rng.integers(2, 7)))
        elif happens(rng, 0.07):  # Cut out of a printed disc.
            stamp(sheet, emblem, 0.5, 0.5, size * 0.78)
            disc = np.zeros_like(sheet)
            _circle(disc, 0.5, 0.5, size * 0.55)
            cv2.subtract(disc, sheet, sheet)
        else:
            stamp(sheet, emblem, 0.5, 0.5, size, self.stretch if size < 0.7 else 1)
        if happens(rng, 0.15):  # Set corner to corner.
            turn = cv2.getRotationMatrix2D((FACE_PX / 2, FACE_PX / 2), 45, 1)
            sheet[:] = cv2.warpAffine(sheet, turn, sheet.shape)

    def _draw_pips(self, rng: Random, sheet: Mask, count: int) -> None:
        radius = self.ace_radius if count == 1 else self.pip_radius
        across = down = self.pip_spacing
        if count == 2 and happens(rng, 0.45):  # Cheap dice have two fat pips, close together.
            radius = rng.uniform(radius, 0.14)
            down = rng.uniform(radius * 1.15, 0.24)
            across, down = (0, down) if happens(rng, 0.65) else (down * 0.72,) * 2
        elif count in {3, 4} and happens(rng, 0.15):
            radius = rng.uniform(radius, 0.135)
            across = down = max(radius * (1.55 if count == 3 else 1.15), down * rng.uniform(0.7, 1))
        if count == 6:
            across = max(radius * 1.15, across * rng.uniform(0.55, 1.1))
        for column, row in PIP_LAYOUTS[count]:
            x, y = 0.5 + column * across, 0.5 + row * down
            # A lone emblem is a charm, however small.
            if self.pip_shape == "emblem" and count > 1 and down == self.pip_spacing:
                stamp(sheet, self.glyphs.emblems[self.emblem], x, y, down * 0.9)
                continue
            _circle(sheet, x, y, radius)
            if self.pip_shape in {"ring", "eye"}:
                _circle(sheet, x, y, radius * 0.6, ink=0)
            if self.pip_shape == "eye":
                _circle(sheet, x, y, radius * 0.35)
        if count == 1 and radius < 0.15 and happens(rng, 0.12):
            self._draw_lettering_round_pip(rng, sheet)

    def _draw_lettering_round_pip(self, rng: Random, sheet: Mask) -> None:
        reach, start = rng.uniform(0.24, 0.34), rng.uniform(0, 7)
        for letter in range(rng.integers(6, 15)):
            turn = start + letter * 0.42
            x, y = 0.5 + reach * math.cos(turn), 0.5 + reach * math.sin(turn)
            font = self.glyphs.numerals[rng.integers(len(self.glyphs.numerals))]
            stamp(sheet, font[rng.integers(6)], x, y, 0.11)

    def _draw_numeral(self, rng: Random, sheet: Mask, numeral: Mask, face: str) -> None:
        height = self.numeral_height
        mark = self.six_mark if face == "6" else "none"
        if mark == "bar":
            height = min(height, 0.62)
        x, y = rng.normal(0.5, 0.015), rng.normal(0.46 if mark == "bar" else 0.5, 0.015)
        if face == "1" and happens(rng, 0.08):  # A bare stroke, as few fonts have it.
            numeral = np.zeros_like(numeral)
            half = int(rng.integers(4, 8))
            numeral[:, len(numeral) // 2 - half : len(numeral) // 2 + half] = 255
        stamp(sheet, numeral, x, y, height, self.stretch)
        foot = y + height / 2
        if mark == "dot":
            _circle(sheet, x + height * rng.uniform(0.38, 0.5), foot - 0.04, height * 0.08)
        if mark == "bar":
            bar = np.array([[x - height * 0.3, foot + 0.07], [x + height * 0.3, foot + 0.07]])
            cv2.polylines(
                sheet, [(bar * FACE_PX).astype(np.int32)], False, 255, int(rng.integers(3, 7))
            )
        if self.bolder:
            cv2.dilate(sheet, np.ones((3, 3), np.uint8), sheet)

    def _draw_border(self, sheet: Mask) -> None:
        reach = 0.45 * self.room
        if self.border == "square":
            near, far = round((0.5 - reach) * FACE_PX), round((0.5 + reach) * FACE_PX)
            cv2.rectangle(sheet, (near, near), (far, far), 255, 2)
        elif self.border == "ring" and self.font is not None:
            _circle(sheet, 0.5, 0.5, reach, pen=2)
        elif self.border == "corners" and self.font is not None:
            for column, row in _CORNERS:
                x, y = 0.5 + column * reach * 0.8, 0.5 + row * reach * 0.8
                stamp(sheet, self.glyphs.emblems[self.emblem], x, y, 0.14)
