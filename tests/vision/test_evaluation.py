import base64
import re
from dataclasses import asdict
from pathlib import Path

import cv2
import numpy as np
import pytest

from rules.dice import Doubt
from tests.vision.stage import Cube
from vision.evaluation.photos import DiceFigures, PhotoSet, ScoredPhoto, judge_photo
from vision.evaluation.report import render_report
from vision.evaluation.videos import RollFigures, VideoSet, judge_video
from vision.labels.records import LabelledDie, Rest
from vision.roll import WatchedRoll

UNSURE = (Doubt.FACE,)


def label(face="3", color="red", x=100, width=50, **more):
    box = (x - width / 2, 75, x + width / 2, 125)
    return LabelledDie(box=box, face=face, color=color, **more)


def seen(x=100, **changes):
    return Cube(x, 100, 3).seen(**changes)


FOUND = {"dice": 1, "colors": 1, "colors_right": 1}
UNPAIRED = {"dice": 1, "missed": 1, "extra": 1, "silent": 1}


@pytest.mark.parametrize(
    ("labels", "dice", "counts"),
    [
        ([label()], [seen()], {**FOUND, "right": 1}),
        ([label()], [seen(doubts=UNSURE)], {**FOUND, "right": 1, "asked": 1}),
        ([label("4")], [seen()], {**FOUND, "silent": 1}),
        ([label("4")], [seen(doubts=UNSURE)], {**FOUND, "asked": 1}),
        ([label()], [seen(color="blue")], {"dice": 1, "right": 1, "colors": 1, "silent": 1}),
        ([label(color=None)], [seen()], {"dice": 1, "right": 1}),
        ([label()], [seen(face="charm")], {**FOUND, "silent": 1, "false_charms": 1}),
        (
            [label("charm")],
            [seen(face="charm")],
            {**FOUND, "right": 1, "charms": 1, "charms_right": 1},
        ),
        ([label("charm")], [], {"dice": 1, "missed": 1, "charms": 1}),
        ([], [seen()], {"extra": 1, "silent": 1}),
        ([], [seen(doubts=UNSURE)], {"extra": 1}),
        ([label(None)], [seen()], {}),
        ([label(None)], [], {}),
        ([label()], [seen(130)], UNPAIRED),
        ([label(width=200)], [seen()], UNPAIRED),
        ([label(width=6, x=105)], [seen()], {**FOUND, "right": 1}),
        ([label(width=6, x=130)], [seen()], UNPAIRED),
        ([label(None, None, any_face=True)], [seen()], {"dice": 1}),
        ([label(None, None, any_face=True)], [], {"dice": 1, "missed": 1}),
        ([label(None, width=0)], [seen()], {}),
        ([label(None, width=0), label(x=105)], [seen()], {**FOUND, "right": 1}),
        (
            [label(width=900, whole_photo=True)],
            [seen(300, face="1"), seen(150)],
            {**FOUND, "right": 1},
        ),
        (
            [label(whole_photo=True)],
            [seen(face="1", doubts=(Doubt.DIE,)), seen(150)],
            {**FOUND, "right": 1},
        ),
        ([label(whole_photo=True)], [], {"dice": 1, "missed": 1}),
        ([label(None, class_name="pip"), label(x=105)], [seen()], {**FOUND, "right": 1}),
        ([label("4", x=80), label()], [seen(95)], {**FOUND, "dice": 2, "right": 1, "missed": 1}),
    ],
)
def test_each_figure(labels, dice, counts):
    figures = asdict(DiceFigures.of(judge_photo(labels, dice)))
    assert figures.pop("faces") == sum(each.face is not None for each in labels)
    assert {name: count for name, count in figures.items() if count} == counts


def test_labels_that_a_person_confirmed_are_counted_apart():
    labels = [label("4", confirmed=True), label(x=200, confirmed=False), label(x=300)]
    verdicts = judge_photo(labels, [seen(), seen(200), seen(300)])
    apart = PhotoSet("mine", [ScoredPhoto(Path(), verdicts)]).by_confirmation
    assert (apart["confirmed"].dice, apart["confirmed"].right) == (1, 0)
    assert (apart["unconfirmed"].dice, apart["unconfirmed"].right) == (2, 2)
    assert PhotoSet("plain", [ScoredPhoto(Path(), verdicts[2:])]).by_confirmation == {}


def test_a_rest_takes_its_first_roll_and_any_other_is_extra():
    rests = [Rest(start=t, end=t + 1, faces=["3"], colors=["red"]) for t in (1, 3, 5)]
    throws = [
        WatchedRoll(1.2, [seen(doubts=UNSURE)], (), 1.2),
        WatchedRoll(1.8, [seen()], (), 1.8),
        WatchedRoll(3.4, [seen(color="blue")], (), 3.4),
        WatchedRoll(7.0, [seen()], (), 7.0),
    ]
    videos = VideoSet("evening", judge_video(Path("a.mp4"), rests, throws))
    assert videos.figures == RollFigures(3, 1, extra_rolls=2, asked=1, mean_delay_ms=300)
    assert "the rest at 5.00 s shows 3, but no roll" in render_report([], [videos])


def test_the_report_holds_a_picture_of_every_miss_and_keeps_names_as_text(tmp_path):
    path = tmp_path / "<i>.png"
    cv2.imwrite(str(path), np.full((200, 400, 3), 90, np.uint8))
    labels = [label("4"), label(x=200), label(x=390), label("<i>", x=900)]
    verdicts = judge_photo(labels, [seen(), seen(200), seen(300)])
    page = render_report([PhotoSet("<script>", [ScoredPhoto(path, verdicts)])], [])

    sources = re.findall(r'(?:src|href)="([^,"]*),?([^"]*)"', page)
    assert [kind for kind, _ in sources] == ["data:image/jpeg;base64"] * 4
    for _, content in sources:
        assert cv2.imdecode(np.frombuffer(base64.b64decode(content), np.uint8), 1) is not None
    assert "<script>" not in page and "<i>" not in page
    assert "1/4 (25.0%)" in page
    assert "red 4, read as red 3" in page and "no die, read as red 3" in page
    fours = re.search(r'<th scope="row">4</th>(.*?)</tr>', page)[1]
    assert re.findall(r">(\d+)<", fours) == list("001000000")
