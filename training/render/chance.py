"""Small random draws that the whole renderer uses."""

import math
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

Random = np.random.Generator
T = TypeVar("T")


def happens(rng: Random, chance: float) -> bool:
    return rng.random() < chance


def pick(rng: Random, choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def pick_weighted(rng: Random, weights: Mapping[T, float]) -> T:
    remaining = rng.random() * sum(weights.values())
    for choice, weight in weights.items():
        remaining -= weight
        if remaining < 0:
            return choice
    return choice


def log_uniform(rng: Random, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))
