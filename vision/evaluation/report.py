"""One self-contained HTML page: the figures, the confusions and a picture of every miss."""

import base64
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from html import escape
from pathlib import Path

import cv2
import numpy as np

from rules.dice import COLORS, FACES, OTHER, Die
from vision.drawing import SURE_BGR, UNSURE_BGR, caption
from vision.evaluation.photos import DieVerdict, PhotoSet
from vision.evaluation.tables import Row, photo_rows, video_rows
from vision.evaluation.videos import RestVerdict, VideoSet
from vision.jpeg import encode_jpeg
from vision.labels.records import LabelledDie
from vision.photo import load_photo
from vision.seen import Image

STYLE = Path(__file__).with_name("report.css")
PICTURE_PX = 192
# A picture is this many times as wide as its die, to show what lies around it.
PICTURE_WIDTHS = 2.0
_LABEL_BGR = (255, 255, 255)
_MISSED, _NO_DIE = "missed", "no die"
_GLOSSARY = (
    "<b>Right</b>: found, with the right face. <b>Missed</b>: not found. <b>Extra</b>: found where "
    "there is no die. <b>Silent</b>: a wrong face, wrong color or extra die reported as sure. "
    "<b>Asked</b>: found but not sure. <b>False charms</b>: numbers read as a sure charm. "
    "<b>Photos</b>: those with no fault at all."
)

Pairs = Counter[tuple[str, str]]
"""How often each label met each reading."""


def render_report(photo_sets: Sequence[PhotoSet], video_sets: Sequence[VideoSet]) -> str:
    sections = []
    if photo_sets:
        verdicts = [verdict for each in photo_sets for verdict in each.verdicts]
        sections += [
            f"<h2>Photos</h2>{_table(photo_rows(photo_sets))}<p>{_GLOSSARY}</p>",
            *(f'<p class="wrong">{escape(it)}</p>' for each in photo_sets for it in each.warnings),
            "<h2>Confusion matrix</h2><p>A row for each label, a column for each reading.</p>",
            f'<div class="pair">{_confusions(verdicts)}</div>',
            _gallery("Misses", photo_sets, lambda verdict: verdict.fault),
            _gallery("Right, but asked", photo_sets, lambda v: v.asked and not v.fault),
        ]
    if video_sets:
        misses = [v for each in video_sets for v in each.verdicts if not v.right]
        sections.append(f"<h2>Videos</h2>{_table(video_rows(video_sets))}")
        sections += [f"<p>{escape(_describe_rest(miss))}</p>" for miss in misses]
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Charmtray evaluation</title><style>{STYLE.read_text('utf-8')}</style></head>"
        f"<body><h1>Charmtray evaluation</h1>{''.join(sections)}</body></html>\n"
    )


def _table(rows: Sequence[Row]) -> str:
    texts = (row.values() for row in rows)
    cells = ((name, [f"<td>{escape(it)}</td>" for it in figures]) for name, *figures in texts)
    return _grid(rows[0], cells)


def _grid(headings: Iterable[str], rows: Iterable[tuple[str, Iterable[str]]]) -> str:
    """Each row is its heading, and its cells as HTML."""
    head = "".join(f'<th scope="col">{heading}</th>' for heading in map(escape, headings))
    body = (f'<tr><th scope="row">{escape(name)}</th>{"".join(cells)}</tr>' for name, cells in rows)
    return f'<div class="wide"><table><tr>{head}</tr>{"".join(body)}</table></div>'


def _confusions(verdicts: Sequence[DieVerdict]) -> str:
    faces, colors = Pairs(), Pairs()
    for label, seen in ((verdict.label, verdict.seen) for verdict in verdicts):
        if not label or label.face:
            faces[_face(label) if label else _NO_DIE, _face(seen) if seen else _MISSED] += 1
        if label and label.color and seen:
            colors[label.color, seen.color] += 1
    return _matrix("face", faces, FACES, with_absent=True) + _matrix("color", colors, COLORS)


def _face(die: LabelledDie | Die, color: str | None = None) -> str:
    return Die(die.face or "", color or OTHER, shape=die.shape).name


