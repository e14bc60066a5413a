"""Measures teaching, cocked dice and reading with a tray profile, for docs/calibration.md.

It renders dice, so run it from the repository's root with the training environment's Python:
python -m benchmarks.calibration CHECK_PHOTOS BASELINE.onnx [--only PART...]
"""

import argparse
import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import calibration_renders as renders
from benchmarks.baseline import THREADS, pi_frames, race
from calibration.corners import propose_corners
from calibration.folder import harvest
from calibration.measuring import measure_tray
from calibration.teaching import (
    Word,
    color_warnings,
    example_of,
    face_counts,
    faces_wanted,
    with_examples,
)
from rules.dice import Color, Doubt, Face
from training.measure import CLEARLY_COCKED_DEGREES, match_dice
from training.render.glyphs import Glyphs, load_glyphs
from vision.evaluation.photos import Verdict, judge_photo
from vision.evaluation.tables import share
from vision.examples import cut_out
from vision.labels import LabelledPhoto, load_labels
from vision.photo import load_photo
from vision.profile import Profile
from vision.reader import Reader
from vision.seen import SeenDie

TAUGHT_THROWS = 5
TRIED_THROWS = 8
EMBLEMS_SCREENED = 600
EMBLEMS_AT_A_TABLE = 5
MOST_EMBLEMS = 10
# Where fewer of the same dice's numbers are read, the fault is the picture's: it is burnt out.
LEGIBLE_SHARE = 0.8
COLOR_TABLES = 12
COCKED_TABLES = 12
COCKED_THROWS = 14
TRAITS = (Color.RED, Color.GREEN, Color.BLUE)


@functools.cache
def glyphs() -> Glyphs:
    return load_glyphs(Path(".cache/training"), held_out=True)


def photos_in(folder: Path) -> list[LabelledPhoto]:
    photos = (each for each in load_labels(folder) if isinstance(each, LabelledPhoto))
    return sorted(photos, key=lambda photo: photo.path.name)


def verdicts(photos: Iterable[LabelledPhoto], *readers: Reader) -> list[list[Verdict]]:
    """Each reader's."""
    found: list[list[Verdict]] = [[] for _ in readers]
    for photo in photos:
        image = load_photo(photo.path)
        for reader, own in zip(readers, found, strict=True):
            own += judge_photo(photo.dice, reader.read(image))
    return found


def trouble(before: list[Verdict], after: list[Verdict]) -> str:
    return ", ".join(
        f"{name} {sum(getattr(v, name) for v in before)} -> {sum(getattr(v, name) for v in after)}"
        for name in ("fault", "asked", "silent")
    )


def measure_photos(reader: Reader, check: Path) -> None:
    taught = {}
    for name in ("numerals", "skull-on-one"):
        photos = photos_in(check / name)
        examples = harvest(photos[::3], reader, Profile()).examples
        taught[name] = reader.fitted(with_examples(Profile(), examples))
        others = [photo for number, photo in enumerate(photos) if number % 3]
        print(f"{name}, other photos: {trouble(*verdicts(others, reader, taught[name]))}")
    plain, *fitted = verdicts(photos_in(check / "lightbox"), reader, *taught.values())
    for name, after in zip(taught, fitted, strict=True):
        print(f"lightbox, taught from {name}: {trouble(plain, after)}")
    for folder in sorted(check.iterdir()):
        if folder.is_dir() and folder.name != "lightbox":
            plain += verdicts(photos_in(folder), reader)[0]
    flagged = [Doubt.COCKED in v.seen.doubts for v in plain if v.label and v.seen]
    print(f"Real flat dice flagged as cocked: {rate(flagged)}")


def rate(hits: Sequence[bool]) -> str:
    return share(sum(hits), len(hits))


