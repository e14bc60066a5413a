"""Runs the ONNX networks: those that are shown pixels, and the small ones that weigh evidence."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from rules.dice import Square
from vision.crops import crop
from vision.seen import Floats, Image

MODELS = Path(__file__).parent / "models"
# Larger batches run no faster, and the runtime keeps the memory that they took.
BATCH = 16


class ModelError(Exception):
    """A model file is missing or damaged."""


def to_planes(images: Image) -> Floats:
    """`images` is count x height x width x 3."""
    return np.ascontiguousarray(images.transpose(0, 3, 1, 2), np.float32)


class Network:
    def __init__(self, path: Path, threads: int | None) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or 0
        # Idle threads would otherwise spin, and starve the other network and the camera.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.log_severity_level = 3
        try:
            self.session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower base.
            message = f"The model {path} is missing or damaged; reinstall Charmtray."
            raise ModelError(message) from error

    def run(self, **inputs: Floats) -> list[Floats]:
        return list(self.session.run(None, inputs))

    def look(
        self, image: Image, places: Sequence[Square], **hints: Callable[[Square], Sequence[float]]
    ) -> Iterator[tuple[Any, ...]]:
        """Each place, then the answers for a crop of it. `hints` give its other inputs."""
        for start in range(0, len(places), BATCH):
            batch = places[start : start + BATCH]
            pixels = to_planes(np.stack([crop(image, place) for place in batch]))
            told = {name: np.array([*map(it, batch)], np.float32) for name, it in hints.items()}
            yield from zip(batch, *self.run(pixels=pixels, **told), strict=True)


def score_file(models: Path, name: str) -> Path:
    """`die`: that a find is a die. `face` and `color`: that a die has a taught one."""
    return models / f"{name}-score.onnx"


class Score(Network):
    """Turns each row of evidence into the log of the odds."""

    def __init__(self, models: Path, name: str) -> None:
        super().__init__(score_file(models, name), threads=1)

    def logits(self, evidence: Floats) -> list[float]:
        return list(self.run(evidence=evidence)[0].tolist()) if len(evidence) else []
