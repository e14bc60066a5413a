"""Amends the network's guesses by what people have taught.

A face is compared with the taught pictures by its print, and a color by its shade. The network's
opinion of each picture is worked out afresh: it shows where the network needs correcting, and so
keeps examples from spoiling dice that it reads well. docs/teaching.md has the rules in words.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rules.dice import BLANK, CHARM, NUMBERS, Kind
from vision.classes import COLORS, FACES
from vision.classifier import Classifier
from vision.crops import crop
from vision.examples import KEPT_PLACE, balanced, face_in, pixels_of, template_of
from vision.face_match import PATTERN_PX, Gallery, patterns_in
from vision.judging import EVEN_CHANCE, SURE_DIE, Guess, Guesses
from vision.profile import MAX_EXAMPLES, Bgr, Example, Profile
from vision.recognizer import WORTH_REPORTING, Detection
from vision.seen import Floats, Image
from vision.shades import NEAR_SHADE, SAME_SHADE, SHADE_LEAD, distances, shades_in

# Scores of a match, from which it is: a better guess than "some symbol"; evidence; sure; and sure
# even though the network sees nothing in common.
POSSIBLE_MATCH = 0.45
LIKELY_MATCH = 0.62
SURE_MATCH = 0.78
CERTAIN_MATCH = 0.9
# A sure match beats that of any other face by this much.
MATCH_LEAD = 0.06
# How much the network's chances for two pictures must overlap for it to see them alike.
ALIKE_FACES = 0.1
ALIKE_COLORS = 0.4
# What is claimed for a sure match, by docs/teaching.md's trials.
MATCHED_CHANCE = 0.99
# A find that is too weak to report may still be a taught die of which the network thinks little.
WORTH_MATCHING = 0.05


@dataclass(frozen=True)
class _Known:
    """An example, and what the network makes of it."""

    example: Example
    kind: Kind | None
    faces: Floats
    colors: Floats
    die: float
    shade: Floats

    @functools.cached_property
    def read(self) -> Guess:
        return Guess.of_face(self.faces)

    @property
    def is_blank(self) -> bool:
        return self.example.is_die and BLANK in (self.example.face, self.read.name)

    @property
    def is_plain_number(self) -> bool:
        """Whether the network is sure of it, and right, without being taught."""
        return self.read.sure and self.read.name == self.example.face in NUMBERS

    @functools.cached_property
    def charm_on(self) -> int | None:
        sides = self.kind.sides if self.kind else ()
        return next((side.number for side in sides if side.face == self.example.face), None)

    def contradicts(self, other: "_Known") -> bool:
        numbers = {self.charm_on, other.charm_on} - {None}
        return self.example.face != other.example.face or len(numbers) > 1


Match = tuple[_Known, float]


@functools.lru_cache(MAX_EXAMPLES)
def _examine(picture: bytes, classifier: Classifier) -> tuple[Floats, Floats, float, Floats]:
    looks = classifier.predict(pixels_of(picture), [KEPT_PLACE, replace(KEPT_PLACE, angle=90)])
    return (
        _chances([look.faces for look in looks]),
        _chances([look.colors for look in looks]),
        float(_chances([np.array([look.die, 0]) for look in looks])[0]),
        shades_in(face_in(picture)[None])[0],
    )


def _chances(logits: list[Floats]) -> Floats:
    mean = np.mean(logits, axis=0)
    return np.asarray(np.exp(mean - np.logaddexp.reduce(mean)), np.float32)


def _overlap(chances: Floats, others: Floats) -> Floats:
    return np.asarray(np.minimum(chances, others).sum(axis=-1))


class Taught:
    """The examples of a profile's sets in use, ready to be compared with dice."""

    def __init__(self, profile: Profile, classifier: Classifier) -> None:
        known = [
            _Known(example, dice.kind_of(example), *_examine(example.crop, classifier))
            for dice in profile.sets_in_use
            for example in dice.examples
        ]
        self._faces = _Faces([k for k in known if k.example.face or not k.example.is_die])
        self._colors = _Colors([each for each in known if each.example.color])

    def amend(self, found: Sequence[Guesses], image: Image, white_gains: Bgr) -> list[Guesses]:
        places = (guesses.detection.place for guesses in found)
        crops = np.array([balanced(crop(image, at, PATTERN_PX), white_gains) for at in places])
        matches, shades = self._faces.matches(crops), shades_in(crops)
        return [
            self._colors.amend(self._faces.amend(guesses, own, shade), shade)
            for guesses, own, shade in zip(found, matches, shades, strict=True)
        ]


