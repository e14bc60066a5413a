"""Everything that the running tray has to show, at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from station.camera import CameraStatus
from station.pictures import Picture
from table.views.models import View


@dataclass(frozen=True)
class State:
    table: View
    camera: CameraStatus
    picture: Picture | None = None
    """The one that the table's marks belong to."""
    moving: bool = False
    notices: Mapping[str, str] = field(default_factory=dict)
    """Sentences for the players, by what they are about."""
    parts: Mapping[str, object] = field(default_factory=dict)
    """What optional parts want the page to have, by their names."""
    number: int = field(default=0, compare=False)
    """Rises with every change while the station runs."""
