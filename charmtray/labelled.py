"""What the commands that take labelled photos have in common."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from charmtray.output import UsageError, print_error

if TYPE_CHECKING:
    from rules.dice import Vocabulary
    from vision.labels import Labels

ClassOption = Annotated[
    list[str] | None,
    typer.Option(
        "--class", metavar="NAME=FACE", help="The face that a class stands for. May be repeated."
    ),
]


def open_labels(
    folders: Sequence[Path], classes: Sequence[str] | None, vocabulary: Vocabulary
) -> list[Labels]:
    """Each folder's labels. Faces that were taught need no `--class`."""
    from vision.labels import load_labels
    from vision.labels.classes import absent_classes, unscored_classes

    meanings = dict(map(_meaning, classes or ()))
    taught = [*vocabulary.faces, *vocabulary.colors]
    sets = [load_labels(folder, meanings, taught) for folder in folders]
    for folder, labels in zip(folders, sets, strict=True):
        if unscored := unscored_classes(labels):
            listed = ", ".join(f"{name} ({count})" for name, count in unscored.items())
            print_error(
                f"These classes of {folder} are left out: {listed}. "
                "If one is a face of a d6, say which with --class NAME=FACE."
            )
    for name in absent_classes([each for labels in sets for each in labels], meanings):
        print_error(f"No label has the class {name}: check its spelling after --class.")
    return sets


def _meaning(option: str) -> tuple[str, str]:
    name, _, face = option.rpartition("=")
    if not name.strip() or not face.strip():
        raise UsageError(f"'--class {option}' needs a class and a face, as in --class skull=1.")
    return name, face
