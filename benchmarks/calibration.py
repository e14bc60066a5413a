"""Measures cocked dice, and reading with a tray that is set up, for docs/calibration.md.

It renders dice, so run it from the repository's root with the training environment's Python:
python -m benchmarks.calibration PHOTOS BASELINE.onnx [--only PART...]
"""

import argparse
import itertools
from pathlib import Path

from benchmarks import calibration_renders as renders
from benchmarks.baseline import THREADS, pi_frames, race
from benchmarks.teaching import photos_in, rate, verdicts
from calibration.corners import propose_corners
from calibration.measuring import measure_tray
from rules.dice import Doubt, Reading
from training.measure import CLEARLY_COCKED_DEGREES, Match, match_dice
from vision.profile import Profile
from vision.reader import Reader

COCKED_TABLES = 12
COCKED_THROWS = 14


def measure_flat(reader: Reader, photos: Path) -> None:
    for sets in ("check/*/", "symbols/block/test/", "mistaken/steep/"):
        found = [
            it for folder in photos.glob(sets) for it in verdicts(photos_in(folder), reader)[0]
        ]
        flagged = [Doubt.COCKED in each.seen.doubts for each in found if each.label and each.seen]
        print(f"Real flat dice of {sets} flagged as cocked: {rate(flagged)}")


def _printed(match: Match) -> bool:
    """Blank dice go unreported here, since nothing has been taught."""
    return bool(match.label) and not match.is_blank


def measure_cocked(reader: Reader) -> None:
    found: dict[str, list[tuple[float, Reading | None]]] = {"no profile": [], "set up": []}
    for table in range(COCKED_TABLES):
        first, *scenes = renders.cached(
            f"cocked-{table}",
            lambda table=table: renders.throws_with_cocked_dice(table, COCKED_THROWS),
        )
        tray = measure_tray(
            iter([first.image]), reader.recognizer, "render", ((0, 0), (1, 0), (1, 1), (0, 1))
        ).tray
        readers = (reader, reader.fitted(Profile(tray=tray)))
        for dice, each in zip(found.values(), readers, strict=True):
            for scene in scenes:
                matches = match_dice(scene, each.read(scene.image))
                dice += [(match.label["tilt"], match.seen) for match in matches if _printed(match)]
    for name, dice in found.items():
        tilted = [seen for tilt, seen in dice if tilt >= CLEARLY_COCKED_DEGREES]
        flat = [seen for tilt, seen in dice if tilt < 1]
        flagged, wrongly = (
            rate([bool(seen and Doubt.COCKED in seen.doubts) for seen in some])
            for some in (tilted, flat)
        )
        print(
            f"Flagged as cocked, {name}: tilted {flagged}, flat {wrongly}; "
            f"tilted but sure {sum(bool(seen and seen.sure) for seen in tilted)}, "
            f"not found {tilted.count(None)}"
        )


def measure_speed(baseline_file: Path) -> None:
    reader, frames = Reader(threads=THREADS), pi_frames(5)
    # A warm lamp's, so that the time includes balancing.
    gains = (1.1, 1.0, 0.9)
    tray = measure_tray(
        iter(frames), reader.recognizer, "demo", propose_corners(frames[0]), gains
    ).tray
    fitted = reader.fitted(Profile(tray=tray))
    coming = itertools.cycle(frames)
    dice = fitted.read(next(coming))
    read_ms, baseline_ms = race(lambda: fitted.read(next(coming)), baseline_file)
    print(
        f"{len(dice)} dice in a tray that is set up: {read_ms:.1f} ms, "
        f"1/{baseline_ms / read_ms:.1f} of the baseline's {baseline_ms:.0f} ms"
    )


def main() -> None:
    parts = {
        "flat": lambda: measure_flat(reader, arguments.photos),
        "cocked": lambda: measure_cocked(reader),
        "speed": lambda: measure_speed(arguments.baseline),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "photos", type=Path, help="the folder that holds check, mistaken and symbols"
    )
    parser.add_argument("baseline", type=Path, help="YOLO11n, as an ONNX file")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments, reader = parser.parse_args(), Reader(threads=1)
    for part in arguments.only:
        parts[part]()


if __name__ == "__main__":
    main()