def _matrix(title: str, counts: Pairs, usual: Iterable[str], *, with_absent: bool = False) -> str:
    """The usual names come first, and then any others that were labelled or read."""
    others = {name for pair in counts for name in pair} - {*usual, _NO_DIE, _MISSED}
    names = [*usual, *sorted(others)]
    labels, readings = ([*names, _NO_DIE], [*names, _MISSED]) if with_absent else (names, names)

    def cell(label: str, reading: str) -> str:
        count = counts[label, reading]
        kind = "none" if not count else "right" if label == reading else "wrong"
        return f'<td class="{kind}">{count}</td>'

    rows = ((label, [cell(label, reading) for reading in readings]) for label in labels)
    return _grid([title, *readings], rows)


def _gallery(title: str, sets: Sequence[PhotoSet], belongs: Callable[[DieVerdict], bool]) -> str:
    """Silent faults come first: they are the ones that corrupt a game."""
    cards = []
    for each in sets:
        for photo in each.photos:
            if shown := list(filter(belongs, photo.verdicts)):
                image, source = load_photo(photo.path), _source(each.name, photo.path)
                cards += [(verdict.silent, _card(verdict, image, source)) for verdict in shown]
    if not cards:
        return f"<h2>{title}</h2><p>None.</p>"
    cards.sort(key=lambda card: not card[0])
    return (
        f"<h2>{title} ({len(cards)})</h2>"
        "<p>The label's box is white. The reading's is green when sure, and amber when not.</p>"
        f'<div class="gallery">{"".join(card for _, card in cards)}</div>'
    )


def _source(set_name: str, photo: Path) -> str:
    """The folders of a set may each hold a photo of the same name."""
    return "/".join(dict.fromkeys([set_name, photo.parent.name])) + f"/{photo.name}"


def _card(verdict: DieVerdict, image: Image, source: str) -> str:
    label, seen = verdict.label, verdict.seen
    truth = _face(label, label.color) if label else _NO_DIE
    headline = escape(f"{truth}, read as {caption(seen)}" if seen else f"{truth}, {_MISSED}")
    notes = [source]
    if seen:
        doubts = f"doubts: {', '.join(seen.doubts)}" if seen.doubts else "sure"
        notes.insert(0, f"{seen.confidence:.1%}, {'silent fault' if verdict.silent else doubts}")
    return (
        f'<figure class="{"silent" if verdict.silent else ""}">'
        f'<img alt="{headline}" src="data:image/jpeg;base64,{_picture(verdict, image)}">'
        f"<figcaption><b>{headline}</b><br>{'<br>'.join(map(escape, notes))}</figcaption></figure>"
    )


def _picture(verdict: DieVerdict, image: Image) -> str:
    marks: list[tuple[Sequence[float], tuple[int, int, int]]] = []
    if verdict.label:
        marks.append((verdict.label.box, _LABEL_BGR))
    if verdict.seen and verdict.seen.box:
        marks.append((verdict.seen.box, SURE_BGR if verdict.seen.sure else UNSURE_BGR))
    corners = np.reshape(marks[0][0], (2, 2))
    scale = PICTURE_PX / (PICTURE_WIDTHS * max(1, np.ptp(corners, axis=0).max()))
    shift = PICTURE_PX / 2 - scale * corners.mean(axis=0)
    to_picture = np.column_stack([scale * np.eye(2), shift])
    picture = cv2.warpAffine(image, to_picture, (PICTURE_PX, PICTURE_PX))
    for box, ink in marks:
        start, end = (np.reshape(box, (2, 2)) * scale + shift).round().astype(int).tolist()
        cv2.rectangle(picture, start, end, ink, 1)
    return base64.b64encode(encode_jpeg(picture)).decode()


def _describe_rest(miss: RestVerdict) -> str:
    rest, throw = miss.rest, miss.throw
    truth = f"the rest at {rest.start:.2f} s shows {', '.join(rest.faces)}" if rest else "no rest"
    if not throw:
        return f"{miss.video.name}: {truth}, but no roll was reported."
    reading = ", ".join(map(caption, throw.dice))
    return f"{miss.video.name}: {truth}, but {reading} was reported at {throw.time:.2f} s."
