"""What the commands that read dice have in common."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from charmtray.output import InputError

if TYPE_CHECKING:
    from vision.reader import Reader
    from vision.seen import Image

ProfileOption = Annotated[
    Path | None,
    typer.Option("--profile", metavar="FILE", help="A profile of your tray and your dice."),
]


def open_reader(profile: Path | None = None) -> Reader:
    from vision.reader import Reader

    return Reader(profile)


def open_photo(path: Path) -> Image:
    from vision.photo import PhotoError, load_photo

    try:
        return load_photo(path)
    except PhotoError as error:
        raise InputError(str(error)) from error
