"""Reads a damaged journal a row at a time, so that damage costs only the rows that it is in."""

import itertools
import json
import shutil
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from table.journal import checksum, migrations, records, schema, soundness
from table.journal.stored import CameraThrow, StoredCampaign
from table.journal.transfer import UNPLAYABLE, TryOut

HEADER_BYTES = 100
PAGE_COUNT = slice(28, 32)
USER_VERSION = slice(60, 64)
# Failures in a row, after which the rest of a table is given up: the rows of several pages.
MOST_MISSES = 1000
# To SQLite, a damaged length can look like a want of memory.
_DAMAGE = (*soundness.FAULTS, MemoryError)


@contextmanager
def opened(journal: Path) -> Iterator[Connection]:
    """A scratch copy, with the header and the tables' descriptions that it must have had.

    Raises `OSError` and `sqlite3.Error` if there is no room for it.
    """
    with tempfile.TemporaryDirectory() as scratch:
        copy, sound = Path(scratch, journal.name), Path(scratch, "sound")
        with closing(sqlite3.connect(sound)) as db:
            db.executescript(schema.TABLES)
            tables = db.execute("SELECT type, name, tbl_name, sql FROM sqlite_master").fetchall()
        for suffix in ("", "-wal", "-journal"):
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{journal}{suffix}", f"{copy}{suffix}")
        copy.touch()
        with copy.open("r+b") as file:
            header = bytearray(sound.read_bytes()[:HEADER_BYTES])
            header[PAGE_COUNT] = bytes(4)
            header[USER_VERSION] = file.read(HEADER_BYTES).ljust(HEADER_BYTES)[USER_VERSION]
            file.seek(0)
            file.write(header)
        with suppress(*_DAMAGE), closing(_lenient(copy)) as db, db:
            db.executemany(
                "UPDATE sqlite_master SET type = ?, name = ?, tbl_name = ?, sql = ? "
                "WHERE name = ? OR sql = ?",
                [(*table, table[1], table[3]) for table in tables],
            )
        with closing(_lenient(copy)) as db:
            yield db


def _lenient(path: Path) -> Connection:
    db = sqlite3.connect(path)
    db.text_factory = lambda text: text.decode(errors="replace")
    # SQLite then passes over a description that it cannot make sense of.
    db.execute("PRAGMA writable_schema = ON")
    return db


def rows(db: Connection, table: str, columns: str) -> Iterator[Any]:
    """Those that can be read. A plain scan would end at the first that cannot."""
    query = f"SELECT rowid, {columns} FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 1"
    after = misses = 0
    while misses < MOST_MISSES:
        try:
            found = db.execute(query, (after,)).fetchone()
        except _DAMAGE:
            found = (after,)
        if found is None:
            return
        rowid, *row = found
        if rowid > after:
            after, misses = rowid, 0
            yield row
        else:
            after, misses = after + 1, misses + 1


def salvage(damaged: Connection, new: Connection, try_out: TryOut) -> None:
    """Fills an empty file with each campaign that can be played, and what can be read of its log.

    A campaign goes without its undo, or its memory of the tray, where only that is damaged.
    """
    new.executescript(schema.TABLES)
    version = _version(damaged)
    states = _copy_campaigns(damaged, new, version, try_out)
    for campaign, id, status, text in rows(damaged, "entries", "campaign, id, status, entry"):
        with suppress(*UNPLAYABLE):
            fields = json.loads(text) | {"status": status}
            entry = migrations.upgraded_entry(fields, states[campaign], version)
            if (entry.campaign, entry.id) == (campaign, id):
                records.add_entry(new, entry)
    names = list(CameraThrow.model_fields)
    with suppress(*_DAMAGE):
        for campaign, *row in damaged.execute(f"SELECT campaign, {', '.join(names)} FROM throws"):
            with suppress(*UNPLAYABLE):
                throw = CameraThrow.model_validate(dict(zip(names, row, strict=True)))
                records.add_throws(new, campaign, [throw] if campaign in states else [])
    for (campaign,) in rows(damaged, "deleted_campaigns", "id"):
        if campaign not in states:
            new.execute("INSERT INTO deleted_campaigns VALUES (?)", (campaign,))
    (was_open,) = next(rows(damaged, "head", "campaign"), [None])
    now_open = was_open if was_open in states else max(states, default=0)
    records.set_head(new, records.Head(now_open, version=0, revision=0), None)
    checksum.renew(new)
    new.commit()


def _version(damaged: Connection) -> int:
    with suppress(*_DAMAGE):
        claims = (checksum.noted_version(damaged), soundness.version_of(damaged))
        return next((each for each in claims if each and each <= schema.VERSION), schema.VERSION)
    return schema.VERSION


def _copy_campaigns(
    damaged: Connection, new: Connection, version: int, try_out: TryOut
) -> dict[int, StoredCampaign]:
    """Gives the states of those that were copied."""
    trays = dict(rows(damaged, "trays", "campaign, tray"))
    steps: dict[int, dict[int, str]] = defaultdict(dict)
    for campaign, depth, step in rows(damaged, "steps", "campaign, depth, step"):
        steps[campaign][depth] = step
    states = {}
    for campaign, text in rows(damaged, "campaigns", "id, state"):
        for undo, tray in itertools.product((steps[campaign], {}), (trays.get(campaign), "{}")):
            with suppress(*UNPLAYABLE):
                # Undo cannot skip a step, so a gap costs the campaign all of them.
                first = min(undo, default=0)
                in_order = [json.loads(undo[depth]) for depth in range(first, first + len(undo))]
                state, upgraded = migrations.upgraded_campaign(json.loads(text), in_order, version)
                try_out(state, str(tray), upgraded)
                records.add_campaign(new, state, str(tray), upgraded, campaign)
                states[campaign] = state
                break
    return states
