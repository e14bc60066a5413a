"""What the detector is shown, and how its answers are marked."""

from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.augment import in_cup, to_pixels, vary_exposure
from training.labels import NOT_A_DIE, Labels, Scene, join_labels, place_of
from training.networks import Forward
from training.render.chance import Random, happens, log_uniform, pick, pick_weighted
from training.shards import Scenes
from vision.classes import D6
from vision.detector import CELL_PX, LAST_MARGIN_PX, cell_anchor, resize
from vision.poses import encode_pose
from vision.seen import Floats

BATCH = 32
PATCH_PX = 128
CELLS = PATCH_PX // CELL_PX
# Top faces outside this range are left to a search at another scale.
SIDE_RANGE_PX = (6, 58)
# Of the tiles of a mosaic: those that one die nearly fills.
TIGHT_SHARE = 0.15
# Of those: the ones in a cup, whose floor passes for a larger die.
CUP_SHARE = 0.3
# And the tiles that a cup or a tray fills.
CONTAINER_SHARE = 0.04
_ROWS, _COLUMNS = np.indices((CELLS, CELLS), np.float32)


class DetectorTask(nn.Module):
    def __init__(self, scenes: Scenes) -> None:
        super().__init__()
        self.scenes = scenes
        self.containers = [
            (scene, label)
            for scene in scenes.wide
            for label in scene.labels
            if label["face"] == NOT_A_DIE and label["side"] > SIDE_RANGE_PX[1]
        ]

    def losses(self, network: Forward, rng: Random) -> dict[str, Tensor]:
        patches = [self._patch(rng) for _ in range(BATCH)]
        (cells,) = network(vary_exposure(rng, to_pixels([patch.image for patch in patches])))
        targets = torch.from_numpy(np.stack([_targets(patch.labels) for patch in patches]))
        centers, emptiness, pose_weight = targets[:, 0], targets[:, 1], targets[:, 2:7]
        logits, dice = cells[:, 0], centers.sum().clamp(min=1)
        chance = logits.sigmoid()
        # CenterNet's focal loss: the many easy empty cells count for next to nothing.
        missed = -functional.logsigmoid(logits) * (1 - chance) ** 2 * centers
        imagined = -functional.logsigmoid(-logits) * chance**2 * emptiness
        off = functional.smooth_l1_loss(cells[:, 1:], targets[:, 7:], reduction="none", beta=0.05)
        off = off * pose_weight * torch.tensor([2, 2, 2, 0.25, 0.25])[:, None, None]
        return {"center": (missed + imagined).sum() / dice, "pose": off.sum() / dice}

    def _patch(self, rng: Random) -> Scene:
        scenes = self.scenes
        weights = {"mosaic": 38, "close": 16, "wide": 30, "real": 20 if scenes.real else 0}
        kind = pick_weighted(rng, weights)
        if kind == "mosaic":
            patch = self._mosaic(rng)
        elif kind == "real":
            patch = _cut(rng, pick(rng, scenes.real), PATCH_PX, log_uniform(rng, 8, 30))
        else:
            scene = pick(rng, scenes.close if kind == "close" else scenes.wide)
            if kind == "close" and len(scene.labels) and happens(rng, CUP_SHARE / 2):
                scene = Scene(in_cup(rng, scene.image, place_of(scene.labels[0])), _first_of(scene))
            patch = _cut(rng, scene, PATCH_PX, _usual_side(scene) * rng.uniform(0.7, 1.2))
        image, labels = patch.image, patch.labels
        if happens(rng, 0.5):  # Never turned, since a view from a chair is upright.
            image, labels["x"] = image[:, ::-1], PATCH_PX - 1 - labels["x"]
            labels["angle"] *= -1
        return Scene(image[..., rng.permutation(3)] if happens(rng, 0.3) else image, labels)

    def _mosaic(self, rng: Random) -> Scene:
        half = PATCH_PX // 2
        image, labels = np.empty((PATCH_PX, PATCH_PX, 3), np.uint8), []
        for left, top in ((0, 0), (half, 0), (0, half), (half, half)):
            scene = pick(rng, self.scenes.close)
            if happens(rng, TIGHT_SHARE) and len(scene.labels):
                tile = _tight(rng, scene, scene.labels[rng.integers(len(scene.labels))], half)
            elif happens(rng, CONTAINER_SHARE) and self.containers:
                tile = _tight(rng, *pick(rng, self.containers), half)
            else:
                tile = _cut(rng, scene, half, log_uniform(rng, 6, 16))
            image[top : top + half, left : left + half] = tile.image
            tile.labels["x"] += left
            tile.labels["y"] += top
            labels.append(tile.labels)
        return Scene(image, join_labels(labels))


