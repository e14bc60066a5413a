"""Which of the reader's doubts could change an outcome."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from itertools import product
from math import prod
from typing import TypeVar

from rules.dice import (
    SYMBOL_ON_ONE,
    SYMBOL_ON_SIX,
    UNREAD,
    UNTAUGHT,
    Die,
    Doubt,
    Reading,
    Vocabulary,
)

MOST_CASES = 512
"""Readings of a whole throw that are tried. With more, every doubt is taken to matter."""

Meaning = TypeVar("Meaning", bound=Hashable)


def doubts_that_matter(
    readings: Sequence[Reading],
    meaning: Callable[[int, Die], Meaning],
    outcome: Callable[[list[Meaning]], Hashable],
    vocabulary: Vocabulary = UNTAUGHT,
) -> list[tuple[int, Doubt]]:
    """Each position and doubt that could change the outcome, alone or together with others.

    `meaning` gives what the game makes of the die at a position, and `outcome` judges the
    meanings of the dice that are there. A doubted face may be any face, not just the runner-up.
    """
    if not any(reading.doubts for reading in readings):
        return []

    def meanings(position: int, doubts: Collection[Doubt]) -> list[Meaning | None]:
        dice = variants(readings[position], doubts, vocabulary)
        found: list[Meaning | None] = [meaning(position, die) for die in dice]
        return list(dict.fromkeys([*found, None] if Doubt.DIE in doubts else found))

    choices = [meanings(position, reading.doubts) for position, reading in enumerate(readings)]
    suspects = [position for position, found in enumerate(choices) if len(found) > 1]
    if suspects and prod(map(len, choices)) <= MOST_CASES:
        outcomes = {
            case: outcome([meant for meant in case if meant is not None])
            for case in product(*choices)
        }
        suspects = [position for position in suspects if _sways(position, outcomes)]

    def adds_meanings(position: int, doubt: Doubt) -> bool:
        alone = len(meanings(position, [doubt])) > 1
        others = set(readings[position].doubts) - {doubt}
        return alone or len(meanings(position, others)) < len(choices[position])

    return [
        (position, doubt)
        for position in suspects
        for doubt in readings[position].doubts
        if adds_meanings(position, doubt)
    ]


def variants(reading: Reading, doubts: Collection[Doubt], vocabulary: Vocabulary) -> list[Die]:
    """Each die that it may be, if it is one."""
    faces = [reading.die]
    if Doubt.FACE in doubts or Doubt.COCKED in doubts:
        faces = other_faces(reading, vocabulary)
        if reading.may_be_new_symbol:
            kinds = (SYMBOL_ON_SIX, SYMBOL_ON_ONE)
            faces += [Die(face, kind=kind) for kind in kinds for face in kind.faces]
    colors = other_colors(reading, vocabulary) if Doubt.COLOR in doubts else [reading.color]
    return [Die(die.face, color, die.kind, die.shape) for die in faces for color in colors]


def other_faces(reading: Reading, vocabulary: Vocabulary) -> list[Die]:
    """The die with each face that it may show, the likeliest first."""
    likeliest = [reading.face, reading.runner_up_face or reading.face]
    known = reading.kind.faces if reading.kind else vocabulary.faces_of(reading.shape)
    faces = dict.fromkeys([*likeliest, *known])
    return [vocabulary.turned(reading, face) for face in faces if face != UNREAD]


def other_colors(reading: Reading, vocabulary: Vocabulary) -> list[str]:
    likeliest = [reading.color, reading.runner_up_color or reading.color]
    return list(dict.fromkeys([*likeliest, *vocabulary.colors]))


def _sways(position: int, outcomes: dict[tuple[Meaning | None, ...], Hashable]) -> bool:
    """Whether two cases that differ only in this die end differently."""
    by_others = defaultdict(set)
    for case, outcome in outcomes.items():
        by_others[case[:position] + case[position + 1 :]].add(outcome)
    return any(len(found) > 1 for found in by_others.values())
