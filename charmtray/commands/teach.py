"""`charmtray teach`: a profile from labelled photos."""

from pathlib import Path
from typing import Annotated

import typer

from charmtray.labelled import ClassOption, open_labels
from charmtray.output import InputError, JsonFlag, print_error, print_json, progress
from charmtray.reading import open_reader, path_argument, path_option


def teach(
    folder: Annotated[
        Path,
        path_argument(
            "FOLDER", "With a folder of photos for each face, or with labels as for eval."
        ),
    ],
    profile: Annotated[Path, path_option("FILE", "The profile to make, or to add to.")],
    set_name: Annotated[
        str | None,
        typer.Option(
            "--set", metavar="NAME", help="The set of dice to make, or to add to. Default: My dice."
        ),
    ] = None,
    classes: ClassOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Teach a profile your dice, from labelled photos."""
    from calibration.faces import color_warnings, face_warnings
    from calibration.folder import examples_in, with_folder
    from calibration.profile_file import ProfileFile
    from calibration.teaching import face_counts
    from rules.dice import FACES
    from vision.labels.records import LabelledPhoto
    from vision.profile import DEFAULT_SET, Profile, load_profile

    earlier = load_profile(profile) if profile.exists() else Profile()
    (labels,) = open_labels([folder], classes, earlier.vocabulary, new_faces=True)
    photos = [each for each in labels if isinstance(each, LabelledPhoto)]
    found = examples_in(progress(photos, "Teaching"), open_reader(), earlier)
    dice = sum(example.is_die for example in found.examples)
    if not dice:
        cure = "it needs photos of dice, with labels that a person has confirmed."
        raise InputError(
            f"There is nothing to learn in {folder}: {next(iter(found.refused), cure)}"
        )
    into = DEFAULT_SET if set_name is None else set_name.strip()
    file = ProfileFile(profile)
    file.change(lambda stored: with_folder(stored, found.examples, into))

    taught = file.profile
    warnings = [*found.refused, *face_warnings(taught.examples), *color_warnings(taught.examples)]
    faces = face_counts(taught.examples)
    if as_json:
        # Every boxed die is found, but programs were promised the count.
        counts = {"dice": dice, "not_found": 0, "unconfirmed": found.unconfirmed}
        faces = dict.fromkeys(FACES, 0) | faces
        print_json({"profile": str(profile), **counts, "faces": faces, "warnings": warnings})
        return
    print(f"Dice learned from: {dice}")
    if found.unconfirmed:
        print(f"Left out, since nobody confirmed their labels: {found.unconfirmed}")
    listed = ", ".join(f"{face}: {count}" for face, count in sorted(faces.items()))
    print(f"Examples of each face in {profile}: {listed}")
    for warning in warnings:
        print_error(warning)
