"""The figures as records for programs, and as rows of text for the terminal and the report."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from vision.evaluation.photos import DiceFigures, PhotoSet
from vision.evaluation.videos import VideoSet

Row = dict[str, str]
"""Cells by their headings."""
Record = dict[str, object]


def with_total(sets: Sequence[PhotoSet]) -> list[PhotoSet]:
    """The sets, and after several of them their sum."""
    total = PhotoSet("all photos", [photo for each in sets for photo in each.photos])
    return [*sets, total] if len(sets) > 1 else [*sets]


def records(photo_sets: Sequence[PhotoSet], video_sets: Sequence[VideoSet]) -> Iterator[Record]:
    for photos in with_total(photo_sets):
        counts = {"photos": len(photos.photos), "photos_right": photos.photos_right}
        apart = {kind: asdict(figures) for kind, figures in photos.by_confirmation.items()}
        notes = {"unscored": photos.unscored, "warnings": photos.warnings}
        notes = {key: note for key, note in notes.items() if note}
        yield {"set": photos.name, **asdict(photos.figures), **counts, **apart, **notes}
    for videos in video_sets:
        yield {"set": videos.name, **asdict(videos.figures)}


def sentences(photo_sets: Sequence[PhotoSet], video_sets: Sequence[VideoSet]) -> Iterator[str]:
    for row in [*photo_rows(photo_sets), *video_rows(video_sets)]:
        name = row.pop("set")
        yield f"{name}: " + ", ".join(f"{key} {cell}" for key, cell in row.items() if cell != "-")


def photo_rows(sets: Sequence[PhotoSet]) -> list[Row]:
    rows = []
    for each in with_total(sets):
        photos = share(each.photos_right, len(each.photos))
        rows.append({"set": each.name, **_dice_cells(each.figures), "photos": photos})
        for kind, figures in each.by_confirmation.items():
            cells = {**_dice_cells(figures), "extra": "-", "photos": "-"}
            rows.append({"set": f"{each.name}, {kind} labels", **cells})
    return rows


def video_rows(sets: Sequence[VideoSet]) -> list[Row]:
    return [
        {
            "set": name,
            "rolls right": share(figures.rolls_right, figures.rolls),
            "extra rolls": str(figures.extra_rolls),
            "asked": str(figures.asked),
            "mean delay": "-" if figures.mean_delay_ms is None else f"{figures.mean_delay_ms} ms",
        }
        for name, figures in ((each.name, each.figures) for each in sets)
    ]


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.1%})" if whole else "-"


def _dice_cells(figures: DiceFigures) -> Row:
    return {
        "right": share(figures.right or 0, figures.faces),
        "found": share(figures.dice - figures.missed, figures.dice),
        "missed": str(figures.missed),
        "extra": str(figures.extra),
        "silent": str(figures.silent),
        "asked": str(figures.asked),
        "charms": share(figures.charms_right, figures.charms),
        "false charms": str(figures.false_charms),
        "colors": share(figures.colors_right, figures.colors),
    }
