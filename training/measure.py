"""Scores models on the trial frames."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from rich import print as show
from rich.table import Table

from rules.dice import Doubt
from training.labels import NOT_A_DIE, Scene, place_of
from training.render.glyphs import load_glyphs
from training.render.marks import FIRST_EMBLEM_DESIGN, FIRST_NUMERAL_DESIGN
from training.trials import TRIALS, trial_scenes
from vision.classes import COLORS, FACES
from vision.cocked import find_cocked
from vision.judging import judge
from vision.recognizer import Recognizer
from vision.seen import SeenDie

# A color that fewer players than this would agree on is not scored.
AGREED_COLOR = 0.95
CLEARLY_COCKED_DEGREES = 25
# A cocked die may be found by its other upper face, 0.7 sides from its top. Seen at 65°, a face's
# side measures 0.65 of the real one.
OTHER_FACE_SIDES = 1.1
CONFIDENCE_BANDS = (0, 0.5, 0.7, 0.9, 0.99, 1.001)


@dataclass(frozen=True)
class Match:
    """A die and its reading. An extra has no label, and a missed die no reading."""

    label: Any
    seen: SeenDie | None

    @property
    def face_right(self) -> bool:
        return bool(self.seen and self.label and self.seen.face is FACES[self.label["face"]])

    @property
    def right(self) -> bool:
        if not self.seen or not self.face_right:
            return False
        shares = self.label["colors"]
        return bool(shares.max() < AGREED_COLOR or self.seen.color is COLORS[shares.argmax()])


def match_dice(scene: Scene, dice: list[SeenDie]) -> Iterator[Match]:
    """Leaves out dice that are partly hidden or out of the frame. Flat ones claim theirs first."""
    unclaimed = list(dice)
    for label in np.sort(scene.labels[scene.labels["face"] != NOT_A_DIE], order="tilt"):
        place = place_of(label)
        reach = place.side * (OTHER_FACE_SIDES if label["tilt"] > 1 else 0.5)
        seen = min(unclaimed, key=lambda die: die.place.distance_to(place), default=None)
        if seen and seen.place.distance_to(place) < reach:
            unclaimed.remove(seen)
        else:
            seen = None
        if label["visible"] == 1:
            yield Match(label, seen)
    yield from (Match(None, seen) for seen in unclaimed)


def print_figures(models: Path, cache: Path) -> None:
    recognizer, glyphs = Recognizer(models=models), load_glyphs(cache, held_out=True)
    results: dict[str, list[Match]] = {name: [] for name in TRIALS}
    for name, matches in results.items():
        for scene in trial_scenes(name, glyphs):
            detections = recognizer.recognize(scene.image)
            dice = judge(detections, find_cocked(detections, scene.image.shape), scene.image.shape)
            matches += match_dice(scene, dice)
    cocked = [match for match in results.pop("cocked") if match.label]
    starts = (0, FIRST_NUMERAL_DESIGN, FIRST_EMBLEM_DESIGN, float("inf"))
    for light in ("any light", "good light"):
        labelled = [match for match in results[light] if match.label]
        for kind, (low, high) in zip(
            ("pips", "numerals", "emblems"), pairwise(starts), strict=True
        ):
            results[f"{light}: {kind}"] = [m for m in labelled if low <= m.label["design"] < high]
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
