"""Everything that the running tray has to show at one moment."""

from collections.abc import Mapping

from station.camera import CameraStatus
from table.model import Model
from table.views.models import View


class State(Model):
    """A page drops a state whose `seq` is lower than one that it has from the same `boot`."""

    boot: str
    seq: int = 0
    table: View
    camera: CameraStatus
    moving: bool = False
    notices: Mapping[str, str] = {}
    """Sentences for the players, by what they are about."""
    parts: Mapping[str, object] = {}
    """What optional parts want the page to have, by their names."""


def progress_of(view: View) -> object:
    """Changes with each tap and throw, but not as the tray starts up and finds dice lying."""
    return view.version, view.log[0].id if view.log else None
