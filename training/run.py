"""One training run: render, prepare the photos, fit the networks and then the scores."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import cv2
import torch
from rich.progress import Progress, TextColumn

from training.classifier_task import ClassifierTask
from training.detector_task import DetectorTask
from training.errors import TrainingError
from training.export import export, load_weights
from training.fit import fit
from training.networks import ClassifierNetwork, DetectorNetwork, Network
from training.photos import Photo, backdrops, load_photos
from training.quantize import quantize_classifier
from training.real_scenes import false_alarms, locate_dice
from training.render.backdrops import busy_backdrops, cutout_files
from training.render.glyphs import load_glyphs
from training.scores.dice import with_mixed_sizes
from training.scores.run import fit_die_score, fit_taught_scores
from training.shards import Scenes, load_shards, render_shard
from vision.classifier import Classifier
from vision.detector import Detector

CLOSE_SHARDS_PER_WIDE = 2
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
    detector_steps: int
    classifier_steps: int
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
        classifier = ClassifierNetwork()
        if plan.start and plan.classifier_steps:
            _find_false_alarms(plan, plan.start, scenes, progress)
            # Its first layers have nothing left to learn, and take a fifth of a step's time.
            classifier.stem.requires_grad_(False)
        _fit(plan, "classifier", classifier, ClassifierTask(scenes), progress)
        quantize_classifier(plan.folder, scenes.close)
        fit_die_score(plan.folder, [*with_mixed_sizes(scenes.unseen), *scenes.real], progress)
        fit_taught_scores(plan.folder, load_glyphs(plan.cache, held_out=False), progress)


def _gather(plan: Plan, photos: list[Photo], progress: Progress) -> Scenes:
    renders = plan.cache / "renders"
    glyphs, patches = load_glyphs(plan.cache, held_out=False), backdrops(photos)
    patches += busy_backdrops(BUSY_BACKDROPS, cutout_files())
    for number in progress.track(range(plan.shards), description="render"):
        render_shard(renders, "close", number, glyphs, patches)
        render_shard(renders, "wide", number // CLOSE_SHARDS_PER_WIDE, glyphs, patches)
    scenes = Scenes(load_shards(renders, "close"), load_shards(renders, "wide"))
    for kind, numbers in UNSEEN_SHARDS.items():
        for number in progress.track(numbers, description="render for the scores"):
            render_shard(renders / "unseen", kind, number, glyphs, patches)
        scenes.unseen += load_shards(renders / "unseen", kind)
    if plan.start:
        networks = Detector(plan.start, plan.threads), Classifier(plan.start, plan.threads)
        for photo in progress.track(photos, description="locate real dice"):
            scenes.real.append(locate_dice(*networks, photo))
    return scenes


def _find_false_alarms(plan: Plan, start: Path, scenes: Scenes, progress: Progress) -> None:
    """Those of the new detector, since it is what the new classifier will work with."""
    networks = Detector(plan.folder, plan.threads), Classifier(start, plan.threads)
    searched = scenes.wide + scenes.real + scenes.close[::4]
    for scene in progress.track(searched, description="find false alarms"):
        scenes.false_alarms += false_alarms(*networks, scene)


def _fit(
    plan: Plan, name: str, network: Network, task: ClassifierTask | DetectorTask, progress: Progress
) -> None:
    steps = plan.detector_steps if isinstance(task, DetectorTask) else plan.classifier_steps
    model = plan.folder / f"{name}.onnx"
    if plan.start and not steps:
        shutil.copyfile(plan.start / model.name, model)
        return
    if plan.start:
        load_weights(network, plan.start / model.name)
    bar, pace = progress.add_task(name, total=steps), CONTINUING_PACE if plan.start else 1
    checkpoint = model.with_suffix(".pt")
    run = fit(network, task, checkpoint, steps, plan.seed, pace, bfloat16=plan.bfloat16)
    for step, losses in run:
        progress.update(bar, completed=step)
        figures = ", ".join(f"{part} {loss:.3f}" for part, loss in losses.items())
        progress.console.print(f"{name} {step}/{steps}: {figures}", soft_wrap=True)
    export(network, model)
