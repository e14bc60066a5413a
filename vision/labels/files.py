"""Finds and opens the files of a data set."""

import codecs
import json
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from vision.labels.records import MOST_DICE, LabelError, LabelledDie, LabelledPhoto
from vision.photo import PHOTO_SUFFIXES, is_hidden, measure_photo

KB, MB = 1000, 1000_000
# Of a file that labels a whole set, one that labels one photo, and a list of classes.
MOST_SET_BYTES, MOST_PHOTO_BYTES, MOST_LIST_BYTES = 16 * MB, MB, 100 * KB
MOST_BRACKETS = 500_000
# As deep as VOCdevkit/VOC2007/Annotations, in a folder made by unzipping.
MOST_LEVELS = 4
# Folders of labels alone, whose photos lie in a folder beside them.
_LABEL_FOLDERS = {"annotations", "labels"}


class Folder:
    """The files of one data set. Given a file, those that go with it."""

    def __init__(self, path: Path) -> None:
        alone = path.is_file() and path.suffix.lower() in (".json", ".xml")
        self.root = root = path.parent if path.is_file() else path
        self.files = [path] if alone else list(_walk(root))
        top = root.parent if root.name.lower() in _LABEL_FOLDERS else root
        self._photos: dict[str, list[Path]] = defaultdict(list)
        for file in self.files if top == path else _walk(top):
            if file.suffix.lower() in PHOTO_SUFFIXES:
                self._photos[_composed(file.stem)].append(file)

    def ending_in(self, *suffixes: str) -> list[Path]:
        return [file for file in self.files if file.suffix.lower() in suffixes]

    def photo(self, name: str, label_file: Path) -> Path | None:
        """The photo that a label names. Each split may hold one of that name, in any format."""
        named = Path(_composed(name.strip().replace("\\", "/")))
        words = {*named.parts, *label_file.parts, *re.split(r"[\W_]", label_file.stem)}

        def likeness(photo: Path) -> tuple[int, int, bool]:
            shared = sum(part in words for part in photo.parent.parts)
            return shared, -len(photo.parts), photo.suffix == named.suffix

        return max(self._photos.get(named.stem, []), key=likeness, default=None)


def _walk(root: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(root, followlinks=True):
        deep = len(Path(parent).relative_to(root).parts) >= MOST_LEVELS
        folders[:] = [] if deep else sorted(f for f in folders if not is_hidden(f))
        yield from (Path(parent, name) for name in sorted(names) if not is_hidden(name))


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def read_text(file: Path, most_bytes: int, mark: str = "") -> str:
    """Empty if the pattern `mark` is not in it: other files of any size may lie among labels."""
    try:
        with file.open("rb") as opened:
            content = opened.read(most_bytes + 1)
    except OSError as error:
        raise LabelError(f"{file} cannot be read ({error.strerror}): check it.") from error
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        text = content.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")
    if text.strip() and not re.search(mark, text):
        return ""
    if len(content) > most_bytes:
        limit = f"{most_bytes // MB} MB" if most_bytes >= MB else f"{most_bytes // KB} kB"
        raise LabelError(f"{file} is over {limit}, the most for its kind: shorten or split it.")
    # Parsed, each takes a hundred times the memory.
    if text.count("{") + text.count("[") > MOST_BRACKETS:
        raise LabelError(f"{file} has over {MOST_BRACKETS:,} objects and lists: split it.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def line_of(text: str, pattern: str, index: int) -> int:
    """The line of a pattern's match with this index, for parsers that keep no positions."""
    match = next(islice(re.finditer(pattern, text), index, None), None)
    return text.count("\n", 0, match.start() if match else 0) + 1


def in_pixels(
    path: Path, dice: Iterable[LabelledDie], size: tuple[float, float] | None = None
) -> LabelledPhoto:
    """The photo with its boxes in upright pixels. They came as fractions of it, or in pixels of
    a picture of `size`: it may have been resized since, or labelled without its EXIF turn."""
    upright, turn = measure_photo(path)
    frame = (1, 1) if size is None else size if _same_shape(size, upright) else upright
    sideways = bool(turn.transposed and size and frame != size and _same_shape(size[::-1], upright))

    def moved(die: LabelledDie) -> LabelledDie:
        corners = np.reshape(die.box, (2, 2)) / (size if size and sideways else frame)
        if sideways:
            mirrored = [turn.column_step < 0, turn.row_step < 0]
            corners = np.where(mirrored, 1 - corners[:, ::-1], corners[:, ::-1])
        box = (np.sort(corners, axis=0) * upright).round(2).ravel().tolist()
        return die.model_copy(update={"box": tuple(box)})

    listed = tuple(islice(dice, MOST_DICE + 1))
    if len(listed) > MOST_DICE:
        raise LabelError(f"{path} has over {MOST_DICE:,} boxes, the most for a photo: remove some.")
    return LabelledPhoto(path=path, dice=tuple(map(moved, listed)))


def _same_shape(one: tuple[float, float], other: tuple[float, float]) -> bool:
    return min(one) > 0 and abs(one[0] * other[1] / (one[1] * other[0]) - 1) < 0.02
