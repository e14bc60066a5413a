"""`charmtray read`: the dice in photos."""

import itertools
import os
from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import typer

from charmtray.output import InputError, JsonFlag, print_error, print_json, progress
from charmtray.reading import ProfileOption, open_reader, path_option


def read(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PHOTO...", help="JPEG, PNG, WebP, HEIC; or folders of them."),
    ],
    draw: Annotated[
        Path | None, path_option("DIR", "Save each photo here with its dice marked.")
    ] = None,
    profile: ProfileOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Read the dice in photos, left to right."""
    from vision.drawing import marked_jpeg
    from vision.photo import PhotoError, load_photo

    reader = open_reader(profile)
    photos = [each for path in paths for each in _photos_in(path, draw)]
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


def _photos_in(given: str, draw: Path | None) -> list[tuple[str, str]]:
    """Each photo at any depth, with the subfolder that it is in. Earlier drawings are left out."""
    from vision.photo import PHOTO_SUFFIXES, is_hidden

    photos: list[tuple[str, str]] = []
    # A link may lead back to a folder that has been seen.
    seen = {os.path.realpath(path) for path in (given, draw) if path}

    def report_in_turn(error: OSError) -> None:
        """What cannot be listed is a photo, or is refused like one."""
        photos.append((error.filename, ""))

    for folder, subfolders, names in os.walk(given, onerror=report_in_turn, followlinks=True):
        places = {os.path.realpath(Path(folder, name)): name for name in subfolders}
        subfolders[:] = sorted(it for at, it in places.items() if not (at in seen or is_hidden(it)))
        seen.update(places)
        paths = (Path(folder, name) for name in sorted(names) if not is_hidden(name))
        within = os.path.relpath(folder, given)
        photos += [(str(path), within) for path in paths if path.suffix.lower() in PHOTO_SUFFIXES]
    return photos or [(given, "")]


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
