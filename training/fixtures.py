"""Draws the labelled images that the tests read."""

import itertools
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from rules.dice import BLANK
from training.labels import AGREED_COLOR, NOT_A_DIE, Scene, face_of, place_of
from training.render.chance import log_uniform, pick
from training.render.glyphs import Glyphs, load_glyphs
from training.render.scene import Recipe, render
from training.render.view import random_camera
from training.trials import FRAME, STEEPEST_DEGREES, TRIAL_SEEDS, trial_scenes
from vision.classes import COLORS, FACES, SHAPES

IMAGES = 36
FIXTURE_SEEDS = 2 * TRIAL_SEEDS
# Further folders, each with the first few frames of a trial.
TRIAL_FOLDERS = {
    "shapes": "other shapes",
    "chair": "55° from a chair",
    "containers": "in a cup or a tray",
    "walls": "beside a glossy wall",
    "flash": "with a flash or a ring light",
}
TRIAL_IMAGES = 4


def write_fixtures(root: Path, cache: Path) -> None:
    glyphs = load_glyphs(cache, held_out=True)
    _write(root / "images", (_ordinary(number, glyphs) for number in range(IMAGES)))
    for folder, trial in TRIAL_FOLDERS.items():
        scenes = filter(_is_fair, trial_scenes(trial, glyphs))
        _write(root / "trials" / folder, itertools.islice(scenes, TRIAL_IMAGES))


def _ordinary(number: int, glyphs: Glyphs) -> Scene:
    rng = np.random.default_rng([FIXTURE_SEEDS, number])
    count = 0 if number % 12 == 11 else pick(rng, [1, 2, 3, 3, 5, 5, 8, 14])
    while True:
        side_px = log_uniform(rng, 38, 72)
        camera = random_camera(rng, FRAME, side_px, STEEPEST_DEGREES)
        recipe = Recipe(FRAME, side_px, count, int(rng.integers(3)), camera=camera)
        if _is_fair(scene := render(rng, recipe, glyphs)):
            return scene


def _is_fair(scene: Scene) -> bool:
    """A reader with no profile reports no blank die."""
    dice = scene.labels[scene.labels["face"] != NOT_A_DIE]
    return bool((dice["visible"] == 1).all() and FACES.index(BLANK) not in dice["face"])


def _write(folder: Path, scenes: Iterable[Scene]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    lines = []
    for number, scene in enumerate(scenes):
        name, dice = f"{number:03}.jpg", scene.labels[scene.labels["face"] != NOT_A_DIE]
        cv2.imwrite(str(folder / name), scene.image, [cv2.IMWRITE_JPEG_QUALITY, 85])
        labels = [_describe(die) for die in np.sort(dice, order="x")]
        lines.append(json.dumps({"image": name, "dice": labels}) + "\n")
    (folder / "labels.jsonl").write_text("".join(lines))


def _describe(die: Any) -> dict[str, object]:
    agreed = die["colors"].max() >= AGREED_COLOR
    color = COLORS[die["colors"].argmax()] if agreed else None
    face = face_of(die) or None
    return {"box": place_of(die).box, "face": face, "color": color, "shape": SHAPES[die["shape"]]}
