"""Turns timed frames into rolls."""

import itertools
import threading
from collections.abc import Generator, Iterable, Iterator

from vision.roll import PicturedRoll
from vision.seen import Image
from vision.watching.motion import Region
from vision.watching.rests import RestFinder
from vision.watching.search import ReadDice
from vision.watching.tracker import Tracker
from vision.watching.trouble import Trouble


class Watcher:
    """Watches one camera. Give it every frame, from one thread, and leave the images unchanged.

    A live camera cannot wait for a read. So its thread calls `follow`, which is quick, and another
    collects `rolls`. For a video, one thread does both. The rolls are the same.
    """

    def __init__(self, read: ReadDice, region: Region | None = None) -> None:
        """Movement outside `region` is ignored. Any thread may change it, which makes a `reset`."""
        self._read, self.region = read, region
        self._finder: RestFinder | None = None
        # The tracker belongs to the thread that holds this lock.
        self._reading = threading.Lock()
        self._tracker: Tracker | None = None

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
        finder, tracker = self._finder, self._tracker
        if tracker and tracker.finder is finder:
            return finder.trouble or tracker.trouble
        return finder.trouble if finder else None

    @property
    def idle_s(self) -> float:
        """For how long after the latest frame any other would be passed over."""
        finder = self._finder
        return finder.idle_s if finder else 0.0

    @property
    def has_reads_due(self) -> bool:
        finder = self._finder
        return bool(finder and finder.has_stills) or bool(self._tracker and self._tracker.ready)

    def reset(self) -> None:
        """Call after a gap in the frames. Nothing that happened unseen counts as thrown."""
        if finder := self._finder:
            finder.ended = True
        self._finder = None

    def follow(self, image: Image, time: float) -> None:
        """Take a frame and its monotonic time in seconds, without running the networks."""
        finder = self._finder
        same_size = finder and image.shape == finder.first.image.shape
        if finder and same_size and finder.region == self.region and time >= finder.latest.time:
            finder.follow(image, time)
        else:
            self.reset()
            self._finder = RestFinder(image, time, self.region)

    def rolls(self) -> Iterator[PicturedRoll]:
        """Run the reads that are due, and give each change to the tray that they show."""
        while pictured := self._next_roll():
            yield pictured

    def last_rolls(self) -> Iterator[PicturedRoll]:
        """At the end of a video, give what was waiting for later frames."""
        if finder := self._finder:
            finder.stop_waiting()
        yield from self.rolls()
        if self._tracker:
            self._tracker.count_glimpse()
        yield from self.rolls()

    def _next_roll(self) -> PicturedRoll | None:
        with self._reading:
            while finder := self._finder:
                tracker = self._tracker
                if tracker is None or tracker.finder is not finder:
                    tracker = self._tracker = Tracker(finder, self._read, tracker)
                if tracker.ready:
                    return tracker.ready.popleft()
                if not (still := finder.next_still()):
                    break
                tracker.read(still)
            return None


def watch_video(
    watcher: Watcher, frames: Iterable[tuple[Image, float]]
) -> Generator[PicturedRoll, None, None]:
    """The rolls in frames that wait for each read."""
    for image, time in frames:
        watcher.follow(image, time)
        yield from watcher.rolls()
    yield from watcher.last_rolls()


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
                # A camera decodes no frame that nobody waits for.
                ended.wait(watcher.idle_s)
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
