"""Decides on a face, and on whether there is a die at all, by the pictures that it matches."""

from collections.abc import Sequence
from dataclasses import replace

from rules.dice import BLANK, CHARM, NUMBERS
from vision.classes import FACES
from vision.examples import template_of
from vision.face_match import Gallery, patterns_in
from vision.judging import EVEN_CHANCE, SURE_DIE, Guesses
from vision.recognizer import WORTH_REPORTING
from vision.seen import Floats, Image
from vision.shades import NEAR_SHADE, SAME_SHADE, SHADE_LEAD, TWIN_SHADE, distances
from vision.taught.known import MATCHED_CHANCE, Known

# Scores of a match, from which it is: a better guess than "some symbol"; evidence; a better guess
# than a number that the network is sure of; sure; and sure though the network sees no likeness.
POSSIBLE_MATCH = 0.4
LIKELY_MATCH = 0.62
STRONG_MATCH = 0.75
SURE_MATCH = 0.84
CERTAIN_MATCH = 0.9
# Cameras record color coarsely, so a match by color alone gives a better guess but is never sure.
MOST_BY_COLOR = 0.8
# A sure match beats that of any other face by this much.
MATCH_LEAD = 0.06

Match = tuple[Known, float]
"""An example, and the score of its match."""


class TaughtFaces:
    def __init__(self, known: Sequence[Known]) -> None:
        self._blanks = [each for each in known if each.is_blank]
        # A die's other faces show what color its blank is, even if that never came up.
        self._blanks += [
            replace(each, example=each.example.model_copy(update={"face": BLANK}))
            for each in known
            if each.kind and BLANK in each.kind.faces and not each.is_blank
        ]
        self.has_blanks = any(each.example.is_die for each in self._blanks)
        self._printed = [each for each in known if not each.is_blank]
        crops = [each.example.crop for each in self._printed]
        answers = [(each.example.face, each.number) for each in self._printed]
        self._gallery = Gallery([template_of(crop) for crop in crops], answers)
        self._by_color = Gallery([template_of(crop, by_color=True) for crop in crops], answers)
        self._knows_symbols = any(k.example.face not in (None, *NUMBERS) for k in known)

    def matches(self, crops: Image, guesses: Sequence[Guesses]) -> list[list[Match]]:
        """For each face, best first. A symbol with no good match is tried again by color alone."""
        found = [dict(each) for each in self._gallery.likeliest(patterns_in(crops))]
        unmatched = [
            face
            for face, scores in enumerate(found)
            if guesses[face].face.name == CHARM and max(scores.values(), default=1) < SURE_MATCH
        ]
        if unmatched:
            again = self._by_color.likeliest(patterns_in(crops[unmatched], by_color=True))
            for face, scores in zip(unmatched, again, strict=True):
                for at, score in scores:
                    found[face][at] = max(found[face].get(at, 0), min(score, MOST_BY_COLOR))
        ranked = (sorted(scores.items(), key=lambda pair: -pair[1]) for scores in found)
        return [[(self._printed[at], score) for at, score in each] for each in ranked]

    def amend(self, guesses: Guesses, matches: Sequence[Match], shade: Floats) -> Guesses:
        read = guesses.face
        if read.name in NUMBERS and read.sure:
            amended = _despite_a_sure_number(guesses, matches, shade)
        else:
            if read.name == CHARM and self._knows_symbols:
                guesses = replace(guesses, face=read.doubted())
            amended = _by_best_match(guesses, matches, shade)
        if read.name == BLANK and not amended.confirmed:
            blank = self._as_blank(guesses, shade)
            printed = amended.face.name
            return blank if printed == BLANK else replace(blank, face=blank.face.doubted(printed))
        return replace(amended, die=_chance_of_die(amended, matches, shade))

    def _as_blank(self, guesses: Guesses, shade: Floats) -> Guesses:
        """Nothing is printed on it, so only its color can say whose blank it is."""
        by_shade = sorted(
            (
                (known, apart)
                for known in self._blanks
                if (apart := float(distances(known.shade, shade))) <= SAME_SHADE
                or known.example.is_die
            ),
            key=lambda pair: pair[1],
        )
        close = [known for known, apart in by_shade if apart - by_shade[0][1] < SHADE_LEAD]
        dice = [known for known in close if known.example.is_die]
        if not dice:
            return replace(guesses, die=0) if close else guesses
        face = replace(guesses.face, name=dice[0].example.face or BLANK)
        if rival := next((known for known in dice if known.contradicts(dice[0])), None):
            face = face.doubted(rival.example.face)
        die = min(guesses.detection.die, 1 if len(dice) == len(close) else EVEN_CHANCE)
        return replace(guesses, face=face, kind=dice[0].kind, die=die, confirmed=True)


def _rival(matches: Sequence[Match]) -> Match | None:
    """The best match that says otherwise than the first."""
    return next((match for match in matches if match[0].contradicts(matches[0][0])), None)


def _is_sure(matches: Sequence[Match], guesses: Guesses) -> bool:
    (best, score), rival = matches[0], _rival(matches)
    enough = score >= (SURE_MATCH if best.is_like(guesses) else CERTAIN_MATCH)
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


def _by_best_match(guesses: Guesses, matches: Sequence[Match], shade: Floats) -> Guesses:
    """For a face of which the network has no more to say than a guess, or "some symbol"."""
    matches = [match for match in matches if match[0].example.is_die]
    if not matches:
        return guesses
    (best, score), read = matches[0], guesses.face
    if _is_sure(matches, guesses):
        return _as_matched(guesses, matches, sure=True)
    if best.example.face == read.name in NUMBERS:
        rival = _rival(matches)
        agreed = score >= LIKELY_MATCH and (rival is None or score - rival[1] >= MATCH_LEAD)
        return _as_matched(guesses, matches, sure=True) if agreed else guesses
    # Under glare, a die that looks like a taught one still likeliest shows one of its symbols.
    same_die = (
        best.example.face not in FACES
        and best.is_like(guesses)
        and distances(best.shade, shade) <= NEAR_SHADE
    )
    if score >= (POSSIBLE_MATCH if same_die else LIKELY_MATCH):
        return _as_matched(guesses, matches, sure=False)
    return guesses


def _despite_a_sure_number(guesses: Guesses, matches: Sequence[Match], shade: Floats) -> Guesses:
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
    # On a die of another color, it may well be a real 1.
    same_die = score >= CERTAIN_MATCH or distances(known.shade, shade) <= TWIN_SHADE
    if known is matches[0][0] and same_die and not may_be_a_slip and _is_sure(matches, guesses):
        return _as_matched(guesses, matches, sure=True)
    # Each further sign that it is the taught face lets a weaker match raise a doubt.
    signs = [known.is_like(guesses), same_die and known.example.face not in FACES].count(True)
    if score < (SURE_MATCH, LIKELY_MATCH, POSSIBLE_MATCH)[signs]:
        return guesses
    if known is matches[0][0] and known.example.face not in FACES and score >= STRONG_MATCH:
        return _as_matched(guesses, matches, sure=False)
    return replace(guesses, face=read.doubted(known.example.face))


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
    # Pips and numerals turn up by chance in clutter, and on the sides of dice.
    return die if best.is_plain_number else EVEN_CHANCE
