"""Whether a journal or a backup is as it was written, and can be read to its last row."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from sqlite3 import Connection

from table.facts import Entry
from table.journal import checksum, migrations, records, schema
from table.journal.records import DamagedRowError
from table.journal.stored import StoredCampaign, UndoStep
from table.model import Model

# The tables that hold JSON, each with its column and what that must be.
_JSON: dict[str, tuple[str, type[Model]]] = {
    "campaigns": ("state", StoredCampaign),
    "steps": ("step", UndoStep),
    "entries": ("entry", Entry),
}
FAULTS = (sqlite3.Error, UnicodeDecodeError, DamagedRowError)
"""All that reading a damaged file may raise."""


def connect_read_only(path: Path) -> Connection:
    """Any thread may close it, since any may be the last to hold a log that is half read."""
    uri = f"{path.resolve().as_uri()}?mode=ro"
    return sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)


def shows_damage(error: Exception) -> bool:
    """As against a full disk, say."""
    if not isinstance(error, sqlite3.Error):
        return isinstance(error, FAULTS)
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    garbled = str(error).startswith(("no such ", "Could not decode", "unsupported file format"))
    return garbled or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_intact(db: Connection) -> bool:
    """Whether it is a journal that this release knows, with its pages and rows as written."""
    if not 1 <= version_of(db) <= schema.VERSION:
        return False
    db.execute("BEGIN")
    try:
        if db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            return False
        return not checksum.is_kept(db) or checksum.matches(db)
    finally:
        db.rollback()


def bring_up_to_date(db: Connection) -> None:
    """Within the caller's transaction. Raises `DamagedRowError` rather than seal in a bad row."""
    if (version := version_of(db)) < schema.VERSION:
        migrations.upgrade_journal(db, version)
    # Where there is no checksum, this is how damage shows.
    for table, (column, model) in _JSON.items():
        for (content,) in db.execute(f"SELECT CAST({column} AS BLOB) FROM {table}"):
            records.parse(model, content)
    checksum.renew(db)


def version_of(db: Connection) -> int:
    """0 for what is no journal."""
    (application,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    return max(int(version), 0) if application == schema.APPLICATION_ID else 0


def would_open(path: Path) -> bool:
    """Whether this release would open the file and read all of it. Slow: it tries, on a copy."""
    with suppress(*FAULTS), closing(connect_read_only(path)) as db:
        if is_intact(db):
            with closing(sqlite3.connect("")) as copy:
                db.backup(copy)
                bring_up_to_date(copy)
            return True
    return False


def revision_of(path: Path) -> int | None:
    """How many changes the file holds, if that can be read."""
    with suppress(*FAULTS, TypeError, ValueError), closing(connect_read_only(path)) as db:
        return int(db.execute("SELECT revision FROM head").fetchone()[0])
    return None
