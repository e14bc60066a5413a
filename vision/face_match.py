"""Compares the print on a face with pictures of other faces, after lining them up.

A coarse search finds the likeliest pictures and how each is turned and shifted. Those few are then
aligned exactly, which also takes out size and slant. The score is their correlation, from 0 to 1.
Lengths are pixels of the classifier's crop, and points are complex numbers from its center.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.crops import CROP_PX
from vision.seen import Floats, Image

Points = NDArray[np.complex64]

# The disc that is compared stops short of the face's edge, and fades out over its rim.
RADIUS_PX = 14
RIM_PX = 3
# Gaussian sigmas. What is broader than the first is light and shade, and not print.
SHADING_PX = 1.6
FINE_BLUR_PX = 0.7
COARSE_BLUR_PX = 1.2
FINE_STEP_PX = 1.4
COARSE_STEP_PX = 2
# Glare is white, so a difference in color is better evidence of ink than one in brightness.
COLOR_WEIGHT = 2
# Contrast is evened out over this distance, so that a glint cannot outweigh the print. The floor,
# as a share of the face's mean energy, keeps bare parts from being amplified into noise.
CONTRAST_PX = 3
CONTRAST_FLOOR = 0.3
# Many symbols share a ring or a disc, so what looks the same at every angle counts this much less.
RING_DISCOUNT = 0.7
SHIFTS_PX = (-3, -1.5, 0, 1.5, 3)
ALIGNING_STEPS = 3
# Holds back a step in a direction that the print says little about, such as along a stroke.
DAMPING = 0.1
LONGEST_STEP_PX = 1.5
# How many of the coarse search's finds are aligned: in all, and of those with one answer.
MOST_ALIGNED = 6
MOST_ALIGNED_OF_AN_ANSWER = 3


class _Disc:
    """The points at which a face is sampled."""

    def __init__(self, step: float) -> None:
        line = np.arange(-(RADIUS_PX // step), RADIUS_PX // step + 1) * step
        grid = (line + 1j * line[:, None]).ravel()
        self.points: Points = grid[abs(grid) < RADIUS_PX].astype(np.complex64)
        self.weights = np.minimum(1, (RADIUS_PX - abs(self.points)) / RIM_PX)
        self._level = self.weights / np.linalg.norm(self.weights)

    def unit(self, samples: Floats) -> Floats:
        """Rows of samples as vectors whose products are correlations."""
        rows = samples * self.weights
        rows -= (rows @ self._level)[..., None] * self._level
        lengths = np.sqrt(np.einsum("...n,...n->...", rows, rows))
        return np.asarray(rows / (lengths[..., None] + 1e-6), np.float32)


_FINE, _COARSE = _Disc(FINE_STEP_PX), _Disc(COARSE_STEP_PX)
_TURNS = np.array([1, 1j, -1, -1j], np.complex64)
_SHIFTS = np.array([complex(x, y) for x in SHIFTS_PX for y in SHIFTS_PX], np.complex64)
_RADII = np.arange(0, RADIUS_PX + 1, FINE_STEP_PX).astype(np.float32)
_RINGS = np.linalg.qr(
    np.maximum(0, FINE_STEP_PX - abs(abs(_FINE.points)[:, None] - _RADII)) * _FINE.weights[:, None]
)[0]
# A crop's margin is not needed beyond this, however a face is shifted and stretched.
_MARGIN_PX = 10
_MIDDLE = (CROP_PX - 1) / 2 - _MARGIN_PX
_ON_FACE = np.hypot(*(np.indices((CROP_PX - 2 * _MARGIN_PX,) * 2) - _MIDDLE)) < RADIUS_PX - 1
_STRESS_COLOR = (COLOR_WEIGHT * np.eye(3) + (1 - COLOR_WEIGHT) / 3).astype(np.float32)


class Pattern:
    """What is printed on a face, whatever the colors of its ink and its body."""

    def __init__(self, crop: Image) -> None:
        """`crop` is from `vision.crops.crop`."""
        pixels = crop[_MARGIN_PX:-_MARGIN_PX, _MARGIN_PX:-_MARGIN_PX].astype(np.float32)
        detail = pixels - _blurred(pixels, SHADING_PX)
        on_face = detail[_ON_FACE] @ _STRESS_COLOR
        ink_axis = np.linalg.eigh(on_face.T @ on_face)[1][:, -1]
        ink = detail @ (_STRESS_COLOR @ ink_axis)
        energy = _blurred(ink * ink, CONTRAST_PX)
        ink /= np.sqrt(energy + CONTRAST_FLOOR * energy[_ON_FACE].mean() + 1e-6)
        self.fine, self.coarse = _blurred(ink, FINE_BLUR_PX), _blurred(ink, COARSE_BLUR_PX)

    @cached_property
    def template(self) -> "_Template":
        def at(offset: complex) -> Floats:
            return _sample(self.fine, _FINE.points[None] + offset).ravel()

        fine = _FINE.unit(at(0))
        slope = at(0.5) - at(-0.5) + 1j * (at(0.5j) - at(-0.5j))
        slope *= _FINE.weights / (fine @ (at(0) * _FINE.weights) + 1e-6)
        # How the samples change with each way of moving: a shift, a turn or zoom, and a slant.
        outward = _FINE.points / RADIUS_PX
        moves = [way * part for way in (1, outward, outward.conj()) for part in (1, 1j)]
        changes = np.array([(slope.conj() * move).real for move in moves])
        changes -= np.outer(changes @ fine, fine)
        normal = changes @ changes.T
        damped = normal + np.eye(len(moves)) * (DAMPING * normal.diagonal().mean() + 1e-4)
        solved = np.linalg.solve(damped, changes)
        turned = _COARSE.unit(_sample(self.coarse, _COARSE.points / _TURNS[:, None]))
        return _Template(turned, fine, (solved[::2] + 1j * solved[1::2]).astype(np.complex64))


@dataclass(frozen=True)
class _Template:
    """A pattern, made ready for others to be aligned with."""

    turned: Floats
    """Its coarse samples at each quarter turn."""
    fine: Floats
    misalignment: Points
    """Times another face's samples, how far off that face is in each way of moving."""


