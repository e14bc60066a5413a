"""Draws the labelled images that the tests read."""

import json
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from rules.dice import BLANK
from training.labels import AGREED_COLOR, NOT_A_DIE, place_of
from training.render.chance import log_uniform, pick
from training.render.glyphs import load_glyphs
from training.render.scene import Recipe, render
from training.render.view import random_camera
from training.trials import FRAME, STEEPEST_DEGREES, TRIAL_SEEDS
from vision.classes import COLORS, FACES

IMAGES = 36
FIXTURE_SEEDS = 2 * TRIAL_SEEDS


def write_fixtures(folder: Path, cache: Path) -> None:
    glyphs = load_glyphs(cache, held_out=True)
    folder.mkdir(parents=True, exist_ok=True)
    lines = []
    for number in range(IMAGES):
        rng = np.random.default_rng([FIXTURE_SEEDS, number])
        count = 0 if number % 12 == 11 else pick(rng, [1, 2, 3, 3, 5, 5, 8, 14])
        while True:
            side_px = log_uniform(rng, 38, 72)
            camera = random_camera(rng, FRAME, side_px, STEEPEST_DEGREES)
            recipe = Recipe(FRAME, side_px, count, int(rng.integers(3)), camera=camera)
            scene = render(rng, recipe, glyphs)
            dice = scene.labels[scene.labels["face"] != NOT_A_DIE]
            # A reader with no profile reports no blank die.
            if (dice["visible"] == 1).all() and FACES.index(BLANK) not in dice["face"]:
                break
        name = f"{number:03}.jpg"
        cv2.imwrite(str(folder / name), scene.image, [cv2.IMWRITE_JPEG_QUALITY, 85])
        labels = [_describe(die) for die in np.sort(dice, order="x")]
        lines.append(json.dumps({"image": name, "dice": labels}) + "\n")
    (folder / "labels.jsonl").write_text("".join(lines))


def _describe(die: Any) -> dict[str, object]:
    agreed = die["colors"].max() >= AGREED_COLOR
    color = COLORS[die["colors"].argmax()] if agreed else None
    return {"box": place_of(die).box, "face": FACES[die["face"]], "color": color}
