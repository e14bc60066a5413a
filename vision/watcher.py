"""Turns timed frames into rolls."""

import itertools
import threading
from collections.abc import Generator, Iterable, Iterator

from vision.roll import PicturedRoll
from vision.seen import Image
from vision.watching.motion import Region
from vision.watching.reads import TrayRead, agree
from vision.watching.rests import Pause, RestFinder, Still
from vision.watching.search import ReadDice, Search
from vision.watching.tracker import Tracker
from vision.watching.trouble import TROUBLE_AFTER_S, Trouble

__all__ = ["ReadDice", "Watcher", "watch_live", "watch_video"]

# Dice spin for seconds. One that shimmers for longer than this is reported with a doubt.
PATIENCE_S = 5.0


class Watcher:
    """Watches one camera. Give it every frame, from one thread, and leave the images unchanged.

    A video can wait for a read, so `feed` does everything. A live camera cannot: its thread calls
    `follow`, which is quick, and another thread collects `rolls`. The rolls are the same.
    """

    def __init__(self, read: ReadDice, region: Region | None = None) -> None:
        """Movement outside `region` is ignored."""
        self._region = region
        self._finder: RestFinder | None = None
        # All that follows belongs to the thread that holds this lock.
        self._reading = threading.Lock()
        self._search = Search(read)
        self._tracker = Tracker()
        self._tracked: RestFinder | None = None
        self._first_read: tuple[Pause, TrayRead] | None = None

    @property
    def moving(self) -> bool:
        """Whether something has moved and the tray is yet to settle."""
        finder = self._finder
        return finder is not None and finder.moving

    @property
    def time(self) -> float:
        """That of the latest frame."""
        finder = self._finder
        return finder.latest.time if finder else 0.0

    @property
    def trouble(self) -> Trouble | None:
        """What has kept the tray from giving a roll for several seconds, if anything has."""
        finder, held_since = self._finder, self._tracker.held_since
        if finder is None:
            return None
        held = finder is self._tracked and finder.latest.time - held_since >= TROUBLE_AFTER_S
        return finder.trouble or (Trouble.COVERED if held else None)

    @property
    def has_reads_due(self) -> bool:
        finder = self._finder
        return finder is not None and finder.has_stills

    def reset(self) -> None:
        """Call after a gap in the frames. Nothing that happened unseen counts as thrown."""
        self._finder = None

    def watch_only(self, region: Region | None) -> None:
        """Ignore movement outside `region` from now on. This is also a `reset`."""
        self._region = region
        self.reset()

    def feed(self, image: Image, time: float) -> PicturedRoll | None:
        """Take a frame and its monotonic time in seconds; return each change once, at rest."""
        self.follow(image, time)
        return next(self.rolls(), None)

    def follow(self, image: Image, time: float) -> None:
        """Take a frame and its monotonic time in seconds, without running the networks."""
        finder = self._finder
        if finder and image.shape == finder.first_image.shape and time >= finder.latest.time:
            finder.follow(image, time)
        else:
            self._finder = RestFinder(image, time, self._region)

    def rolls(self) -> Iterator[PicturedRoll]:
        """Run the reads that are due, and give each change to the tray that they show."""
        while True:
            with self._reading:
                finder = self._finder
                if not finder or not (still := finder.next_still()):
                    return
                pictured = self._read(finder, still)
            if pictured:
                yield pictured

    def _read(self, finder: RestFinder, still: Still) -> PicturedRoll | None:
        if finder is not self._tracked:
            self._tracked = finder
            self._tracker.restart(finder.first_image, finder.first, finder.watched)
        self._tracker.record(still.footage)
        pause, first = self._first_read or (None, None)
        if pause is not still.pause:
            first = None
            if finder.is_last_of_its_pause(still):
                return None
        # A tray that was set up has a region, and its reader already searches only there.
        expected = None if self._region else self._tracker.expected
        read = self._search.read(still.steady_image(), still.thumbnail, expected)
        self._first_read = still.pause, read
        insist = read.time - still.pause.began > PATIENCE_S
        rest = agree(first, read, insist=insist) if first else None
        if rest is None or finder is not self._finder:
            return None
        self._first_read = None
        try:
            roll = self._tracker.settle(rest)
        finally:
            finder.settled(still)
        return PicturedRoll(roll, still.image) if roll else None


def watch_video(
    watcher: Watcher, frames: Iterable[tuple[Image, float]]
) -> Generator[PicturedRoll, None, None]:
    """The rolls in frames that wait for each read."""
    for image, time in frames:
        watcher.follow(image, time)
        yield from watcher.rolls()


def watch_live(
    watcher: Watcher, frames: Iterable[tuple[Image, float]]
) -> Generator[PicturedRoll, None, None]:
    """The rolls in frames that will not wait, which are therefore followed on another thread.

    An error in `frames` is raised here. Once this is closed, `frames` is no longer in use.
    """
    wake, ended = threading.Event(), threading.Event()
    errors: list[Exception] = []

    def follow() -> None:
        try:
            for image, time in itertools.takewhile(lambda _: not ended.is_set(), frames):
                watcher.follow(image, time)
                if watcher.has_reads_due:
                    wake.set()
        except Exception as error:
            errors.append(error)
        finally:
            ended.set()
            wake.set()

    thread = threading.Thread(target=follow, name="frames", daemon=True)
    thread.start()
    try:
        while not ended.is_set():
            wake.wait()
            wake.clear()
            yield from watcher.rolls()
        yield from watcher.rolls()
        if errors:
            raise errors[0]
    finally:
        ended.set()
        thread.join()
