"""Turns timed frames into rolls."""

from collections.abc import Callable, Sequence

from vision.roll import Roll
from vision.seen import Image, SeenDie

ReadDice = Callable[[Image], Sequence[SeenDie]]


class Watcher:
    """Watches one camera. Feed it every frame, from one thread."""

    def __init__(self, read: ReadDice) -> None:
        self.read = read
        """May be replaced between frames, as when the profile changes."""

    @property
    def moving(self) -> bool:
        """Whether something was moving in the latest frames."""
        raise NotImplementedError

    def feed(self, image: Image, time: float) -> Roll | None:
        """Take a frame and its monotonic time in seconds; return each change once, at rest."""
        raise NotImplementedError

    def reset(self) -> None:
        """Call after a gap in the frames. Nothing that happened unseen counts as thrown."""
        raise NotImplementedError
