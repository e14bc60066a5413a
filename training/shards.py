"""Rendered scenes, cached on disk in shards so that rendering can stop and resume."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from rules.dice import Square
from training.labels import Scene, join_labels
from training.render.chance import Random, happens, log_uniform, pick, pick_weighted
from training.render.glyphs import Glyphs
from training.render.scene import Recipe, render
from training.render.view import aim_camera, chair_camera
from vision.seen import Image

SCENES_PER_SHARD = 250
OVERHEAD_SHARE = 0.18
CHAIR_SHARE = 0.2
OTHER_SHAPES_SHARE = 0.33
GLOSSY_WALL_SHARE = 0.06


@dataclass
class Scenes:
    """All that the networks learn from."""

    close: list[Scene]
    wide: list[Scene]
    portraits: list[Scene] = field(default_factory=list)
    real: list[Scene] = field(default_factory=list)
    unseen: list[Scene] = field(default_factory=list)
    """Kept from the networks, so that the scores learn how far to trust them."""
    false_alarms: list[tuple[Scene, Square]] = field(default_factory=list)
    """Places with no die that the detector is drawn to."""


def close_up(rng: Random) -> Recipe:
    """Dice big enough to read. The detector sees them too, shrunk."""
    size = (176, 176)
    if happens(rng, 0.025):
        return Recipe(size, rng.uniform(24, 34), dice=0, block=int(rng.integers(6, 21)))
    side_px = rng.uniform(24, 48)
    count = 6 if side_px < 36 else 5
    others = int(rng.integers(2, count + 1)) if happens(rng, OTHER_SHAPES_SHARE) else 0
    recipe = Recipe(
        size,
        side_px,
        dice=count - others,
        other_dice=others,
        distractions=pick(rng, [0, 0, 1, 2]),
        cocked_chance=0.07,
        hand_chance=0.05,
        cover_chance=0.17,
        dark_dice=happens(rng, 0.12),
    )
    if happens(rng, CHAIR_SHARE):
        recipe = replace(recipe, cocked_chance=0, camera=chair_camera(rng, size, side_px))
    elif happens(rng, OVERHEAD_SHARE):
        # Under a camera mounted over the tray, no side of a die shows that it is a cube.
        distance, tilt = log_uniform(rng, 15, 60), rng.uniform(0, 4)
        camera = aim_camera(size, side_px, distance, tilt, *rng.uniform(0, 360, 2))
        good_light, flash = happens(rng, 0.4), happens(rng, 0.3)
        return replace(recipe, cover_chance=0, good_light=good_light, flash=flash, camera=camera)
    if happens(rng, GLOSSY_WALL_SHARE):
        return replace(recipe, dice=3, other_dice=0, cover_chance=0, glossy_wall=True)
    return recipe


def wide_shot(rng: Random) -> Recipe:
    """What close-ups lack: open floor, clutter, and dice so big that a pip could pass for one."""
    size = (160, 160)
    if happens(rng, 0.2):
        other = int(happens(rng, 0.4))
        side_px = log_uniform(rng, 50, 120 if other else 150)
        return Recipe(size, side_px, 1 - other, other_dice=other, hand_chance=0.1)
    if happens(rng, 0.16):
        width = rng.uniform(0.45, 1.15)
        side_px = max(9, 160 * width * log_uniform(rng, 0.1, 0.46))
        return Recipe(size, side_px, pick(rng, [0, 1, 1, 1, 2, 4]), container=width)
    if happens(rng, 0.1):
        return Recipe(size, log_uniform(rng, 9, 24), dice=0, block=int(rng.integers(9, 41)))
    if happens(rng, 0.3):
        return Recipe(size, log_uniform(rng, 14, 44), dice=0, backdrop_chance=1)
    if happens(rng, 0.45):  # Coins, logos and toys, near enough to show what they are.
        return Recipe(size, rng.uniform(22, 44), dice=0, distractions=5, hand_chance=0.1)
    dice, others = pick(rng, [0, 0, 1, 2, 4, 10]), pick(rng, [0, 0, 1, 4])
    distractions = int(rng.integers(9))
    side_px = log_uniform(rng, 9, 24)
    return Recipe(size, side_px, dice, distractions, other_dice=others, hand_chance=0.25)


def portrait(rng: Random) -> Recipe:
    """One die of another shape, large enough to read. A few are d6s, to tell them apart."""
    size, side_px = (128, 128), rng.uniform(48, 72)
    bearing, roll = rng.uniform(0, 360, 2)
    if happens(rng, 0.17):  # From a chair.
        tilt, roll = rng.uniform(16, 48), bearing + rng.normal(0, 12)
    else:
        tilt = rng.uniform(12, 32) if happens(rng, 0.12) else min(rng.rayleigh(8), 26)
    others = pick_weighted(rng, {0: 7, 1: 73, 2: 15, 3: 5})
    return Recipe(
        size,
        side_px,
        dice=int(not others or happens(rng, 0.07)),
        other_dice=others,
        distractions=int(happens(rng, 0.05)),
        dark_dice=happens(rng, 0.08),
        good_light=happens(rng, 0.2),
        camera=aim_camera(size, side_px, log_uniform(rng, 6, 40), tilt, bearing, roll),
        portrait=True,
    )


RECIPES: dict[str, Callable[[Random], Recipe]] = {
    "close": close_up,
    "wide": wide_shot,
    "portrait": portrait,
}


def render_shard(
    folder: Path,
    kind: str,
    number: int,
    glyphs: Glyphs,
    backdrops: Sequence[Image],
    scenes: int = SCENES_PER_SHARD,
) -> None:
    """Render one shard unless it is there. Its kind and number are its seed."""
    labels_path = folder / f"{kind}-{number:05}.npz"
    if labels_path.exists():
        return
    rng = np.random.default_rng([list(RECIPES).index(kind), number])
    rendered = [render(rng, RECIPES[kind](rng), glyphs, backdrops) for _ in range(scenes)]
    folder.mkdir(parents=True, exist_ok=True)
    np.save(labels_path.with_suffix(".npy"), [scene.image for scene in rendered])
    # The labels come last and at once, so that they mark a whole shard.
    partial = folder / f"partial-{os.getpid()}.npz"
    labels = [scene.labels for scene in rendered]
    np.savez(partial, labels=join_labels(labels), ends=np.cumsum([len(some) for some in labels]))
    partial.replace(labels_path)


def load_shards(folder: Path, kind: str) -> list[Scene]:
    """Every finished shard of a kind."""
    scenes: list[Scene] = []
    for path in sorted(folder.glob(f"{kind}-*.npz")):
        images = np.load(path.with_suffix(".npy"))
        with np.load(path) as stored:
            scenes += map(Scene, images, np.split(stored["labels"], stored["ends"][:-1]))
    return scenes
