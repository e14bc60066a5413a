"""Weighs what people taught against what the network says.

Closeness is the unit of evidence: the log of the odds that an example lends its answer. Examples
that agree with the network add to it. To overrule it takes two that it misread itself, and one
alone can only make the reader ask.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from vision.classes import COLORS, FACES
from vision.examples import body_color
from vision.judging import SURE_COLOR, SURE_DIE, SURE_FACE
from vision.profile import Example
from vision.recognizer import WORTH_REPORTING, Detection
from vision.seen import Floats, Image

# Distances between embeddings, as 1 - cosine: where likeness begins, and what is mere noise.
DRAWING_WITHIN = 0.25
DRAWING_NOISE = 0.01
# The closeness gained each time that distance halves. Ratios hold from one model to the next.
CLOSENESS_PER_HALVING = 2.0
# Distances between shades: where likeness begins, and how much nearer is one unit of closeness.
# Red is about 0.4 from orange.
SHADE_WITHIN = 0.26
SHADE_STEP = 0.035
# Shadows and lamps change brightness far more than hue, so a doubling counts as this distance.
BRIGHTNESS_WEIGHT = 0.1
# Of full brightness. Below it, hue is mostly noise.
DARK = 0.08

# Closeness by which an example must beat its rivals to be heard, and to be believed.
HEARD = 1.0
BELIEVED = 2.0
# The chances given to a taught answer that is to be asked about: as runner-up, and as favorite.
# Both are below every chance that `vision.judging` calls sure.
SUGGESTED = 0.45
FAVORED = 0.55
# To overrule the network, it must have been about as wrong on the examples as it would be now:
# have given their answer less than this chance, or than this many times the chance it gives now.
MISREAD = 0.1
AS_WRONG_RATIO = 4
# With this many dice taught, the profile knows which colors the table's dice have.
KNOWS_THE_DICE_FROM = 12


def shade_of(bodies: Floats) -> Floats:
    """Body colors as points whose distances say how unlike they look under changing light."""
    brightness = np.linalg.norm(bodies + DARK, axis=-1, keepdims=True)
    shades = np.concatenate([(bodies + DARK) / brightness, np.log2(brightness)], axis=-1)
    return np.asarray(shades * [1, 1, 1, BRIGHTNESS_WEIGHT], np.float32)


def shade_closeness(shades: Floats, shade: Floats) -> Floats:
    distances = np.linalg.norm(shades - shade, axis=-1)
    return np.asarray(np.maximum(0, SHADE_WITHIN - distances) / SHADE_STEP, np.float32)


def _drawing_closeness(embeddings: Floats, embedding: Floats) -> Floats:
    distances = np.maximum(0, 1 - embeddings @ embedding) + DRAWING_NOISE
    halvings = np.maximum(0, np.log2(DRAWING_WITHIN / distances))
    return np.asarray(CLOSENESS_PER_HALVING * halvings, np.float32)


@dataclass(frozen=True)
class Testimony:
    """What the examples say on one question, such as which face it is."""

    answers: NDArray[np.bool_]
    """Answers x examples: which example gives which."""
    granted: Floats
    """The chance that the network by itself gives to each example's answer."""
    sure: float

    @classmethod
    def of(
        cls,
        choices: Sequence[object],
        given: Sequence[object],
        chances: Sequence[Sequence[float]],
        sure: float,
    ) -> Self:
        answers = np.array([[answer is choice for answer in given] for choice in choices])
        return cls(answers, (answers * np.transpose(chances)).sum(axis=0), sure)

    def weigh(self, network: Floats, closeness: Floats) -> Floats:
        """The chance of each answer, given how close the die is to each example."""
        closest = _two_highest(self.answers * closeness)
        support = closest.mean(axis=1)
        fused = np.asarray(network * np.exp(np.maximum(0, support - HEARD)), np.float32)
        fused /= fused.sum()
        taught, first = int(support.argmax()), int(network.argmax())
        # Only an example that the network is not sure of by itself shows it to be at fault.
        objecting = self.answers * (self.granted < self.sure) * closeness
        objections = _two_highest(objecting)

        if taught == first or not support[taught]:
            against = np.delete(objections, first, axis=0).max(axis=0)
            disputed = against >= np.maximum(BELIEVED, closest[first] - [BELIEVED, HEARD])
            most = FAVORED if disputed[1] else network[first] if disputed[0] else 1
            return _with_chance(fused, first, min(fused[first], most))

        rivals = np.delete(closest, taught, axis=0).max(axis=0)
        lead = closest[taught] - rivals
        confident = network[first] >= self.sure
        as_wrong = self.granted < max(MISREAD, AS_WRONG_RATIO * network[taught])
        if _two_highest(objecting[taught] * as_wrong)[1] - rivals[1] >= BELIEVED:
            return _with_chance(fused, taught, 1 / (1 + np.exp(-lead.mean())))
        if confident and objections[taught, 1] < BELIEVED:
            if objections[taught, 0] - closest[first, 0] < HEARD:
                return network
            if lead[1] < HEARD:
                return _with_chance(network, taught, SUGGESTED)
        if confident:
            return _with_chance(fused, taught, FAVORED)
        if lead[1] >= HEARD:
            return _with_chance(fused, taught, max(FAVORED, fused[taught]))
        return _with_chance(fused, taught, np.clip(fused[taught], SUGGESTED, FAVORED))


