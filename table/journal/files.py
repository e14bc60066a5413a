"""The journal's files in the data folder, other than through SQLite."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from table.errors import JournalInUseError, StorageError

FILE_NAME = "journal.sqlite3"
DAMAGED_NOTE = "journal.damaged"
"""There when damage was found during play, so that the next start checks the whole journal."""
REVISION_NOTE = "journal.revision"


def locked(folder: Path) -> AbstractContextManager[object]:
    """Keeps others out until it is left, or the process ends in any way."""
    try:
        return FileLock(folder / "journal.lock", thread_local=False).acquire(blocking=False)
    except Timeout:
        raise JournalInUseError(
            f"Another Charmtray is already using {folder}: "
            "use that one, stop it, or give this one its own --data."
        ) from None


def unusable(folder: Path, what_failed: str, error: Exception) -> StorageError:
    """For a fault that is not damage."""
    cause = getattr(error, "strerror", None) or error
    return StorageError(
        f"{what_failed} ({cause}): make sure that {folder} is a folder that can be "
        "written, on a disk with free space, and try again."
    )


def sync(path: Path) -> None:
    """Wait until a file's content, or a folder's list of names, is on the disk."""
    if not path.is_dir():
        # Windows syncs only a file that is open for writing.
        with path.open("r+b") as file:
            os.fsync(file)
        return
    # Windows, and some network and USB file systems, cannot sync a folder.
    with suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Gives a draft to write, which then gets that name. A power cut leaves it whole or none."""
    draft = path.with_name("journal.draft")
    try:
        draft.unlink(missing_ok=True)
        yield draft
        sync(draft)
        draft.replace(path)
        sync(path.parent)
    finally:
        with suppress(OSError):
            draft.unlink()


class RevisionNote:
    """How many changes have been saved, noted beside the journal for as long as it is open.

    After a crash, SQLite silently drops all of the -wal file that follows a damaged byte. What is
    left is a sound but shorter journal, which only this note shows up. It is written after each
    change is on the disk, so it may lag but is never ahead.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / REVISION_NOTE

    def read(self) -> int | None:
        """None after a clean stop, and 0 if the note is itself damaged."""
        if not self._path.exists():
            return None
        with self._path.open("rb") as file:
            once, _, again = file.read(100).partition(b" ")
        return int(once) if once == again and once.isdigit() else 0

    def write(self, revision: int) -> None:
        # In place and at one length, so that a kill leaves the old number or the new one.
        with suppress(OSError):
            descriptor = os.open(self._path, os.O_WRONLY | os.O_CREAT, 0o644)
            try:
                os.write(descriptor, b"%016d %016d" % (revision, revision))
            finally:
                os.close(descriptor)

    def remove(self) -> None:
        with suppress(OSError):
            self._path.unlink()
