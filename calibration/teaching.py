"""Turns people's word on dice into a profile's examples."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from rules.dice import Color, Face
from vision.classes import COLORS, FACES
from vision.classifier import Classifier
from vision.examples import impression_of, model_fingerprint
from vision.judging import SURE_COLOR, SURE_DIE, SURE_FACE
from vision.profile import Example, Origin, Profile
from vision.seen import Floats
from vision.taught import BELIEVED, shade_closeness, shade_of

# Of each face in each color. It bounds the file at about 4 MB, and a read's extra time.
MOST_OF_A_KIND = 24
# One example can only make the reader ask.
ENOUGH_OF_A_FACE = 2
# A face that the network has trouble with rests on its examples alone, from more angles.
ENOUGH_OF_A_HARD_FACE = 4
# The charm stands in for one number, so a die shows six of the seven faces.
FACES_OF_A_DIE = 6
# Two colors are too close when this share of either's examples could be taken for the other.
CONFUSED_SHARE = 0.25


@dataclass(frozen=True)
class Word:
    """What a person said of one die. A face or color of None was not spoken of."""

    face: Face | None = None
    color: Color | None = None
    is_die: bool = True


def example_of(
    example_id: str, origin: Origin, word: Word, crop: bytes, classifier: Classifier
) -> Example:
    return Example(
        id=example_id,
        origin=origin,
        face=word.face if word.is_die else None,
        color=word.color if word.is_die else None,
        is_die=word.is_die,
        crop=crop,
        impression=impression_of(crop, classifier),
    )


def with_examples(profile: Profile, examples: Iterable[Example]) -> Profile:
    """Each replaces any that has its id. Where a kind is full, the least needed make room."""
    by_id = {example.id: example for example in (*profile.examples, *examples)}
    kinds = defaultdict(list)
    for example in by_id.values():
        kinds[example.face, example.color, example.is_die].append(example)
    spare = {
        example.id
        for kind in kinds.values()
        for example in sorted(kind, key=_is_needed)[:-MOST_OF_A_KIND]
    }
    kept = tuple(example for example in by_id.values() if example.id not in spare)
    return profile.model_copy(update={"model": model_fingerprint(), "examples": kept})


def with_correction(profile: Profile, example: Example) -> Profile:
    """A photo that is sent and corrected twice is no second opinion."""
    twins = [other.id for other in profile.examples if other.crop == example.crop]
    return with_examples(without_examples(profile, twins), [example])


def without_examples(profile: Profile, ids: Collection[str]) -> Profile:
    kept = tuple(example for example in profile.examples if example.id not in ids)
    return profile.model_copy(update={"examples": kept})


def _is_needed(example: Example) -> bool:
    """Whether the network, left alone, would not be sure of it."""
    seen = example.impression
    return (
        _has_hard_face(example)
        or (example.color is not None and seen.colors[COLORS.index(example.color)] < SURE_COLOR)
        or (example.is_die and seen.die < SURE_DIE)
    )


def face_counts(examples: Sequence[Example]) -> dict[Face, int]:
    return {face: sum(example.face is face for example in examples) for face in Face}


def faces_wanted(examples: Sequence[Example]) -> dict[Face, int]:
    hard = {example.face for example in examples if _has_hard_face(example)}
    return {face: ENOUGH_OF_A_HARD_FACE if face in hard else ENOUGH_OF_A_FACE for face in Face}


def _has_hard_face(example: Example) -> bool:
    face = example.face
    return face is not None and example.impression.faces[FACES.index(face)] < SURE_FACE


def has_each_face(examples: Sequence[Example]) -> bool:
    """Whether a die's worth of faces have come up, and each of them often enough."""
    wanted = faces_wanted(examples)
    seen = [count >= wanted[face] for face, count in face_counts(examples).items() if count]
    return len(seen) >= FACES_OF_A_DIE and all(seen)


def color_warnings(examples: Sequence[Example]) -> list[str]:
    shades = {
        color: shade_of(np.array(bodies, np.float32))
        for color in Color
        if (bodies := [e.impression.body for e in examples if e.color is color])
    }
    return [
        f"Dice taught as {_called(one)} and as {_called(other)} look too alike, so the tray will "
        "ask about them or mix them up. Use dice that differ more, or forget any that were "
        "taught wrongly."
        for one, other in combinations(shades, 2)
        if _confused(shades[one], shades[other]) or _confused(shades[other], shades[one])
    ]


def _called(color: Color) -> str:
    return "another color" if color is Color.OTHER else color.value


def _confused(own: Floats, others: Floats) -> bool:
    """Whether many of these shades are about as close to the others as to their own kind."""
    to_own = shade_closeness(own, own[:, None]) * (1 - np.eye(len(own)))
    to_others = shade_closeness(others, own[:, None]).max(axis=1)
    confused = (to_others >= BELIEVED) & (to_own.max(axis=1) - to_others < BELIEVED)
    return bool(confused.mean() >= CONFUSED_SHARE)
