"""Fits one score. It is a choice among rows of evidence, or of none of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from training.networks import ScoreNetwork
from vision.seen import Floats

ITERATIONS = 300
# Keeps the score smooth, since real pictures lie a little apart from those that it is fitted to.
WEIGHT_DECAY = 1e-3
RULED_OUT = -1e4


class Case(NamedTuple):
    evidence: Floats
    """A row for each choice."""
    right: Sequence[bool]
    """Whether it is right to choose none, and then each row."""


def fit_score(cases: Sequence[Case]) -> tuple[ScoreNetwork, float]:
    """The score, and its mean loss."""
    torch.manual_seed(0)
    rows = torch.from_numpy(np.concatenate([case.evidence for case in cases]))
    counts = torch.tensor([len(case.evidence) for case in cases])
    present = torch.arange(int(counts.max())) < counts[:, None]
    right = torch.nn.utils.rnn.pad_sequence([torch.tensor(it.right) for it in cases], True)
    network = ScoreNetwork(rows.mean(dim=0), rows.std(dim=0) + 1e-3)
    optimizer = torch.optim.LBFGS(
        network.parameters(), max_iter=ITERATIONS, history_size=20, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        logits = torch.full(present.shape, RULED_OUT).masked_scatter(present, network(rows)[0])
        chances = functional.pad(logits, (1, 0)).log_softmax(dim=1)
        return -chances.masked_fill(~right, RULED_OUT).logsumexp(dim=1).mean()

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        size = sum(layer.weight.square().sum() for layer in (network.inner, network.outer))
        total = loss() + WEIGHT_DECAY * size
        torch.autograd.backward(total)
        return total

    optimizer.step(step)  # type: ignore[no-untyped-call]
    return network, loss().item()