class Gallery:
    """Patterns to compare faces with. Those that stand for the same thing share an answer."""

    def __init__(self, patterns: Sequence[Pattern], answers: Sequence[Hashable]) -> None:
        templates = [pattern.template for pattern in patterns]
        self._answers = answers
        self._turned = np.array([each.turned for each in templates], np.float32).reshape(
            -1, len(_COARSE.points)
        )
        self._fine = np.array([each.fine for each in templates])
        self._misalignment = np.array([each.misalignment for each in templates])

    def likeliest(self, face: Pattern) -> list[tuple[int, float]]:
        """The positions and scores of the few patterns that are most like it, best first."""
        if not self._answers:
            return []
        shifted = _COARSE.unit(_sample(face.coarse, _COARSE.points + _SHIFTS[:, None]))
        # The sign is left out, since light ink on one die is dark ink on another.
        coarse = abs(self._turned @ shifted.T)
        finds = self._worth_aligning(coarse.max(axis=1))
        patterns, turns = np.divmod(finds, len(_TURNS))
        scores = self._align(face, patterns, _TURNS[turns], _SHIFTS[coarse[finds].argmax(axis=1)])
        best: dict[int, float] = {}
        for score, pattern in sorted(zip(scores.tolist(), patterns.tolist(), strict=True))[::-1]:
            best.setdefault(pattern, score)
        return list(best.items())

    def _worth_aligning(self, scores: Floats) -> NDArray[np.intp]:
        """Never only one answer's patterns, or its rival would go unnoticed."""
        finds, counts = [], Counter[Hashable]()
        for find in np.argsort(-scores).tolist():
            answer = self._answers[find // len(_TURNS)]
            counts[answer] += 1
            if counts[answer] <= MOST_ALIGNED_OF_AN_ANSWER:
                finds.append(find)
                if len(finds) == MOST_ALIGNED:
                    break
        return np.array(finds)

    def _align(
        self, face: Pattern, patterns: NDArray[np.intp], turns: Points, shifts: Points
    ) -> Floats:
        """Lucas and Kanade's method, in its inverse compositional form."""
        templates, misalignment = self._fine[patterns], self._misalignment[patterns]
        warps = np.stack([shifts, turns * RADIUS_PX, 0 * turns], axis=1)
        for step in range(ALIGNING_STEPS + 1):
            samples = _FINE.unit(_sample(face.fine, warps @ _WAYS))
            products = (samples * templates).sum(axis=1)
            if step < ALIGNING_STEPS:
                likeness = np.copysign(np.maximum(abs(products), 0.4), products)
                off = (misalignment @ samples[..., None])[..., 0] / likeness[:, None]
                off /= np.maximum(1, abs(off) / LONGEST_STEP_PX)
                warps -= off * (warps[:, 1:2] / RADIUS_PX)
        ours, theirs = samples @ _RINGS, templates @ _RINGS
        shared, our_own, their_own = (
            RING_DISCOUNT * (one * other).sum(axis=1)
            for one, other in ((ours, theirs), (ours, ours), (theirs, theirs))
        )
        scores = np.sign(products) * (products - shared) / np.sqrt((1 - our_own) * (1 - their_own))
        return np.asarray(scores.clip(0, 1), np.float32)


_WAYS = np.stack(
    [np.ones_like(_FINE.points), _FINE.points / RADIUS_PX, _FINE.points.conj() / RADIUS_PX]
)


def _blurred(pixels: NDArray[Any], sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(pixels, (0, 0), sigma), np.float32)


def _sample(pixels: Floats, points: Points) -> Floats:
    places = np.asarray(points + complex(_MIDDLE, _MIDDLE), np.complex64)
    xy = places.view(np.float32).reshape(*places.shape, 2)
    found = cv2.remap(pixels, xy, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(found, np.float32)
