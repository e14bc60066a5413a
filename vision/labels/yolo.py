"""YOLO: a text file for each photo, whose lines give a class and a box, polygon or pose."""

import logging
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

from vision.labels.classes import class_name
from vision.labels.files import MOST_LIST_BYTES, MOST_PHOTO_BYTES, Folder, in_pixels, read_text
from vision.labels.records import LabelError, LabelledDie, LabelledPhoto, SizedPhoto, blaming
from vision.photo import PHOTO_SUFFIXES, is_hidden

# Where Ultralytics, Roboflow, darknet and labelImg list the classes.
_CLASS_FILES = ("*.yaml", "*.yml", "*.names", "*.labels", "classes.txt")
_PHOTO_FOLDERS = ("images", "Images", "JPEGImages")
# The list of classes may be this far above a label, as above labels/train/.
_LEVELS_ABOVE = 3
# A box may overhang the photo. One further out than this is in pixels.
_FRACTIONS = (-0.5, 1.5)
_VISIBILITIES = {0, 1, 2}

log = logging.getLogger(__name__)


class _Listing(NamedTuple):
    classes: dict[str, str]
    """Each one's name by its index."""
    poses: bool = False


def read(folder: Folder) -> list[LabelledPhoto]:
    """A photo without a file shows no dice, unless no photo in its folder has one."""
    files = {photo: _label_file(photo) for photo in folder.ending_in(*PHOTO_SUFFIXES)}
    labelled = {photo.parent for photo, file in files.items() if file}
    used = {file.absolute() for file in files.values() if file}
    for file in folder.ending_in(".txt") if used else ():
        if "labels" in file.parts[-3:] and file.absolute() not in used and file.stem != "classes":
            log.warning("%s is left out, since it has no photo.", file)
    listing_for = cache(_listing_for)
    return [
        in_pixels(photo, _dice(file, listing_for(file.parent)) if file else [])
        for photo, file in files.items()
        if photo.parent in labelled
    ]


def write(photos: Sequence[SizedPhoto], classes: Sequence[str]) -> Iterator[tuple[str, str]]:
    for photo in photos:
        lines = []
        for die in photo.dice:
            left, top, right, bottom = die.box
            x, width = (left + right) / 2 / photo.width, (right - left) / photo.width
            y, height = (top + bottom) / 2 / photo.height, (bottom - top) / photo.height
            if die.face:
                index = classes.index(die.as_class)
                lines.append(f"{index} {x:.6f} {y:.6f} {width:.6f} {height:.6f}\n")
        yield photo.path.with_suffix(".txt").name, "".join(lines)
    data = {"train": ".", "val": ".", "nc": len(classes), "names": classes}
    yield "data.yaml", yaml.safe_dump(data, sort_keys=False)


def _label_file(photo: Path) -> Path | None:
    """It lies beside the photo, or at the same place under labels/ as that does under images/."""
    beside = photo.with_suffix(".txt")
    parts = beside.absolute().parts
    apart = [
        Path(*parts[:at], "labels", *parts[at + 1 :])
        for at in reversed(range(len(parts)))
        if parts[at] in _PHOTO_FOLDERS
    ]
    return next((file for file in (*apart, beside) if file.is_file()), None)


def _listing_for(labels: Path) -> _Listing:
    """Empty if the data set has no list of classes."""
    for folder in [labels, *labels.absolute().parents][: _LEVELS_ABOVE + 1]:
        for file in (file for pattern in _CLASS_FILES for file in sorted(folder.glob(pattern))):
            if not is_hidden(file.name) and (listing := _listing_in(file)).classes:
                return listing
    return _Listing({})


def _listing_in(file: Path) -> _Listing:
    if file.suffix not in (".yaml", ".yml"):
        lines = filter(str.strip, read_text(file, MOST_LIST_BYTES).split("\n"))
        return _Listing({str(at): name for at, name in enumerate(lines)})
    try:
        # This loader leaves every value as text, so that a class can be called "no" or "01".
        data = yaml.load(read_text(file, MOST_LIST_BYTES, "names"), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"Line {mark.line + 1} of {file}" if mark else file
        raise LabelError(f"{where} is not YAML: mend it.") from error
    names = data.get("names") if isinstance(data, dict) else None
    if isinstance(names, list):
        names = {str(at): name for at, name in enumerate(names)}
    if not isinstance(names, dict):
        return _Listing({})
    # Through aliases, a few lines of lists within lists can stand for gigabytes.
    if not all(isinstance(name, str) for name in names.values()):
        raise LabelError(f"{file} has lists among its names: give one plain name for each class.")
    return _Listing(names, poses="kpt_shape" in data)


def _dice(file: Path, listing: _Listing) -> Iterator[LabelledDie]:
    for number, line in enumerate(read_text(file, MOST_PHOTO_BYTES).split("\n"), 1):
        if words := line.partition("#")[0].split():
            yield _die(words, listing, f"Line {number} of {file}")


def _die(words: Sequence[str], listing: _Listing, where: str) -> LabelledDie:
    try:
        index, *numbers = map(float, words)
    except ValueError as error:
        raise LabelError(
            f"{where} holds more than numbers: write it like '2 0.5 0.5 0.1 0.1'."
        ) from error
    # A pose is a box and then points, each of which may say whether it can be seen.
    if listing.poses or (len(numbers) % 3 == 1 and {*numbers[6::3]} <= _VISIBILITIES):
        numbers = numbers[:4]
    # An odd number out, at the end, is a detector's confidence.
    numbers = numbers[: len(numbers) // 2 * 2]
    if len(numbers) < 4:
        raise LabelError(f"{where} is too short: give a class, then a box or a polygon.")
    if not all(_FRACTIONS[0] <= number <= _FRACTIONS[1] for number in numbers):
        raise LabelError(f"{where} lies outside the photo: give fractions of it, from 0 to 1.")
    key = str(int(index)) if index.is_integer() and index >= 0 else None
    if key is None or (listing.classes and key not in listing.classes):
        raise LabelError(f"{where} has the class {words[0]}, which is not in the list: mend it.")
    xs, ys = numbers[::2], numbers[1::2]
    box = min(xs), min(ys), max(xs), max(ys)
    if len(numbers) == 4:
        x, y, width, height = numbers
        box = x - width / 2, y - height / 2, x + width / 2, y + height / 2
    with blaming(where):
        return LabelledDie(box=box, face=None, class_name=class_name(key, listing.classes))
