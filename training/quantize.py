"""Makes the 8-bit classifier that the reader runs. The detector gains too little to be worth it."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import onnx
import onnxruntime
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static

from training.labels import Scene, place_of
from vision.classifier import CLASSIFIER_FILE, inputs_for
from vision.seen import Floats

# Enough to show the range of every layer's values.
SAMPLE_SCENES = 100


class _Samples(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, scenes: Sequence[Scene]) -> None:
        self._batches = (
            inputs_for(scene.image, [place_of(label) for label in scene.labels])
            for scene in scenes[-SAMPLE_SCENES:]
            if len(scene.labels)
        )

    def get_next(self) -> dict[str, Floats] | None:
        return next(self._batches, None)


def quantize_classifier(folder: Path, scenes: Sequence[Scene]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        # Batch normalization has to be folded into the convolutions first.
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = f"{scratch}/folded.onnx"
        onnxruntime.InferenceSession(folder / "classifier.onnx", options)
        # The last layer's outputs differ too much in scale to share 8 bits.
        nodes = onnx.load(options.optimized_model_filepath).graph.node
        heads = [node.name for node in nodes if "head.weight" in node.input]
        quantize_static(
            options.optimized_model_filepath,
            folder / CLASSIFIER_FILE,
            _Samples(scenes),
            op_types_to_quantize=["Conv", "Gemm", "Relu"],
            nodes_to_exclude=heads,
            per_channel=True,
            activation_type=QuantType.QUInt8,
            # With full 8-bit weights, sums overflow on x86 processors that lack VNNI.
            reduce_range=True,
        )