def _with_chance(chances: Floats, answer: int, chance: float) -> Floats:
    """The other answers share the rest as they did before."""
    others = np.where(np.arange(len(chances)) == answer, 0, chances + 1e-12)
    changed = others * (1 - chance) / others.sum()
    changed[answer] = chance
    return np.asarray(changed, np.float32)


def _two_highest(values: Floats) -> Floats:
    """Along the last axis, highest first. One that is missing is 0."""
    padded = np.concatenate([values, np.zeros((*values.shape[:-1], 1), np.float32)], axis=-1)
    return np.sort(padded, axis=-1)[..., :-3:-1]


class Taught:
    """One or more examples, ready to be compared with dice."""

    def __init__(self, examples: Sequence[Example]) -> None:
        seen = [example.impression for example in examples]
        self._embeddings = np.array([each.embedding for each in seen], np.float32)
        self._shades = shade_of(np.array([each.body for each in seen], np.float32))
        self._faces = Testimony.of(
            FACES, [e.face for e in examples], [each.faces for each in seen], SURE_FACE
        )
        self._colors = Testimony.of(
            COLORS, [e.color for e in examples], [each.colors for each in seen], SURE_COLOR
        )
        self._is_die = np.array([example.is_die for example in examples])
        self._knows_the_dice = self._is_die.sum() >= KNOWS_THE_DICE_FROM
        self._doubted = self._is_die & (np.array([each.die for each in seen]) < SURE_DIE)

    def apply(self, image: Image, detections: Sequence[Detection]) -> list[Detection]:
        weighed = (self._weigh(image, detection) for detection in detections)
        return [detection for detection in weighed if detection.die > WORTH_REPORTING]

    def _weigh(self, image: Image, detection: Detection) -> Detection:
        by_drawing = _drawing_closeness(self._embeddings, detection.embedding)
        by_shade = shade_closeness(self._shades, shade_of(body_color(image, detection.place)))
        die = self._chance_of_die(detection.die, np.minimum(by_drawing, by_shade))
        # Hardly a die, with no clear face, and of a color that no taught die has: it is clutter.
        unclear = die < SURE_DIE and detection.faces.max() < SURE_FACE
        if unclear and self._knows_the_dice and (by_shade * self._is_die).max() < BELIEVED:
            die = 0
        return replace(
            detection,
            faces=self._faces.weigh(detection.faces, by_drawing),
            colors=self._colors.weigh(detection.colors, by_shade),
            die=die,
        )

    def _chance_of_die(self, network: float, closeness: Floats) -> float:
        """A die that is dropped cannot even be asked about, so a sure one never is."""
        dice, others = (
            _two_highest(closeness * chosen) for chosen in (self._is_die, ~self._is_die)
        )
        against = others - dice
        if against[1] >= BELIEVED:
            return 0 if network < SURE_DIE else FAVORED
        if against[0] >= BELIEVED:
            return min(network, FAVORED)
        if _two_highest(closeness * self._doubted)[1] - others[0] >= BELIEVED:
            return max(network, SURE_DIE)
        return network
