"""Turns timed frames into rolls."""

import itertools
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator

from vision.roll import PicturedRoll
from vision.seen import Image
from vision.watching.footage import KNOCK_S
from vision.watching.motion import Region
from vision.watching.reads import TrayRead, agree, pair_in_place, witnessed
from vision.watching.rests import Pause, RestFinder, Still
from vision.watching.search import ReadDice, Search
from vision.watching.tracker import Tracker
from vision.watching.trouble import TROUBLE_AFTER_S, Trouble

__all__ = ["ReadDice", "Watcher", "watch_live", "watch_video"]

# A lull is not worth a read with this share of the picture under a hand.
COVERED_SHARE = 0.15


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
        self._run: _Run | None = None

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
        finder, run = self._finder, self._run
        if finder is None:
            return None
        if finder.trouble or run is None or run.finder is not finder:
            return finder.trouble
        if finder.latest.time - run.tracker.held_since >= TROUBLE_AFTER_S:
            return Trouble.COVERED
        missed = finder.latest.time - run.tracker.missed_at < 2 * TROUBLE_AFTER_S
        return Trouble.UNREAD if missed else None

    @property
    def idle_s(self) -> float:
        """For how long after the latest frame any other would be passed over."""
        finder = self._finder
        return finder.idle_s if finder else 0.0

    @property
    def has_reads_due(self) -> bool:
        finder = self._finder
        return bool(finder and finder.has_stills) or bool(self._run and self._run.ready)

    def reset(self) -> None:
        """Call after a gap in the frames. Nothing that happened unseen counts as thrown."""
        if finder := self._finder:
            finder.ended = True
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
            self.reset()
            self._finder = RestFinder(image, time, self._region)

    def rolls(self) -> Iterator[PicturedRoll]:
        """Run the reads that are due, and give each change to the tray that they show."""
        while pictured := self._next_roll():
            yield pictured

    def last_rolls(self) -> Iterator[PicturedRoll]:
        """At the end of a video, give what was waiting for later frames."""
        if finder := self._finder:
            finder.stop_waiting()
        yield from self.rolls()
        if self._run:
            self._run.count_glimpse()
        yield from self.rolls()

    def _next_roll(self) -> PicturedRoll | None:
        with self._reading:
            while finder := self._finder:
                run = self._run
                if run is None or run.finder is not finder:
                    run = self._run = _Run(finder, self._search, run, has_region=bool(self._region))
                if run.ready:
                    return run.ready.popleft()
                if not (still := finder.next_still()):
                    break
                run.read(still)
            return None


class _Run:
    """Reads the stills of one unbroken run of frames, and settles which of them are rests."""

    def __init__(
        self, finder: RestFinder, search: Search, earlier: "_Run | None", *, has_region: bool
    ) -> None:
        self.finder, self._search, self._has_region = finder, search, has_region
        self.tracker: Tracker = Tracker(
            finder.first_image, finder.first, finder.watched, earlier.tracker if earlier else None
        )
        self.ready: deque[PicturedRoll] = earlier.ready if earlier else deque()
        self._first_read: tuple[Pause, TrayRead] | None = None
        self._glimpse: tuple[Still, TrayRead] | None = None
        """A read with a doubt or a hand in it. It counts only if its dice get no better one."""

    def read(self, still: Still) -> None:
        self.tracker.record(still.footage)
        if not still.witnesses:
            self._read_pause(still)
        elif still.frozen:
            self._settle(still, witnessed(self._read(still), still.witnesses))
        elif still.time > self.tracker.rested_at:
            self._read_lull(still)

    def count_glimpse(self) -> None:
        glimpse, self._glimpse = self._glimpse, None
        if glimpse:
            self._report(*glimpse, brief=True, last=True)

    def _read_pause(self, still: Still) -> None:
        pause, first = self._first_read or (None, None)
        if pause is not still.pause:
            first = None
            if self.finder.is_last_of_its_pause(still):
                return
        read = self._read(still)
        self._first_read = still.pause, read
        # A die that shimmers for longer than any can spin is reported with a doubt.
        insist = read.time - still.pause.began > TROUBLE_AFTER_S
        if first and (rest := agree(first, read, insist=insist)):
            self._settle(still, rest)

    def _read_lull(self, still: Still) -> None:
        covered = self.tracker.covered_share(still.thumbnail)
        if covered > COVERED_SHARE:
            return
        read = witnessed(self._read(still), still.witnesses)
        self._count_glimpse_before(read)
        if covered or not all(die.sure for die in read.dice):
            self._glimpse = still, read
        else:
            self._report(still, read, brief=True)

    def _read(self, still: Still) -> TrayRead:
        # A tray that was set up has a region, and its reader already searches only there.
        expected = None if self._has_region else self.tracker.expected
        return self._search.read(still.steady_image(), still.thumbnail, expected)

    def _settle(self, still: Still, rest: TrayRead) -> None:
        self._first_read = None
        try:
            self._count_glimpse_before(rest)
            self._report(still, rest)
            if self.tracker.rested_at < rest.time:
                self._glimpse = still, rest
        finally:
            self.finder.settled(still)

    def _count_glimpse_before(self, later: TrayRead) -> None:
        if self._glimpse and not _shows_the_same_throw(later, self._glimpse[1]):
            self.count_glimpse()

    def _report(
        self, still: Still, rest: TrayRead, *, brief: bool = False, last: bool = False
    ) -> None:
        if not self.finder.ended and (roll := self.tracker.settle(rest, brief=brief, last=last)):
            self.ready.append(PicturedRoll(roll, still.image))


def _shows_the_same_throw(later: TrayRead, earlier: TrayRead) -> bool:
    """No die was picked up in between, and there was no time to throw them all again."""
    in_place = pair_in_place(*([die.square for die in read.dice] for read in (earlier, later)))
    # One die in an old place is often chance, but a doubtful one may not have stopped yet.
    left = any(die.sure and index not in in_place for index, die in enumerate(earlier.dice))
    soon = later.time - earlier.time < 2 * KNOCK_S
    return len(later.dice) >= len(earlier.dice) and (soon or (bool(in_place) and not left))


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
