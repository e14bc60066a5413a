"""Finds the places where a die's top face may lie."""

import math
from pathlib import Path
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from rules.dice import Square
from vision.crops import halve
from vision.network import Network
from vision.poses import decode_pose
from vision.seen import Image

CELL_PX = 4
# Poses are relative to a square of this side on the cell's center.
ANCHOR_PX = 16
# The network halves its input four times.
GRID_PX = 16
# It knows top faces of 7 to 56 px. So these two lengths of the frame's long side cover dice
# from under 1/50 of the frame to over a third.
SEARCH_LENGTHS_PX = (512, 128)
# Faces this small are missed in a heap or on a busy floor, so finding some prompts a finer search.
SMALL_FACE_PX = 12
LIKELY_SCORE = 0.4
LONGEST_SEARCH_PX = 1024
# Low, because the classifier has the last word and a missed die cannot even be asked about.
LEAST_SCORE = 0.15
# Bounds the work on a frame full of things like dice.
MOST_CANDIDATES = 120
# Both searches find a die of middling size. Within this share of its side, it is the same find.
SAME_FIND_SIDES = 0.25


class Candidate(NamedTuple):
    place: Square
    score: float


def cell_anchor(column: int, row: int) -> Square:
    return Square((column + 0.5) * CELL_PX - 0.5, (row + 0.5) * CELL_PX - 0.5, ANCHOR_PX)


def resize(image: Image, size: tuple[int, int]) -> Image:
    """Resize without aliasing, at a fraction of the cost of INTER_AREA at an odd scale."""
    while image.shape[1] >= size[0] * 4:
        image = halve(image)
    if image.shape[1] > size[0] * 1.3:
        return halve(np.asarray(cv2.resize(image, (size[0] * 2, size[1] * 2))))
    return np.asarray(cv2.resize(image, size))


class Detector:
    def __init__(self, models: Path, threads: int | None) -> None:
        self._network = Network(models / "detector.onnx", threads)

    def find(self, image: Image, side_px: float | None = None) -> list[Candidate]:
        """Candidates, best first. Knowing the dice's side allows one search, at the best scale."""
        length = max(image.shape[:2])
        if side_px is not None:
            found = self._search_at(image, [_scale_for(side_px, length)])
        else:
            scales = [search / length for search in SEARCH_LENGTHS_PX]
            found = self._search_at(image, scales)
            sides = [place.side for place, score in found if score > LIKELY_SCORE]
            if sides and scales[0] < 1 and (usual := median(sides)) * scales[0] < SMALL_FACE_PX:
                found += self._search_at(image, [_scale_for(usual, length)])
        return _distinct(sorted(found, key=lambda candidate: -candidate.score)[:MOST_CANDIDATES])

    def _search_at(self, image: Image, scales: list[float]) -> list[Candidate]:
        height, width = image.shape[:2]
        found = []
        for scale in sorted({min(1, scale) for scale in scales}, reverse=True):
            size = (max(1, round(width * scale)), max(1, round(height * scale)))
            image = resize(image, size)
            for place, score in self._search(image):
                x = (place.x + 0.5) * width / size[0] - 0.5
                y = (place.y + 0.5) * height / size[1] - 0.5
                found.append(Candidate(Square(x, y, place.side / scale, place.angle), score))
        return found

    def _search(self, image: Image) -> list[Candidate]:
        below, beside = (-length % GRID_PX for length in image.shape[:2])
        padded = np.asarray(
            cv2.copyMakeBorder(image, 0, below, 0, beside, cv2.BORDER_REPLICATE), np.uint8
        )
        cells = self._network.run(padded[None])[0][0]
        logits = cells[0]
        highest_nearby = cv2.dilate(logits, np.ones((3, 3), np.uint8))
        peaks = (logits == highest_nearby) & (logits > math.log(LEAST_SCORE / (1 - LEAST_SCORE)))
        return [
            Candidate(
                decode_pose(cells[1:, row, column], cell_anchor(column, row)),
                1 / (1 + math.exp(-logits[row, column])),
            )
            for row, column in np.argwhere(peaks).tolist()
        ]


def _scale_for(side_px: float, length_px: int) -> float:
    return min(ANCHOR_PX / side_px, LONGEST_SEARCH_PX / length_px)


def _distinct(candidates: list[Candidate]) -> list[Candidate]:
    squares = np.array([(place.x, place.y, place.side) for place, _ in candidates]).reshape(-1, 3)
    same = np.abs(squares[:, None] - squares).max(axis=2) < SAME_FIND_SIDES * squares[:, 2]
    repeated = np.tril(same, -1).any(axis=1)
    return [candidate for candidate, drop in zip(candidates, repeated, strict=True) if not drop]
