"""Puts something sound in place of a damaged journal, and keeps the damaged files.

The journal becomes the latest sound backup, or else what can be read of it, which may be nothing.
"""

import itertools
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from table.grammar import counted
from table.journal import files, losses, salvage
from table.journal.backups import Backups
from table.journal.soundness import connect_read_only
from table.journal.transfer import TryOut


class Plan(NamedTuple):
    backup: Path | None
    losses: list[str]
    """Sentences for the players, which are true both before and after."""


def foresee(folder: Path, try_out: TryOut) -> Plan:
    """What `recover` would do. Changes nothing, and raises `StorageError`."""
    with _explaining_faults(folder):
        return _plan(folder, try_out)


def recover(folder: Path, try_out: TryOut) -> tuple[Plan, Path]:
    """Also gives the folder that the damaged files were moved to. Raises `StorageError`."""
    journal = folder / files.FILE_NAME
    with _explaining_faults(folder), files.locked(folder), files.drafting(journal) as draft:
        # First, so that a full disk leaves everything as it was.
        plan = _plan(folder, try_out, salvaged=draft)
        if plan.backup:
            shutil.copyfile(plan.backup, draft)
        names = [f"{journal.name}*", files.DAMAGED_NOTE, files.REVISION_NOTE]
        return plan, _set_aside(folder, names if plan.backup else [*names, "backups"])


def _plan(folder: Path, try_out: TryOut, salvaged: Path | None = None) -> Plan:
    """With no sound backup, this writes the file `salvaged`, or else a temporary one."""
    journal = folder / files.FILE_NAME
    backups = Backups(journal)
    backup = backups.latest_sound()
    with salvage.opened(journal) as damaged:
        held = losses.Contents.of(damaged)
        if backup is None:
            with closing(sqlite3.connect(salvaged or "")) as new:
                salvage.salvage(damaged, new, try_out)
                return Plan(None, [*losses.of_salvage(held, new)])
    all_seen = files.RevisionNote(folder).read() in (None, held.revision)
    with closing(connect_read_only(backup)) as db:
        told = [*losses.of_backup(held, db, all_seen=all_seen)]
    if later := backups.kept().index(backup):
        told.append(f"Damage has also spoilt {counted(later, 'later backup')}.")
    return Plan(backup, told)


@contextmanager
def _explaining_faults(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise files.unusable(folder, "The journal cannot be restored", error) from error


def _set_aside(folder: Path, patterns: list[str]) -> Path:
    names = (f"damaged-{time.strftime('%Y-%m-%d')}-{number}" for number in itertools.count(1))
    aside = next(folder / name for name in names if not (folder / name).exists())
    aside.mkdir()
    for path in [path for pattern in patterns for path in folder.glob(pattern)]:
        path.rename(aside / path.name)
    files.sync(aside)
    return aside
