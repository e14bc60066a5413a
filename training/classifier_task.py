"""What the classifier is shown, and how its answers are marked."""

import cmath
import math
from dataclasses import dataclass, field, replace
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rules.dice import CHARM, OTHER, Square
from training.augment import cover, glowing, in_cup, off_red, to_pixels, vary_exposure, wear
from training.labels import AGREED_COLOR, NOT_A_DIE, Scene, place_of
from training.networks import Forward
from training.render.chance import Random, happens, log_uniform, pick
from training.shards import Scenes
from vision.classes import COLORS, D6, FACES, SHAPES
from vision.crops import FACE_PX, crop
from vision.poses import encode_pose, up_in
from vision.seen import Image

BATCH = 128
REAL_SHARE = 0.17
NOT_A_DIE_SHARE = 0.24
# Of those: a cup with a die in it, which passes for a die with an emblem.
WHOLE_CUP_SHARE = 0.05
OTHER_SHAPES_SHARE = 0.19
# Of those.
REAL_SHAPES_SHARE = 0.12
# Some cameras mirror their picture. Fewer than half do, so a 2 that is past telling is no 5.
MIRRORED_SHARE = 0.22
# Cocked dice are rare in the renders; left so, every lean would be read as too small.
EXTRA_COCKED_SHARE = 0.06
# There are thousands of emblems to learn, and only six numbers.
EXTRA_EMBLEM_SHARE = 0.14
# Seen from a chair, a numeral is squeezed to three fifths of its height.
EXTRA_STEEP_SHARE = 0.08
STEEP_LEAN = 0.62
# A die whose face was given less than this chance is soon shown again, turned another way. Not so
# for its color, which is mostly wrong because the light has made it unknowable.
HARD_FACE_CHANCE = 0.8
HARD_SHARE = 0.18
HARD_KEPT = 8192
# So is a false alarm that got more than this logit of being a die.
HARD_ALARM_LOGIT = -2
HARD_ALARM_SHARE = 0.25
COCKED_FROM_DEGREES = 15
POSE_WEIGHTS = (6, 6, 4, 0.7, 0.7)
# With less of it showing, a face may have lost a row of pips.
HIDDEN_BELOW = 0.8
# Dice shown in a cup, in a picture that ends just beyond them, and by a camera that has no color.
CUP_SHARE = 0.03
TIGHT_SHARE = 0.04
GRAY_SHARE = 0.02
# Red dice shown in one of the colors that border on red.
OFF_RED_SHARE = 0.2
GLOWING_SHARE = 0.2
# Dice with a wall painted over or beside them. The renderer's walls are too few to learn from.
COVERED_SHARE = 0.09


@dataclass
class Example:
    """A crop and its targets. All-zero shares and zero weights mean "not known"."""

    image: Image
    up: tuple[float, float]
    die: float = 0
    shapes: Any = field(default_factory=lambda: np.zeros(len(SHAPES)))
    faces: Any = field(default_factory=lambda: np.zeros(len(FACES)))
    colors: Any = field(default_factory=lambda: np.zeros(len(COLORS)))
    cocked: float = 0
    hidden: float = 0
    hidden_weight: float = 0
    pose: tuple[float, ...] = (0,) * 5
    pose_weight: tuple[float, ...] = (0,) * 5
    lean: tuple[float, float] = (0, 0)
    exact: float = 0
    drawn: int = -1
    """Its index among the rendered dice, if it was drawn from them at random."""
    alarm: int = -1
    """Likewise among the false alarms."""

    def mirrored(self) -> "Example":
        right, down, size, cos, sin = self.pose
        return replace(
            self,
            image=self.image[:, ::-1],
            up=(-self.up[0], self.up[1]),
            pose=(-right, down, size, cos, -sin),
            lean=(-self.lean[0], self.lean[1]),
        )


