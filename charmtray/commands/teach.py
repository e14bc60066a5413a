"""`charmtray teach`: a profile from labelled photos."""

from pathlib import Path
from typing import Annotated

import typer

from charmtray.output import InputError, JsonFlag, print_error, print_json
from charmtray.reading import open_reader

app = typer.Typer()


@app.command()
def teach(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", readable=False, help="With a labels.jsonl.")
    ],
    profile: Annotated[
        Path,
        typer.Option(
            "--profile", metavar="FILE", readable=False, help="The profile to make, or to add to."
        ),
    ],
    as_json: JsonFlag = False,
) -> None:
    """Teach a profile your dice, from labelled photos."""
    from calibration.folder import harvest
    from calibration.store import save_profile
    from calibration.teaching import color_warnings, face_counts, with_examples
    from vision.labels import LabelError, LabelledPhoto, load_labels
    from vision.photo import PhotoError
    from vision.profile import Profile, ProfileError

    reader = open_reader()
    try:
        photos = [each for each in load_labels(folder) if isinstance(each, LabelledPhoto)]
        earlier = reader.open_profile(profile) if profile.exists() else Profile()
        found = harvest(photos, reader, earlier)
        dice = sum(example.is_die for example in found.examples)
        if not dice:
            raise InputError(
                f"There is nothing to learn in {folder}: "
                "it needs photos of dice that the reader finds, with labels confirmed by a person."
            )
        taught = with_examples(earlier, found.examples)
        save_profile(taught, profile)
    except (LabelError, PhotoError, ProfileError) as error:
        raise InputError(str(error)) from error

    warnings = color_warnings(taught.examples)
    faces = face_counts(taught.examples)
    if as_json:
        counts = {"dice": dice, "not_found": found.not_found, "unconfirmed": found.unconfirmed}
        print_json({"profile": str(profile), **counts, "faces": faces, "warnings": warnings})
        return
    print(f"Dice learned from: {dice}")
    if found.not_found:
        print(f"Left out, since the reader does not find them: {found.not_found}")
    if found.unconfirmed:
        print(f"Left out, since nobody confirmed their labels: {found.unconfirmed}")
    print(f"Examples of each face in {profile}:", ", ".join(f"{f}: {n}" for f, n in faces.items()))
    for warning in warnings:
        print_error(warning)
