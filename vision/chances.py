"""From logits to chances."""

import math

import numpy as np

from vision.seen import Floats


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max())
    return np.asarray(odds / odds.sum(), np.float32)


def sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)