class ClassifierTask(nn.Module):
    def __init__(self, scenes: Scenes) -> None:
        super().__init__()
        self.scenes = scenes
        self.rendered = _dice_in(scenes.close)
        self.cocked = [die for die in self.rendered if die[1]["tilt"] > COCKED_FROM_DEGREES]
        self.emblems = [die for die in self.rendered if FACES[die[1]["face"]] == CHARM]
        self.steep = [die for die in self.rendered if die[1]["lean"][1] < -STEEP_LEAN]
        self.real = _dice_in(scenes.real)
        self.others, self.real_others = map(_other_shapes_in, (scenes.close, scenes.real))
        # Buffers, so that checkpoints keep them.
        self.hard: Tensor = nn.Buffer(torch.randint(len(self.rendered), (HARD_KEPT,)))
        alarms = max(1, len(scenes.false_alarms))
        self.hard_alarms: Tensor = nn.Buffer(torch.randint(alarms, (HARD_KEPT,)))

    def losses(self, network: Forward, rng: Random) -> dict[str, Tensor]:
        examples = [self._example(rng) for _ in range(BATCH)]
        examples = [it.mirrored() if happens(rng, MIRRORED_SHARE) else it for it in examples]

        def target(name: str) -> Tensor:
            values = np.array([getattr(example, name) for example in examples], np.float32)
            return torch.from_numpy(values).reshape(BATCH, -1)

        def miss(answer: Tensor, name: str) -> Tensor:
            return functional.smooth_l1_loss(answer, target(name), reduction="none", beta=0.05)

        pixels = vary_exposure(rng, to_pixels([example.image for example in examples]))
        faces, colors, die, cocked, pose, lean, hidden, shapes = network(pixels, target("up"))
        truth, drawn = target("faces"), target("drawn")[:, 0].long()
        chance = (faces.detach().softmax(dim=1) * truth).sum(dim=1)
        hard = drawn[(drawn >= 0) & (truth.amax(dim=1) == 1) & (chance < HARD_FACE_CHANCE)]
        self.hard.copy_(torch.cat([hard, self.hard])[:HARD_KEPT])
        alarm = target("alarm")[:, 0].long()
        believed = alarm[(alarm >= 0) & (die.detach()[:, 0] > HARD_ALARM_LOGIT)]
        self.hard_alarms.copy_(torch.cat([believed, self.hard_alarms])[:HARD_KEPT])

        exact, yes_or_no = target("exact"), functional.binary_cross_entropy_with_logits
        return {
            "face": functional.cross_entropy(faces, truth),
            "shape": 0.5 * functional.cross_entropy(shapes, target("shapes")),
            "color": 0.6 * functional.cross_entropy(colors, target("colors")),
            "die": yes_or_no(die, target("die")),
            "cocked": 0.4 * yes_or_no(cocked, target("cocked"), target("shapes")[:, [D6]]),
            "hidden": 0.7 * yes_or_no(hidden, target("hidden"), target("hidden_weight")),
            "pose": (miss(pose, "pose") * target("pose_weight")).mean(),
            "lean": 3 * (miss(lean, "lean") * exact).mean(),
        }

    def _example(self, rng: Random) -> Example:
        if happens(rng, NOT_A_DIE_SHARE):
            return self._not_a_die(rng)
        if self.real_others and happens(rng, OTHER_SHAPES_SHARE * REAL_SHAPES_SHARE):
            example = _other_shape(rng, *pick(rng, self.real_others))
            return replace(example, image=wear(rng, example.image, recolor=True))
        if self.others and happens(rng, OTHER_SHAPES_SHARE * (1 - REAL_SHAPES_SHARE)):
            return _other_shape(rng, *pick(rng, self.others))
        if happens(rng, COVERED_SHARE):
            scene, label = pick(rng, pick(rng, [self.rendered] * 5 + [self.real or self.rendered]))
            if label["visible"] == 1:
                return _covered_die(rng, scene, label, self._not_a_die(rng).image)
        if self.real and happens(rng, REAL_SHARE):
            example = _die(rng, *pick(rng, self.real))
            example.image = wear(rng, example.image, recolor=not example.colors.any())
            return example
        if self.cocked and happens(rng, EXTRA_COCKED_SHARE):
            return _die(rng, *pick(rng, self.cocked))
        if self.steep and happens(rng, EXTRA_STEEP_SHARE):
            return _die(rng, *pick(rng, self.steep))
        if self.emblems and happens(rng, EXTRA_EMBLEM_SHARE):
            return _die(rng, *pick(rng, self.emblems))
        if happens(rng, HARD_SHARE):
            return _die(rng, *self.rendered[_pick_hard(rng, self.hard, len(self.rendered))])
        drawn = int(rng.integers(len(self.rendered)))
        return replace(_die(rng, *self.rendered[drawn]), drawn=drawn)

    def _not_a_die(self, rng: Random) -> Example:
        scenes = self.scenes
        if happens(rng, WHOLE_CUP_SHARE):
            scene, label = pick(rng, pick(rng, [self.rendered, self.real or self.rendered]))
            die = place_of(label)
            cup = _jitter(rng, replace(die, side=die.side * rng.uniform(2.1, 3.2)))
            return Example(_framed(rng, in_cup(rng, scene.image, die), cup, cup), up_in(cup))
        while True:
            if scenes.false_alarms and happens(rng, 0.6):
                again = happens(rng, HARD_ALARM_SHARE)
                hard = _pick_hard(rng, self.hard_alarms, len(scenes.false_alarms))
                alarm = hard if again else int(rng.integers(len(scenes.false_alarms)))
                scene, place = scenes.false_alarms[alarm]
                place = _jitter(rng, place)
                return Example(crop(scene.image, place), up_in(place), alarm=-1 if again else alarm)
            scene = pick(
                rng, pick(rng, [scenes.close] * 3 + [scenes.wide, scenes.real or scenes.wide])
            )
            is_die = scene.labels["face"] != NOT_A_DIE
            dice = [place_of(label) for label in scene.labels[is_die]]
            place = _tempting_place(rng, scene, dice, scene.labels[~is_die])
            if not any(could_be_taken_for(place, die) for die in dice):
                return Example(crop(scene.image, place), up_in(place))


def could_be_taken_for(place: Square, die: Square) -> bool:
    return place.distance_to(die) < 0.6 * die.side and 0.45 < place.side / die.side < 2.2


