"""Between PyTorch and ONNX, both ways: the committed models are also the starting weights."""

from pathlib import Path

import onnx
import onnxscript.optimizer
import torch

from training.networks import DetectorNetwork, Network, ScoreNetwork
from vision.crops import CROP_PX
from vision.detector import GRID_PX

# The oldest onnxruntime that we support reads these.
OPSET = 18
IR_VERSION = 9


def export(network: Network | ScoreNetwork, path: Path) -> None:
    example: tuple[torch.Tensor, ...]
    if isinstance(network, DetectorNetwork):
        free = {2: GRID_PX * torch.export.Dim("rows"), 3: GRID_PX * torch.export.Dim("columns")}
        example = (torch.zeros(1, 3, 96, 128),)
    elif isinstance(network, ScoreNetwork):
        free = {0: torch.export.Dim("rows")}
        example = (torch.zeros(2, len(network.mean)),)
    else:
        free = {0: torch.export.Dim("crops")}
        example = (torch.zeros(2, 3, CROP_PX, CROP_PX), torch.zeros(2, network.hints))
    program = torch.onnx.export(
        network.to(memory_format=torch.contiguous_format).eval(),  # type: ignore[call-overload]
        example,
        input_names=network.inputs,
        output_names=network.outputs,
        dynamic_shapes=[free] * len(example),
        opset_version=OPSET,
        # Optimizing would fold away weights that `load_weights` needs. The runtime does it anyway.
        optimize=False,
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    _drop_zero_biases(model)
    model.ir_version = IR_VERSION
    # The exporter notes source paths of the machine that it ran on.
    graph = model.graph
    for part in (
        graph,
        *graph.node,
        *graph.input,
        *graph.output,
        *graph.value_info,
        *graph.initializer,
    ):
        part.ClearField("metadata_props")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_bytes(model.SerializeToString())
    partial.replace(path)


def _drop_zero_biases(model: onnx.ModelProto) -> None:
    """The exporter computes a zero bias where there is none, which stops all fusing of layers."""
    weights = {tensor.name for tensor in model.graph.initializer}
    for node in model.graph.node:
        if node.op_type == "Conv" and node.input[-1] not in weights:
            del node.input[2:]
    onnxscript.optimizer.remove_unused_nodes(model)


def load_weights(network: Network, path: Path) -> None:
    stored = {
        tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor))
        for tensor in onnx.load(path).graph.initializer
    }
    network.load_state_dict(
        {
            name: value if name.endswith("num_batches_tracked") else stored[name]
            for name, value in network.state_dict().items()
        }
    )
