"""`charmtray eval`: how well labelled photos and videos are read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from charmtray.labelled import ClassOption, open_labels, progress
from charmtray.output import JsonFlag, print_json
from charmtray.reading import ProfileOption, open_photo, open_reader, watch_video

if TYPE_CHECKING:
    from vision.evaluation.photos import PhotoSet
    from vision.evaluation.videos import VideoSet

app = typer.Typer()


@app.command("eval")
def evaluate(
    folders: Annotated[
        list[Path],
        typer.Argument(
            metavar="FOLDER...",
            readable=False,
            help="Each with a labels.jsonl, or a YOLO, COCO or Pascal VOC data set.",
        ),
    ],
    report: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.html", readable=False, help="Also write a page that shows every miss."
        ),
    ] = None,
    classes: ClassOption = None,
    profile: ProfileOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Score the reader against labelled photos or videos."""
    from vision.evaluation.report import render_report

    if report and report.suffix.lower() not in (".html", ".htm"):
        # `--report photos/*` would otherwise overwrite the first of them.
        raise typer.BadParameter("it must end in .html", param_hint="--report")
    photo_sets, video_sets = _score(folders, classes, profile)
    (_print_json if as_json else _print_text)(photo_sets, video_sets)
    if report:
        report.parent.mkdir(parents=True, exist_ok=True)
        report.write_text(render_report(photo_sets, video_sets), "utf-8", "replace")


def _score(
    folders: Sequence[Path], classes: Sequence[str] | None, profile: Path | None
) -> tuple[list[PhotoSet], list[VideoSet]]:
    from vision.evaluation.photos import PhotoSet, ScoredPhoto
    from vision.evaluation.videos import Throw, VideoSet, judge_video
    from vision.labels import LabelledPhoto
    from vision.labels.classes import unscored_classes

    reader = open_reader(profile)
    labels = open_labels(folders, classes, reader.vocabulary)
    photo_sets, video_sets = [], []
    for name, labelled in zip(_names(folders), labels, strict=True):
        photos, rests = [], []
        for each in progress(labelled, f"Reading {name}"):
            if isinstance(each, LabelledPhoto):
                photos.append(ScoredPhoto.of(each, reader.read(open_photo(each.path))))
            else:
                throws = [
                    Throw(roll.time, roll.dice, roll.rested)
                    for roll in watch_video(each.path, reader)
                    if roll.dice
                ]
                rests += judge_video(each.path, each.rests, throws)
        if photos:
            photo_sets.append(PhotoSet(name, photos, unscored_classes(labelled)))
        if len(photos) < len(labelled):
            video_sets.append(VideoSet(name, rests))
    return photo_sets, video_sets


def _names(folders: Sequence[Path]) -> list[str]:
    """The folders' own names, unless two are alike."""
    names = [folder.resolve().name for folder in folders]
    return names if len(set(names)) == len(names) else [str(folder) for folder in folders]


def _print_json(photo_sets: Sequence[PhotoSet], video_sets: Sequence[VideoSet]) -> None:
    from vision.evaluation.tables import with_total

    for photos in with_total(photo_sets):
        counts = {"photos": len(photos.photos), "photos_right": photos.photos_right}
        apart = {kind: asdict(figures) for kind, figures in photos.by_confirmation.items()}
        unscored = {"unscored": photos.unscored} if photos.unscored else {}
        print_json({"set": photos.name, **asdict(photos.figures), **counts, **apart, **unscored})
    for videos in video_sets:
        print_json({"set": videos.name, **asdict(videos.figures)})


def _print_text(photo_sets: Sequence[PhotoSet], video_sets: Sequence[VideoSet]) -> None:
    from vision.evaluation.tables import photo_rows, video_rows

    for row in [*photo_rows(photo_sets), *video_rows(video_sets)]:
        name = row.pop("set")
        print(f"{name}: " + ", ".join(f"{key} {cell}" for key, cell in row.items() if cell != "-"))
