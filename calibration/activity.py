"""While a set-up or a lesson runs, throws are its own and the table does not hear of them."""

from dataclasses import dataclass, field
from typing import Literal

ActivityName = Literal["setup", "lesson"]

NOTICES: dict[ActivityName, str] = {
    "setup": "The tray is being set up, so throws do not count. See “Camera” in the menu.",
    "lesson": "A die is being taught, so throws do not count. See “My dice” in the menu.",
}
# An activity whose tablet has gone to sleep must not swallow the evening's throws.
IDLE_S = 300.0


@dataclass
class Activity:
    """When it stops, the set-up or the lesson is only paused: all that was entered is kept."""

    name: ActivityName
    screens: set[str] = field(default_factory=set)
    """The browser tabs that have it open. It stops when the last one leaves."""
    idle_since: float | None = None
    """On the frames' clock. None after a tap, until the next frame."""

    def is_idle(self, now: float) -> bool:
        if self.idle_since is None:
            self.idle_since = now
        return now - self.idle_since > IDLE_S
