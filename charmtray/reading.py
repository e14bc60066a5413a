"""What the commands that read dice have in common."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rules.dice import UNTAUGHT, Reading, Vocabulary

if TYPE_CHECKING:
    from vision.reader import Reader
    from vision.seen import Image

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


def open_photo(path: Path) -> Image:
    from vision.photo import load_photo

    return load_photo(path)


def describe(dice: Iterable[Reading]) -> str:
    """Such as `red 4, blue charm (unsure: face)`."""
    from vision.drawing import shown

    return ", ".join(
        f"{die.color} {shown(die.shape, die.face)}"
        + ("" if die.sure else f" (unsure: {' and '.join(die.doubts)})")
        for die in dice
    )
