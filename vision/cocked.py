"""Tells which dice are not lying flat."""

from collections.abc import Sequence

from vision.spotter import Sighting

LIKELY_COCKED = 0.5


def find_cocked(sightings: Sequence[Sighting]) -> list[bool]:
    return [sighting.cocked > LIKELY_COCKED for sighting in sightings]
