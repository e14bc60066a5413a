"""One training run: render, prepare the photos, fit the networks and then the scores."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import cv2
import torch
from rich.progress import Progress, TextColumn

from training.classifier_task import ClassifierTask
from training.detector_task import DetectorTask
from training.errors import TrainingError
from training.export import export, load_weights
from training.fit import Task, fit
from training.networks import (
    ClassifierNetwork,
    CropNetwork,
    DetectorNetwork,
    Network,
    NumeralNetwork,
)
from training.numeral_task import NumeralTask
from training.photos import Photo, backdrops, load_photos
from training.quantize import quantize
from training.real_scenes import false_alarms, locate_dice
from training.render.backdrops import busy_backdrops, cutout_files
from training.render.glyphs import load_glyphs
from training.scores.dice import with_mixed_sizes
from training.scores.run import fit_die_score, fit_taught_scores
from training.shards import RECIPES, Scenes, load_shards, render_shard
from vision.classifier import Classifier
from vision.detector import Detector
from vision.recognizer import Recognizer

CLOSE_SHARDS_PER_WIDE = 2
PORTRAIT_SHARDS_PER_CLOSE = 2
BUSY_BACKDROPS = 800
UNSEEN_SHARDS = {"close": range(90_000, 90_007), "wide": range(90_000, 90_009)}
# A start from trained weights takes smaller steps, so as to keep what they know.
CONTINUING_PACE = 0.25


@dataclass(frozen=True)
class Plan:
    cache: Path
    folder: Path
    """Where checkpoints and models go."""
    start: Path | None
    """The models to start from."""
    photos: Path | None
    shards: int
    steps: Mapping[str, int]
    """For each network."""
    seed: int
    threads: int
    bfloat16: bool = False


def train(plan: Plan) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(plan.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(plan.seed)
    photos = list(load_photos(plan.photos)) if plan.photos else []
    if plan.photos and not photos:
        raise TrainingError(f"No folder in {plan.photos} has a labels.jsonl; check --photos.")
    plan.folder.mkdir(parents=True, exist_ok=True)
    with Progress(*Progress.get_default_columns(), TextColumn("{task.completed:.0f}")) as progress:
        scenes = _gather(plan, photos, progress)
        _fit(plan, "detector", DetectorNetwork(), DetectorTask(scenes), progress)
        if plan.start and plan.steps["classifier"]:
            _find_false_alarms(plan, plan.start, scenes, progress)
        _fit(plan, "classifier", ClassifierNetwork(), ClassifierTask(scenes), progress)
        _fit(plan, "numerals", NumeralNetwork(), NumeralTask(scenes), progress)
        fit_die_score(plan.folder, [*with_mixed_sizes(scenes.unseen), *scenes.real], progress)
        fit_taught_scores(plan.folder, load_glyphs(plan.cache, held_out=False), progress)


def _gather(plan: Plan, photos: list[Photo], progress: Progress) -> Scenes:
    renders = plan.cache / "renders"
    glyphs, patches = load_glyphs(plan.cache, held_out=False), backdrops(photos)
    patches += busy_backdrops(BUSY_BACKDROPS, cutout_files())
    for number in progress.track(range(plan.shards), description="render"):
        render_shard(renders, "close", number, glyphs, patches)
        render_shard(renders, "wide", number // CLOSE_SHARDS_PER_WIDE, glyphs, patches)
        for each in range(PORTRAIT_SHARDS_PER_CLOSE):
            render_shard(
                renders, "portrait", number * PORTRAIT_SHARDS_PER_CLOSE + each, glyphs, patches
            )
    close, wide, portraits = (load_shards(renders, kind) for kind in RECIPES)
    scenes = Scenes(close, wide, portraits)
    for kind, numbers in UNSEEN_SHARDS.items():
        for number in progress.track(numbers, description="render for the scores"):
            render_shard(renders / "unseen", kind, number, glyphs, patches)
        scenes.unseen += load_shards(renders / "unseen", kind)
    if plan.start:
        recognizer = Recognizer(plan.threads, plan.start)
        for photo in progress.track(photos, description="locate real dice"):
            scenes.real.append(locate_dice(recognizer, photo))
    return scenes


def _find_false_alarms(plan: Plan, start: Path, scenes: Scenes, progress: Progress) -> None:
    """Those of the new detector, since it is what the new classifier will work with."""
    networks = Detector(plan.folder, plan.threads), Classifier(start, plan.threads)
    searched = scenes.wide + scenes.real + scenes.close[::4]
    for scene in progress.track(searched, description="find false alarms"):
        scenes.false_alarms += false_alarms(*networks, scene)


def _fit(plan: Plan, name: str, network: Network, task: Task, progress: Progress) -> None:
    steps, weights = plan.steps[name], plan.folder / network.weights
    weights.parent.mkdir(exist_ok=True)
    if plan.start and not steps:
        for file in (network.weights, network.file):
            shutil.copyfile(plan.start / file, plan.folder / file)
        return
    if plan.start:
        load_weights(network, plan.start / network.weights)
        if isinstance(network, CropNetwork):
            # Its first layers have nothing left to learn, and take a fifth of a step's time.
            network.stem.requires_grad_(False)
    bar, pace = progress.add_task(name, total=steps), CONTINUING_PACE if plan.start else 1
    run = fit(
        network, task, plan.folder / f"{name}.pt", steps, plan.seed, pace, bfloat16=plan.bfloat16
    )
    for step, losses in run:
        progress.update(bar, completed=step)
        figures = ", ".join(f"{part} {loss:.3f}" for part, loss in losses.items())
        progress.console.print(f"{name} {step}/{steps}: {figures}", soft_wrap=True)
    export(network, weights)
    if isinstance(network, CropNetwork):
        quantize(network, task, plan.folder)
