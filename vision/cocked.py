"""Tells which dice are not lying flat.

By itself, a tilted die looks like a flat one seen at a slant. But flat dice all lean by nearly
`slant + spread * position`, so a die is judged by the others, and by those seen at set-up.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.poses import outward_at
from vision.profile import FlatDie
from vision.recognizer import Detection

Complexes = NDArray[np.complex128]

# Leans are sines, and positions are shares of the picture's diagonal from its middle. The rest are
# standard deviations along one axis, unless they say otherwise.
# Cameras hang over the tray, look from a side, are tipped a little forward, or look from a chair.
# For each: its share, its usual slant, and how far that varies.
CAMERAS = ((0.4, 0j, 0.08), (0.15, 0j, 0.3), (0.25, -0.35j, 0.15), (0.2, -0.62j, 0.12))
# From a long lens to a wide one.
USUAL_SPREAD = 1.0
SPREAD_DEVIATION = 0.4
# The classifier's error: the share of its readings that are close and rough, and how far off.
ERRORS = ((0.92, 0.075), (0.08, 0.16))
# A cocked die's lean is this far from a flat one's, in any direction.
COCKED_LEAN = 0.5
COCKED_LEAN_DEVIATION = 0.13
# The odds of being cocked from which a die is flagged. They start from the classifier's, which
# met far more cocked dice than a table does. docs/calibration.md has the outcome.
TELLING_ODDS = 0.3


def flat_die(detection: Detection, shape: tuple[int, ...]) -> FlatDie:
    position = outward_at(detection.place, shape) / 2
    x, y, right, down = np.array([position, detection.lean]).view(float).clip(-1, 1).tolist()
    return FlatDie(position=(x, y), lean=(right, down))


def find_cocked(
    detections: Sequence[Detection], shape: tuple[int, ...], flat_dice: Sequence[FlatDie] = ()
) -> list[bool]:
    if not detections:
        return []
    dice = [*(flat_die(detection, shape) for detection in detections), *flat_dice]
    positions = np.array([complex(*die.position) for die in dice])
    leans = np.array([complex(*die.lean) for die in dice])
    count = len(detections)
    opinions = np.clip([detection.cocked for detection in detections], 0.01, 0.999)
    by_surroundings = opinions / (1 - opinions)
    weights = np.array(
        [*(detection.die for detection in detections), *(1 for _ in flat_dice)], float
    )

    # A cocked die makes its neighbors look odd too, so the oddest is set aside first.
    cocked = np.zeros(count, bool)
    while True:
        odds = _odds_of_cocked(positions, leans, weights)[:count] * by_surroundings * ~cocked
        oddest = odds.argmax()
        if cocked[oddest] or odds[oddest] < TELLING_ODDS:
            return [bool(each) for each in cocked]
        cocked[oddest], weights[oddest] = True, 0


def _odds_of_cocked(
    positions: Complexes, leans: Complexes, weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    """For each die, by a Bayesian line through all the others."""
    precision = weights / sum(share * deviation**2 for share, deviation in ERRORS)

    def of_others(values: NDArray[Any] | int) -> Complexes:
        terms = np.asarray(precision * values, complex)
        return np.asarray(terms.sum() - terms)

    total, middle = of_others(1).real, of_others(positions)
    reach = of_others(abs(positions) ** 2).real + SPREAD_DEVIATION**-2
    if_flat, if_cocked, evidence = [], [], []
    for share, usual_slant, slant_deviation in CAMERAS:
        excess = leans - usual_slant - USUAL_SPREAD * positions
        offset, outward = of_others(excess), of_others(excess * positions.conj()).real
        # The slant is solved for first, which leaves one unknown: the spread.
        firmness = total + slant_deviation**-2
        spread_firmness = reach - abs(middle) ** 2 / firmness
        spread = (outward - (offset * middle.conj()).real / firmness) / spread_firmness
        lever = positions - middle / firmness
        miss = abs(excess - offset / firmness - spread * lever)
        doubt = 1 / firmness + abs(lever) ** 2 / spread_firmness / 2
        fit = abs(offset) ** 2 / firmness + spread**2 * spread_firmness
        fit -= of_others(abs(excess) ** 2).real
        room = firmness * slant_deviation**2 * np.sqrt(spread_firmness)
        evidence.append(np.log(share / room) + fit / 2)
        by_error = [part * _ring(miss, 0, doubt + error**2) for part, error in ERRORS]
        if_flat.append(np.sum(by_error, axis=0))
        if_cocked.append(_ring(miss, COCKED_LEAN, doubt + COCKED_LEAN_DEVIATION**2))
    belief = np.exp(evidence - np.max(evidence, axis=0))
    return np.asarray((belief * if_cocked).sum(axis=0) / (belief * if_flat).sum(axis=0))


def _ring(distance: NDArray[Any], radius: float, variance: NDArray[Any]) -> NDArray[np.float64]:
    """The density of a blurred circle, at this distance from its center, times two pi."""
    blur = np.exp(-(distance**2 + radius**2) / (2 * variance)) / variance
    return np.asarray(blur * np.i0(distance * radius / variance) if radius else blur)
