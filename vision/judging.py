"""Turns the networks' chances into readings, and decides what is sure."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rules.dice import BLANK, CHARM, OTHER, UNREAD, Doubt, Kind, Reading, Shape
from vision.classes import COLORS, FACES, SYMBOL
from vision.cocked import find_cocked
from vision.profile import FlatDie
from vision.recognizer import Detection
from vision.seen import Floats

# The least chances that count as sure. docs/accuracy.md says how they were set.
SURE_FACE = 0.85
# Higher, since a charm is any emblem, and so whatever is unfamiliar tends to be read as one.
SURE_CHARM = 0.95
SURE_TAUGHT = 0.9
SURE_NUMERAL = 0.9
SURE_TOP = 0.8
# In a mirrored picture, a 2 and a 5 are each like the other.
SURE_UNMIRRORED = 0.97
SURE_COLOR = 0.8
# Daylight turns a white die blue. And a game that needs a color asks about "other" anyway.
SURE_COLORS = {"blue": 0.85, OTHER: 0.68}
SURE_DIE = 0.95
# Below this chance, a find is not worth a tap.
WORTH_REPORTING = 0.5
# With its center nearer than this many sides to the picture's edge, a face may have lost a pip.
WHOLE_FACE_SIDES = 0.42
# So may one with more than this chance of being partly covered.
MAY_BE_HIDDEN = 0.15
# Below this chance, a blank face may be a printed one under glare, which must not go unreported.
LIKELY_BLANK = 0.6
# The number on another shape is only a guess if the die's place is smaller than this, which makes
# it some 60 px wide, or if it is seen from further aside than this sine, about 27°. From 21°, a d20
# turns another face to the camera more than its top.
LEAST_SIDE_PX = 42
STEEPEST = 0.45
STEEPEST_D20 = 0.36


@dataclass(frozen=True)
class Guess:
    """The likeliest face, or the likeliest color."""

    name: str
    chance: float
    sure: bool
    runner_up: str

    @staticmethod
    def sure_face(name: str) -> float:
        return SURE_CHARM if name == CHARM else SURE_FACE if name in FACES else SURE_TAUGHT

    @staticmethod
    def sure_color(name: str) -> float:
        return SURE_COLORS.get(name, SURE_COLOR)

    @classmethod
    def of_face(cls, chances: Floats) -> Self:
        return cls.of(dict(zip(FACES, chances.tolist(), strict=True)), cls.sure_face)

    @classmethod
    def of_numeral(cls, chances: Mapping[str, float]) -> Self:
        """A maker's mark may stand for any number, so it is left unread."""
        numbers = cls.of({k: v for k, v in chances.items() if k != SYMBOL}, lambda _: SURE_NUMERAL)
        if chances[SYMBOL] > numbers.chance:
            return cls(UNREAD, 0, False, UNREAD)
        return numbers

    @classmethod
    def of_color(cls, chances: Floats) -> Self:
        return cls.of(dict(zip(COLORS, chances.tolist(), strict=True)), cls.sure_color)

    @classmethod
    def of(cls, chances: Mapping[str, float], least_sure: Callable[[str], float]) -> Self:
        name, *others = sorted(chances, key=chances.__getitem__, reverse=True)
        # Most tables have no blank dice, so it is no answer to offer.
        runner_up = next(other for other in others if other != BLANK)
        return cls(name, chances[name], chances[name] >= least_sure(name), runner_up)


@dataclass(frozen=True)
class Guesses:
    """What a detection is taken for: by the network, until a profile has had its say."""

    detection: Detection
    shape: Shape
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
        if detection.numerals:
            face = Guess.of_numeral(detection.numerals)
        elif face.name == BLANK and not blanks:
            if face.chance < LIKELY_BLANK:
                face = Guess.of_face(np.where(np.array(FACES) == BLANK, 0, detection.faces))
            else:
                die = 0
        return cls(detection, detection.shape, face, Guess.of_color(detection.colors), die)


def judge(
    found: Sequence[Guesses], shape: tuple[int, ...], flat_dice: Sequence[FlatDie] = ()
) -> list[Reading]:
    """The dice of a picture of this shape, left to right."""
    found = [guesses for guesses in found if guesses.die > WORTH_REPORTING]
    # Only a d6 shows how it leans.
    cubes = [guesses for guesses in found if guesses.shape is Shape.D6]
    cocked = find_cocked([guesses.detection for guesses in cubes], shape, flat_dice)
    dice = [_judge(*pair, shape) for pair in zip(cubes, cocked, strict=True)]
    view = _steepness([guesses.detection for guesses in found], flat_dice)
    dice += [_judge(_in_scope(it, view), False, shape) for it in found if it.shape is not Shape.D6]
    return sorted(dice, key=lambda die: die.square.x)


def _steepness(found: Sequence[Detection], flat_dice: Sequence[FlatDie]) -> float:
    """Of the camera. A d20 cannot tell it: from aside, another of its faces passes for the top."""
    telling = [it for it in found if it.shape is not Shape.D20]
    sines = [it.top.steepness if it.top and it.numerals else abs(it.lean) for it in telling]
    sines += [math.hypot(*die.lean) for die in flat_dice]
    return float(np.median(sines or [0]))


def _in_scope(guesses: Guesses, view: float) -> Guesses:
    """The number on another shape is sure only if its top face is, and it is seen well."""
    top, face = guesses.detection.top, guesses.face
    if top is None or guesses.shape is Shape.D4:
        return replace(guesses, face=replace(face, sure=False))
    steepest = STEEPEST_D20 if guesses.shape is Shape.D20 else STEEPEST
    seen_well = top.outline.side >= LEAST_SIDE_PX and top.steepness <= steepest and view <= STEEPEST
    sure = face.sure and seen_well and top.chance >= SURE_TOP
    return replace(guesses, face=replace(face, chance=face.chance * top.chance, sure=sure))


def _judge(guesses: Guesses, cocked: bool, shape: tuple[int, ...]) -> Reading:
    place, face, color = guesses.detection.place, guesses.face, guesses.color
    cut_off = place.sides_from_edge(shape) < WHOLE_FACE_SIDES
    covered = guesses.detection.hidden > MAY_BE_HIDDEN
    mirrored = {face.name, face.runner_up} == {"2", "5"} and face.chance < SURE_UNMIRRORED
    # Why a die with a plain face may look odd to the classifier, which knows flat d6s best.
    explained = cocked or guesses.shape is not Shape.D6
    doubted = {
        Doubt.FACE: not face.sure or cut_off or covered or mirrored,
        Doubt.COLOR: not color.sure,
        Doubt.COCKED: cocked,
        Doubt.DIE: guesses.die < SURE_DIE and not (face.sure and explained),
    }
    left, top, right, bottom = np.clip(place.box, 0, [shape[1], shape[0]] * 2).tolist()
    return Reading(
        face.name,
        color.name,
        guesses.kind,
        guesses.shape,
        square=place,
        box=(left, top, right, bottom),
        confidence=face.chance * color.chance * guesses.die,
        doubts=tuple(doubt for doubt, is_doubted in doubted.items() if is_doubted),
        runner_up_face=face.runner_up if doubted[Doubt.FACE] and face.runner_up else None,
        runner_up_color=color.runner_up if doubted[Doubt.COLOR] else None,
        unconfirmed=face.name == CHARM and not guesses.confirmed,
    )
