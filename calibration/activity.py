"""What the set-up, a lesson and a trial have in common."""

from typing import ClassVar, Literal

ActivityName = Literal["setup", "lesson", "trial"]


class Activity:
    """Something that players do with the tray instead of playing. One of each kind is in hand at
    most, and only one thread may change it. Its methods may raise `CalibrationError`."""

    name: ClassVar[ActivityName]
    notice: ClassVar[str]
    """What every page says while it takes the tray's throws."""
    ended: ClassVar[str]
    """The answer to a tap that comes too late."""
