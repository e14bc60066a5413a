"""Measures how well taught dice are read, for docs/teaching.md.

It renders dice, so run it from the repository's root with the training environment's Python:
python -m benchmarks.teaching PHOTOS [--only PART...]
"""

import argparse
import functools
import itertools
import statistics
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks import calibration_renders as renders
from benchmarks.baseline import pi_frames
from calibration.errors import CalibrationError
from calibration.faces import check_picture, color_warnings
from calibration.folder import examples_in, with_folder
from calibration.teaching import Label, example_of, with_examples, with_kind
from rules.dice import CHARM, NUMBERS, Doubt, Kind, Reading, Side
from training.render.chance import pick
from vision.evaluation.photos import DieVerdict, ScoredPhoto
from vision.evaluation.tables import share
from vision.examples import cut_out
from vision.labels import load_labels
from vision.labels.records import LabelledPhoto
from vision.photo import load_photo
from vision.profile import DEFAULT_SET, Example, Profile
from vision.reader import Reader

SYMBOL_TABLES = 80
SYMBOLS = ("a", "b", "c", "d", "e", "f")
COLOR_TABLES = 12
COLOR_THROWS = 8
COLORS = ("first", "second", "third")
TIMED_FACES = 60
TIMED_READS = 200


def photos_in(folder: Path) -> list[LabelledPhoto]:
    photos = (each for each in load_labels(folder) if isinstance(each, LabelledPhoto))
    return sorted(photos, key=lambda photo: photo.path.name)


def verdicts(photos: Iterable[LabelledPhoto], *readers: Reader) -> list[list[DieVerdict]]:
    """Each reader's."""
    found: list[list[DieVerdict]] = [[] for _ in readers]
    for photo in photos:
        image = load_photo(photo.path)
        for reader, own in zip(readers, found, strict=True):
            own += ScoredPhoto.of(photo, reader.read(image)).verdicts
    return found


def rate(hits: Sequence[bool]) -> str:
    return share(sum(hits), len(hits))


def trouble(before: list[DieVerdict], after: list[DieVerdict]) -> str:
    return ", ".join(
        f"{name} {sum(getattr(v, name) for v in before)} -> {sum(getattr(v, name) for v in after)}"
        for name in ("fault", "asked", "silent")
    )


def measure_photos(reader: Reader, photos: Path) -> None:
    def taught_from(some: Sequence[LabelledPhoto]) -> list[Example]:
        return examples_in(some, reader, Profile()).examples

    def knowing(examples: Sequence[Example]) -> Reader:
        return reader.fitted(with_folder(Profile(), examples, DEFAULT_SET))

    taught = {}
    for name in ("hard/ornate", "check/numerals"):
        own = photos_in(photos / name)
        taught[name] = knowing(taught_from(own[::3]))
        others = [photo for number, photo in enumerate(own) if number % 3]
        print(f"{name}, other photos: {trouble(*verdicts(others, reader, taught[name]))}")
    for folder in sorted((photos / "symbols").iterdir()):
        taught[f"symbols/{folder.name}"] = knowing(taught_from(photos_in(folder / "teach")))

    skulls = photos_in(photos / "check/skull-on-one")
    skull = next(example for example in taught_from(skulls[:1]) if example.face == CHARM)
    taught["one skull"] = knowing([skull])
    [found] = verdicts(skulls, taught["one skull"])
    sure = [is_sure_charm(v.seen) for v in found if v.label and v.label.face == CHARM]
    hard = [photo for folder in (photos / "hard").glob("*/") for photo in photos_in(folder)]
    [found] = verdicts(hard, taught["one skull"])
    false_charms = sum(is_sure_charm(verdict.seen) for verdict in found)
    print(f"One skull taught: skulls sure {rate(sure)}, sure charms in hard/ {false_charms}")

    plain, *fitted = verdicts(photos_in(photos / "check/lightbox"), reader, *taught.values())
    for name, after in zip(taught, fitted, strict=True):
        print(f"check/lightbox, taught from {name}: {trouble(plain, after)}")


def is_sure_charm(seen: Reading | None) -> bool:
    return bool(seen and seen.face == CHARM and seen.sure)


def readings(
    reader: Reader, throws: Iterable[renders.Throw]
) -> Iterator[tuple[Reading | None, int]]:
    """The reading of each die, and which of the thrown dice it is."""
    for throw in throws:
        dice = reader.read(throw.image)
        for place, _, number in throw.dice:
            near = (die for die in dice if die.square.distance_to(place) < place.side / 2)
            yield next(near, None), number


def lesson(reader: Reader, throw: renders.Throw, labels: Sequence[Label]) -> list[Example]:
    """Raises `CalibrationError` for a picture that a lesson would refuse."""
    examples = []
    for seen, number in readings(reader, [throw]):
        if seen:
            crop = cut_out(throw.image, seen.square)
            check_picture(crop, seen.square.side)
            examples.append(example_of(f"{number}", "lesson", labels[number], crop))
    return examples


