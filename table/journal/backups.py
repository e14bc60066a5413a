"""Automatic backups, made beside play so that a long journal slows nothing."""

import logging
import os
import re
import sqlite3
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

KEPT = 5

INTERVAL_S = 600.0
"""Between backups, when anything has changed. It bounds what a damaged journal can cost."""

FIRST_AFTER_S = 2.0
"""Start-up has better uses for the disk."""

INSTRUCTIONS_PER_LOOK = 10_000
"""How often SQLite looks up from a long statement to see whether it should stop."""

NAME = re.compile(r"journal-(\d+)-[\d-]+\.sqlite3")

log = logging.getLogger(__name__)


def connect_read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, isolation_level=None)


def is_sound(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))


def shows_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    garbled = str(error).startswith(("no such ", "Could not decode", "unsupported file format"))
    return garbled or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Backups:
    def __init__(self, journal: Path) -> None:
        self.found_damage = False
        self._journal = journal
        self._folder = journal.parent / "backups"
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

    def _numbered(self) -> list[tuple[int, Path]]:
        """Oldest first, by number: the date in a name is only as good as the clock was."""
        names = ((NAME.fullmatch(path.name), path) for path in self._folder.glob("journal-*"))
        return sorted((int(match[1]), path) for match, path in names if match)

    def _run(self) -> None:
        wait = FIRST_AFTER_S
        while not self._stopping.wait(wait):
            self.make()
            wait = INTERVAL_S

    def make(self) -> None:
        """Backs up what has changed. A damaged journal never pushes out a good backup."""
        draft = self._folder / "draft.sqlite3"
        with self._making:
            try:
                self._copy_to(draft)
            except (sqlite3.Error, OSError) as error:
                self.found_damage |= shows_damage(error)
                if not self._stopping.is_set():
                    log.warning("The journal could not be backed up to %s: %s", self._folder, error)
            finally:
                with suppress(OSError):
                    draft.unlink()

    def _copy_to(self, draft: Path) -> None:
        backups = self._numbered()
        with closing(connect_read_only(self._journal)) as source:
            source.set_progress_handler(self._stopping.is_set, INSTRUCTIONS_PER_LOOK)
            if not is_sound(source):
                self.found_damage = True
                return
            if backups and _revision_of(backups[-1][1]) == _revision(source):
                return
            self._folder.mkdir(exist_ok=True)
            draft.unlink(missing_ok=True)
            source.execute("VACUUM INTO ?", (str(draft),))
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        number = backups[-1][0] + 1 if backups else 1
        draft.replace(self._folder / f"journal-{number:06}-{time.strftime('%Y-%m-%d')}.sqlite3")
        for _, old in backups[: 1 - KEPT]:
            old.unlink()


def _revision(connection: sqlite3.Connection) -> object:
    return connection.execute("SELECT revision FROM head").fetchone()


def _revision_of(backup: Path) -> object:
    with suppress(sqlite3.Error), closing(connect_read_only(backup)) as connection:
        return _revision(connection)
    return None
