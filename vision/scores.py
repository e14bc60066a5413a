"""The small fitted networks that turn a row of evidence into the log of the odds."""

from pathlib import Path

from vision.network import Network
from vision.seen import Floats


def score_file(models: Path, name: str) -> Path:
    """`die`: that a find is a die. `face` and `color`: that a die has a taught one."""
    return models / f"{name}-score.onnx"


class Score:
    def __init__(self, models: Path, name: str) -> None:
        self._network = Network(score_file(models, name), threads=1)

    def logits(self, evidence: Floats) -> list[float]:
        return list(self._network.run(evidence=evidence)[0].tolist()) if len(evidence) else []
