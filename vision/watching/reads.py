"""One read of the tray, and how two of them become one that can be reported."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from rules.dice import UNREAD, Doubt, Reading, Square
from vision.pairing import nearest_first
from vision.seen import Image
from vision.watching.light import NOISE_LEVELS, SAME_CORRELATION
from vision.watching.thumbnail import Thumbnail

# How far, in sides, camera shake and the detector's own scatter can shift a die that lies still.
# A close-up has as much margin, and two reads of one die are at most twice as far apart.
STILL_SIDES = 0.3
# Enough to resolve pips, and few enough to average out noise.
FACE_PX = 20
_MARGIN_PX = round(FACE_PX * STILL_SIDES)


@dataclass(frozen=True)
class TrayRead:
    image: Image
    thumbnail: Thumbnail
    dice: Sequence[Reading]

    @property
    def time(self) -> float:
        return self.thumbnail.time


def close_up(image: Image, place: Square) -> Image:
    """A small picture of a place with a margin round it, to compare with `looks_same`."""
    reach = max(1, round(place.side * (0.5 + STILL_SIDES)))
    patch = cv2.getRectSubPix(image, (2 * reach, 2 * reach), (place.x, place.y))
    size = FACE_PX + 2 * _MARGIN_PX
    small = cv2.resize(patch, (size, size), interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.GaussianBlur(small, (3, 3), 0), np.uint8)


def looks_same(one: Image, other: Image) -> bool:
    # Plain surfaces have nothing to correlate.
    if cv2.absdiff(one, other).mean() < NOISE_LEVELS / 2 or (_is_plain(one) and _is_plain(other)):
        return True
    face = one[_MARGIN_PX:-_MARGIN_PX, _MARGIN_PX:-_MARGIN_PX]
    return bool(cv2.matchTemplate(other, face, cv2.TM_CCOEFF_NORMED).max() >= SAME_CORRELATION)


def _is_plain(picture: Image) -> bool:
    return bool(cv2.meanStdDev(picture)[1].max() < NOISE_LEVELS)


def pair_in_place(earlier: Sequence[Square], later: Sequence[Square]) -> dict[int, int]:
    """For each earlier place, by index, the later one that coincides with it."""
    distances = {
        (i, j): distance
        for i, a in enumerate(earlier)
        for j, b in enumerate(later)
        if (distance := a.distance_to(b)) <= 2 * STILL_SIDES * max(a.side, b.side)
    }
    return nearest_first(distances)


def agree(first: TrayRead, second: TrayRead, *, insist: bool = False) -> TrayRead | None:
    """The dice of both reads, with a doubt wherever they differ.

    `None` while a die is still spinning or creeping, unless `insist` makes that a doubt too.
    """
    dice = []
    for die in _merged(first.dice, second.dice):
        if looks_same(close_up(first.image, die.square), close_up(second.image, die.square)):
            dice.append(die)
        elif insist:
            dice.append(_doubting(die, Doubt.FACE))
        else:
            return None
    return replace(second, dice=sorted(dice, key=lambda die: die.square.x))


def witnessed(read: TrayRead, witnesses: Sequence[Image]) -> TrayRead:
    """A single read, with a doubt on each die that no other frame shows lying just so."""
    dice = []
    for die in read.dice:
        look = close_up(read.image, die.square)
        lay_still = any(looks_same(look, close_up(other, die.square)) for other in witnesses)
        dice.append(die if lay_still else _doubting(die, Doubt.FACE))
    return replace(read, dice=dice)


def _merged(first: Sequence[Reading], second: Sequence[Reading]) -> Iterator[Reading]:
    pairs = pair_in_place([die.square for die in second], [die.square for die in first])
    for index, die in enumerate(second):
        yield _merge(first[pairs[index]], die) if index in pairs else _doubting(die, Doubt.DIE)
    for index, die in enumerate(first):
        if index not in pairs.values():
            yield _doubting(die, Doubt.DIE)


def _merge(first: Reading, second: Reading) -> Reading:
    better, worse = (first, second) if first.confidence > second.confidence else (second, first)
    die = replace(better, square=second.square, box=second.box)
    if worse.shape != die.shape:
        die = _doubting(die, Doubt.FACE)
    elif worse.face != die.face:
        face, runner_up = (die.face, worse.face) if die.face else (worse.face, UNREAD)
        die = replace(_doubting(die, Doubt.FACE), face=face, runner_up_face=runner_up or None)
    if worse.color != die.color:
        die = replace(_doubting(die, Doubt.COLOR), runner_up_color=worse.color)
    # Confidence says nothing of tilt, so the better read is no better judge of it.
    if Doubt.COCKED in worse.doubts and Doubt.COCKED not in die.doubts:
        die = _doubting(die, Doubt.COCKED)
    return die


def _doubting(die: Reading, doubt: Doubt) -> Reading:
    """One read for and one against is no better than even."""
    doubts = tuple(each for each in Doubt if each is doubt or each in die.doubts)
    return replace(die, doubts=doubts, confidence=min(die.confidence, 0.5))