def _pick_hard(rng: Random, indices: Tensor, count: int) -> int:
    """A run may resume with fewer scenes than its checkpoint was made with."""
    return int(indices[int(rng.integers(HARD_KEPT))]) % count


def _dice_in(scenes: list[Scene]) -> list[tuple[Scene, Any]]:
    return [(scene, label) for scene in scenes for label in scene.labels if label["face"] >= 0]


def _other_shapes_in(scenes: list[Scene]) -> list[tuple[Scene, Any]]:
    return [(scene, label) for scene in scenes for label in scene.labels if label["shape"] != D6]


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


def _covered_die(rng: Random, scene: Scene, label: Any, other: Image) -> Example:
    """What shows of a covered face passes for a smaller die, so it is often framed as one."""
    place, label = place_of(label), label.copy()
    share = rng.uniform(0.22, 0.5) if happens(rng, 0.7) else rng.uniform(-0.2, 0.04)
    turn = place.angle + 90 * rng.integers(4) + rng.normal(0, 5 if happens(rng, 0.65) else 45)
    outward, middle = cmath.rect(1, math.radians(turn)), complex(place.x, place.y)
    lost = max(0, share) * pick(rng, [0, 0.5, 1, 1])
    seen = middle - outward * place.side * lost / 2
    side = place.side * (1 - lost * rng.uniform(0.3, 0.9))
    shown = _jitter(rng, Square(seen.real, seen.imag, side, place.angle))
    label["visible"] = min(0.75, 1 - share) if share > 0.2 else 1
    example = _die(rng, scene, label, shown)
    to_crop = cmath.rect(1, -math.radians(shown.angle))
    edge = middle + outward * place.side * (0.5 - share) - complex(shown.x, shown.y)
    edge *= to_crop * FACE_PX / shown.side
    return replace(example, image=cover(rng, example.image, edge, outward * to_crop, other))


def _die(rng: Random, scene: Scene, label: Any, shown: Square | None = None) -> Example:
    place = place_of(label)
    shown = shown or _jitter(rng, place)
    visible, cocked = float(label["visible"]), label["tilt"] > COCKED_FROM_DEGREES
    # A face that is partly hidden, or steeply tilted, counts for less: it may be past reading.
    weight = (1 if visible > 0.95 else 0.3 if visible > 0.6 else 0) * (0.3 if cocked else 1)
    faces = np.full(len(FACES), 0.0005 if label["exact"] else 0.003)
    faces[label["face"]] = 1
    exact = float(label["exact"] and visible > 0.6)
    lean = complex(*label["lean"]) * cmath.rect(1, -math.radians(shown.angle))
    image, colors = _framed(rng, scene.image, place, shown), label["colors"] * (visible > 0.6)
    if colors[COLORS.index("red")] > AGREED_COLOR:
        if happens(rng, OFF_RED_SHARE):
            image, colors = off_red(rng, image), np.eye(len(COLORS))[COLORS.index(OTHER)]
        elif happens(rng, GLOWING_SHARE):
            image = glowing(rng, image)
    if happens(rng, GRAY_SHARE):
        image, colors = image[..., [1, 1, 1]], colors * 0
    return Example(
        image,
        up_in(shown),
        die=float(visible > 0.4),
        shapes=np.eye(len(SHAPES))[D6] * (visible > 0.4),
        faces=faces * weight,
        colors=colors,
        cocked=float(cocked),
        hidden=float(visible < HIDDEN_BELOW),
        hidden_weight=float(visible == 1 or 0.3 < visible < HIDDEN_BELOW),
        pose=encode_pose(place, shown),
        pose_weight=tuple(np.multiply(POSE_WEIGHTS, exact)),
        lean=(lean.real, lean.imag),
        exact=exact,
    )


def _other_shape(rng: Random, scene: Scene, label: Any) -> Example:
    place, visible = place_of(label), label["visible"]
    shown = _jitter(rng, replace(place, angle=rng.uniform(0, 360)))
    image, colors = _framed(rng, scene.image, place, shown), label["colors"] * (visible > 0.6)
    if happens(rng, 2 * GRAY_SHARE):
        image, colors = image[..., [1, 1, 1]], colors * 0
    return Example(
        image,
        up_in(shown),
        die=float(visible > 0.3),
        shapes=np.eye(len(SHAPES))[label["shape"]] * (visible > 0.3),
        colors=colors,
        pose=encode_pose(place, shown),
        # Its outline has no angle.
        pose_weight=tuple(np.multiply(POSE_WEIGHTS, (1, 1, 1, 0, 0)) * (visible > 0.6) / 2),
    )


def _framed(rng: Random, image: Image, die: Square, shown: Square) -> Image:
    if happens(rng, CUP_SHARE):
        image = in_cup(rng, image, die)
    if not happens(rng, TIGHT_SHARE):
        return crop(image, shown)
    reach = round(die.side * rng.uniform(1, 1.9))
    part = np.asarray(cv2.getRectSubPix(image, (reach, reach), (die.x, die.y)), np.uint8)
    middle = (reach - 1) / 2
    return crop(part, replace(shown, x=shown.x - die.x + middle, y=shown.y - die.y + middle))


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
