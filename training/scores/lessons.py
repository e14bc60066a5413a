"""What the scores for taught faces and colors are fitted to: rendered lessons and play."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rules.dice import CHARM, NUMBERS, Shape
from training.render.chance import Random, happens, log_uniform, pick, pick_weighted
from training.render.glyphs import GLYPH_PX, Glyphs
from training.render.layout import DieMake
from training.render.materials import random_material
from training.render.tables import Die, Table, Throw
from training.scores.fitting import Case
from vision.examples import cut_out
from vision.profile import Example
from vision.recognizer import Detection, Recognizer
from vision.shades import shades_in
from vision.taught import faces_of
from vision.taught.colors import Palette
from vision.taught.faces import d6_faces
from vision.taught.known import Known, examine
from vision.taught.prints import Prints

# Apart from the seeds of the shards, the trials and the benchmarks.
LESSON_SEEDS = 3000
# Bodies nearer than this, in BGR, are one color to a player as well.
SAME_BODY = 0.17

Seen = list[tuple[Detection, Die | None]]


@dataclass(frozen=True)
class Lesson:
    taught: list[tuple[Throw, list[Die]]]
    played: list[tuple[Throw, list[Die]]]


def render_lesson(number: int, glyphs: Glyphs) -> Lesson:
    rng = np.random.default_rng([LESSON_SEEDS, number])
    table = Table((LESSON_SEEDS, number, 0), happens(rng, 0.4), log_uniform(rng, 20, 46), 25)
    kind = pick_weighted(rng, {"symbols": 46, "letters": 16, "numbers": 28, "fate": 10})
    make = DieMake.random(rng, glyphs)
    materials = [make.material, random_material(rng), random_material(rng)][: pick(rng, [1, 1, 3])]
    own, others = (
        [replace(die, material=pick(rng, materials)) for die in _dice(rng, kind, make)]
        for _ in range(2)
    )
    recolored = [replace(die, material=random_material(rng)) for die in own]
    makes = (DieMake.random(rng, glyphs) for _ in range(6))
    # A numeral 1 can be a plain stroke, like Fate's minus.
    faces = "1" if kind == "fate" else [*NUMBERS, CHARM]
    strangers = [Die(it.shape, it.printing, it.material, pick(rng, faces)) for it in makes]
    elsewhere = replace(table, seed=(LESSON_SEEDS, number, 1), good_light=happens(rng, 0.6))
    taught = own[: pick(rng, [1, 3, 6, 6, 6])]
    played = [(table, own), (table, own), (elsewhere, own), (table, recolored)]
    played += [(table, others), (table, strangers)]
    return Lesson(
        [(table.throw(rng, taught), taught) for _ in range(pick(rng, [1, 1, 2]))],
        [(at.throw(rng, dice), dice) for at, dice in played],
    )


def _dice(rng: Random, kind: str, make: DieMake) -> list[Die]:
    printing, glyphs = make.printing, make.printing.glyphs
    if kind == "numbers":
        return [Die(make.shape, printing, make.material, face) for face in NUMBERS]
    first = len(glyphs.emblems) - glyphs.letters if kind == "letters" else 0
    emblems = rng.integers(first, len(glyphs.emblems), 6).tolist()
    if kind == "letters":  # Each letter once, all of one alphabet.
        emblems = (emblems[0] - rng.permutation(24)[:6]).tolist()
    if kind == "fate":
        minus = np.zeros((GLYPH_PX, GLYPH_PX), np.uint8)
        minus[25:39] = 255
        signs = np.array([minus, np.maximum(minus, minus.T)])
        printing, emblems = replace(printing, glyphs=replace(glyphs, emblems=signs)), [0, 1] * 3
    return [Die(make.shape, replace(printing, emblem=it), make.material, CHARM) for it in emblems]


def lesson_cases(recognizer: Recognizer, lesson: Lesson) -> Iterator[tuple[Case, Case | None]]:
    """For each find in play: the case about its face, and for a die that about its color."""
    taught: dict[str, Die] = {}
    known: list[Known] = []
    for throw, dice in lesson.taught:
        for found, die in _seen(recognizer, throw, dice):
            if die:
                crop, name = cut_out(throw.image, found.place), str(len(known))
                example = Example(id=name, origin="lesson", face=_print_of(die), crop=crop)
                known.append(Known(example, None, *examine(crop, Shape.D6, recognizer)))
                taught[name] = die
    prints = Prints(known, [each.example.face for each in known], d6_faces)
    palette = Palette(known, [id(taught[each.example.id].material) for each in known])
    for throw, dice in lesson.played if known else ():
        if not (seen := _seen(recognizer, throw, dice)):
            continue
        finds = [found for found, _ in seen]
        crops = faces_of(finds, throw.image)
        shades = shades_in(crops)
        for (found, die), shade, (nearest, evidence) in zip(
            seen, shades, prints.nearest(finds, crops, shades), strict=True
        ):
            face = Case(evidence, _right_faces(die, [taught[it.example.id] for it in nearest]))
            nearest, evidence = palette.nearest(found, shade)
            bodies = [taught[it.example.id] for it in nearest]
            yield face, Case(evidence, _right_colors(die, bodies)) if die else None


def _seen(recognizer: Recognizer, throw: Throw, dice: Sequence[Die]) -> Seen:
    """Each find, with the die that it is. Dice that the picture's edge cuts are left out."""
    seen: Seen = []
    for found in recognizer.recognize(throw.image):
        near = (dice[at] for place, _, at in throw.dice if found.place.sides_apart(place) < 0.4)
        die = next(near, None)
        if die or found.place.sides_from_edge(throw.image.shape) > 1:
            seen.append((found, die))
    return seen


def _print_of(die: Die) -> str:
    return f"design {die.printing.design(die.shows)}"


def _right_faces(die: Die | None, taught: Sequence[Die]) -> list[bool]:
    """Another maker's 3 may as well be left to the network."""
    same = [die is not None and _print_of(die) == _print_of(it) for it in taught]
    stranger = die and die.shows != CHARM and die.shape is not taught[0].shape
    return [bool(stranger) or not any(same), *same]


def _right_colors(die: Die, taught: Sequence[Die]) -> list[bool]:
    same = [it.material is die.material for it in taught]
    alike = [
        bool(np.linalg.norm(it.material.body - die.material.body) < SAME_BODY) for it in taught
    ]
    return [not any(same), *alike]
