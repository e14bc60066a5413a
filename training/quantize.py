"""Makes the 8-bit networks that the reader runs. The detector gains too little to be worth it."""

import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static

from training.fit import Task
from training.networks import CropNetwork
from vision.seen import Floats

# Enough to show the range of every layer's values.
SAMPLE_BATCHES = 4


class _Samples(CalibrationDataReader):  # type: ignore[misc]
    """What the network is shown in training."""

    def __init__(self, network: CropNetwork, task: Task) -> None:
        self._batches: list[dict[str, Floats]] = []

        def watched(*inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
            arrays = (each.contiguous().numpy() for each in inputs)
            self._batches.append(dict(zip(network.inputs, arrays, strict=True)))
            return tuple(network.eval()(*inputs))

        with torch.no_grad():
            for seed in range(SAMPLE_BATCHES):
                task.losses(watched, np.random.default_rng(seed))

    def get_next(self) -> dict[str, Floats] | None:
        return self._batches.pop() if self._batches else None


def quantize(network: CropNetwork, task: Task, folder: Path) -> None:
    """From its full weights in `folder`."""
    with tempfile.TemporaryDirectory() as scratch:
        # Batch normalization has to be folded into the convolutions first.
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = f"{scratch}/folded.onnx"
        onnxruntime.InferenceSession(folder / network.weights, options)
        # The last layer's outputs differ too much in scale to share 8 bits.
        nodes = onnx.load(options.optimized_model_filepath).graph.node
        heads = [node.name for node in nodes if "head.weight" in node.input]
        quantize_static(
            options.optimized_model_filepath,
            folder / network.file,
            _Samples(network, task),
            op_types_to_quantize=["Conv", "Gemm", "Relu"],
            nodes_to_exclude=heads,
            per_channel=True,
            activation_type=QuantType.QUInt8,
            # With full 8-bit weights, sums overflow on x86 processors that lack VNNI.
            reduce_range=True,
        )
