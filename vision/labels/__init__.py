"""Labelled photos and videos: our own `labels.jsonl`, and the data sets of other tools."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from vision.labels import coco, folders, jsonl, voc, yolo
from vision.labels.classes import is_left_out, with_names
from vision.labels.files import Folder
from vision.labels.jsonl import LABELS_FILE
from vision.labels.records import LabelError, Labels, SizedPhoto


def load_labels(
    path: Path,
    classes: Mapping[str, str] | None = None,
    taught: Collection[str] = (),
    *,
    new_faces: bool = False,
) -> Labels:
    """The labels in a folder, in their order. `path` may also be a file of labels or classes.

    `classes` gives the face that a class stands for. One that is named like a number, or like a
    face among the `taught` names of faces and colors, needs no entry. With `new_faces`, nor does a
    folder that is named after any other face.
    """
    labels = with_names(_read(path), classes or {}, taught, new_faces)
    if all(map(is_left_out, labels)):
        raise LabelError(
            f"No labelled photos were found in {path}: name a folder that holds a {LABELS_FILE}, "
            "a YOLO, COCO or Pascal VOC data set, or a folder of photos for each face "
            "(with --class NAME=FACE for each that is not named by a known face)."
        )
    return labels


def label_files(photos: Sequence[SizedPhoto]) -> Iterator[tuple[str, str]]:
    """The names and texts of the files that label these photos as our own, YOLO and COCO."""
    classes = sorted({die.as_class for photo in photos for die in photo.dice if die.face})
    yield from yolo.write(photos, classes)
    yield from coco.write(photos, classes)
    yield LABELS_FILE, jsonl.write(photos)


def _read(path: Path) -> Labels:
    if path.is_file() and path.suffix.lower() == ".jsonl":
        return jsonl.read(path)
    if (path / LABELS_FILE).exists():
        return jsonl.read(path / LABELS_FILE)
    folder = Folder(path)
    for read in (coco.read, voc.read, yolo.read):
        if photos := read(folder):
            return photos
    return folders.read(folder) if path.is_dir() else []
