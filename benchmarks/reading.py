"""How long the whole of `Reader.read` takes on a Pi camera's frame, and on photos.

Run from the repository's root: python -m benchmarks.reading BASELINE.onnx [LABELLED_FOLDER...]
"""

import argparse
import functools
import itertools
import statistics
from pathlib import Path
from unittest.mock import patch

from benchmarks.baseline import THREADS, pi_frames, race
from hardware.demo import DemoDie
from rules.dice import Shape
from vision.labels import load_labels
from vision.labels.records import LabelledPhoto
from vision.photo import load_photo
from vision.reader import Reader
from vision.seen import Image

PHOTO_ROUNDS = 7


def time_reading(name: str, images: list[Image], baseline: Path) -> None:
    reader, frames = Reader(threads=THREADS), itertools.cycle(images)
    found = len(reader.read(next(frames)))
    ours, theirs = race(lambda: reader.read(next(frames)), baseline)
    share = f"{ours / theirs:.2f} of the baseline's {theirs:.1f} ms"
    print(f"{name} ({found} found): {ours:.1f} ms, {share}")


def time_photos(folders: list[Path], baseline: Path) -> None:
    """Every photo that is labelled with five dice."""
    reader, shares = Reader(threads=THREADS), {}
    for photo in itertools.chain.from_iterable(map(load_labels, folders)):
        if isinstance(photo, LabelledPhoto) and len(photo.dice) == 5:
            read = functools.partial(reader.read, load_photo(photo.path))
            ours, theirs = race(read, baseline, PHOTO_ROUNDS)
            shares[photo.path] = ours / theirs
    slowest = max(shares, key=shares.__getitem__)
    print(
        f"{len(shares)} photos of 5 dice: the median is {statistics.median(shares.values()):.2f} "
        f"of the baseline, and the slowest {shares[slowest]:.2f} ({slowest})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="YOLO11n, as an ONNX file")
    parser.add_argument("photos", type=Path, nargs="*")
    options = parser.parse_args()
    for dice in (5, 30):
        time_reading(f"{dice} dice", pi_frames(dice), options.baseline)
    mixed = [DemoDie(shape=shape) for shape in Shape]
    time_reading("7 mixed dice", pi_frames(mixed), options.baseline)
    # No chance is above 1, so every die gets all the looks that a doubtful one does.
    with patch("vision.looks.CLEAR", 1):
        time_reading("30 doubtful dice", pi_frames(30), options.baseline)
    if options.photos:
        time_photos(options.photos, options.baseline)


if __name__ == "__main__":
    main()
