"""Scores models on the trial frames."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from rich import print as show
from rich.table import Table

from rules.dice import BLANK, Doubt, Reading
from training.labels import AGREED_COLOR, NOT_A_DIE, Scene, face_of, place_of
from training.render.glyphs import load_glyphs
from training.render.marks import FIRST_EMBLEM_DESIGN, FIRST_NUMERAL_DESIGN
from training.trials import TRIALS, trial_scenes
from vision.classes import COLORS, FACES, SHAPES
from vision.judging import Guesses, judge
from vision.recognizer import Detection, Recognizer

CLEARLY_COCKED_DEGREES = 25
# A cocked die may be found by its other upper face, 0.7 sides from its top. Seen at 65°, a face's
# side measures 0.65 of the real one.
OTHER_FACE_SIDES = 1.1
# Shares of a face that show when a row or two of its pips are covered.
PARTLY_HIDDEN = (0.4, 0.8)
CONFIDENCE_BANDS = (0, 0.5, 0.7, 0.9, 0.99, 1.001)


@dataclass(frozen=True)
class Match:
    """A die and its reading. An extra has no label, and a missed die no reading."""

    label: Any
    seen: Reading | None

    @property
    def is_blank(self) -> bool:
        return bool(self.label and self.label["face"] == FACES.index(BLANK))

    @property
    def face_right(self) -> bool:
        if not self.seen or not self.label or self.seen.shape != SHAPES[self.label["shape"]]:
            return False
        return self.seen.face == face_of(self.label)

    @property
    def right(self) -> bool:
        if not self.seen or not self.face_right:
            return False
        shares = self.label["colors"]
        return bool(shares.max() < AGREED_COLOR or self.seen.color == COLORS[shares.argmax()])


def match_dice(scene: Scene, dice: list[Reading]) -> Iterator[Match]:
    """Flat dice claim their readings first."""
    unclaimed = list(dice)
    for label in np.sort(scene.labels[scene.labels["face"] != NOT_A_DIE], order="tilt"):
        place = place_of(label)
        reach = place.side * (OTHER_FACE_SIDES if label["tilt"] > 1 else 0.5)
        seen = min(unclaimed, key=lambda die: die.square.distance_to(place), default=None)
        if seen and seen.square.distance_to(place) < reach:
            unclaimed.remove(seen)
        else:
            seen = None
        yield Match(label, seen)
    yield from (Match(None, seen) for seen in unclaimed)


def whole_dice(scene: Scene, detections: list[Detection]) -> Iterator[Match]:
    """As read with no profile, which leaves blank dice unreported. Nor are hidden ones scored."""
    for match in _read(scene, detections):
        if not match.label or (match.label["visible"] == 1 and not match.is_blank):
            yield match
        elif match.is_blank and match.seen:
            yield Match(None, match.seen)


def _blank_dice(scene: Scene, detections: list[Detection]) -> Iterator[Match]:
    matches = _read(scene, detections, blanks=True)
    return (match for match in matches if match.is_blank and match.label["visible"] == 1)


def _hidden_dice(scene: Scene, detections: list[Detection]) -> Iterator[Match]:
    least, most = PARTLY_HIDDEN
    matches = (match for match in _read(scene, detections) if match.label and not match.is_blank)
    return (match for match in matches if least < match.label["visible"] < most)


def _read(scene: Scene, detections: list[Detection], *, blanks: bool = False) -> Iterator[Match]:
    found = [Guesses.of(detection, blanks=blanks) for detection in detections]
    return match_dice(scene, judge(found, scene.image.shape))


def print_figures(models: Path, cache: Path) -> None:
    recognizer, glyphs = Recognizer(models=models), load_glyphs(cache, held_out=True)
    results: dict[str, list[Match]] = defaultdict(list)
    for name in TRIALS:
        scored = _hidden_dice if name == "partly hidden" else whole_dice
        for scene in trial_scenes(name, glyphs):
            detections = recognizer.recognize(scene.image)
            results[name] += scored(scene, detections)
            if name == "any light":
                results["any light: blank"] += _blank_dice(scene, detections)
    cocked = [match for match in results.pop("cocked") if match.label]
    starts = (0, FIRST_NUMERAL_DESIGN, FIRST_EMBLEM_DESIGN, float("inf"))
    for light in ("any light", "good light"):
        labelled = [match for match in results[light] if match.label]
        for kind, (low, high) in zip(
            ("pips", "numerals", "emblems"), pairwise(starts), strict=True
        ):
            results[f"{light}: {kind}"] = [m for m in labelled if low <= m.label["design"] < high]
    others = [match for match in results["other shapes"] if match.label]
    for match in sorted(others, key=lambda match: int(match.label["shape"])):
        results[f"other shapes: {SHAPES[match.label['shape']]}"].append(match)
    show(_accuracy(results), _calibration(results["any light"]))
    for name, chosen in (
        ("Cocked", [match for match in cocked if match.label["tilt"] >= CLEARLY_COCKED_DEGREES]),
        ("Flat", [match for match in cocked if match.label["tilt"] < 1]),
    ):
        flagged = [bool(match.seen and Doubt.COCKED in match.seen.doubts) for match in chosen]
        show(f"{name} dice flagged as cocked: {_share(flagged)} of {len(flagged)}")


def _accuracy(results: dict[str, list[Match]]) -> Table:
    table = Table("Trial", "Dice", "Right", "Missed", "Extra", "Silent", "Asked")
    for name, matches in results.items():
        dice = [match for match in matches if match.label]
        table.add_row(
            name,
            str(len(dice)),
            _share([match.face_right for match in dice]),
            str(sum(not match.seen for match in dice)),
            str(len(matches) - len(dice)),
            str(sum(not match.right for match in matches if match.seen and match.seen.sure)),
            _share([not match.seen.sure for match in dice if match.seen]),
        )
    return table


def _calibration(matches: list[Match]) -> Table:
    table = Table("Confidence", "Dice", "Mean confidence", "Right")
    readings = [(match.seen.confidence, match.right) for match in matches if match.seen]
    for low, high in pairwise(CONFIDENCE_BANDS):
        band = [reading for reading in readings if low <= reading[0] < high]
        claimed, right = [reading[0] for reading in band], [float(reading[1]) for reading in band]
        table.add_row(f"{low} to {min(high, 1)}", str(len(band)), _share(claimed), _share(right))
    return table


def _share(values: list[bool] | list[float]) -> str:
    return f"{sum(values) / len(values):.1%}" if values else "-"
