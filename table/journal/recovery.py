"""Puts something sound in place of a damaged journal, and keeps the damaged files."""

import itertools
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from table.errors import StorageError
from table.journal import files, migrations, schema, soundness
from table.journal.backups import Backups


def recover(folder: Path) -> Path:
    """Returns the folder that the damaged files were moved to. Raises `StorageError`.

    The journal becomes the latest sound backup, or else what can be read of it, or else a new one.
    """
    journal, draft = folder / files.FILE_NAME, folder / "restored.draft"
    backups = Backups(journal)
    try:
        with files.locked(folder):
            # First, so that a full disk leaves everything as it was.
            if backup := backups.latest_sound():
                shutil.copyfile(backup, draft)
            restored = backup is not None or _salvage(journal, draft)
            aside = _new_folder(folder)
            damaged = [*folder.glob(f"{files.FILE_NAME}*"), *folder.glob(files.DAMAGED_NOTE)]
            damaged += folder.glob(files.REVISION_NOTE)
            if backup is None and backups.folder.exists():
                damaged.append(backups.folder)
            for path in damaged:
                path.rename(aside / path.name)
            files.sync(aside)
            if restored:
                files.put_in_place(draft, journal)
            return aside
    except OSError as error:
        raise StorageError(
            f"The journal was not restored ({error.strerror}): make sure that {folder} can be "
            "written and has free space, and try again."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _salvage(journal: Path, draft: Path) -> bool:
    """Copy the journal without the lines of its log and the steps of undo that are unreadable."""
    draft.unlink(missing_ok=True)
    with suppress(*soundness.FAULTS):
        with closing(soundness.connect_read_only(journal)) as db:
            db.execute("VACUUM INTO ?", (str(draft),))
        with closing(sqlite3.connect(draft)) as copy, copy:
            copy.text_factory = lambda text: text.decode(errors="replace")
            copy.execute("REINDEX")
            if 1 <= (version := soundness.version_of(copy)) < schema.VERSION:
                migrations.upgrade_journal(copy, version)
            for table, row in list(soundness.unreadable_rows(copy)):
                if table == "entries":
                    copy.execute("DELETE FROM entries WHERE rowid = ?", (row,))
                elif table == "steps":
                    # Undo cannot skip a step, so the campaign's undo goes as a whole.
                    owner = "SELECT campaign FROM steps WHERE rowid = ?"
                    copy.execute(f"DELETE FROM steps WHERE campaign IN ({owner})", (row,))
            soundness.bring_up_to_date(copy)
        return soundness.would_open(draft)
    return False


def _new_folder(folder: Path) -> Path:
    names = (f"damaged-{time.strftime('%Y-%m-%d')}-{number}" for number in itertools.count(1))
    aside = next(folder / name for name in names if not (folder / name).exists())
    aside.mkdir()
    return aside
