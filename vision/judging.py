"""Turns the networks' chances into readings, and decides what is sure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rules.dice import BLANK, CHARM, OTHER, Doubt, Kind, Reading
from vision.classes import COLORS, FACES
from vision.cocked import find_cocked
from vision.profile import FlatDie
from vision.recognizer import WORTH_REPORTING, Detection
from vision.seen import Floats

# The least chances that count as sure. docs/accuracy.md says how they were set.
SURE_FACE = 0.85
# Higher, since a charm is any emblem, and so whatever is unfamiliar tends to be read as one.
SURE_CHARM = 0.95
SURE_COLOR = 0.8
# Lower, since a game that needs a color asks about such a die anyway.
SURE_OTHER_COLOR = 0.68
SURE_DIE = 0.97
# With its center nearer than this many sides to the picture's edge, a face may have lost a pip.
WHOLE_FACE_SIDES = 0.42
# So may one with more than this chance of being partly covered.
MAY_BE_HIDDEN = 0.15
# Below this chance, a blank face may be a printed one under glare, which must not go unreported.
LIKELY_BLANK = 0.6
# The most that is claimed for an answer that the network and the examples disagree on.
EVEN_CHANCE = 0.5


@dataclass(frozen=True)
class Guess:
    """The likeliest face, or the likeliest color."""

    name: str
    chance: float
    sure: bool
    runner_up: str

    @classmethod
    def of_face(cls, chances: Floats) -> Self:
        return cls._of(FACES, chances, lambda face: SURE_CHARM if face == CHARM else SURE_FACE)

    @classmethod
    def of_color(cls, chances: Floats) -> Self:
        return cls._of(COLORS, chances, lambda it: SURE_OTHER_COLOR if it == OTHER else SURE_COLOR)

    @classmethod
    def _of(cls, names: Sequence[str], chances: Floats, sure: Callable[[str], float]) -> Self:
        first, *others = np.argsort(-chances).tolist()
        name, chance = names[first], float(chances[first])
        # Most tables have no blank dice, so it is no answer to offer.
        runner_up = next(names[other] for other in others if names[other] != BLANK)
        return cls(name, chance, chance >= sure(name), runner_up)

    def doubted(self, rival: str | None = None) -> Self:
        runner_up = self.runner_up if rival in (None, self.name) else rival
        return replace(self, chance=min(self.chance, EVEN_CHANCE), sure=False, runner_up=runner_up)

    def replaced_by(self, name: str, chance: float) -> Self:
        """A sure guess of this name."""
        if name == self.name:
            return replace(self, chance=max(chance, self.chance), sure=True)
        return replace(self, name=name, chance=chance, sure=True, runner_up=self.name)


@dataclass(frozen=True)
class Guesses:
    """What a detection is taken for: by the network, until a profile has had its say."""

    detection: Detection
    face: Guess
    color: Guess
    die: float
    """The chance that it is a die to report."""
    kind: Kind | None = None
    confirmed: bool = False
    """Whether it matches a face that somebody has taught."""

    @classmethod
    def of(cls, detection: Detection, *, blanks: bool = False) -> Self:
        """Any plain square passes for a blank die, so those are reported only with `blanks`."""
        face, die = Guess.of_face(detection.faces), detection.die
        if face.name == BLANK and not blanks:
            if face.chance < LIKELY_BLANK:
                face = Guess.of_face(np.where(np.array(FACES) == BLANK, 0, detection.faces))
            else:
                die = 0
        return cls(detection, face, Guess.of_color(detection.colors), die)


def judge(
    found: Sequence[Guesses], shape: tuple[int, ...], flat_dice: Sequence[FlatDie] = ()
) -> list[Reading]:
    """The dice of a picture of this shape, left to right."""
    found = [guesses for guesses in found if guesses.die > WORTH_REPORTING]
    cocked = find_cocked([guesses.detection for guesses in found], shape, flat_dice)
    dice = [_judge(*pair, shape) for pair in zip(found, cocked, strict=True)]
    return sorted(dice, key=lambda die: die.square.x)


def _judge(guesses: Guesses, cocked: bool, shape: tuple[int, ...]) -> Reading:
    place, face, color = guesses.detection.place, guesses.face, guesses.color
    cut_off = place.sides_from_edge(shape) < WHOLE_FACE_SIDES
    doubted = {
        Doubt.FACE: not face.sure or cut_off or guesses.detection.hidden > MAY_BE_HIDDEN,
        Doubt.COLOR: not color.sure,
        Doubt.COCKED: cocked,
        Doubt.DIE: guesses.die < SURE_DIE,
    }
    left, top, right, bottom = np.clip(place.box, 0, [shape[1], shape[0]] * 2).tolist()
    return Reading(
        face.name,
        color.name,
        guesses.kind,
        square=place,
        box=(left, top, right, bottom),
        confidence=face.chance * color.chance * guesses.die,
        doubts=tuple(doubt for doubt, is_doubted in doubted.items() if is_doubted),
        runner_up_face=face.runner_up if doubted[Doubt.FACE] else None,
        runner_up_color=color.runner_up if doubted[Doubt.COLOR] else None,
        unconfirmed=face.name == CHARM and not guesses.confirmed,
    )
