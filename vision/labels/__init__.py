"""Labelled photos and videos: our own `labels.jsonl`, and YOLO, COCO and Pascal VOC data sets."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from rules.dice import Shape
from vision.labels import coco, jsonl, voc, yolo
from vision.labels.classes import in_one_spelling, with_faces
from vision.labels.files import Folder
from vision.labels.jsonl import LABELS_FILE
from vision.labels.records import (
    LabelError,
    LabelledDie,
    LabelledPhoto,
    LabelledVideo,
    Labels,
    Rest,
    SizedPhoto,
)

__all__ = [
    "LABELS_FILE",
    "LabelError",
    "LabelledDie",
    "LabelledPhoto",
    "LabelledVideo",
    "Labels",
    "Rest",
    "SizedPhoto",
    "label_files",
    "load_labels",
]


def load_labels(
    path: Path, classes: Mapping[str, str] | None = None, taught: Collection[str] = ()
) -> Labels:
    """The labels in a folder, in their order. `path` may also be a file of labels or classes.

    `classes` gives the face that a class stands for. One that is named like a number, or like a
    face among the `taught` names of faces and colors, needs no entry.
    """
    return in_one_spelling(with_faces(_read(path), classes or {}, taught), taught)


def label_files(photos: Sequence[SizedPhoto]) -> Iterator[tuple[str, str]]:
    """The names and texts of the files that label these photos as our own, YOLO and COCO."""
    classed = [
        photo.model_copy(update={"dice": tuple(map(_as_class, photo.dice))}) for photo in photos
    ]
    faces = sorted({die.face for photo in classed for die in photo.dice if die.face})
    yield from yolo.write(classed, faces)
    yield from coco.write(classed, faces)
    yield from jsonl.write(photos)


def _as_class(die: LabelledDie) -> LabelledDie:
    """Other formats know no shapes, and a d8's 5 must not pass for a d6's."""
    if die.face and die.shape is not Shape.D6:
        return die.model_copy(update={"face": f"{die.shape}:{die.face}"})
    return die


def _read(path: Path) -> Labels:
    if path.is_file() and path.suffix.lower() == ".jsonl":
        return jsonl.read(path)
    if (path / LABELS_FILE).exists():
        return jsonl.read(path / LABELS_FILE)
    folder = Folder(path)
    for read in (coco.read, voc.read, yolo.read):
        if photos := read(folder):
            return photos
    raise LabelError(
        f"No labelled photos were found in {path}: name a folder that holds a {LABELS_FILE}, "
        "or a YOLO, COCO or Pascal VOC data set with its photos."
    )
