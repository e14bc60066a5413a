"""Runs one ONNX network."""

from pathlib import Path

import numpy as np
import onnxruntime

from vision.seen import Floats, Image

MODELS = Path(__file__).parent / "models"


class ModelError(Exception):
    """A model file is missing or damaged."""


def open_session(path: Path, threads: int | None) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or 0
    # Idle threads would otherwise spin, and starve the other network and the camera.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.log_severity_level = 3
    try:
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise ModelError(f"The model {path} is missing or damaged; reinstall Charmtray.") from error


def to_planes(images: Image) -> Floats:
    """`images` is count x height x width x 3."""
    return np.ascontiguousarray(images.transpose(0, 3, 1, 2), np.float32)


class Network:
    def __init__(self, path: Path, threads: int | None) -> None:
        self._session = open_session(path, threads)

    def run(self, **inputs: Floats) -> list[Floats]:
        return list(self._session.run(None, inputs))
