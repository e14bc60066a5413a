"""What the numeral network is shown, and how its answers are marked."""

import cmath
import math
from dataclasses import dataclass, field, replace
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from rules.dice import Square
from training.augment import to_pixels, vary_camera, vary_exposure
from training.labels import NOT_A_DIE, Scene, place_of
from training.networks import Forward
from training.render.chance import Random, happens, log_uniform, pick
from training.shards import Scenes
from vision.classes import D6, NUMERALS, SHAPES
from vision.crops import crop
from vision.poses import encode_pose, spot_of
from vision.seen import Image
from vision.tops import CLOSE, SPOTS, TURNS, bearings, close_side

BATCH = 128
WHOLE_SHARE = 0.42
# Of the whole dice, and of the close looks.
REAL_SHARE = 0.07
# Of the whole dice: real d6s, which must not pass for d8s or d10s.
REAL_D6_SHARE = 0.05
MIRRORED_SHARE = 0.04
# A numeral that was given less than this chance is soon shown again, turned another way.
HARD_CHANCE = 0.7
HARD_SHARE = 0.16
HARD_KEPT = 8192
# A target is spread this far over the spots, and over the turns, so that a near miss costs little.
SPOT_SPREAD = 0.05
TURN_SPREAD = 0.13

Die = tuple[Scene, Any]


@dataclass
class Example:
    """A crop and its targets. All-zero shares and zero weights mean "not known"."""

    image: Image
    bearings: tuple[float, ...]
    shapes: Any
    numerals: Any = field(default_factory=lambda: np.zeros(len(NUMERALS)))
    spots: Any = field(default_factory=lambda: np.zeros(len(SPOTS)))
    turns: Any = field(default_factory=lambda: np.zeros(len(TURNS)))
    pose: tuple[float, ...] = (0,) * 3
    pose_weight: tuple[float, ...] = (0,) * 3
    steepness: float = 0
    steepness_weight: float = 0
    drawn: int = -1
    """Its index among the rendered dice, if it was drawn from them at random."""


class NumeralTask(nn.Module):
    def __init__(self, scenes: Scenes) -> None:
        super().__init__()
        self.rendered = [(scene, scene.labels[0]) for scene in scenes.portraits]
        self.numbered = [die for die in self.rendered if die[1]["numeral"] >= 0]
        real = [(scene, label) for scene in scenes.real for label in scene.labels]
        self.real_d6s = [die for die in real if die[1]["face"] > NOT_A_DIE]
        self.real = [die for die in real if die[1]["shape"] != D6]
        self.real_numbered = [die for die in self.real if die[1]["numeral"] >= 0]
        # A buffer, so that checkpoints keep it.
        self.hard: Tensor = nn.Buffer(torch.randint(len(self.numbered), (HARD_KEPT,)))

    def losses(self, network: Forward, rng: Random) -> dict[str, Tensor]:
        examples = [self._example(rng) for _ in range(BATCH)]

        def target(name: str) -> Tensor:
            values = np.array([getattr(example, name) for example in examples], np.float32)
            return torch.from_numpy(values).reshape(BATCH, -1)

        def miss(answer: Tensor, name: str) -> Tensor:
            each = functional.smooth_l1_loss(answer, target(name), reduction="none", beta=0.05)
            return (each * target(f"{name}_weight")).mean()

        pixels = to_pixels([vary_camera(rng, example.image) for example in examples])
        answers = network(vary_exposure(rng, pixels), target("bearings"))
        shapes, numerals, spots, turns, pose, steepness = answers
        truth, drawn = target("numerals"), target("drawn")[:, 0].long()
        chance = (numerals.detach().softmax(dim=1) * truth).sum(dim=1)
        hard = drawn[(drawn >= 0) & (truth.amax(dim=1) == 1) & (chance < HARD_CHANCE)]
        self.hard.copy_(torch.cat([hard, self.hard])[:HARD_KEPT])
        return {
            "numeral": 1.5 * functional.cross_entropy(numerals, truth),
            "shape": functional.cross_entropy(shapes, target("shapes")),
            "spot": 0.6 * functional.cross_entropy(spots, target("spots")),
            "turn": 0.35 * functional.cross_entropy(turns, target("turns")),
            "pose": 4 * miss(pose, "pose"),
            "steepness": 2 * miss(steepness, "steepness"),
        }

    def _example(self, rng: Random) -> Example:
        real = happens(rng, REAL_SHARE)
        if happens(rng, WHOLE_SHARE):
            if self.real_d6s and happens(rng, REAL_D6_SHARE):
                return _whole(rng, *pick(rng, self.real_d6s))
            return _whole(rng, *pick(rng, self.real if real and self.real else self.rendered))
        if real and self.real_numbered:
            return _close(rng, *pick(rng, self.real_numbered))
        if happens(rng, HARD_SHARE):
            # A run may resume with fewer scenes than its checkpoint was made with.
            hard = int(self.hard[int(rng.integers(HARD_KEPT))]) % len(self.numbered)
            return _close(rng, *self.numbered[hard])
        drawn = int(rng.integers(len(self.numbered)))
        example = _close(rng, *self.numbered[drawn])
        # A d4 has no turn, and would take up all the room for hard cases.
        return replace(example, drawn=drawn) if example.turns.any() else example


