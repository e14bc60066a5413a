"""`charmtray read`: the dice in photos."""

import itertools
import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Annotated

import typer

from charmtray.output import InputError, JsonFlag, print_error, print_json, progress
from charmtray.reading import ProfileOption, open_reader

app = typer.Typer()


@app.command()
def read(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PHOTO...", help="JPEG, PNG, WebP, HEIC; or folders of them."),
    ],
    draw: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", readable=False, help="Save each photo here with its dice marked."
        ),
    ] = None,
    profile: ProfileOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Read the dice in photos, left to right."""
    from vision.drawing import marked_jpeg
    from vision.photo import PhotoError, load_photo

    reader = open_reader(profile)
    photos = [each for path in paths for each in [*_photos_in(path, draw)] or [(path, "")]]
    if draw:
        _make_folder(draw)
    # Unlike this, `Path.resolve` raises on a link that leads back to itself.
    taken = {os.path.realpath(photo) for photo, _ in photos} if draw else set()
    failed = False
    for photo, within in progress(photos, "Reading"):
        try:
            if os.path.isdir(photo):  # noqa: PTH112 (Path raises on long names)
                raise PhotoError(f"No photos were found in {photo}: check it and its permissions.")
            image = load_photo(Path(photo))
        except PhotoError as error:
            failed = True
            print_error(str(error))
            if as_json:
                print_json({"image": photo, "error": str(error)})
            continue
        dice = reader.read(image)
        if as_json:
            print_json({"image": photo, "dice": [die.to_json() for die in dice]})
        else:
            print(f"{photo}: {', '.join(map(str, dice)) or 'no dice'}")
        if draw:
            _make_folder(draw / within)
            target = _free_name(draw / within, Path(photo).stem, taken)
            taken.add(target)
            Path(target).write_bytes(marked_jpeg(image, dice))
        # Two large photos need not be in memory at once.
        del image
    if failed:
        raise typer.Exit(InputError.exit_code)


def _photos_in(folder: str, draw: Path | None, within: str = "") -> Iterator[tuple[str, str]]:
    """Each photo at any depth, with the subfolder that it is in. Earlier drawings are left out."""
    from vision.photo import PHOTO_SUFFIXES, is_hidden

    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        # It is a photo, or is reported in its turn like one that cannot be read.
        yield folder, within
        return
    for entry in entries:
        if is_hidden(entry.name) or (draw and os.path.realpath(entry) == os.path.realpath(draw)):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _photos_in(entry.path, draw, str(Path(within, entry.name)))
        elif Path(entry).suffix.lower() in PHOTO_SUFFIXES:
            yield entry.path, within


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the folder {folder} ({error.strerror}): give --draw another one."
        ) from error


def _free_name(folder: Path, stem: str, taken: Collection[str]) -> str:
    """Photos from two folders may share a name, and no drawing may replace a photo."""
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    paths = (os.path.realpath(folder / f"{stem}-read{ending}.jpg") for ending in endings)
    return next(path for path in paths if path not in taken)
