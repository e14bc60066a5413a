"""Runs the watcher on a camera's frames, so that a slow read never costs a live camera one."""

import threading
import time
from collections.abc import Callable

from hardware.source import Frame, FrameSource
from rules.dice import Source
from station.listeners import Survivor
from vision.profile import Tray
from vision.roll import PicturedRoll
from vision.watcher import Watcher
from vision.watching.search import ReadDice

STOP_WAIT_S = 0.2


class Watching:
    """`take` hears of each roll and `failed` of each read that raised, on either of two threads."""

    def __init__(
        self,
        read: ReadDice,
        take: Callable[[PicturedRoll, Source], None],
        failed: Callable[[], None],
    ) -> None:
        self.watcher = Watcher(read)
        self._take, self._failed = take, failed
        self._source = Source.CAMERA
        self._gap = threading.Event()
        self._reader: threading.Thread | None = None
        self._survivor = Survivor()

    def watch_only(self, tray: Tray | None) -> None:
        """Ignore movement outside its corners."""
        self.watcher.region = tray.corners if tray else None

    def start_afresh(self) -> None:
        """Nothing that is now in the tray counts as thrown."""
        self._gap.set()

    def camera_opened(self, source: FrameSource) -> None:
        self.watcher.reset()
        # A video's throws come again each time it is played, so they must not pass for a camera's.
        recorded = Source.SIMULATED if source.traits.simulated else Source.VIDEO
        self._source = Source.CAMERA if source.traits.live else recorded

    def see(self, frame: Frame) -> None:
        if self._gap.is_set():
            self._gap.clear()
            self.watcher.reset()
        self.watcher.follow(frame.image, frame.time)
        if self._source is Source.CAMERA:
            # A camera decodes no frame that nobody waits for.
            time.sleep(self.watcher.idle_s)
        if (self._reader and self._reader.is_alive()) or not self.watcher.has_reads_due:
            return
        if self._source is Source.CAMERA:
            self._reader = threading.Thread(target=self._collect, name="reads", daemon=True)
            self._reader.start()
        else:
            # A video and the demo tray wait for us.
            self._collect()

    def stop(self) -> None:
        self.watcher.reset()
        if self._reader and self._reader.is_alive():
            self._reader.join(STOP_WAIT_S)

    def _collect(self) -> None:
        if not self._survivor.call(self._read_tray):
            self._failed()

    def _read_tray(self) -> None:
        for pictured in self.watcher.rolls():
            self._take(pictured, self._source)
