"""Measures the camera's own movement, so that it can be taken out before rests are compared."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from rules.dice import Reading, Square
from vision.seen import Floats, Image
from vision.watching.light import SAME_CORRELATION
from vision.watching.thumbnail import Mask, Thumbnail

# Landmarks are corners of the thumbnail, with at least this much contrast (as OpenCV's smaller
# eigenvalue), which sensor noise on plain felt does not reach.
MOST_LANDMARKS = 60
LEAST_CONTRAST = 2e-4
PATCH_RADIUS_PX = 3
# A movement that explains this share of the landmarks ends the search for a better one. Between
# rests less will do, since hands hide many and a pixel's error is harmless.
EXPLAINED_SHARE = 0.8
EXPLAINED_SHARE_BETWEEN = 0.3
# A landmark is placed to within this many pixels, so a smaller shift is none.
ERROR_PX = 0.7
# To be the camera's, a movement must carry this many landmarks, further apart than one die's.
LEAST_LANDMARKS = 4
LEAST_SPREAD_SIDES = 2.0
# Stands in for a die's side, as a share of the frame's width, while there are no dice.
USUAL_SIDE_SHARE = 0.07
# A bump does not bring the camera much nearer.
SCALES = (0.8, 1.25)
_FLOW_WINDOW = (11, 11)


@dataclass(frozen=True)
class CameraMove:
    """A shift, turn and zoom of the whole picture. Points are x + yj, in pixels of the frame."""

    turn: complex = 1
    shift: complex = 0

    def then(self, other: "CameraMove") -> "CameraMove":
        return CameraMove(other.turn * self.turn, other.turn * self.shift + other.shift)

    def undone(self) -> "CameraMove":
        return CameraMove(1 / self.turn, -self.shift / self.turn)

    def square(self, square: Square) -> Square:
        center = self.turn * complex(square.x, square.y) + self.shift
        degrees = math.degrees(math.atan2(self.turn.imag, self.turn.real))
        return Square(
            center.real, center.imag, square.side * abs(self.turn), square.angle + degrees
        )

    def reveals(self, square: Square, shape: tuple[int, ...]) -> bool:
        """Whether it has brought into the picture a die's place that was partly outside."""
        return self != NO_MOVE and self.undone().square(square).sides_from_edge(shape) < 0.5

    def picture(self, image: Image, behind: Image, scale: float = 1.0) -> Image:
        """The moved picture. `behind` shows through where it has nothing."""
        if self == NO_MOVE:
            return image
        moved = behind.copy()
        size = moved.shape[1::-1]
        cv2.warpAffine(image, self.matrix(scale), size, moved, borderMode=cv2.BORDER_TRANSPARENT)
        return moved

    def thumbnail(self, thumbnail: Thumbnail, behind: Thumbnail) -> Thumbnail:
        pixels = self.picture(thumbnail.pixels, behind.pixels, thumbnail.scale)
        return replace(thumbnail, pixels=pixels)

    def matrix(self, scale: float) -> NDArray[np.float64]:
        """For a picture of `scale` pixels to each of the frame's."""
        turn, shift = complex(self.turn), self.shift * scale
        return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])


NO_MOVE = CameraMove()


def moves_between(earlier: Sequence[Reading], later: Sequence[Reading]) -> list[CameraMove]:
    """Movements that carry the two furthest dice onto two like them, however far they turn."""
    pairs = itertools.combinations(earlier, 2)
    ends = max(pairs, key=lambda pair: pair[0].square.distance_to(pair[1].square), default=None)
    if ends is None:
        return []
    a, b = map(_center, ends)
    moves = []
    for one, other in itertools.permutations(later, 2):
        if a != b and (one.face, other.face) == (ends[0].face, ends[1].face):
            turn = (_center(other) - _center(one)) / (b - a)
            if SCALES[0] < abs(turn) < SCALES[1]:
                moves.append(CameraMove(turn, _center(one) - turn * a))
    return sorted(moves, key=lambda move: abs(math.log(abs(move.turn))))


def _center(die: Reading) -> complex:
    return complex(die.square.x, die.square.y)