def _whole(rng: Random, scene: Scene, label: Any) -> Example:
    place, lean = place_of(label), complex(*label["lean"])
    shown = _jitter(rng, place, 0.11 if happens(rng, 0.35) else 0.045, rng.uniform(0, 360))
    image = _coarser(rng, crop(scene.image, shown), 0.12, least=0.55)
    example = Example(image, bearings(shown, _outward(rng, lean)), _one_of(label["shape"], SHAPES))
    if label["shape"] == D6 or not label["exact"]:
        return example
    spot = spot_of(complex(*label["top"][:2]), shown)
    return replace(
        example,
        spots=_spread(SPOTS, spot, SPOT_SPREAD),
        pose=encode_pose(place, shown)[:3],
        pose_weight=(1, 1, 1),
        steepness=abs(lean),
        steepness_weight=1,
    )


def _close(rng: Random, scene: Scene, label: Any) -> Example:
    """A first look is at any turn. The later ones are about upright, or upside down."""
    x, y, angle = label["top"].tolist()
    # The first look may have taken it for another shape.
    shape = pick(rng, SHAPES) if happens(rng, 0.12) else SHAPES[label["shape"]]
    top, known = Square(x, y, close_side(place_of(label), shape)), not math.isnan(angle)
    first = not known or happens(rng, 0.45)
    turn = rng.uniform(0, 360) if first else angle + rng.normal(0, 9) + 180 * happens(rng, 0.25)
    shown = _jitter(rng, top, 0.11 if first else 0.05, turn)
    numerals = np.full(len(NUMERALS), 0.0001 if label["exact"] else 0.001)
    numerals[label["numeral"]] = 1
    example = Example(
        _coarser(rng, crop(scene.image, shown), 0.17, least=0.35),
        CLOSE,
        _one_of(label["shape"], SHAPES) * 0.5,
        numerals * (1 if label["visible"] > 0.9 else 0.3),
    )
    if happens(rng, MIRRORED_SHARE):
        return replace(example, image=example.image[:, ::-1], numerals=example.numerals / 2)
    if known:
        example.turns = _spread(TURNS, cmath.rect(1, math.radians(angle - turn)), TURN_SPREAD)
    exact = float(label["exact"])
    return replace(example, pose=encode_pose(top, shown)[:3], pose_weight=(exact, exact, 0))


def _jitter(rng: Random, place: Square, sides: float, angle: float) -> Square:
    right, down = np.clip(rng.normal(0, sides, 2), -0.28, 0.28) * place.side
    side = place.side * math.exp(rng.normal(0, 0.06 + sides / 2))
    return Square(place.x + right, place.y + down, side, angle)


def _coarser(rng: Random, image: Image, chance: float, least: float) -> Image:
    """As a smaller die would look."""
    if not happens(rng, chance):
        return image
    scale = log_uniform(rng, least, 0.85)
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.resize(small, image.shape[:2]), np.uint8)


def _outward(rng: Random, lean: complex) -> complex:
    """Where in a larger picture the die might lie. Under a camera overhead, it leans outward."""
    wide, askew = rng.uniform(0.15, 0.65), complex(*rng.normal(0, 0.09, 2))
    outward = (lean - askew) / wide
    if lean and abs(outward) < 0.9 and happens(rng, 0.6):
        return outward
    return complex(*rng.normal(0, pick(rng, [0.05, 0.3]), 2))


def _one_of(index: int, classes: tuple[Any, ...]) -> NDArray[Any]:
    return np.asarray(np.arange(len(classes)) == index, float)


def _spread(values: NDArray[Any], truth: complex, width: float) -> NDArray[Any]:
    squares = abs(values - truth) ** 2
    shares = np.exp((squares.min() - squares) / (2 * width**2))
    return np.asarray(shares / shares.sum())
