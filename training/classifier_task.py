"""What the classifier is shown, and how its answers are marked."""

import cmath
import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rules.dice import Square
from training.augment import to_pixels, vary_exposure, wear
from training.labels import NOT_A_DIE, Scene, place_of
from training.render.chance import Random, happens, log_uniform, pick
from training.shards import Scenes
from vision.classes import COLORS, FACES
from vision.classifier import EMBEDDING_SIZE
from vision.crops import crop
from vision.poses import encode_pose
from vision.seen import Image

BATCH = 128
REAL_SHARE = 0.12
NOT_A_DIE_SHARE = 0.24
# Cocked dice are rare in the renders; left so, every lean would be read as too small.
EXTRA_COCKED_SHARE = 0.06
# A face that was given less than this chance is soon shown again, turned another way.
HARD_FACE_CHANCE = 0.7
HARD_SHARE = 0.16
HARD_KEPT = 4096
# More than there are drawings of pips, numerals and emblems.
DESIGN_SLOTS = 12_000
DESIGNS_COMPARED = 512
COCKED_FROM_DEGREES = 15


@dataclass
class Example:
    """A crop and its targets. All-zero shares and zero weights mean "not known"."""

    image: Image
    die: float = 0
    faces: Any = field(default_factory=lambda: np.zeros(len(FACES)))
    colors: Any = field(default_factory=lambda: np.zeros(len(COLORS)))
    design: int = -1
    cocked: float = 0
    pose: tuple[float, ...] = (0,) * 5
    lean: tuple[float, float] = (0, 0)
    exact: float = 0
    drawn: int = -1
    """Its index among the rendered dice, if it was drawn from them at random."""


class ClassifierTask(nn.Module):
    def __init__(self, scenes: Scenes) -> None:
        super().__init__()
        self.scenes = scenes
        self.rendered = _dice_in(scenes.close)
        self.cocked = [die for die in self.rendered if die[1]["tilt"] > COCKED_FROM_DEGREES]
        self.real = _dice_in(scenes.real)
        # Telling the drawings apart keeps the embedding rich enough to teach new ones with.
        self.designs = nn.Parameter(torch.randn(DESIGN_SLOTS, EMBEDDING_SIZE) * 0.02)
        # A buffer, so that checkpoints keep it.
        self.hard: Tensor = nn.Buffer(torch.randint(len(self.rendered), (HARD_KEPT,)))

    def losses(self, network: nn.Module, rng: Random) -> dict[str, Tensor]:
        examples = [self._example(rng) for _ in range(BATCH)]
        pixels = vary_exposure(rng, to_pixels([example.image for example in examples]))
        faces, colors, die, cocked, pose, lean, embedding = network(pixels)

        def target(name: str) -> Tensor:
            values = np.array([getattr(example, name) for example in examples], np.float32)
            return torch.from_numpy(values).reshape(BATCH, -1)

        def miss(answer: Tensor, name: str) -> Tensor:
            return functional.smooth_l1_loss(answer, target(name), reduction="none", beta=0.05)

        truth, drawn = target("faces"), target("drawn")[:, 0].long()
        chance = (faces.detach().softmax(dim=1) * truth).sum(dim=1)
        hard = drawn[(drawn >= 0) & (truth.amax(dim=1) == 1) & (chance < HARD_FACE_CHANCE)]
        self.hard.copy_(torch.cat([hard, self.hard])[:HARD_KEPT])

        exact, yes_or_no = target("exact"), functional.binary_cross_entropy_with_logits
        return {
            "face": functional.cross_entropy(faces, truth),
            "color": 0.4 * functional.cross_entropy(colors, target("colors")),
            "die": yes_or_no(die, target("die")),
            "cocked": 0.4 * yes_or_no(cocked, target("cocked"), target("die")),
            "pose": (miss(pose, "pose") * exact * torch.tensor([6, 6, 4, 0.7, 0.7])).mean(),
            "lean": 3 * (miss(lean, "lean") * exact).mean(),
            "design": 0.03 * self._design_loss(embedding, target("design")[:, 0].long()),
        }

    def _design_loss(self, embedding: Tensor, designs: Tensor) -> Tensor:
        known = designs >= 0
        rivals = torch.cat([designs[known], torch.randint(DESIGN_SLOTS, (DESIGNS_COMPARED,))])
        compared, positions = torch.unique(rivals, return_inverse=True)
        likeness = (
            functional.normalize(embedding[known]) @ functional.normalize(self.designs[compared]).T
        )
        return functional.cross_entropy(likeness * 16, positions[: int(known.sum())])

    def _example(self, rng: Random) -> Example:
        if happens(rng, NOT_A_DIE_SHARE):
            return self._not_a_die(rng)
        if self.real and happens(rng, REAL_SHARE):
            example = _die(rng, *pick(rng, self.real))
            example.image = wear(rng, example.image, recolor=not example.colors.any())
            return example
        if self.cocked and happens(rng, EXTRA_COCKED_SHARE):
            return _die(rng, *pick(rng, self.cocked))
        if happens(rng, HARD_SHARE):
            return _die(rng, *self.rendered[int(self.hard[int(rng.integers(HARD_KEPT))])])
        drawn = int(rng.integers(len(self.rendered)))
        return replace(_die(rng, *self.rendered[drawn]), drawn=drawn)

    def _not_a_die(self, rng: Random) -> Example:
        scenes = self.scenes
        while True:
            if scenes.false_alarms and happens(rng, 0.6):
                scene, place = pick(rng, scenes.false_alarms)
                return Example(crop(scene.image, _jitter(rng, place)))
            scene = pick(
                rng, pick(rng, [scenes.close] * 3 + [scenes.wide, scenes.real or scenes.wide])
            )
            is_die = scene.labels["face"] != NOT_A_DIE
            dice = [place_of(label) for label in scene.labels[is_die]]
            place = _tempting_place(rng, scene, dice, scene.labels[~is_die])
            if not any(could_be_taken_for(place, die) for die in dice):
                return Example(crop(scene.image, place))


