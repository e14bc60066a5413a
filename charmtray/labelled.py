"""What the commands that take labelled photos have in common."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from charmtray.output import UsageError, print_error

if TYPE_CHECKING:
    from rules.dice import Vocabulary
    from vision.labels.records import Labels

ClassOption = Annotated[
    list[str] | None,
    typer.Option(
        "--class", metavar="NAME=FACE", help="The face that a class stands for. May be repeated."
    ),
]


def open_labels(
    folders: Sequence[Path],
    classes: Sequence[str] | None,
    vocabulary: Vocabulary,
    *,
    new_faces: bool = False,
) -> list[Labels]:
    """Each folder's labels. Faces that were taught need no `--class`."""
    from vision.labels import load_labels
    from vision.labels.classes import absent_classes, boxes_of_no_size, unscored_classes

    meanings = dict(map(_meaning, classes or ()))
    taught = [*vocabulary.faces, *vocabulary.colors]
    sets = [load_labels(folder, meanings, taught, new_faces=new_faces) for folder in folders]
    for folder, labels in zip(folders, sets, strict=True):
        if unscored := unscored_classes(labels):
            print_error(
                f"These classes of {folder} are left out: {_listed(unscored)}. "
                "If one is a face of a d6, say which with --class NAME=FACE."
            )
        if sizeless := boxes_of_no_size(labels):
            print_error(f"Boxes of no size are left out of {folder}: {_listed(sizeless)}.")
    for name in absent_classes([each for labels in sets for each in labels], meanings):
        print_error(f"No label has the class {name}: check its spelling after --class.")
    return sets


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in counts.items())


def _meaning(option: str) -> tuple[str, str]:
    name, _, face = option.rpartition("=")
    if not name.strip() or not face.strip():
        raise UsageError(f"'--class {option}' needs a class and a face, as in --class skull=1.")
    return name, face
