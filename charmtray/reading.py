"""What the commands that read files and dice have in common."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rules.dice import UNTAUGHT, Vocabulary

if TYPE_CHECKING:
    from vision.reader import Reader


def path_option(metavar: str, help: str) -> Any:
    """Unchecked, since typer would call a path that cannot be read bad usage, not bad input."""
    return typer.Option(metavar=metavar, help=help, readable=False)


def path_argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, readable=False)


ProfileOption = Annotated[Path | None, path_option("FILE", "A profile of your tray and your dice.")]


def open_reader(profile: Path | None = None) -> Reader:
    from vision.reader import Reader

    return Reader(profile)


def open_vocabulary(profile: Path | None) -> Vocabulary:
    if profile is None:
        return UNTAUGHT
    from vision.profile import load_profile

    return load_profile(profile).vocabulary
