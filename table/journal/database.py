"""The journal's file: one owner, durable writes, and a plain message for each way it can fail."""

import fcntl
import os
import shlex
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from table.errors import StorageError
from table.journal import migrations, schema
from table.journal.backups import Backups, connect_read_only, is_sound, shows_damage

FILE_NAME = "journal.sqlite3"

SMALL_BYTES = 8 * 2**20
"""Up to this size, the whole journal is checked on opening and backed up on closing. A larger one
would hold those up, so it is left to the backups' thread."""


class DamagedRowError(Exception):
    """SQLite read it, but it is not what was written."""


class Database:
    """The only writing connection. Its owner lets one thread use it at a time."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self.backups = Backups(self.path)
        self._damaged = False
        with ExitStack() as opened, self.explaining_faults("The journal cannot be opened"):
            folder.mkdir(parents=True, exist_ok=True)
            opened.callback(os.close, _lock(folder))
            version = self._inspect()
            self.connection = sqlite3.connect(
                self.path, isolation_level=None, check_same_thread=False
            )
            opened.callback(self.connection.close)
            self.connection.execute("PRAGMA journal_mode = WAL")
            self.connection.execute("PRAGMA synchronous = FULL")
            if version is None:
                self.connection.executescript(schema.TABLES)
            elif version < schema.VERSION:
                self._upgrade(version)
            opened.callback(self.backups.stop)
            self._opened = opened.pop_all()

    def close(self) -> None:
        with self._opened, suppress(OSError):
            if self.backups.running and not self._damaged and self._is_small():
                self.backups.make()

    def _is_small(self) -> bool:
        return self.path.stat().st_size <= SMALL_BYTES

    def _upgrade(self, version: int) -> None:
        """A copy stays behind, since the earlier release cannot open the upgraded journal."""
        copy = self.path.with_name(f"journal-version-{version}.sqlite3")
        copy.unlink(missing_ok=True)
        self.connection.execute("VACUUM INTO ?", (str(copy),))
        with self.transaction() as db:
            migrations.upgrade_journal(db, version)

    def _inspect(self) -> int | None:
        """The journal's version, or None if it is still to be made. This writes nothing."""
        if not self.path.exists():
            if latest := self.backups.latest():
                # A fresh journal's backups would soon push out all that is left of the old one.
                raise StorageError(
                    f"{self.path} is missing: {self._restoring(latest)}, "
                    f"or move {latest.parent} away to start afresh."
                )
            return None
        # A kill while a new or restored journal changes to WAL leaves a write to roll back,
        # which a read-only connection cannot do.
        cut_short = self.path.with_name(f"{FILE_NAME}-journal").exists()
        connect = sqlite3.connect if cut_short else connect_read_only
        with closing(connect(self.path)) as reader:
            (application,) = reader.execute("PRAGMA application_id").fetchone()
            (version,) = reader.execute("PRAGMA user_version").fetchone()
            (tables,) = reader.execute("SELECT count(*) FROM sqlite_master").fetchone()
            sound = not self._is_small() or is_sound(reader)
        if application == schema.APPLICATION_ID and version > schema.VERSION:
            raise StorageError(
                f"{self.path} is from a newer Charmtray and was left as it is: upgrade Charmtray, "
                f"or {self._way_back()}."
            )
        if sound and application == schema.APPLICATION_ID and version >= 1:
            return int(version)
        # An empty file is a first start that was cut short, unless a backup shows otherwise.
        if tables or self.backups.latest():
            raise self.damage()
        return None

    def damage(self) -> StorageError:
        """From now on nothing is written."""
        self._damaged = True
        return StorageError(f"{self.path} is damaged and was left as it is: {self._way_back()}.")

    def _way_back(self) -> str:
        aside = f"stop Charmtray, move {FILE_NAME} and its -wal and -shm files to another folder"
        if latest := self.backups.latest():
            return f"{aside}, and {self._restoring(latest)}"
        return f"{aside}, and start afresh, since there is no automatic backup"

    def _restoring(self, backup: Path) -> str:
        copy = shlex.join(["cp", str(backup), str(self.path)])
        return f"restore the latest automatic backup with `{copy}`"

    @contextmanager
    def explaining_faults(self, what_failed: str) -> Iterator[None]:
        try:
            yield
        except DamagedRowError as error:
            raise self.damage() from error
        except sqlite3.Error as error:
            if shows_damage(error):
                raise self.damage() from error
            raise self._unusable(what_failed, str(error)) from error
        except OSError as error:
            raise self._unusable(what_failed, error.strerror or str(error)) from error

    def _unusable(self, what_failed: str, cause: str) -> StorageError:
        return StorageError(
            f"{what_failed} ({cause}): make sure that {self.path.parent} is a folder that can be "
            "written, on a disk with free space, and try again."
        )

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All that is written within is on disk afterwards, or none of it is."""
        if self._damaged or self.backups.found_damage:
            raise self.damage()
        with self.explaining_faults("That was not saved"):
            self.connection.execute("BEGIN IMMEDIATE")
            try:
                yield self.connection
                self.connection.execute("COMMIT")
            finally:
                if self.connection.in_transaction:
                    self.connection.execute("ROLLBACK")

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A steady view for any thread, which holds up no write however long it takes."""
        with (
            self.explaining_faults("The journal cannot be read"),
            closing(connect_read_only(self.path)) as reader,
        ):
            reader.execute("BEGIN")
            yield reader


def _lock(folder: Path) -> int:
    """A descriptor that keeps others out until it is closed, or the process ends in any way."""
    descriptor = os.open(folder / "journal.lock", os.O_RDONLY | os.O_CREAT, 0o644)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise StorageError(
            f"Another Charmtray is already using {folder}: "
            "use that one, stop it, or give this one its own --data."
        ) from None
    return descriptor
