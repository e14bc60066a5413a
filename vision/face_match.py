"""Compares the print on a face with pictures of other faces, after lining them up.

A coarse search finds the likeliest pictures and how each is turned and shifted. Those few are then
aligned exactly, which also takes out size and slant. The score is their correlation, from 0 to 1.
Lengths are pixels of the classifier's crop, and points are complex numbers from its center. All
the dice of a picture are handled at once, since the arrays are so small that each call counts.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.seen import Floats, Image

Points = NDArray[np.complex64]

# Room for a face however it is shifted and stretched.
PATTERN_PX = 42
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
RING_DISCOUNT = 0.45
# The coarse search tries these sizes, and these shifts each way, at each quarter turn.
SCALES = (0.92, 1.08)
SHIFTS_PX = (-2.7, -0.9, 0.9, 2.7)
ALIGNING_STEPS = 2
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
        radii = np.arange(0, RADIUS_PX + 1, step).astype(np.float32)
        rings = np.maximum(0, step - abs(abs(self.points)[:, None] - radii))
        self._rings = np.linalg.qr(rings * self.weights[:, None])[0]
        """A basis of the patterns that look the same at every angle."""

    def unit(self, samples: Floats) -> Floats:
        """Rows of samples as vectors whose products are correlations."""
        rows = samples * self.weights
        rows -= (rows @ self._level)[:, None] * self._level
        return _normalized(rows)

    def fewer_rings(self, rows: Floats) -> Floats:
        """Unit rows, with less of what looks the same at every angle."""
        return _normalized(rows - RING_DISCOUNT * (rows @ self._rings) @ self._rings.T)


def _products(rows: Floats, others: Floats) -> Floats:
    return np.asarray(np.einsum("rn,rn->r", rows, others))


def _normalized(rows: Floats) -> Floats:
    return np.asarray(rows / (np.sqrt(_products(rows, rows))[:, None] + 1e-6), np.float32)


def _blurring(sigma: float) -> Floats:
    """A matrix that blurs along one axis."""
    weights = np.exp(-((_ALONG - _ALONG[:, None]) ** 2) / (2 * sigma**2)).round(5)
    return np.asarray(weights / weights.sum(axis=0), np.float32)


_FINE, _COARSE = _Disc(FINE_STEP_PX), _Disc(COARSE_STEP_PX)
_POSES = np.outer([1, 1j, -1, -1j], SCALES).ravel().astype(np.complex64)
_SHIFTS = np.array([complex(x, y) for x in SHIFTS_PX for y in SHIFTS_PX], np.complex64)
_SHIFTED = _COARSE.points + _SHIFTS[:, None]
# The ways in which a face's points can move: a shift, a turn or zoom, and a slant.
_WAYS = np.stack([_FINE.points**0, _FINE.points / RADIUS_PX, _FINE.points.conj() / RADIUS_PX])
_ALONG = np.arange(PATTERN_PX) - (PATTERN_PX - 1) / 2
_ON_FACE = np.flatnonzero(np.hypot(_ALONG, _ALONG[:, None]) < RADIUS_PX - 1)
_COLOR_ALONE = (np.eye(3) - 1 / 3).astype(np.float32)
_STRESS_COLOR = COLOR_WEIGHT * _COLOR_ALONE + np.float32(1 / 3)
_BLURS = {
    sigma: _blurring(sigma) for sigma in (SHADING_PX, CONTRAST_PX, FINE_BLUR_PX, COARSE_BLUR_PX)
}


def _blurred(planes: Floats, sigma: float) -> Floats:
    return np.asarray(_BLURS[sigma].T @ planes @ _BLURS[sigma])


def patterns_in(crops: Image, *, by_color: bool = False) -> Floats:
    """What is printed on each face, whatever the colors of its ink and its body.

    `crops` is a stack of faces, PATTERN_PX wide and at the classifier's scale. `by_color` leaves
    brightness out, and with it any glare.
    """
    count = len(crops)
    pixels = np.ascontiguousarray(crops.transpose(0, 3, 1, 2), np.float32)
    channels = _COLOR_ALONE if by_color else _STRESS_COLOR
    detail = channels @ (pixels - _blurred(pixels, SHADING_PX)).reshape(count, 3, -1)
    on_face = detail.take(_ON_FACE, axis=2)
    # The mix of the three channels in which the print stands out most.
    mix = np.linalg.eigh(on_face @ on_face.transpose(0, 2, 1))[1][:, None, :, -1]
    ink = (mix @ detail).reshape(count, PATTERN_PX, PATTERN_PX)
    floor = CONTRAST_FLOOR * np.square(mix @ on_face).mean(axis=2, keepdims=True) + 1e-6
    return np.asarray(ink / np.sqrt(_blurred(ink * ink, CONTRAST_PX) + floor), np.float32)


def _sample(planes: Floats, points: Points, which: NDArray[np.intp] | int = 0) -> Floats:
    """Each row of points is taken from the plane that `which` gives for it."""
    middles = (PATTERN_PX - 1) / 2 * (1 + 1j) + 1j * PATTERN_PX * np.reshape(which, (-1, 1))
    xy = (points + middles.astype(np.complex64)).view(np.float32).reshape(*points.shape, 2)
    sheet = planes.reshape(-1, PATTERN_PX)
    return np.asarray(cv2.remap(sheet, xy, None, cv2.INTER_LINEAR), np.float32)


class Template:
    """A pattern, made ready for others to be aligned with."""

    def __init__(self, pattern: Floats) -> None:
        self.pattern = pattern
        coarse = _blurred(pattern, COARSE_BLUR_PX)
        posed = _sample(coarse, _COARSE.points / _POSES[:, None])
        self.posed = _COARSE.fewer_rings(_COARSE.unit(posed))

        nudges = np.array([[0], [0.5], [-0.5], [0.5j], [-0.5j]], np.complex64)
        samples = _sample(_blurred(pattern, FINE_BLUR_PX), _FINE.points + nudges)
        self.fine = _FINE.unit(samples)[0]
        middle, right, left, below, above = samples * _FINE.weights
        slope = (right - left + 1j * (below - above)) / (self.fine @ middle + 1e-6)
        changes = np.array([(slope.conj() * way * part).real for way in _WAYS for part in (1, 1j)])
        changes -= np.outer(changes @ self.fine, self.fine)
        normal = changes @ changes.T
        damped = normal + np.eye(len(normal)) * (DAMPING * normal.diagonal().mean() + 1e-4)
        self.misalignment = np.linalg.solve(damped, changes).astype(np.float32)
        """Times another face's samples, how far off that face is in each way of moving."""


