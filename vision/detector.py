"""Finds the places where a die's top face may lie."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from rules.dice import Box, Square
from vision.crops import halve
from vision.network import Network, to_planes
from vision.poses import decode_pose
from vision.seen import Floats, Image

CELL_PX = 4
# Poses are relative to a square of this side on the cell's center.
ANCHOR_PX = 16
# The network halves its input four times.
GRID_PX = 16
# It knows top faces of 7 to 56 px. The first search shrinks a picture to this length, or less far
# if the smallest die that we promise to find would then be too small for it.
FIRST_SEARCH_PX = 384
SMALLEST_DIE_PX = 32
LEAST_FACE_PX = 7.5
# Each further search is this much coarser, and finds larger dice. The last is for a die that fills
# the picture, and has a margin to stand in for the floor around it.
COARSER = 4
LAST_SEARCH_PX = 48
LAST_MARGIN_PX = 8
# Faces this small are missed in a heap or on a busy floor. So the search is repeated at twice the
# scale in a square of this many sides round each likely one, or everywhere if nothing is likely.
SMALL_FACE_PX = 9.5
HEAP_SIDES = 12
LIKELY_SCORE = 0.3
# What fills more than this share of a picture may be a cup, with a die of this share of its size.
# Its floor is searched by itself too, since the rim hides that die from the network.
HELD_SHARE = 0.55
FLOOR_SHARE = 0.8
# A large search goes tile by tile, since the runtime keeps the memory that its largest input took.
TILE_PX = 640
TILE_OVERLAP_PX = 48
# Low, because the classifier has the last word and a missed die cannot even be asked about.
LEAST_SCORE = 0.12
# Bounds the work on a frame full of things like dice.
MOST_CANDIDATES = 150
# Two searches find a die of middling size. Within this share of its side, it is the same find.
SAME_FIND_SIDES = 0.25


class Focus(NamedTuple):
    """Where in a picture to search for dice, when that is known."""

    side: float
    """About how wide the dice are, in pixels."""
    box: Box | None = None
    """None for the whole picture."""


class Candidate(NamedTuple):
    place: Square
    score: float


def cell_anchor(column: int, row: int) -> Square:
    return Square((column + 0.5) * CELL_PX - 0.5, (row + 0.5) * CELL_PX - 0.5, ANCHOR_PX)


def resize(image: Image, size: tuple[int, int]) -> Image:
    """Resize without aliasing, at a fraction of the cost of INTER_AREA at an odd scale."""
    while image.shape[1] >= size[0] * 5:
        image = halve(image)
    if image.shape[1] > size[0] * 1.3:
        return halve(np.asarray(cv2.resize(image, (size[0] * 2, size[1] * 2))))
    return np.asarray(cv2.resize(image, size))


class Detector:
    def __init__(self, models: Path, threads: int | None) -> None:
        self._network = Network(models / "detector.onnx", threads)

    def find(self, image: Image, focus: Focus | None = None) -> list[Candidate]:
        """Candidates, best first. A `focus` allows one search, at the best scale."""
        found = self._search_in(image, focus) if focus else self._search_whole(image)
        found.sort(key=lambda candidate: -candidate.score)
        repeated = repeats([place for place, _ in found[: 3 * MOST_CANDIDATES]])
        return [it for it, drop in zip(found, repeated, strict=False) if not drop][:MOST_CANDIDATES]

    def _search_whole(self, image: Image) -> list[Candidate]:
        scales = _scales_for(max(image.shape[:2]))
        found = self._search_at(image, scales, left=0, top=0)
        likely = [place for place, score in found if score > LIKELY_SCORE]
        small = [place for place in likely if place.side * scales[0] < SMALL_FACE_PX]
        if scales[0] < 1 and (small or not likely):
            closer = Focus(ANCHOR_PX / scales[0] / 2, _around(small, HEAP_SIDES) if small else None)
            found += self._search_in(image, closer)
        for place, score in list(found):
            if score > LIKELY_SCORE and place.side > HELD_SHARE * min(image.shape[:2]):
                held = replace(place, side=place.side * HELD_SHARE)
                within = Focus(held.side / 2, _around([place], FLOOR_SHARE))
                found += [Candidate(held, score), *self._search_in(image, within)]
        return found

    def _search_in(self, image: Image, focus: Focus) -> list[Candidate]:
        left, top, right, bottom = focus.box or (0, 0, *image.shape[1::-1])
        part = image[top:bottom, left:right]
        scale = min(1, ANCHOR_PX / focus.side)
        return self._search_at(part, [scale], left, top) if part.size else []

    def _search_at(self, image: Image, scales: list[float], left: int, top: int) -> list[Candidate]:
        """`scales` go from fine to coarse, so that each picture is made from the one before."""
        height, width = image.shape[:2]
        found = []
        for scale in scales:
            size = (max(1, round(width * scale)), max(1, round(height * scale)))
            image = resize(image, size)
            for place, score in self._search(image):
                x = (place.x + 0.5) * width / size[0] - 0.5 + left
                y = (place.y + 0.5) * height / size[1] - 0.5 + top
                found.append(Candidate(Square(x, y, place.side / scale, place.angle), score))
        return found

    def _search(self, image: Image) -> list[Candidate]:
        margin = LAST_MARGIN_PX if max(image.shape) <= LAST_SEARCH_PX else 0
        below, beside = (margin + -(length + 2 * margin) % GRID_PX for length in image.shape[:2])
        padded = cv2.copyMakeBorder(image, margin, below, margin, beside, cv2.BORDER_REPLICATE)
        cells = self._cells(np.asarray(padded, np.uint8))
        logits = cells[0]
        highest_nearby = cv2.dilate(logits, np.ones((3, 3), np.uint8))
        peaks = (logits == highest_nearby) & (logits > math.log(LEAST_SCORE / (1 - LEAST_SCORE)))
        first = margin // CELL_PX
        return [
            Candidate(
                decode_pose(cells[1:, row, column], cell_anchor(column - first, row - first)),
                1 / (1 + math.exp(-logits[row, column])),
            )
            for row, column in np.argwhere(peaks).tolist()
        ]

    def _cells(self, image: Image) -> Floats:
        """The network's answer for the whole image: values x rows x columns."""
        height, width = image.shape[:2]
        rows = []
        for down, kept_rows in _tiles(height):
            row = []
            for across, kept_columns in _tiles(width):
                [[cells]] = self._network.run(pixels=to_planes(image[None, down, across]))
                row.append(cells[:, kept_rows, kept_columns])
            rows.append(np.concatenate(row, axis=2))
        return np.concatenate(rows, axis=1)


