"""How makers print the numbers on d4s to d20s. Lengths are shares of a face's print."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from rules.dice import Shape
from training.render.chance import Random, happens, pick, pick_weighted
from training.render.glyphs import DIGITS, GLYPH_PX, Glyphs, Mask
from training.render.marks import FACE_PX
from vision.classes import SYMBOL

# Degrees from pointing at the face's sharpest corner. A d%'s number often runs along its face.
TURNS = {
    Shape.D10: {0: 19, 180: 1},
    Shape.PERCENT: {0: 9, 90: 5, 270: 6},
    Shape.D12: {0: 6, 180: 1},
}
# What tells a 6 from a 9. Where there is nothing, the face's outline does.
MARKS = {"dot": 44, "bar": 42, "dot below": 7, "none": 7}
# Room round a number for its mark, in pixels of a glyph.
MARGIN_PX = 24


@dataclass(frozen=True)
class Numbering:
    digits: Mask
    emblems: Mask
    height: float
    stretch: float
    pair_height: float
    """Of a number with two digits, beside `height`. Likewise its stretch."""
    pair_stretch: float
    gap_px: int
    bolder_px: int
    mark: str
    turn: float
    raised: float
    second_height: float = 1
    """A d%'s last 0 may be smaller."""
    ten: str = "0"
    """What a d10 shows for ten."""

    @classmethod
    def random(cls, rng: Random, shape: Shape, glyphs: Glyphs, height: float) -> Self:
        digits = glyphs.numerals[rng.integers(len(glyphs.numerals))].copy()
        if happens(rng, 0.22):  # A 1 that is a bare stroke, as few fonts have it.
            half, middle = int(rng.integers(3, 7)), GLYPH_PX // 2
            digits[0] = 0
            digits[0, :, middle - half : middle + half] = 255
        mark, ten = pick_weighted(rng, MARKS), shape is Shape.D10 and happens(rng, 0.1)
        return cls(
            digits,
            glyphs.emblems,
            height,
            stretch=rng.uniform(0.65, 1.15),
            pair_height=min(1, rng.uniform(0.75, 1.12)),
            pair_stretch=min(1, rng.uniform(0.68, 1.1)),
            gap_px=int(rng.integers(4, 15)),
            bolder_px=pick(rng, [1, 1, 2, 3, 4, 5]),
            mark="dot" if mark == "none" and shape is Shape.D12 else mark,
            turn=pick_weighted(rng, TURNS.get(shape, {0: 1})) + rng.normal(0, 1.5),
            raised=rng.normal(0, 0.018) + rng.uniform(-0.05, 0.06) * (len(shape.faces) == 10),
            second_height=rng.uniform(0.6, 0.8)
            if shape is Shape.PERCENT and happens(rng, 0.2)
            else 1,
            ten="10" if ten else "0",
        )

    def draw(self, rng: Random, number: str) -> Mask:
        height, stretch = self.height, self.stretch
        number = self.ten if number == "0" else number
        if number == SYMBOL:
            line, height = self.emblems[rng.integers(len(self.emblems))], height * 1.15
        else:
            line = self._set(number)
            if len(number) == 2:
                height, stretch = height * self.pair_height, stretch * self.pair_stretch
        scale = height * FACE_PX / GLYPH_PX
        small = cv2.resize(line, None, fx=scale * stretch, fy=scale, interpolation=cv2.INTER_AREA)
        middle = (np.array(small.shape[::-1]) - 1) / 2 + (0, self.raised * FACE_PX)
        placing = cv2.getRotationMatrix2D(middle.tolist(), -self.turn, 1)
        placing[:, 2] += (FACE_PX - 1) / 2 - middle
        return np.asarray(cv2.warpAffine(small, placing, (FACE_PX, FACE_PX)), np.uint8)

    def _set(self, number: str) -> Mask:
        """The digits side by side, with their mark."""
        pieces: list[Mask] = []
        for digit in number:
            glyph = self.digits[DIGITS.index(digit)]
            if pieces:
                glyph = cv2.resize(glyph, None, fx=self.second_height, fy=self.second_height)
                glyph = np.pad(glyph, ((GLYPH_PX - len(glyph), 0), (0, 0)))
                pieces.append(np.zeros((GLYPH_PX, self.gap_px + self.bolder_px), np.uint8))
            left, _, width, _ = cv2.boundingRect(glyph)
            pieces.append(glyph[:, left : left + width])
        line = np.pad(np.hstack(pieces), MARGIN_PX)
        left, right, foot = MARGIN_PX, line.shape[1] - MARGIN_PX, MARGIN_PX + GLYPH_PX
        gap = 7 + self.gap_px // 2
        if number in {"6", "9"}:
            if self.mark == "bar":
                cv2.line(line, (left + 4, foot + gap), (right - 4, foot + gap), 255, 7)
            elif self.mark == "dot":
                cv2.circle(line, (right + gap, foot - 5), 6, 255, -1)
            elif self.mark == "dot below":
                cv2.circle(line, ((left + right) // 2, foot + gap), 6, 255, -1)
        return np.asarray(cv2.dilate(line, np.ones((self.bolder_px,) * 2, np.uint8)), np.uint8)