class Gallery:
    """Templates to compare faces with. Those that stand for the same thing share an answer."""

    def __init__(self, templates: Sequence[Template], answers: Sequence[Hashable]) -> None:
        self._answers = answers
        posed = np.array([each.posed for each in templates], np.float32)
        self._posed = np.ascontiguousarray(posed.reshape(-1, len(_COARSE.points)).T)
        self._fine = np.array([each.fine for each in templates])
        self._misalignment = np.array([each.misalignment for each in templates])

    def likeliest(self, patterns: Floats) -> list[list[tuple[int, float]]]:
        """For each, the positions and scores of the few templates most like it, best first."""
        if not self._answers:
            return [[] for _ in patterns]
        points = np.tile(_SHIFTED, (len(patterns), 1))
        which = np.arange(len(patterns)).repeat(len(_SHIFTS))
        shifted = _COARSE.unit(_sample(_blurred(patterns, COARSE_BLUR_PX), points, which))
        finds = [
            (face, *find)
            for face, own in enumerate(shifted.reshape(len(patterns), len(_SHIFTS), -1))
            for find in self._search(own)
        ]
        faces, templates, poses, shifts = np.array(finds).T
        fine = _blurred(patterns, FINE_BLUR_PX)
        scores = self._align(fine, faces, templates, _POSES[poses], _SHIFTS[shifts]).tolist()
        best: list[dict[int, float]] = [{} for _ in patterns]
        for score, (face, template, *_) in sorted(zip(scores, finds, strict=True), reverse=True):
            best[face].setdefault(template, score)
        return [list(each.items()) for each in best]

    def _search(self, shifted: Floats) -> list[tuple[int, int, int]]:
        """The templates that are worth aligning, each with the number of a pose and of a shift."""
        # The sign is left out, since light ink on one die is dark ink on another.
        scores = abs(shifted @ self._posed)
        by_turn = scores.max(axis=0).reshape(-1, len(SCALES))
        finds, counts = [], defaultdict[Hashable, int](int)
        for row in np.argsort(-by_turn.max(axis=1)):
            column = int(row * len(SCALES) + by_turn[row].argmax())
            template, pose = divmod(column, len(_POSES))
            counts[self._answers[template]] += 1
            # Never only one answer's templates, or its rival would go unnoticed.
            if counts[self._answers[template]] <= MOST_ALIGNED_OF_AN_ANSWER:
                finds.append((template, pose, int(scores[:, column].argmax())))
                if len(finds) == MOST_ALIGNED:
                    break
        return finds

    def _align(
        self,
        patterns: Floats,
        faces: NDArray[np.intp],
        templates: NDArray[np.intp],
        poses: Points,
        shifts: Points,
    ) -> Floats:
        """Each pair's score, by the inverse compositional form of Lucas and Kanade's method."""
        wanted, misalignment = self._fine[templates], self._misalignment[templates]
        warps = np.stack([shifts, poses * RADIUS_PX, 0 * poses], axis=1)
        for step in range(ALIGNING_STEPS + 1):
            samples = _FINE.unit(_sample(patterns, warps @ _WAYS, faces))
            products = _products(samples, wanted)
            if step < ALIGNING_STEPS:
                off = (misalignment @ samples[..., None])[..., 0].view(np.complex64)
                off /= np.copysign(np.maximum(abs(products), 0.4), products)[:, None]
                off /= np.maximum(1, abs(off) / LONGEST_STEP_PX)
                warps -= off * (warps[:, 1:2] / RADIUS_PX)
        scores = np.sign(products) * _products(*map(_FINE.fewer_rings, (samples, wanted)))
        return np.asarray(scores.clip(0, 1), np.float32)
