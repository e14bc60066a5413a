"""Automatic backups, made beside play so that a long journal slows nothing."""

import logging
import re
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from sqlite3 import Connection

from table.journal.files import drafting
from table.journal.records import DamagedRowError
from table.journal.soundness import (
    FAULTS,
    connect_read_only,
    is_intact,
    revision_of,
    shows_damage,
    would_open,
)

KEPT = 5

INTERVAL_S = 600.0
"""Between backups, when anything has changed. It bounds what a damaged journal can cost."""

FIRST_AFTER_S = 2.0
"""Start-up has better uses for the disk."""

INSTRUCTIONS_PER_LOOK = 10_000
"""How often SQLite looks up from a long statement to see whether it should stop."""

NAME = re.compile(r"journal-(\d+)-[\d-]+\.sqlite3")

log = logging.getLogger(__name__)


class Backups:
    def __init__(self, journal: Path, on_damage: Callable[[], object] = lambda: None) -> None:
        self._on_damage = on_damage
        self._journal = journal
        self.folder = journal.parent / "backups"
        self._stopping = threading.Event()
        self._making = threading.Lock()
        self._thread = threading.Thread(target=self._run, name="backups", daemon=True)

    def start(self) -> None:
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        self._stopping.set()
        if self.running:
            self._thread.join()

    def kept(self) -> list[Path]:
        """The latest first, by number: the date in a name is only as good as the clock was."""
        return sorted(filter(_number, self.folder.glob("journal-*")), key=_number, reverse=True)

    def latest(self) -> Path | None:
        return next(iter(self.kept()), None)

    def latest_sound(self) -> Path | None:
        """The latest that would really open, and be read to its last row."""
        return next(filter(would_open, self.kept()), None)

    def _run(self) -> None:
        if not self._stopping.wait(FIRST_AFTER_S):
            self.make()
            self.check_older()
        while not self._stopping.wait(INTERVAL_S):
            self.make()

    def check_older(self) -> None:
        """Nothing else reads them until they are needed, and damage warns of a failing disk."""
        for backup in self.kept()[1:]:
            self._check(backup)

    def make(self) -> None:
        """Backs up what has changed. A damaged journal never pushes out a good backup."""
        try:
            with self._making:
                self._copy()
        except (*FAULTS, OSError) as error:
            if shows_damage(error):
                self._on_damage()
            if not self._stopping.is_set():
                log.warning("The journal could not be backed up to %s: %s", self.folder, error)

    def _copy(self) -> None:
        latest = self.latest()
        with self._reading(self._journal) as source:
            if not is_intact(source):
                raise DamagedRowError("it is damaged")
            if latest and self._is_up_to_date(latest):
                return
            self.folder.mkdir(exist_ok=True)
            number = _number(latest) + 1 if latest else 1
            name = f"journal-{number:06}-{time.strftime('%Y-%m-%d')}.sqlite3"
            with drafting(self.folder / name) as draft:
                source.execute("VACUUM INTO ?", (str(draft),))
        self._rotate()

    def _reading(self, path: Path) -> closing[Connection]:
        """Gives up when it is time to stop."""
        db = connect_read_only(path)
        db.set_progress_handler(self._stopping.is_set, INSTRUCTIONS_PER_LOOK)
        return closing(db)

    def _is_up_to_date(self, backup: Path) -> bool:
        """A backup can be damaged too, and is then made again."""
        return revision_of(backup) in (None, revision_of(self._journal)) and self._check(backup)

    def _check(self, backup: Path) -> bool:
        """Whether it is intact. The log hears of one that is not."""
        with suppress(*FAULTS), self._reading(backup) as db:
            if is_intact(db):
                return True
        if backup.exists() and not self._stopping.is_set():
            log.warning("The backup %s is damaged, and cannot be restored.", backup)
        return False

    def _rotate(self) -> None:
        """The one with the most play in it stays, even after an older journal was put back."""
        backups = self.kept()
        fullest = max(backups, key=lambda path: revision_of(path) or 0)
        for old in set(backups[KEPT:]) - {fullest}:
            old.unlink()


def _number(path: Path) -> int:
    """0 for a file that is no backup."""
    return int(named[1]) if (named := NAME.fullmatch(path.name)) else 0
