"""The Muon optimizer, which gets more out of a short run than Adam does.

PyTorch's own takes no convolution weights, and computes in bfloat16, which most CPUs emulate.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.9
WEIGHT_DECAY = 0.02


def _orthogonalize(matrix: Tensor) -> Tensor:
    """Newton-Schulz iteration, with the coefficients that Keller Jordan published."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: Iterable[Tensor]) -> None:
        super().__init__(weights, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                velocity = self.state[weight].setdefault("velocity", torch.zeros_like(weight))
                velocity.mul_(MOMENTUM).add_(weight.grad)
                direction = weight.grad.add(velocity, alpha=MOMENTUM).flatten(1)
                weight.mul_(1 - group["lr"] * WEIGHT_DECAY)
                weight.sub_(_orthogonalize(direction).view(weight.shape), alpha=group["lr"])
