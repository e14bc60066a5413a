"""What the commands that read dice have in common."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rules.dice import UNTAUGHT, Vocabulary

if TYPE_CHECKING:
    from vision.reader import Reader

ProfileOption = Annotated[
    Path | None,
    typer.Option(
        "--profile", metavar="FILE", readable=False, help="A profile of your tray and your dice."
    ),
]


def open_reader(profile: Path | None = None) -> Reader:
    from vision.reader import Reader

    return Reader(profile)


def open_vocabulary(profile: Path | None) -> Vocabulary:
    if profile is None:
        return UNTAUGHT
    from vision.profile import load_profile

    return load_profile(profile).vocabulary