def _first_of(scene: Scene) -> Labels:
    """The other dice may be hidden."""
    labels = scene.labels.copy()
    labels["visible"][1:] = 0.5
    return labels


def _usual_side(scene: Scene) -> float:
    dice = scene.labels[scene.labels["face"] != NOT_A_DIE]
    return float(dice["side"].mean()) if len(dice) else 20.0


def _cut(rng: Random, scene: Scene, size: int, side_px: float) -> Scene:
    """A square of the scene, scaled so that its dice are about `side_px` wide."""
    height, width = scene.image.shape[:2]
    span = min(round(size * _usual_side(scene) / side_px), height, width)
    left, top = int(rng.integers(width - span + 1)), int(rng.integers(height - span + 1))
    image = resize(scene.image[top : top + span, left : left + span], (size, size))
    if happens(rng, 0.15):
        image = np.asarray(cv2.GaussianBlur(image, (3, 3), 0.6))
    labels, scale = scene.labels[scene.labels["face"] != NOT_A_DIE], size / span
    labels["side"] *= scale
    for axis, start in (("x", left), ("y", top)):
        labels[axis] = (labels[axis] - start + 0.5) * scale - 0.5
        inside = np.minimum(labels[axis], size - labels[axis]) / labels["side"]
        labels["visible"] = np.minimum(labels["visible"], inside + 0.5)
    return Scene(image, labels[labels["visible"] > 0.1])


def _tight(rng: Random, scene: Scene, label: Any, size: int) -> Scene:
    """A picture that one thing nearly fills, with its edge repeated as the detector has it."""
    die = place_of(label)
    span = round(die.side * rng.uniform(1.1, 2.4))
    x, y = rng.uniform(-0.4, 0.4, 2) * max(0, span - die.side * 1.3) + (die.x, die.y)
    inner = size - 2 * LAST_MARGIN_PX
    whole = in_cup(rng, scene.image, die) if happens(rng, CUP_SHARE) else scene.image
    around = np.asarray(cv2.getRectSubPix(whole, (span, span), (x, y)), np.uint8)
    image = resize(around, (inner, inner))
    labels, scale = scene.labels[scene.labels["face"] != NOT_A_DIE], inner / span
    labels["side"] *= scale
    for axis, middle in (("x", x), ("y", y)):
        offset = (labels[axis] - middle) * scale
        labels[axis] = offset + (size - 1) / 2
        inside = (inner / 2 - abs(offset)) / labels["side"]
        labels["visible"] = np.minimum(labels["visible"], inside + 0.5)
    margins = ((LAST_MARGIN_PX,) * 2,) * 2 + ((0, 0),)
    return Scene(np.pad(image, margins, "edge"), labels[labels["visible"] > 0.1])


def _targets(labels: Labels) -> Floats:
    """For each cell: is it a center, how surely is it empty, its pose's weights, and that pose."""
    targets = np.zeros((12, CELLS, CELLS), np.float32)
    centers, emptiness, pose_weight = targets[0], targets[1], targets[2:7]
    emptiness[:] = 1
    for label in labels:
        place = place_of(label)
        x, y = (place.x + 0.5) / CELL_PX - 0.5, (place.y + 0.5) / CELL_PX - 0.5
        squared = (_COLUMNS - x) ** 2 + (_ROWS - y) ** 2
        if label["visible"] < 0.6 or not SIDE_RANGE_PX[0] < place.side < SIDE_RANGE_PX[1]:
            reach = 0.15 if place.side > SIDE_RANGE_PX[1] else 0.5
            emptiness[squared < (place.side * reach / CELL_PX + 0.5) ** 2] = 0
            continue
        nearness = np.exp(-squared / (2 * (0.45 + place.side / CELL_PX / 8) ** 2))
        np.minimum(emptiness, (1 - nearness) ** 4, out=emptiness)
        column, row = min(max(round(x), 0), CELLS - 1), min(max(round(y), 0), CELLS - 1)
        centers[row, column], emptiness[row, column] = 1, 0
        # The peak may fall on a neighboring cell, so those learn the pose too.
        for row, column in np.argwhere(squared < 1.1).tolist():
            pose_weight[:, row, column] = 0.3 * min(1, 16 / place.side)
            pose_weight[3:, row, column] *= label["shape"] == D6  # Other outlines have no angle.
            targets[7:, row, column] = encode_pose(place, cell_anchor(column, row))
    return targets
