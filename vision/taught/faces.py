"""Decides on a face, and on whether there is a die at all, by the pictures that it matches."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rules.dice import BLANK, CHARM, NUMBERS, Shape
from vision.classes import FACES
from vision.examples import template_of
from vision.face_match import Gallery, patterns_in
from vision.judging import Guess, Guesses
from vision.recognizer import Detection
from vision.scores import Score
from vision.seen import Floats, Image
from vision.shades import SAME_SHADE, distances
from vision.taught.colors import FARTHEST_SHADE, Palette
from vision.taught.known import Known
from vision.taught.weighing import Claim, weigh

# One face in twenty that the network learned from is blank, and one in three of a Fate die.
BLANK_ODDS = 9
# It takes this to dispute a number that the network is sure of, on a die of another shade.
STRONG_MATCH = 0.75


class Face(NamedTuple):
    name: str | None
    """None for what is no die."""
    number: int | None = None
    taught: bool = False
    """Tells a taught charm from a symbol that the network calls one for want of a name."""

    @classmethod
    def of(cls, known: Known) -> "Face":
        name = known.example.face
        return cls(name, known.number, name not in (None, *NUMBERS))


NO_DIE = Face(None)


def _closeness(scores: Sequence[float]) -> float:
    """Of the best match. 0.99 is much better than 0.9, and 0.5 hardly better than 0.4."""
    return -math.log(1.03 - max(scores, default=0))


def _has_a_say(known: Known, closeness: float, shade: Floats, read: Guess) -> bool:
    """Teaching one set of dice must not spoil the numbers that the network reads well on others."""
    if not read.sure or read.name not in NUMBERS or known.example.face == read.name:
        return True
    plain_number = known.is_sure_number and known.example.face == known.read.name
    same_die = distances(known.shade, shade) < SAME_SHADE
    return not plain_number and bool(same_die or closeness > _closeness([STRONG_MATCH]))


class Prints:
    """Pictures to compare what is printed on a face with."""

    def __init__(self, known: Sequence[Known]) -> None:
        self._known, self._faces = known, [Face.of(each) for each in known]
        self._galleries = {
            by_color: Gallery(
                [template_of(each.example.crop, by_color=by_color) for each in known], self._faces
            )
            for by_color in (False, True)
        }

    def nearest(
        self, dice: Sequence[Detection], crops: Image, shades: Floats
    ) -> list[tuple[list[Known], Floats]]:
        """For each die, the best pictures of a few faces, and the evidence that it shows each."""
        matches = self._galleries[False].likeliest(patterns_in(crops))
        # Glare changes brightness more than color. Numbers are not worth the time.
        symbols = [at for at, die in enumerate(dice) if FACES[die.faces.argmax()] not in NUMBERS]
        by_color: list[list[tuple[int, float]]] = [[] for _ in dice]
        if symbols:
            again = self._galleries[True].likeliest(patterns_in(crops[symbols], by_color=True))
            for at, scores in zip(symbols, again, strict=True):
                by_color[at] = scores
        return [self._evidence(*each) for each in zip(dice, shades, matches, by_color, strict=True)]

    def _evidence(
        self, die: Detection, shade: Floats, *matches: list[tuple[int, float]]
    ) -> tuple[list[Known], Floats]:
        best: dict[Face, Known] = {}
        scores: dict[Face, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
        for way, ranked in enumerate(matches):
            for at, score in ranked:
                best.setdefault(self._faces[at], self._known[at])
                scores[self._faces[at]][way].append(score)
        evidence, closest = [], _closeness([score for _, score in matches[0]])
        for face, known in best.items():
            (plain, by_color), its = scores[face], known.detection
            ours, theirs = die.faces[: len(NUMBERS)], its.faces[: len(NUMBERS)]
            evidence.append(
                [
                    _closeness(plain),
                    _closeness(plain + by_color),
                    _closeness(plain) - closest,
                    min(distances(known.shade, shade).item(), FARTHEST_SHADE),
                    np.minimum(its.faces, die.faces).sum(),
                    ours.max(),
                    theirs.max(),
                    # That they are two different numbers, whose pips may well match.
                    ours.sum() * theirs.sum() - ours @ theirs,
                    max(0, its.die - die.die),
                ]
            )
        return list(best.values()), np.array(evidence, np.float32)


class TaughtFaces:
    def __init__(self, known: Sequence[Known], face_score: Score, color_score: Score) -> None:
        # A die's other faces show what color its blank is, even if that never came up.
        blanks = [each for each in known if each.is_blank] + [
            replace(each, example=each.example.model_copy(update={"face": BLANK}))
            for each in known
            if each.kind and BLANK in each.kind.faces and not each.is_blank
        ]
        self.has_blanks = any(each.example.is_die for each in blanks)
        self._blanks = Palette(blanks, [Face.of(each) for each in blanks])
        self._prints = Prints([each for each in known if not each.is_blank])
        self._face_score, self._color_score = face_score, color_score
        self._disputed = Counter(
            each.example.face
            for each in known
            if each.is_sure_number and each.read.name != each.example.face
        )
        self._kinds = {Face.of(each): each.kind for each in (*known, *blanks)[::-1]}
        self._knows_symbols = any(face.taught for face in self._kinds)

    def amend(self, found: Sequence[Guesses], crops: Image, shades: Floats) -> list[Guesses]:
        nearest = self._prints.nearest([each.detection for each in found], crops, shades)
        return [
            self._amend(it, *near, shade)
            for it, near, shade in zip(found, nearest, shades, strict=True)
        ]

    def _amend(
        self, guesses: Guesses, nearest: list[Known], evidence: Floats, shade: Floats
    ) -> Guesses:
        logits = self._face_score.logits(evidence)
        claims = [
            Claim(Face.of(known), logit, self._may_be_slip(known))
            for known, row, logit in zip(nearest, evidence, logits, strict=True)
            if _has_a_say(known, row[0], shade, guesses.face)
        ]
        chances = weigh(self._by_network(guesses, shade), claims)
        die = 1 - chances.pop(NO_DIE)
        best, *others = sorted(chances, key=chances.__getitem__, reverse=True)
        chance = chances[best] / max(die, 1e-6)
        if guesses.shape is not Shape.D6 and chance < 0.5:
            return guesses
        name = str(best.name)
        # Once the players have any symbol, one that matches none may be a new one.
        new = best == Face(CHARM) and self._knows_symbols
        runner_up = next(str(it.name) for it in others if it.name not in (name, BLANK))
        face = Guess(name, chance, chance >= Guess.sure_face(name) and not new, runner_up)
        # Any die may show a number, and a charm that is in doubt may be a new one.
        has_kind = best.taught and (face.sure or name != CHARM)
        return replace(
            guesses,
            shape=Shape.D6,
            face=face,
            die=die,
            kind=self._kinds[best] if has_kind else None,
            confirmed=best.taught and face.sure,
        )

    def _by_network(self, guesses: Guesses, shade: Floats) -> dict[Face, float]:
        faces = guesses.detection.faces * guesses.die
        chances = {NO_DIE: 1 - guesses.die} | dict(
            zip(map(Face, FACES), faces.tolist(), strict=True)
        )
        if self.has_blanks:
            blank = chances.pop(Face(BLANK)) * BLANK_ODDS
            for face, share in self._whose_blank(guesses.detection, shade).items():
                chances[face] = chances.get(face, 0) + blank * share
        total = sum(chances.values())
        return {face: chance / total for face, chance in chances.items()}

    def _whose_blank(self, die: Detection, shade: Floats) -> dict[Face, float]:
        """Nothing is printed on it, so only its color can say. Any other color is the nearest's."""
        nearest, evidence = self._blanks.nearest(die, shade)
        logits = self._color_score.logits(evidence)
        claims = [
            Claim(Face.of(known), logit) for known, logit in zip(nearest, logits, strict=True)
        ]
        likeliest = max((it for it in claims if it.answer != NO_DIE), key=lambda it: it.logit)
        return weigh({likeliest.answer: 1.0}, claims)

    def _may_be_slip(self, known: Known) -> bool:
        """A die that is dropped cannot even be asked about, so a sure number never is."""
        face = known.example.face
        lone = face in FACES and known.kind is None and self._disputed[face] == 1
        return known.is_sure_number and known.read.name != face and (lone or face is None)