class _Faces:
    def __init__(self, known: Sequence[_Known]) -> None:
        self._blanks = [each for each in known if each.is_blank]
        self._printed = [each for each in known if not each.is_blank]
        self._gallery = Gallery(
            [template_of(each.example.crop) for each in self._printed],
            [(each.example.face, each.charm_on) for each in self._printed],
        )
        self._knows_symbols = any(k.example.face not in (None, *NUMBERS) for k in known)

    def matches(self, crops: Image) -> list[list[Match]]:
        found = self._gallery.likeliest(patterns_in(crops))
        return [[(self._printed[at], score) for at, score in each] for each in found]

    def amend(self, guesses: Guesses, matches: Sequence[Match], shade: Floats) -> Guesses:
        read = guesses.face
        if read.name in NUMBERS and read.sure:
            amended = _despite_a_sure_number(guesses, matches)
        else:
            if read.name == CHARM and self._knows_symbols:
                guesses = replace(guesses, face=read.doubted())
            amended = _by_best_match(guesses, matches)
        if read.name == BLANK and not amended.confirmed:
            return self._as_blank(guesses, shade)
        return replace(amended, die=_chance_of_die(amended, matches, shade))

    def _as_blank(self, guesses: Guesses, shade: Floats) -> Guesses:
        """Nothing is printed on it, so only its color can say whose blank it is."""
        if not self._blanks:
            return guesses
        apart = distances(np.array([each.shade for each in self._blanks]), shade)
        nearest, read = self._blanks[int(apart.argmin())], guesses.face
        face = replace(read, name=nearest.example.face or BLANK)
        for other, distance in zip(self._blanks, apart, strict=True):
            if other.contradicts(nearest) and distance - apart.min() < SHADE_LEAD:
                face = face.doubted(other.example.face)
        die = guesses.detection.die
        return replace(guesses, face=face, kind=nearest.kind, die=die, confirmed=True)


def _rival(matches: Sequence[Match]) -> Match | None:
    """The best match that says otherwise than the first."""
    return next((match for match in matches if match[0].contradicts(matches[0][0])), None)


def _is_sure(matches: Sequence[Match], detection: Detection) -> bool:
    (best, score), rival = matches[0], _rival(matches)
    alike = _overlap(best.faces, detection.faces) >= ALIKE_FACES
    enough = score >= (SURE_MATCH if alike else CERTAIN_MATCH)
    return enough and (rival is None or score - rival[1] >= MATCH_LEAD)


def _as_matched(guesses: Guesses, matches: Sequence[Match], *, sure: bool) -> Guesses:
    best, rival = matches[0][0], _rival(matches)
    face = guesses.face.replaced_by(best.example.face or guesses.face.name, MATCHED_CHANCE)
    if not sure:
        face = face.doubted(rival[0].example.face if rival and rival[1] >= LIKELY_MATCH else None)
    # Any die may show a number, and a symbol that is in doubt may be a new one.
    has_kind = face.name not in NUMBERS and (sure or face.name != CHARM)
    kinds = (
        known.kind
        for known, score in matches
        if known is best or (score >= SURE_MATCH and not known.contradicts(best))
    )
    kind = next(filter(None, kinds), None) if has_kind else None
    return replace(guesses, face=face, kind=kind, confirmed=sure)


def _by_best_match(guesses: Guesses, matches: Sequence[Match]) -> Guesses:
    """For a face of which the network has no more to say than a guess, or "some symbol"."""
    matches = [match for match in matches if match[0].example.is_die]
    if not matches:
        return guesses
    (best, score), read = matches[0], guesses.face
    if _is_sure(matches, guesses.detection):
        return _as_matched(guesses, matches, sure=True)
    if best.example.face == read.name in NUMBERS:
        rival = _rival(matches)
        agreed = score >= LIKELY_MATCH and (rival is None or score - rival[1] >= MATCH_LEAD)
        return _as_matched(guesses, matches, sure=True) if agreed else guesses
    if score >= (POSSIBLE_MATCH if read.name == CHARM else LIKELY_MATCH):
        return _as_matched(guesses, matches, sure=False)
    return guesses


