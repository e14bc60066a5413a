"""What the commands that read dice have in common."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from charmtray.output import InputError
from rules.dice import UNTAUGHT, Reading, Vocabulary

if TYPE_CHECKING:
    from charmtray.watching import WatchedRoll
    from vision.reader import Reader
    from vision.seen import Image

ProfileOption = Annotated[
    Path | None,
    typer.Option(
        "--profile", metavar="FILE", readable=False, help="A profile of your tray and your dice."
    ),
]


def open_reader(profile: Path | None = None) -> Reader:
    from vision.network import ModelError
    from vision.profile import ProfileError
    from vision.reader import Reader

    try:
        return Reader(profile)
    except (ModelError, ProfileError) as error:
        raise InputError(str(error)) from error


def open_vocabulary(profile: Path | None) -> Vocabulary:
    if profile is None:
        return UNTAUGHT
    from vision.profile import ProfileError, load_profile

    try:
        return load_profile(profile).vocabulary
    except ProfileError as error:
        raise InputError(str(error)) from error


def open_photo(path: Path) -> Image:
    from vision.photo import PhotoError, load_photo

    try:
        return load_photo(path)
    except PhotoError as error:
        raise InputError(str(error)) from error


def watch_video(path: Path, reader: Reader) -> Iterator[WatchedRoll]:
    """The throws in a video, as fast as its frames can be decoded."""
    from charmtray.watching import throws_in
    from hardware.source import CameraError
    from hardware.video import VideoFile

    try:
        with VideoFile(path) as video:
            yield from throws_in(video, reader)
    except CameraError as error:
        raise InputError(str(error)) from error


def describe(dice: Iterable[Reading]) -> str:
    """Such as `red 4, blue charm (unsure: face)`."""
    from vision.drawing import shown

    return ", ".join(
        f"{die.color} {shown(die.shape, die.face)}"
        + ("" if die.sure else f" (unsure: {' and '.join(die.doubts)})")
        for die in dice
    )
