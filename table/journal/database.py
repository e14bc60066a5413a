"""The journal's file: one owner, durable writes, and a plain message for each way it can fail."""

import shlex
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path

from table.errors import DamagedJournalError, StorageError
from table.journal import checksum, files, records, schema, soundness
from table.journal.backups import Backups
from table.journal.files import FILE_NAME
from table.journal.soundness import connect_read_only, revision_of

SMALL_BYTES = 8 * 2**20
"""Up to this size, the whole journal is checked on opening and backed up on closing. A larger one
would hold those up, so it is left to the backups' thread."""

# Two bytes of a SQLite file tell whether it has been opened with a -wal file. A backup never was.
WAL_FLAG = slice(18, 20)
WITH_WAL, WITHOUT_WAL = b"\2\2", b"\1\1"


class Database:
    """The only writing connection. Its owner lets one thread use it at a time."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self.backups = Backups(self.path, on_damage=self._note_damage)
        self._revision_note = files.RevisionNote(folder)
        self._damaged_note = folder / files.DAMAGED_NOTE
        self._damaged = False
        with ExitStack() as opened, self.explaining_faults("The journal cannot be opened"):
            folder.mkdir(parents=True, exist_ok=True)
            opened.enter_context(files.locked(folder))
            version, revision = self._inspect()
            was_restored = version is not None and self._was_restored(revision)
            self._damaged_note.unlink(missing_ok=True)
            self._revision_note.write(revision)
            opened.callback(self._revision_note.remove)
            self.connection = sqlite3.connect(
                self.path, isolation_level=None, check_same_thread=False
            )
            opened.callback(self.connection.close)
            self.connection.execute("PRAGMA synchronous = FULL")
            if version is None:
                self.connection.executescript(schema.TABLES)
            elif version < schema.VERSION:
                # The earlier release cannot open the upgraded journal.
                with files.drafting(folder / f"journal-version-{version}.sqlite3") as draft:
                    self.connection.execute("VACUUM INTO ?", (str(draft),))
            if version != schema.VERSION or not checksum.is_kept(self.connection):
                with self.transaction() as db:
                    soundness.bring_up_to_date(db)
            checksum.keep_up(self.connection)
            if was_restored:
                with self.transaction() as db:
                    records.skip_lost_ids(db)
            # Last, since from now on nothing shows that it was restored.
            self.connection.execute("PRAGMA journal_mode = WAL")
            opened.callback(self.backups.stop)
            self._opened = opened.pop_all()

    def close(self) -> None:
        with self._opened, suppress(OSError):
            if self.backups.running and not self._damaged and self._is_small():
                self.backups.make()

    def _is_small(self) -> bool:
        return self.path.stat().st_size <= SMALL_BYTES

    def _inspect(self) -> tuple[int | None, int]:
        """The journal's version, or None if it is still to be made, and its revision.

        This leaves the journal as it is.
        """
        if not self.path.exists():
            if self.backups.latest():
                # A fresh journal's backups would soon push out all that is left of the old one.
                raise DamagedJournalError(
                    f"{self.path} is missing: {self._restoring}, "
                    f"or move {self.backups.folder} away to start afresh."
                )
            return None, 0
        if self._wal_flag() not in (WITH_WAL, WITHOUT_WAL, b""):
            raise self.damage()
        saved = self._saved_before_a_crash()
        # A kill while a new or restored journal changes to WAL leaves a write to roll back,
        # which a read-only connection cannot do.
        cut_short = self.path.with_name(f"{FILE_NAME}-journal").exists()
        connect = sqlite3.connect if cut_short else connect_read_only
        with closing(connect(self.path)) as reader:
            version = soundness.version_of(reader)
            (tables,) = reader.execute("SELECT count(*) FROM sqlite_master").fetchone()
            if version > schema.VERSION:
                if checksum.noted_version(reader) != version:
                    raise self.damage("is damaged, or from a newer Charmtray,")
                raise StorageError(
                    f"{self.path} is from a newer Charmtray and was left as it is: "
                    f"upgrade Charmtray, or {self._way_back()}."
                )
            # An empty file is a first start that was cut short, unless something shows otherwise.
            if not (tables or saved or self.backups.latest()):
                return None, 0
            suspect = self._damaged_note.exists()
            # An upgrade would make a new checksum of whatever it finds.
            check_now = self._is_small() or version < schema.VERSION
            if not version or (check_now and not soundness.is_intact(reader)):
                raise self.damage()
            revision = records.head(reader).revision
        if suspect and not soundness.would_open(self.path):
            raise self.damage()
        if revision < saved:
            backup = self.backups.latest_sound()
            if backup is None or revision > (revision_of(backup) or 0):
                # What is left is sound, and holds more than any backup.
                self.backups.make()
            raise self.damage("has lost its latest changes to damage,")
        return version, revision

    def _wal_flag(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(100)[WAL_FLAG]

    def _backed_up_revision(self) -> int:
        latest = self.backups.latest()
        return (latest and revision_of(latest)) or 0

    def _was_restored(self, revision: int) -> bool:
        """From the page, or by hand from a backup or any other older copy."""
        return self._wal_flag() == WITHOUT_WAL or revision < self._backed_up_revision()

    def _saved_before_a_crash(self) -> int:
        """The revision that the journal must have reached, if it was not closed, or else 0."""
        is_restored_backup = self._wal_flag() == WITHOUT_WAL
        noted, log = self._revision_note.read(), self.path.with_name(f"{FILE_NAME}-wal")
        if is_restored_backup or (noted is None and not (log.exists() and log.stat().st_size)):
            return 0
        return max(noted or 0, self._backed_up_revision())

    def _note_damage(self) -> None:
        """From now on nothing is written."""
        self._damaged = True
        with suppress(OSError):
            self._damaged_note.touch()

    def damage(self, fault: str = "is damaged") -> DamagedJournalError:
        self._note_damage()
        return DamagedJournalError(
            f"{self.path} {fault} and was left as it is: restore it from the page that Charmtray "
            f"shows when it starts, or {self._way_back()}."
        )

    def _way_back(self) -> str:
        aside = f"stop Charmtray, move {FILE_NAME} and its -wal and -shm files to another folder"
        return f"{aside}, and {self._restoring}"

    @cached_property
    def _restoring(self) -> str:
        """Worked out once, since it reads whole backups."""
        if backup := self.backups.latest_sound():
            copy = shlex.join(["cp", str(backup), str(self.path)])
            return f"restore the latest sound backup with `{copy}`"
        return "start afresh without the backups folder, since no backup is sound"

    @contextmanager
    def explaining_faults(self, what_failed: str) -> Iterator[None]:
        try:
            yield
        except (*soundness.FAULTS, OSError) as error:
            if soundness.shows_damage(error):
                raise self.damage() from error
            raise files.unusable(self.path.parent, what_failed, error) from error

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All that is written within is on disk afterwards, or none of it is."""
        if self._damaged:
            raise self.damage()
        with self.explaining_faults("That was not saved"):
            self.connection.execute("BEGIN IMMEDIATE")
            try:
                yield self.connection
                revision = records.head(self.connection).revision
                self.connection.execute("COMMIT")
                self._revision_note.write(revision)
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
