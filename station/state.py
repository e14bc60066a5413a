"""Everything that the running tray has to show, at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from hardware.demo import LyingDie
from station.camera import CameraStatus
from station.pictures import Picture
from table.view import View


@dataclass(frozen=True)
class DemoState:
    dice: tuple[LyingDie, ...]
    """What will lie in the demo tray once it has played all that it was asked to."""
    busy: bool


@dataclass(frozen=True)
class State:
    table: View
    camera: CameraStatus
    picture: Picture | None
    """The one that the table's marks belong to."""
    moving: bool = False
    demo: DemoState | None = None
    notices: Mapping[str, str] = field(default_factory=dict)
    """Sentences for the players, by what they are about."""
    parts: Mapping[str, object] = field(default_factory=dict)
    """What optional parts want the page to have, by their names. Each is ready for JSON."""
    number: int = field(default=0, compare=False)
    """Rises with every change while the station runs."""
