"""Everything that the running tray has to show at one moment, and how it is put together."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from station.camera import CameraStatus
from station.listeners import Listeners
from table.views.models import View


@dataclass(frozen=True)
class State:
    table: View
    camera: CameraStatus
    moving: bool = False
    notices: Mapping[str, str] = field(default_factory=dict)
    """Sentences for the players, by what they are about."""
    parts: Mapping[str, object] = field(default_factory=dict)
    """What optional parts want the page to have, by their names."""
    number: int = field(default=0, compare=False)
    """Rises with every change while the station runs."""


class Publisher:
    """Gathers what there is to show, and makes it a `State` when asked. For one thread."""

    def __init__(self, first: State) -> None:
        self.state = first
        self.listeners: Listeners[State] = Listeners()
        self.moving = False
        self.notices: dict[str, str | None] = {}
        self.passing: set[str] = set()
        """What the notices are about that go when the table changes."""
        self.parts: dict[str, object] = {}

    def publish(self, view: View, camera: CameraStatus) -> None:
        old = self.state
        while self.passing and view is not old.table:
            self.notices[self.passing.pop()] = None
        notices = {about: text for about, text in self.notices.items() if text}
        parts = {name: part for name, part in self.parts.items() if part is not None}
        state = State(view, camera, self.moving, notices, parts)
        if view is not old.table or state != old:
            self.state = replace(state, number=old.number + 1)
            self.listeners.tell(self.state)
