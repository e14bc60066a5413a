"""What the watcher reports when the tray has changed and come to rest."""

from dataclasses import dataclass, field
from enum import StrEnum

from vision.seen import Image, SeenDie


class Status(StrEnum):
    """What happened to a die since the tray was last at rest."""

    THROWN = "thrown"
    """It arrived. It has a new id, even if it is a die that was just picked up."""
    LYING = "lying"
    """It stayed where it was."""
    MOVED = "moved"
    """It was knocked, nudged or turned by hand. It keeps its id, whatever it shows now."""
    UNCLEAR = "unclear"
    """Thrown or moved: ask. It keeps the id of the die that it may be, if there is one."""


@dataclass(frozen=True)
class TrackedDie:
    id: int
    """The same for as long as the die stays in the tray. One watcher never uses an id again."""
    status: Status
    seen: SeenDie


@dataclass(frozen=True)
class Roll:
    """The tray at rest, compared with its last rest.

    A reroll is an id in `taken_out` and a thrown die, in one roll or in two that follow each other.
    """

    time: float
    """Seconds on the frames' clock at which this was decided."""
    dice: tuple[TrackedDie, ...]
    """Every die in the tray, left to right."""
    taken_out: tuple[int, ...]
    """The ids of the dice that left their places."""
    image: Image = field(repr=False, compare=False)
    """The frame that the dice were read from."""

    @property
    def thrown(self) -> tuple[TrackedDie, ...]:
        return tuple(die for die in self.dice if die.status is Status.THROWN)

    @property
    def is_throw(self) -> bool:
        """False when dice were only moved, taken out or found lying: news, but no roll to count."""
        return any(die.status in (Status.THROWN, Status.UNCLEAR) for die in self.dice)
