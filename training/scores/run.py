"""Fits all three scores, for the networks in one folder."""

from collections.abc import Sequence
from pathlib import Path

from rich.progress import Progress

from training.export import export
from training.labels import Scene
from training.render.glyphs import Glyphs
from training.scores.dice import die_cases
from training.scores.fitting import Case, fit_score
from training.scores.lessons import lesson_cases, render_lesson
from vision.classifier import Classifier
from vision.detector import Detector
from vision.looks import look_at
from vision.network import score_file
from vision.recognizer import Recognizer

LESSONS = 250


def fit_die_score(folder: Path, scenes: Sequence[Scene], progress: Progress) -> None:
    detector, classifier = Detector(folder, threads=1), Classifier(folder, threads=1)
    cases: list[Case] = []
    for scene in progress.track(scenes, description="weigh finds"):
        cases += die_cases(scene, look_at(classifier, scene.image, detector.find(scene.image)))
    _save(folder, "die", cases, progress)


def fit_taught_scores(folder: Path, glyphs: Glyphs, progress: Progress) -> None:
    """They are fitted to finds that the score for being a die has been through."""
    recognizer = Recognizer(threads=1, models=folder)
    cases = [
        pair
        for number in progress.track(range(LESSONS), description="weigh lessons")
        for pair in lesson_cases(recognizer, render_lesson(number, glyphs))
    ]
    _save(folder, "face", [face for face, _ in cases], progress)
    _save(folder, "color", [color for _, color in cases if color], progress)


def _save(folder: Path, name: str, cases: Sequence[Case], progress: Progress) -> None:
    network, loss = fit_score(cases)
    export(network, score_file(folder, name))
    progress.console.print(f"{name} score: loss {loss:.4f} on {len(cases)} cases")
