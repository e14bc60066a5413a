"""Decides on a face, and on whether there is a die at all, by the pictures that it matches."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rules.dice import BLANK, CHARM, NUMBERS, UNREAD, Shape
from vision.classes import FACES
from vision.judging import Guess, Guesses
from vision.network import Score
from vision.recognizer import Detection
from vision.seen import Floats, Image
from vision.shades import SAME_SHADE, distances
from vision.taught.colors import Palette
from vision.taught.known import Known
from vision.taught.prints import Prints, closeness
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
OTHER_SHAPE = Face(UNREAD)


def _has_a_say(known: Known, match: float, shade: Floats, read: Guess) -> bool:
    """Teaching one set of dice must not spoil the numbers that the network reads well on others."""
    if not read.sure or read.name not in NUMBERS or known.example.face == read.name:
        return True
    plain_number = known.sure_number and not known.disputes
    same_die = distances(known.shade, shade) < SAME_SHADE
    return not plain_number and bool(same_die or match > closeness([STRONG_MATCH]))


def d6_faces(die: Detection) -> tuple[Floats, Floats]:
    return die.faces, die.faces[: len(NUMBERS)]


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
        printed = [each for each in known if not each.is_blank]
        self._prints = Prints(printed, [Face.of(each) for each in printed], d6_faces)
        self._face_score, self._color_score = face_score, color_score
        self._disputed = Counter(each.example.face for each in known if each.disputes)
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
        other_shape = chances.pop(OTHER_SHAPE)
        if other_shape > die / 2:
            return replace(guesses, die=die)
        best, *others = sorted(chances, key=chances.__getitem__, reverse=True)
        chance = chances[best] / max(die, 1e-6)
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
        other_shape = 0 if guesses.shape is Shape.D6 else guesses.die - faces.sum().item()
        chances = {NO_DIE: 1 - guesses.die, OTHER_SHAPE: other_shape}
        chances |= zip(map(Face, FACES), faces.tolist(), strict=True)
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
        return known.disputes and (lone or face is None)
