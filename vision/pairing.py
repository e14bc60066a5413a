"""Pairs the things of two lists, such as the dice of two reads."""

from collections.abc import Mapping


def nearest_first(distances: Mapping[tuple[int, int], float]) -> dict[int, int]:
    """Each position in one list with its partner's in the other. None is in two pairs."""
    pairs: dict[int, int] = {}
    for one, other in sorted(distances, key=distances.__getitem__):
        if one not in pairs and other not in pairs.values():
            pairs[one] = other
    return pairs
