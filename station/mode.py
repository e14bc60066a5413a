"""Whose the tray's throws are: the table's, the set-up's, the lesson's or the trial's."""

from dataclasses import dataclass, field

from calibration.views import ActivityName

NOTICES: dict[ActivityName, str] = {
    "setup": "The tray is being set up, so throws do not count. See “Camera” in the menu.",
    "lesson": "A die is being taught, so throws do not count. See “My dice” in the menu.",
    "trial": "Dice are being checked, so throws do not count. See “Check my dice” in the menu.",
}
# An activity whose tablet has gone to sleep must not swallow the evening's throws.
IDLE_S = 300.0


@dataclass
class Mode:
    """When it ends, its activity is only paused: all that was entered is kept."""

    activity: ActivityName | None = None
    """None in play."""
    screens: set[str] = field(default_factory=set)
    """The browser tabs that have it open. It ends when the last one leaves."""
    _idle_since: float | None = None
    """On the frames' clock. None after a tap, until the next frame."""

    def keep_awake(self) -> None:
        self._idle_since = None

    def is_idle(self, now: float) -> bool:
        if self._idle_since is None:
            self._idle_since = now
        return now - self._idle_since > IDLE_S
