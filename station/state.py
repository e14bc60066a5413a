"""Everything that the running tray has to show at one moment, and how it is put together."""

import secrets
from collections.abc import Mapping

from station.camera import CameraStatus
from station.listeners import Listeners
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


class Publisher:
    """Gathers what there is to show, and makes it a `State` when asked. For one thread."""

    def __init__(self, view: View, camera: CameraStatus) -> None:
        self.state = State(boot=secrets.token_hex(8), table=view, camera=camera)
        self.listeners: Listeners[State] = Listeners()
        self.moving = False
        self.notices: dict[str, str | None] = {}
        self.passing: dict[str, object] = {}
        """The notices that go when play goes on, each with how far play had got."""
        self.parts: dict[str, object] = {}

    def publish(self, view: View, camera: CameraStatus) -> None:
        old = self.state
        for about in [about for about, then in self.passing.items() if then != progress_of(view)]:
            del self.passing[about], self.notices[about]
        notices = {about: text for about, text in self.notices.items() if text}
        parts = {name: part for name, part in self.parts.items() if part is not None}
        new = old.but(table=view, camera=camera, moving=self.moving, notices=notices, parts=parts)
        if view is not old.table or new != old:
            self.state = new.but(seq=old.seq + 1)
            self.listeners.tell(self.state)
