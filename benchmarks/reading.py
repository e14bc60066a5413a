"""How long the whole of `Reader.read` takes on a Pi camera's frame.

Run from the repository's root: python -m benchmarks.reading BASELINE.onnx
"""

import argparse
import itertools
from pathlib import Path

from benchmarks.baseline import THREADS, pi_frames, race
from vision.reader import Reader


def time_reading(dice: int, baseline: Path) -> None:
    reader, frames = Reader(threads=THREADS), itertools.cycle(pi_frames(dice))
    found = len(reader.read(next(frames)))
    ours, theirs = race(lambda: reader.read(next(frames)), baseline)
    share = f"{ours / theirs:.2f} of the baseline's {theirs:.1f} ms"
    print(f"{dice} dice ({found} found): {ours:.1f} ms, {share}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="YOLO11n, as an ONNX file")
    baseline = parser.parse_args().baseline
    for dice in (5, 30):
        time_reading(dice, baseline)


if __name__ == "__main__":
    main()
