"""What may happen to dice between two rests, the clues that it leaves, and how likely each is."""

import json
import tomllib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path
from typing import Any, TypeVar

CLUE_COUNTS = Path(__file__).parents[1] / "models" / "clues.json"
# A clue that the simulator never showed counts as seen this often.
NEVER_SEEN = 0.02
# Real hands and shadows are less plain than simulated ones, so any way of coming has this chance.
MISJUDGED = 0.02

Clue = TypeVar("Clue", bound=StrEnum)


class Came(StrEnum):
    """How a die got to its new place."""

    IN_THE_OPEN = auto()
    NEAR_A_HAND = auto()
    """A hand or its shadow was at the place, but loose dice had just been on their way."""
    FROM_UNDER_A_HAND = auto()
    AT_A_JUMP = auto()
    """No frame shows anything on its way."""


class Went(StrEnum):
    """How a die left its old place."""

    BY_ITSELF = auto()
    UNDER_A_PASSING_HAND = auto()
    UNDER_A_STAYING_HAND = auto()
    LIFTED = auto()
    """A hand came, and the place was bare well before any like die came to rest."""
    OUT_OF_THE_PICTURE = auto()


class Lies(StrEnum):
    """Where a new die is, from an old one's place."""

    AS_IT_LAY = auto()
    CLOSE = auto()
    NEAR = auto()
    FAR = auto()


@dataclass(frozen=True)
class Fate:
    """One thing that may happen to a die, with the chance of each clue if it does."""

    turns: float
    came: Mapping[Came, float]
    went: Mapping[Went, float]
    lies: Mapping[Lies, float]


@dataclass(frozen=True)
class Gesture:
    """One thing that a player may do between two rests. gestures.toml explains the fields."""

    chance: float
    leaves_dice: float
    moves: Mapping[str, float]
    sways: float = 0.05
    brings: str | None = None
    each_brought: float = 1.0
    taken: float = 1.0
    rolls_them: bool = False


def _chances(
    clues: type[Clue], counts: Mapping[str, float], least: float = 0.0
) -> dict[Clue, float]:
    total = sum(counts.get(clue, 0) + NEVER_SEEN for clue in clues)
    return {clue: max((counts.get(clue, 0) + NEVER_SEEN) / total, least) for clue in clues}


def _fate(
    name: str, settings: Mapping[str, Any], counts: Mapping[str, Mapping[str, float]]
) -> Fate:
    came, went, lies = (counts.get(settings.get(it, name), {}) for it in ("came", "went", "lies"))
    return Fate(
        settings["turns"],
        _chances(Came, came, MISJUDGED),
        _chances(Went, went),
        _chances(Lies, lies),
    )


_tables = tomllib.loads(CLUE_COUNTS.with_name("gestures.toml").read_text())
_counted, _guessed = json.loads(CLUE_COUNTS.read_text()), _tables["guessed"]
_counts = {it: Counter(_counted.get(it)) + Counter(_guessed.get(it)) for it in _tables["fate"]}
GESTURES = [Gesture(**settings) for settings in _tables["gesture"].values()]
FATES = {name: _fate(name, settings, _counts) for name, settings in _tables["fate"].items()}
