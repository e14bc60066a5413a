"""Automatic backups, made beside play so that a long journal slows nothing."""

import logging
import re
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from table.journal import schema
from table.journal.files import put_in_place
from table.journal.records import DamagedRowError
from table.journal.soundness import (
    FAULTS,
    connect_read_only,
    is_intact,
    revision_of,
    shows_damage,
    version_of,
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

    def latest(self) -> Path | None:
        backups = self._numbered()
        return backups[-1][1] if backups else None

    def latest_sound(self) -> Path | None:
        """The latest that would really open, and be read to its last row."""
        return next((path for _, path in reversed(self._numbered()) if would_open(path)), None)

    def _numbered(self) -> list[tuple[int, Path]]:
        """Oldest first, by number: the date in a name is only as good as the clock was."""
        names = ((NAME.fullmatch(path.name), path) for path in self.folder.glob("journal-*"))
        return sorted((int(match[1]), path) for match, path in names if match)

    def _run(self) -> None:
        wait = FIRST_AFTER_S
        while not self._stopping.wait(wait):
            self.make()
            wait = INTERVAL_S

    def make(self) -> None:
        """Backs up what has changed. A damaged journal never pushes out a good backup."""
        draft = self.folder / "draft.sqlite3"
        with self._making:
            try:
                self._copy_to(draft)
            except (*FAULTS, OSError) as error:
                if shows_damage(error):
                    self._on_damage()
                if not self._stopping.is_set():
                    log.warning("The journal could not be backed up to %s: %s", self.folder, error)
            finally:
                with suppress(OSError):
                    draft.unlink()

    def _copy_to(self, draft: Path) -> None:
        backups = self._numbered()
        with closing(connect_read_only(self._journal)) as source:
            source.set_progress_handler(self._stopping.is_set, INSTRUCTIONS_PER_LOOK)
            if not is_intact(source):
                raise DamagedRowError("it is damaged")
            if backups and self._is_up_to_date(backups[-1][1]):
                return
            self.folder.mkdir(exist_ok=True)
            draft.unlink(missing_ok=True)
            source.execute("VACUUM INTO ?", (str(draft),))
        number = backups[-1][0] + 1 if backups else 1
        name = f"journal-{number:06}-{time.strftime('%Y-%m-%d')}.sqlite3"
        put_in_place(draft, self.folder / name)
        self._rotate()

    def _is_up_to_date(self, backup: Path) -> bool:
        """A backup can be damaged too, and is then made again."""
        if revision_of(backup) not in (None, revision_of(self._journal)):
            return False
        with suppress(*FAULTS), closing(connect_read_only(backup)) as db:
            db.set_progress_handler(self._stopping.is_set, INSTRUCTIONS_PER_LOOK)
            if 1 <= version_of(db) <= schema.VERSION and is_intact(db):
                return True
        if not self._stopping.is_set():
            log.warning("The backup %s is damaged, so a new one is made.", backup)
        return False

    def _rotate(self) -> None:
        """The one with the most play in it stays, even after an older journal was put back."""
        backups = [path for _, path in self._numbered()]
        fullest = max(reversed(backups), key=lambda path: revision_of(path) or 0)
        for old in backups[:-KEPT]:
            if old != fullest:
                old.unlink()
