"""A checksum of every row, since SQLite does not notice a changed byte within one.

It is the sum of the rows' CRCs, so each write adjusts it at no cost in the journal's length.
"""

import zlib
from contextlib import suppress
from sqlite3 import Connection, DatabaseError

_OUR_TABLES = "type = 'table' AND name != 'checksum' AND name NOT LIKE 'sqlite%'"


def is_kept(db: Connection) -> bool:
    """A journal of version 1 has none."""
    return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = 'checksum'").fetchone())


def matches(db: Connection) -> bool:
    """Call this within a transaction."""
    total, rows = _total(db), db.execute("SELECT * FROM checksum").fetchall()
    # A journal of version 2 has only the total.
    return rows in ([(total,)], [(total, _header_version(db))])


def noted_version(db: Connection) -> int | None:
    """The journal's version is noted here too, since one changed byte can make it another."""
    with suppress(DatabaseError, TypeError, ValueError):
        return int(db.execute("SELECT version FROM checksum").fetchone()[0])
    return None


def renew(db: Connection) -> None:
    """Take the rows as they are for right."""
    db.execute("DROP TABLE IF EXISTS checksum")
    db.execute("CREATE TABLE checksum (total INTEGER NOT NULL, version INTEGER NOT NULL)")
    db.execute("INSERT INTO checksum VALUES (?, ?)", (_total(db), _header_version(db)))


def keep_up(db: Connection) -> None:
    """Have every write on this connection adjust the checksum, in the same transaction."""
    db.create_function("crc32", 1, zlib.crc32, deterministic=True)
    # Otherwise the row that a REPLACE deletes would fire no trigger.
    db.execute("PRAGMA recursive_triggers = ON")
    for table, columns in _columns(db).items():
        new, old = f"+ {_crc('NEW', columns)}", f"- {_crc('OLD', columns)}"
        for event, change in (("INSERT", new), ("DELETE", old), ("UPDATE", f"{new} {old}")):
            db.execute(
                f'CREATE TEMP TRIGGER "{table} {event}" AFTER {event} ON "{table}" '
                f"BEGIN UPDATE checksum SET total = total {change}; END"
            )


def _header_version(db: Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _total(db: Connection) -> int:
    db.create_function("crc32", 1, zlib.crc32, deterministic=True)
    tables = {"sqlite_master": ["name", "sql"], **_columns(db)}
    queries = (
        f'SELECT sum({_crc("row", columns)}) FROM "{table}" AS "row"'
        for table, columns in tables.items()
    )
    return sum(db.execute(query).fetchone()[0] or 0 for query in queries)


def _columns(db: Connection) -> dict[str, list[str]]:
    tables = db.execute(f"SELECT name FROM sqlite_master WHERE {_OUR_TABLES}").fetchall()
    query = "SELECT name FROM pragma_table_info(?)"
    return {table: [name for (name,) in db.execute(query, (table,))] for (table,) in tables}


def _crc(row: str, columns: list[str]) -> str:
    values = " || ',' || ".join(f'quote("{row}"."{column}")' for column in columns)
    return f"crc32(CAST({values} AS BLOB))"