def symbol_throws(table: int, light: str) -> renders.SymbolThrows:
    make = functools.partial(renders.symbol_throws, table, good_light=light == "good")
    return renders.cached(f"symbols-{light}-{table}", make)


def measure_symbols(reader: Reader, light: str) -> None:
    kind = Kind("symbols", tuple(map(Side, SYMBOLS)))
    found: dict[str, list[tuple[Reading | None, int]]] = {"same": [], "recolored": []}
    strangers, refused = [], 0
    for table in range(SYMBOL_TABLES):
        throws = symbol_throws(table, light)
        try:
            examples = lesson(reader, throws.taught, [Label(face) for face in SYMBOLS])
            if len(examples) < len(SYMBOLS):
                raise CalibrationError("A face was not found.")
            fitted = reader.fitted(with_kind(Profile(), DEFAULT_SET, kind, examples))
        except CalibrationError:
            refused += 1
            continue
        found["same"] += readings(fitted, throws.same)
        found["recolored"] += readings(fitted, throws.recolored)
        strangers += [seen for seen, _ in readings(fitted, throws.strangers)]
    print(f"Dice of six symbols in {light} light: {refused} of {SYMBOL_TABLES} were refused")
    for name, dice in found.items():
        right = [bool(seen and seen.face == SYMBOLS[number]) for seen, number in dice]
        sure = [bool(seen and Doubt.FACE not in seen.doubts) for seen, _ in dice]
        silent = [is_sure and not hit for hit, is_sure in zip(right, sure, strict=True)]
        missed = sum(seen is None for seen, _ in dice)
        print(
            f"  {name} dice: right {rate(right)}, sure {rate(sure)}, "
            f"silently wrong {rate(silent)}, not found {missed}"
        )
    named = [bool(it and it.face in SYMBOLS and Doubt.FACE not in it.doubts) for it in strangers]
    print(f"  untaught symbols surely given a taught name: {rate(named)}")


def color_throws(table: int) -> list[renders.Throw]:
    dice, rng = renders.dice_of_three_colors(table), np.random.default_rng(table)

    def thrown() -> renders.Throw:
        return renders.throw(table, rng, [replace(d, shows=pick(rng, NUMBERS)) for d in dice * 2])

    first = thrown()
    while len(first.dice) < 2 * len(dice):
        first = thrown()
    return [first, *(thrown() for _ in range(COLOR_THROWS))]


def measure_colors(reader: Reader) -> None:
    right, sure, warned, refused = [], [], 0, 0
    for table in range(COLOR_TABLES):
        first, *throws = renders.cached(f"colors-{table}", functools.partial(color_throws, table))
        try:
            examples = lesson(reader, first, [Label(color=color) for color in COLORS * 2])
        except CalibrationError:
            refused += 1
            continue
        warned += bool(color_warnings(examples))
        for seen, number in readings(reader.fitted(with_examples(Profile(), examples)), throws):
            right.append(bool(seen and seen.color == COLORS[number % len(COLORS)]))
            sure.append(bool(seen and Doubt.COLOR not in seen.doubts))
    silent = sum(is_sure and not hit for hit, is_sure in zip(right, sure, strict=True))
    print(
        f"Three taught colors told apart: {rate(right)}, asked {sure.count(False)}, silent "
        f"{silent}; of {COLOR_TABLES} sets, {warned} warned of as too close and {refused} refused"
    )


def measure_speed(reader: Reader) -> None:
    crops = (
        cut_out(throw.image, seen.square)
        for throw in (symbol_throws(table, "good").taught for table in itertools.count())
        for seen in reader.read(throw.image)
    )
    examples = [
        example_of(f"{number}", "lesson", Label(f"face {number}", f"color {number // 6}"), crop)
        for number, crop in enumerate(itertools.islice(crops, TIMED_FACES))
    ]
    readers = (reader, reader.fitted(with_examples(Profile(), examples)))
    laps: tuple[list[float], list[float]] = ([], [])
    for frame in itertools.islice(itertools.cycle(pi_frames(5)), TIMED_READS):
        for each, own in zip(readers, laps, strict=True):
            began = time.thread_time()
            each.read(frame)
            own.append(1000 * (time.thread_time() - began))
    plain, taught = map(statistics.median, laps)
    print(
        f"Five dice on one thread: {plain:.1f} ms, and {taught:.1f} ms against {TIMED_FACES} "
        f"taught faces ({taught / plain - 1:+.0%})"
    )


def main() -> None:
    parts = {
        "photos": lambda: measure_photos(reader, arguments.photos),
        "good-light": lambda: measure_symbols(reader, "good"),
        "any-light": lambda: measure_symbols(reader, "any"),
        "colors": lambda: measure_colors(reader),
        "speed": lambda: measure_speed(reader),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="the folder that holds check, hard and symbols")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments, reader = parser.parse_args(), Reader(threads=1)
    cv2.setNumThreads(1)
    for part in arguments.only:
        parts[part]()


if __name__ == "__main__":
    main()