def _around(places: Sequence[Square], sides: float) -> Box:
    boxes = np.array([replace(it, side=it.side * sides, angle=0).box for it in places])
    left, top, right, bottom = np.maximum(
        0, [*boxes.min(axis=0)[:2], *boxes.max(axis=0)[2:]]
    ).tolist()
    return left, top, right, bottom


def _scales_for(length_px: int) -> list[float]:
    scales = [min(1, max(FIRST_SEARCH_PX / length_px, LEAST_FACE_PX / SMALLEST_DIE_PX))]
    while scales[-1] * length_px > LAST_SEARCH_PX + 1:
        scales.append(max(scales[-1] / COARSER, LAST_SEARCH_PX / length_px))
    return scales


def _tiles(length_px: int) -> Iterator[tuple[slice, slice]]:
    """Along one axis: each tile's pixels, and those of its cells that no neighbor sees better."""
    for start, end in itertools.pairwise([*range(0, length_px, TILE_PX), length_px]):
        first = max(0, start - TILE_OVERLAP_PX)
        kept = slice((start - first) // CELL_PX, (end - first) // CELL_PX)
        yield slice(first, end + TILE_OVERLAP_PX), kept


def repeats(places: Sequence[Square]) -> list[bool]:
    """For each place, whether an earlier one is as good as the same."""
    squares = np.array([(place.x, place.y, place.side) for place in places]).reshape(-1, 3)
    same = np.abs(squares[:, None] - squares).max(axis=2) < SAME_FIND_SIDES * squares[:, 2]
    return list(np.tril(same, -1).any(axis=1))