class Landmarks:
    """The corners in one thumbnail, dice and tray alike, to be found again in later ones."""

    def __init__(self, thumbnail: Thumbnail, side: float | None = None) -> None:
        """`side` is a typical die's, in pixels of the frame."""
        side = side or USUAL_SIDE_SHARE * thumbnail.pixels.shape[1] / thumbnail.scale
        self._scale, self._least_spread = thumbnail.scale, LEAST_SPREAD_SIDES * side
        self._gray = _gray(thumbnail)
        self._points = _corners(self._gray)
        x, y = self._points.astype(np.intp).T
        steps = np.arange(-PATCH_RADIUS_PX, PATCH_RADIUS_PX + 1)
        self._patches = (y[:, None, None] + steps[:, None], x[:, None, None] + steps)
        self._looks = self._looks_in(self._gray)

    def follow(
        self, frames: Sequence[Thumbnail], guesses: Sequence[CameraMove]
    ) -> list[CameraMove]:
        """How the camera had moved by each of these frames. `guesses` are for the last."""
        end = self._locate(frames[-1], guesses, EXPLAINED_SHARE)
        if end is None:
            return [NO_MOVE] * len(frames)
        moves = [end]
        for frame in frames[-2::-1]:
            moves.append(self._locate(frame, [moves[-1]], EXPLAINED_SHARE_BETWEEN) or moves[-1])
        return moves[::-1]

    def shows_movement_in(self, later: Thumbnail) -> bool:
        move = self._locate(later, [], enough_share=1)
        if move is None:
            return False
        points = self._points @ np.array([1, 1j])
        shifts = np.abs((move.turn - 1) * points + move.shift * self._scale)
        return bool(shifts.max() >= ERROR_PX)

    def _locate(
        self, thumbnail: Thumbnail, guesses: Sequence[CameraMove], enough_share: float
    ) -> CameraMove | None:
        """The movement that explains the most landmarks, or None if none explains enough."""
        if len(self._points) < LEAST_LANDMARKS:
            return None
        gray = _gray(thumbnail)
        stayed = self._found(gray, NO_MOVE)
        best, most = (NO_MOVE, stayed.sum()) if self._is_enough(stayed) else (None, 0)
        candidates = self._candidates(gray, guesses)
        while most < enough_share * len(stayed) and (move := next(candidates, None)):
            found = self._found(gray, move)
            # A hand can carry many landmarks along, but only the camera leaves none behind.
            behind = stayed & ~found
            explains = found.sum() >= EXPLAINED_SHARE * (found | behind).sum()
            refuted = self._is_spread(behind) and not explains
            if found.sum() > most and self._is_enough(found) and not refuted:
                best, most = move, found.sum()
        return best

    def _candidates(self, gray: Image, guesses: Sequence[CameraMove]) -> Iterator[CameraMove]:
        """The cheapest first."""
        yield from (guess for guess in guesses if guess != NO_MOVE)
        yield self._refined(gray, guesses[0] if guesses else NO_MOVE)
        # Optical flow loses a jump of more than a few pixels, which phase correlation finds.
        before, after = (_edges(it).astype(np.float32) - 128 for it in (self._gray, gray))
        (x, y), _ = cv2.phaseCorrelate(before, after)
        yield self._refined(gray, CameraMove(shift=complex(x, y) / self._scale))

    def _refined(self, gray: Image, guess: CameraMove) -> CameraMove:
        back = self._moved_back(gray, guess)
        flow: tuple[NDArray[np.generic], ...] = cv2.calcOpticalFlowPyrLK(
            _edges(self._gray),
            _edges(back),
            self._points,
            self._points.copy(),
            winSize=_FLOW_WINDOW,
            maxLevel=2,
        )
        followed = flow[1].ravel() == 1
        if followed.sum() < LEAST_LANDMARKS:
            return guess
        matrix, _ = cv2.estimateAffinePartial2D(
            self._points[followed], flow[0][followed], ransacReprojThreshold=ERROR_PX, maxIters=200
        )
        if matrix is None:
            return guess
        rest = CameraMove(complex(*matrix[:, 0]), complex(*matrix[:, 2]) / self._scale)
        move = rest.then(guess)
        return move if SCALES[0] < abs(move.turn) < SCALES[1] else guess

    def _moved_back(self, gray: Image, move: CameraMove) -> Image:
        if move == NO_MOVE:
            return gray
        matrix, size = move.undone().matrix(self._scale), gray.shape[::-1]
        back = cv2.warpAffine(gray, matrix, size, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(back, np.uint8)

    def _found(self, gray: Image, move: CameraMove) -> Mask:
        looks = self._looks_in(self._moved_back(gray, move))
        return np.asarray((looks * self._looks).sum(axis=1) >= SAME_CORRELATION, np.bool_)

    def _is_enough(self, found: Mask) -> bool:
        return bool(found.sum() >= LEAST_LANDMARKS) and self._is_spread(found)

    def _is_spread(self, found: Mask) -> bool:
        spread = np.ptp(self._points[found], axis=0).max() if found.any() else 0
        return bool(spread > self._least_spread * self._scale)

    def _looks_in(self, gray: Image) -> Floats:
        """Each landmark's patch as a unit vector, so that a product is a correlation."""
        patches = gray[self._patches].reshape(-1, (2 * PATCH_RADIUS_PX + 1) ** 2).astype(np.float32)
        patches -= patches.mean(axis=1, keepdims=True)
        return np.asarray(
            patches / (np.linalg.norm(patches, axis=1, keepdims=True) + 1), np.float32
        )


def _gray(thumbnail: Thumbnail) -> Image:
    """Mostly by its red, since a red die on green felt can be as bright as the felt."""
    return np.asarray(cv2.transform(thumbnail.pixels, np.array([[0.2, 0.1, 0.7]])), np.uint8)


def _corners(gray: Image) -> Floats:
    inside = np.zeros_like(gray)
    inside[PATCH_RADIUS_PX:-PATCH_RADIUS_PX, PATCH_RADIUS_PX:-PATCH_RADIUS_PX] = 1
    strongest = max(float(cv2.cornerMinEigenVal(gray, 3).max()), LEAST_CONTRAST)
    corners = cv2.goodFeaturesToTrack(
        gray, MOST_LANDMARKS, LEAST_CONTRAST / strongest, PATCH_RADIUS_PX + 1, mask=inside
    )
    return np.asarray([] if corners is None else corners, np.float32).reshape(-1, 2)


def _edges(gray: Image) -> Image:
    """Without its shading, which belongs to the lens and the lamp and does not move along."""
    return np.asarray(cv2.addWeighted(gray, 1, cv2.blur(gray, (15, 15)), -1, 128), np.uint8)
