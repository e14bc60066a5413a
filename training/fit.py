"""The training loop. It checkpoints as it goes, and resumes where it stopped."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from training.classifier_task import ClassifierTask
from training.detector_task import DetectorTask
from training.muon import Muon
from training.networks import Network
from training.numeral_task import NumeralTask

Task = ClassifierTask | DetectorTask | NumeralTask

MUON_RATE = 0.02
ADAM_RATE = 0.003
WARM_UP_STEPS = 60
CHECKPOINT_STEPS = 200


def fit(
    network: Network,
    task: Task,
    checkpoint: Path,
    steps: int,
    seed: int,
    pace: float = 1.0,
    *,
    bfloat16: bool = False,
) -> Iterator[tuple[int, dict[str, float]]]:
    """Train, yielding the step and the mean losses at each checkpoint.

    `pace` scales the learning rates.
    """

    def forward(*inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
            return tuple(output.float() for output in network(*inputs))

    network.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    for layers in network.children():
        layers.train(any(weight.requires_grad for weight in layers.parameters()))
    hidden: list[torch.nn.Parameter] = []
    others = list(task.parameters())
    for name, weight in network.named_parameters():
        if weight.requires_grad:
            inner = weight.ndim > 1 and not name.startswith(("head", "bearing"))
            (hidden if inner else others).append(weight)
    muon, adam = Muon(hidden), torch.optim.AdamW(others, weight_decay=0.01, fused=True)
    parts = {"network": network, "task": task, "muon": muon, "adam": adam}
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        done = saved["step"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
    recent = defaultdict(list)
    for step in range(done + 1, steps + 1):
        rng = np.random.default_rng([seed, step])
        torch.manual_seed(rng.integers(2**31))
        share = pace * min(step / WARM_UP_STEPS, 1, 0.01 + 1.25 * (1 - step / steps))
        muon.param_groups[0]["lr"], adam.param_groups[0]["lr"] = (
            MUON_RATE * share,
            ADAM_RATE * share,
        )
        losses = task.losses(forward, rng)
        torch.autograd.backward(torch.stack(list(losses.values())).sum())
        for optimizer in (muon, adam):
            optimizer.step()
            optimizer.zero_grad()
        for name, loss in losses.items():
            recent[name].append(loss.item())
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            partial = checkpoint.with_suffix(".partial")
            torch.save(
                {"step": step} | {name: part.state_dict() for name, part in parts.items()}, partial
            )
            partial.replace(checkpoint)
            yield step, {name: float(np.mean(values)) for name, values in recent.items()}
            recent.clear()