def could_be_taken_for(place: Square, die: Square) -> bool:
    return place.distance_to(die) < 0.6 * die.side and 0.45 < place.side / die.side < 2.2


def _dice_in(scenes: list[Scene]) -> list[tuple[Scene, Any]]:
    return [(scene, label) for scene in scenes for label in scene.labels if label["face"] >= 0]


def _jitter(rng: Random, place: Square) -> Square:
    """Usually as near as a second look gets, and sometimes as far off as the detector is."""
    rough = happens(rng, 0.4)
    right, down, growth = np.clip(rng.normal(0, 0.12 if rough else 0.04, 3), -0.3, 0.3).tolist()
    turn = rng.uniform(0, 90) if rough and happens(rng, 0.5) else rng.normal(0, 6)
    return Square(
        place.x + right * place.side,
        place.y + down * place.side,
        place.side * math.exp(growth * 1.4),
        place.angle + turn + 90 * int(rng.integers(4)),
    )


def _die(rng: Random, scene: Scene, label: Any) -> Example:
    place = place_of(label)
    shown = _jitter(rng, place)
    visible, cocked = float(label["visible"]), label["tilt"] > COCKED_FROM_DEGREES
    # A face that is partly hidden, or steeply tilted, counts for less: it may be past reading.
    weight = (1 if visible > 0.95 else 0.3 if visible > 0.6 else 0) * (0.3 if cocked else 1)
    faces = np.full(len(FACES), 0.0005 if label["exact"] else 0.003)
    faces[label["face"]] = 1
    lean = complex(*label["lean"]) * cmath.rect(1, -math.radians(shown.angle))
    return Example(
        crop(scene.image, shown),
        die=float(visible > 0.4),
        faces=faces * weight,
        colors=label["colors"] * (visible > 0.6),
        design=int(label["design"]) if weight == 1 else -1,
        cocked=float(cocked),
        pose=encode_pose(place, shown),
        lean=(lean.real, lean.imag),
        exact=float(label["exact"] and visible > 0.6),
    )


def _tempting_place(rng: Random, scene: Scene, dice: list[Square], decoys: Any) -> Square:
    if len(decoys) and happens(rng, 0.6):
        return _jitter(rng, place_of(pick(rng, decoys)))
    if dice and happens(rng, 0.6):
        die = _jitter(rng, pick(rng, dice))
        if happens(rng, 0.3):  # One pip of a die, or a cluster of dice.
            return replace(die, side=die.side * pick(rng, [0.25, 0.35, 2.6]))
        # A side face, a shadow, or the gap between two dice.
        away = cmath.rect(die.side * rng.uniform(0.6, 1), rng.uniform(0, math.tau))
        return Square(
            die.x + away.real, die.y + away.imag, die.side * rng.uniform(0.45, 1), die.angle
        )
    x, y = rng.uniform(0, scene.image.shape[1::-1])
    return Square(x, y, log_uniform(rng, 14, 50), rng.uniform(0, 360))
