"""`charmtray eval`: how well labelled photos and videos are read."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from charmtray.labelled import ClassOption, open_labels
from charmtray.output import JsonFlag, print_error, print_json, progress
from charmtray.reading import ProfileOption, open_reader, path_argument, path_option


def evaluate(
    folders: Annotated[
        list[Path],
        path_argument(
            "FOLDER...",
            "Each with a folder for each face, a labels.jsonl, or YOLO, COCO or VOC labels.",
        ),
    ],
    report: Annotated[
        Path | None, path_option("FILE.html", "Also write a page that shows every miss.")
    ] = None,
    classes: ClassOption = None,
    profile: ProfileOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Score the reader against labelled photos or videos."""
    from charmtray.watching import throws_in_video
    from vision.evaluation.photos import PhotoSet, ScoredPhoto
    from vision.evaluation.report import render_report
    from vision.evaluation.tables import records, sentences
    from vision.evaluation.videos import VideoSet, judge_video
    from vision.labels.classes import is_left_out, unscored_classes
    from vision.labels.records import LabelledPhoto

    if report and report.suffix.lower() not in (".html", ".htm"):
        # `--report photos/*` would otherwise overwrite the first of them.
        raise typer.BadParameter("it must end in .html", param_hint="--report")
    reader = open_reader(profile)
    labels = open_labels(folders, classes, reader.vocabulary)
    photo_sets, video_sets = [], []
    for name, labelled in zip(_names(folders), labels, strict=True):
        photos, rests = [], []
        usable = [each for each in labelled if not is_left_out(each)]
        for each in progress(usable, f"Reading {name}"):
            if isinstance(each, LabelledPhoto):
                photos.append(ScoredPhoto.of(each, reader.read(each.path)))
            else:
                rests += judge_video(each.path, each.rests, throws_in_video(each.path, reader))
        if photos:
            photo_sets.append(PhotoSet(name, photos, unscored_classes(labelled)))
        if len(photos) < len(usable):
            video_sets.append(VideoSet(name, rests))

    if as_json:
        for record in records(photo_sets, video_sets):
            print_json(record)
    else:
        print(*sentences(photo_sets, video_sets), sep="\n")
    for photo_set in photo_sets:
        for warning in photo_set.warnings:
            print_error(warning)
    if report:
        report.parent.mkdir(parents=True, exist_ok=True)
        report.write_text(render_report(photo_sets, video_sets), "utf-8", "replace")


def _names(folders: Sequence[Path]) -> list[str]:
    """The folders' own names, unless two are alike."""
    names = [folder.resolve().name for folder in folders]
    return names if len(set(names)) == len(names) else [str(folder) for folder in folders]
