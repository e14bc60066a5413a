import numpy as np
import pytest

from rules.dice import Doubt, Reading, Square
from station.mirror_hint import MirrorHint

IMAGE = np.zeros((100, 1000, 3), np.uint8)


def dice(marks, flipped=False):
    """A digit is a sure number, ? a doubtful one, and * a sure symbol."""
    for index, mark in enumerate(marks):
        x = 1000 - (50 + 100 * index) if flipped else 50 + 100 * index
        face = {"?": "3", "*": "charm"}.get(mark, mark)
        doubts = (Doubt.FACE,) if mark == "?" else ()
        box = (x - 20, 30, x + 20, 70)
        yield Reading(face, "red", doubts=doubts, square=Square(x, 50, 40), box=box)


@pytest.mark.parametrize(
    ("rolls", "suggested"),
    [
        ([("?*25*?", "345261")], True),
        ([("?", "3"), ("*", "4"), ("5", "2"), ("?", "6"), ("*", "4")], True),
        ([("??", "34")], False),
        ([("345261", "?*25*?")], False),
        ([("**3*", "**3*")] * 9, False),
        ([("12345?", "123456")] * 9, False),
        ([("?*25*?", "345261")] + [("123456", "123456")] * 4, False),
    ],
    ids=["numerals", "one by one", "too few", "right", "symbols", "second tries", "long ago"],
)
def test_flipping_is_suggested_only_where_it_reads_far_better(rolls, suggested):
    hint = MirrorHint(lambda image: list(dice(when_flipped, flipped=True)))
    for as_seen, when_flipped in rolls:  # noqa: B007
        hint.see(list(dice(as_seen)), IMAGE)
    assert hint.looks_mirrored == suggested