def _despite_a_sure_number(guesses: Guesses, matches: Sequence[Match]) -> Guesses:
    """The network takes some symbols for numbers, as a minus for a 1."""
    read = guesses.face
    # It has no need of examples to tell apart the numbers that it reads well.
    matches = [
        (known, score)
        for known, score in matches
        if known.example.is_die and (known.example.face == read.name or not known.is_plain_number)
    ]
    objection = next((match for match in matches if match[0].example.face != read.name), None)
    if objection is None:
        return guesses
    known, score = objection
    support = max((s for k, s in matches if k.example.face == read.name), default=0)
    # One slip of the finger in naming a common face must not change every die that shows it.
    alone = sum(s >= LIKELY_MATCH and not k.contradicts(known) for k, s in matches) < 2
    may_be_a_slip = alone and known.example.face in FACES and known.kind is None
    if support - score >= (-MATCH_LEAD if may_be_a_slip else MATCH_LEAD):
        return guesses
    if known is matches[0][0] and not may_be_a_slip and _is_sure(matches, guesses.detection):
        return _as_matched(guesses, matches, sure=True)
    alike = _overlap(known.faces, guesses.detection.faces) >= ALIKE_FACES
    if score >= (LIKELY_MATCH if alike else SURE_MATCH):
        return replace(guesses, face=read.doubted(known.example.face))
    return guesses


def _chance_of_die(guesses: Guesses, matches: Sequence[Match], shade: Floats) -> float:
    die = guesses.detection.die
    if not matches or matches[0][1] < SURE_MATCH:
        return die
    best, score = matches[0]
    if distances(best.shade, shade) > NEAR_SHADE:
        return die
    disputed = any(
        known.example.is_die != best.example.is_die and score - other < MATCH_LEAD
        for known, other in matches
    )
    if disputed:
        return min(die, EVEN_CHANCE)
    if not best.example.is_die:
        # A die that is dropped cannot even be asked about, so a sure number never is.
        sure_number = die >= SURE_DIE and guesses.face.sure and guesses.face.name in NUMBERS
        return EVEN_CHANCE if sure_number else 0
    if die > WORTH_REPORTING:
        return max(die, MATCHED_CHANCE)
    return EVEN_CHANCE if best.die < SURE_DIE else die


class _Colors:
    def __init__(self, known: Sequence[_Known]) -> None:
        self._names = np.array([each.example.color for each in known])
        self._shades = np.array([each.shade for each in known]).reshape(-1, 4)
        self._chances = np.array([each.colors for each in known])
        read = [Guess.of_color(each.colors) for each in known]
        self._misread = np.array(
            [not it.sure or it.name != name for it, name in zip(read, self._names, strict=True)]
        )

    def amend(self, guesses: Guesses, shade: Floats) -> Guesses:
        apart = distances(self._shades, shade)
        if apart.min(initial=np.inf) > NEAR_SHADE:
            return guesses
        return replace(guesses, color=self._weigh(guesses.color, guesses.detection.colors, apart))

    def _weigh(self, read: Guess, chances: Floats, apart: Floats) -> Guess:
        agrees = self._names == read.name
        # An example speaks against the network only where the network made the same mistake on it.
        objects = ~agrees & (_overlap(self._chances, chances) >= ALIKE_COLORS)
        if read.sure:
            objects &= self._misread
        own = apart[agrees].min(initial=np.inf)
        nearest = apart[objects].min(initial=np.inf)
        if min(own, nearest) > NEAR_SHADE:
            return read
        if nearest - own >= SHADE_LEAD:
            return read.replaced_by(read.name, MATCHED_CHANCE) if own <= SAME_SHADE else read

        name = str(self._names[objects][apart[objects].argmin()])
        others = np.where((agrees | objects) & (self._names != name), apart, np.inf)
        leads = others.min() - nearest >= SHADE_LEAD
        # As with faces, one slip of the finger must not change every die of a common color.
        alone = (apart[objects & (self._names == name)] <= NEAR_SHADE).sum() < 2
        if alone and read.sure and name in COLORS:
            return read.doubted(name) if leads and nearest <= SAME_SHADE else read
        if own <= nearest:
            return read.doubted(name) if nearest <= SAME_SHADE else read
        taught = read.replaced_by(name, MATCHED_CHANCE)
        if nearest > SAME_SHADE:
            return read.doubted(name) if name in COLORS else taught.doubted()
        return taught if leads else taught.doubted(str(self._names[others.argmin()]))