def readings(
    reader: Reader, throws: Iterable[renders.Throw]
) -> Iterator[tuple[renders.Throw, SeenDie | None, Face, int]]:
    for throw in throws:
        dice = reader.read(throw.image)
        for place, face, number in throw.dice:
            near = (die for die in dice if die.place.distance_to(place) < place.side / 2)
            yield throw, next(near, None), face, number


def lesson(reader: Reader, throws: Sequence[renders.Throw], colors: Sequence[Color]) -> Profile:
    examples = [
        example_of(
            str(count),
            "lesson",
            Word(face, colors[number % len(colors)] if colors else None),
            cut_out(throw.image, seen.place),
            reader.recognizer.classifier,
        )
        for count, (throw, seen, face, number) in enumerate(readings(reader, throws))
        if seen
    ]
    return with_examples(Profile(), examples)


def first_sight(table: int) -> renders.Throw:
    emblems = range(table * EMBLEMS_AT_A_TABLE, (table + 1) * EMBLEMS_AT_A_TABLE)
    dice = [renders.die_with_emblem(spread(emblem), glyphs()) for emblem in emblems]
    return renders.throw(table, np.random.default_rng(table), dice)


def spread(emblem: int) -> int:
    """Neighbors in a font are alike, so those screened come from all over the stock."""
    return emblem * len(glyphs().emblems) // EMBLEMS_SCREENED


def emblem_throws(emblem: int) -> list[renders.Throw]:
    """Five dice with the emblem for their 6. After the first throws, half show it."""
    die, rng = renders.die_with_emblem(spread(emblem), glyphs()), np.random.default_rng(emblem)
    sides = [face for face in Face if face is not Face.SIX]
    faces = [*(sides * 3), *(sides[:-1] * 2)][: 5 * TAUGHT_THROWS]
    faces += [[*sides[:-1], *[Face.CHARM] * 5][n] for n in rng.integers(10, size=5 * TRIED_THROWS)]
    dice = [replace(die, shows=face) for face in faces]
    table = emblem // EMBLEMS_AT_A_TABLE
    return [renders.throw(table, rng, dice[n : n + 5]) for n in range(0, len(dice), 5)]


def lesson_on_emblem(
    reader: Reader, throws: list[renders.Throw]
) -> tuple[Profile, list[renders.Throw]]:
    """Goes on while the page would ask to see the emblem again. Also gives the throws left."""
    for count in range(TAUGHT_THROWS, len(throws)):
        profile = lesson(reader, throws[:count], ())
        if face_counts(profile.examples)[Face.CHARM] >= faces_wanted(profile.examples)[Face.CHARM]:
            break
    return profile, throws[count:]


