"""Weighs what a die may be: what some taught pictures show, or else what the network says."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from vision.chances import softmax

Answer = TypeVar("Answer", bound=Hashable)

# The chance that a person meant it, if one picture alone gives a common name that the network is
# sure is wrong. One slip of the finger must not change every die that looks the same.
MEANT = 0.4


@dataclass(frozen=True)
class Claim(Generic[Answer]):
    answer: Answer
    logit: float
    """The odds that the die is what this answer's pictures show, against its being none taught."""
    may_be_slip: bool = False


def weigh(network: Mapping[Answer, float], claims: Sequence[Claim[Answer]]) -> dict[Answer, float]:
    """The chance of each answer."""
    expected = max(network, key=network.__getitem__)
    if any(claim.answer == expected and claim.logit > 0 for claim in claims):
        # The players have since said what the network says.
        claims = [claim for claim in claims if not claim.may_be_slip]
    shares = softmax(np.array([0, *(claim.logit for claim in claims)], np.float32))[1:].tolist()
    shares = [it * (MEANT if c.may_be_slip else 1) for c, it in zip(claims, shares, strict=True)]
    chances = {answer: chance * (1 - sum(shares)) for answer, chance in network.items()}
    for claim, share in zip(claims, shares, strict=True):
        chances[claim.answer] = chances.get(claim.answer, 0) + share
    return chances