def measure_emblems(reader: Reader) -> None:
    tables = range(EMBLEMS_SCREENED // EMBLEMS_AT_A_TABLE)
    sights = renders.cached("emblems", lambda: [first_sight(table) for table in tables])
    suspects = (
        table * EMBLEMS_AT_A_TABLE + number
        for table in tables
        for _, seen, _, number in readings(reader, [sights[table]])
        if seen and seen.face is not Face.CHARM
    )
    before, after, measured, illegible = [], [], 0, 0
    for emblem in suspects:
        throws = renders.cached(f"emblem-{emblem}", functools.partial(emblem_throws, emblem))
        profile, tried = lesson_on_emblem(reader, throws)
        plain = [(seen, face) for _, seen, face, _ in readings(reader, tried)]
        numbers = [bool(s and s.face is face) for s, face in plain if face is not Face.CHARM]
        if sum(numbers) < LEGIBLE_SHARE * len(numbers):
            illegible += 1
            continue
        before += plain
        after += [(seen, face) for _, seen, face, _ in readings(reader.fitted(profile), tried)]
        if (measured := measured + 1) == MOST_EMBLEMS:
            break
    print(f"{measured} emblems first taken for a number ({illegible} illegible sets left out):")
    for when, dice in (("untaught", before), ("taught", after)):
        right = [(face is Face.CHARM, bool(seen and seen.face is face)) for seen, face in dice]
        sure = [(seen, face) for seen, face in dice if seen and Doubt.FACE not in seen.doubts]
        print(
            f"  {when}: emblem read {rate([hit for charm, hit in right if charm])}, "
            f"their numbers {rate([hit for charm, hit in right if not charm])}, "
            f"asked {len(dice) - len(sure)}, silent {sum(s.face is not f for s, f in sure)}"
        )


def color_throws(table: int) -> list[renders.Throw]:
    dice, rng = renders.dice_of_three_colors(table, glyphs()), np.random.default_rng(table)
    return [
        renders.throw(table, rng, [replace(d, shows=list(Face)[rng.integers(7)]) for d in dice * 2])
        for _ in range(TAUGHT_THROWS + TRIED_THROWS)
    ]


def measure_colors(reader: Reader) -> None:
    right, sure, warned = [], [], 0
    for table in range(COLOR_TABLES):
        throws = renders.cached(f"colors-{table}", functools.partial(color_throws, table))
        profile = lesson(reader, throws[:TAUGHT_THROWS], TRAITS)
        warned += bool(color_warnings(profile.examples))
        for _, seen, _, number in readings(reader.fitted(profile), throws[TAUGHT_THROWS:]):
            right.append(bool(seen and seen.color is TRAITS[number % 3]))
            sure.append(bool(seen and Doubt.COLOR not in seen.doubts))
    silent = sum(is_sure and not hit for hit, is_sure in zip(right, sure, strict=True))
    print(
        f"Three taught colors told apart: {rate(right)}, asked {sure.count(False)}, "
        f"silent {silent}; {warned} of {COLOR_TABLES} sets warned of as too close"
    )


def measure_cocked(reader: Reader) -> None:
    found: dict[str, list[tuple[float, SeenDie | None]]] = {"no profile": [], "set up": []}
    for table in range(COCKED_TABLES):
        first, *scenes = renders.cached(
            f"cocked-{table}",
            lambda table=table: renders.throws_with_cocked_dice(table, COCKED_THROWS, glyphs()),
        )
        tray = measure_tray(
            iter([first.image]), reader.recognizer, "render", ((0, 0), (1, 0), (1, 1), (0, 1))
        ).tray
        readers = (reader, reader.fitted(Profile(tray=tray)))
        for dice, each in zip(found.values(), readers, strict=True):
            for scene in scenes:
                matches = match_dice(scene, each.read(scene.image))
                dice += [(match.label["tilt"], match.seen) for match in matches if match.label]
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
    classifier, crop = reader.recognizer.classifier, functools.partial(cut_out, frames[0])
    examples = [
        example_of(f"{n}", "lesson", Word(die.face, die.color), crop(die.place, gains), classifier)
        for n, die in enumerate(reader.read(frames[0]) * TAUGHT_THROWS)
    ]
    fitted = reader.fitted(with_examples(Profile(tray=tray), examples))
    coming = itertools.cycle(frames)
    dice = fitted.read(next(coming))
    read_ms, baseline_ms = race(lambda: fitted.read(next(coming)), baseline_file)
    print(
        f"{len(dice)} dice with a profile: {read_ms:.1f} ms, "
        f"1/{baseline_ms / read_ms:.1f} of the baseline's {baseline_ms:.0f} ms"
    )


def main() -> None:
    parts = {
        "photos": lambda: measure_photos(reader, arguments.check),
        "emblems": lambda: measure_emblems(reader),
        "colors": lambda: measure_colors(reader),
        "cocked": lambda: measure_cocked(reader),
        "speed": lambda: measure_speed(arguments.baseline),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", type=Path, help="the folder that holds the sets of check photos")
    parser.add_argument("baseline", type=Path, help="YOLO11n, as an ONNX file")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments, reader = parser.parse_args(), Reader(threads=1)
    for part in arguments.only:
        parts[part]()


if __name__ == "__main__":
    main()
