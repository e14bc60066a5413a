"""All of a campaign's records as one file: JSON, an object a line, compressed with gzip."""

import gzip
import io
import json
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from sqlite3 import Connection
from typing import IO

from table.errors import RefusedError
from table.journal import migrations, records, schema
from table.journal.patch import Json
from table.journal.stored import CameraThrow, StoredCampaign, UndoStep
from table.limits import MAX_CAMPAIGN_FILE_BYTES, UNDO_STEPS
from table.model import distinct_name

FORMAT = "charmtray-campaign"
GZIP_MAGIC = b"\x1f\x8b"
GZIP_LEVEL = 6

MAX_LINE_BYTES = 8 * 2**20
"""The longest line is the state, which the table's other limits keep well below this."""

MAX_LINE_MARKS = {b"{": 50_000, b"[": 50_000, b",": 500_000}
"""Once parsed, and found fault with, each of these takes hundreds of bytes."""

MAX_UNDO_BYTES = 64 * 2**20
MAX_UNDO_VALUES = 3_000_000
"""In all the steps, which are held at once."""

MAX_UNPACKED_BYTES = 16 * MAX_CAMPAIGN_FILE_BYTES

MAX_LINES = 2_000_000
"""Enough for a quarter of a million rolls."""

SPARE_BLANK_LINES = 1000
"""An editor may add a blank line after each record, and this many more."""

CURE = "export the campaign again, and import that file unchanged"
TOO_MUCH = "That file holds too much to be a campaign: choose an exported one."

TryOut = Callable[[StoredCampaign, str, list[UndoStep]], None]
"""Given a campaign, its tray and its steps of undo, raises if they could not be played."""
UNPLAYABLE = (*migrations.MALFORMED, ArithmeticError, RecursionError, sqlite3.IntegrityError)
"""All that records raise which no release wrote."""


def export_campaign(db: Connection, campaign: int) -> bytes:
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=GZIP_LEVEL, mtime=0) as file:
        file.write(f"{json.dumps({'format': FORMAT, 'version': schema.VERSION})}\n".encode())
        count = 0
        for kind, text in _records(db, campaign):
            file.write(f'{{"{kind}": {text}}}\n'.encode())
            count += 1
        file.write(f'{{"end": {count}}}\n'.encode())
    return packed.getvalue()


def _records(db: Connection, campaign: int) -> Iterator[tuple[str, str]]:
    loaded = records.load_campaign(db, campaign)
    if loaded is None:
        raise RefusedError("There is no such campaign: choose one from the list.")
    yield "state", loaded[0].model_dump_json()
    yield "tray", loaded[1]
    key = (campaign,)
    for (step,) in db.execute("SELECT step FROM steps WHERE campaign = ? ORDER BY depth", key):
        yield "step", step
    for entry in records.select_entries(db, "WHERE campaign = ? ORDER BY id", key):
        yield "entry", entry.model_dump_json(exclude={"campaign"})
    names = list(CameraThrow.model_fields)
    for row in db.execute(f"SELECT {', '.join(names)} FROM throws WHERE campaign = ?", key):
        yield "throw", json.dumps(dict(zip(names, row, strict=True)))


def check_campaign(content: bytes, try_out: TryOut) -> None:
    """Imports the file into a scratch journal, so that a bad one never holds up play.

    Raises `RefusedError`.
    """
    if len(content) > MAX_CAMPAIGN_FILE_BYTES:
        raise RefusedError(
            f"That file is over {MAX_CAMPAIGN_FILE_BYTES // 2**20} MB, "
            "which no campaign is: choose an exported campaign."
        )
    with _refusing_damage(), closing(sqlite3.connect("")) as scratch:
        _check_unpacked_size(content)
        scratch.executescript(schema.TABLES)
        import_campaign(scratch, content, try_out)


def import_campaign(db: Connection, content: bytes, try_out: TryOut | None = None) -> int:
    """Adds the campaign in a file that has passed `check_campaign`, and returns its id."""
    version, lines = _opened(content)
    state, tray = next(lines)["state"], json.dumps(next(lines)["tray"], separators=(",", ":"))
    old_steps: list[Json] = []
    while "step" in (line := next(lines)) and len(old_steps) < UNDO_STEPS:
        old_steps.append(line["step"])
    stored, steps = migrations.upgraded_campaign(state, old_steps, version)
    stored = stored.but(name=distinct_name(stored.name, records.campaigns(db).values()))
    campaign = records.add_campaign(db, stored, tray, steps)
    count = 2 + len(steps)
    while "end" not in line:
        if "entry" in line:
            entry = migrations.upgraded_entry(line["entry"], stored, version)
            records.add_entry(db, entry.but(campaign=campaign))
        elif not records.add_throws(db, campaign, [CameraThrow.model_validate(line["throw"])]):
            raise ValueError("a line is repeated")
        count, line = count + 1, next(lines)
    if line["end"] != count or next(lines, None) is not None:
        raise ValueError("lines are missing or were added")
    if try_out:
        try_out(stored, tray, steps)
    return campaign


def check_version(content: bytes) -> None:
    """Raises `RefusedError` unless the file begins as a campaign that this release can read."""
    with _refusing_damage():
        _opened(content)


def _unpacked(content: bytes) -> IO[bytes] | gzip.GzipFile:
    # Some browsers unpack a download.
    file = io.BytesIO(content)
    return gzip.GzipFile(fileobj=file) if content.startswith(GZIP_MAGIC) else file


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (EOFError, StopIteration):
        raise RefusedError(f"That campaign file is cut short: {CURE}.") from None
    except (*UNPLAYABLE, gzip.BadGzipFile, zlib.error) as error:
        raise RefusedError(f"That campaign file is damaged: {CURE}.") from error


def _check_unpacked_size(content: bytes) -> None:
    """Counting is hundreds of times faster than reading each line."""
    file, lines = _unpacked(content), 0
    while block := file.read(MAX_LINE_BYTES):
        lines += block.count(b"\n")
        if lines > MAX_LINES or file.tell() > MAX_UNPACKED_BYTES:
            raise RefusedError(TOO_MUCH)


def _lines(content: bytes) -> Iterator[bytes]:
    file, spare = _unpacked(content), SPARE_BLANK_LINES
    while line := file.readline(MAX_LINE_BYTES):
        spare += -1 if line.isspace() else 1
        crowded = any(line.count(mark) > most for mark, most in MAX_LINE_MARKS.items())
        if len(line) == MAX_LINE_BYTES or crowded or spare < 0:
            raise RefusedError(TOO_MUCH)
        if not line.isspace():
            yield line


def _parsed(lines: Iterator[bytes]) -> Iterator[Json]:
    undo_bytes = undo_values = 0
    for line in lines:
        record = json.loads(line)
        if "step" in record:
            undo_bytes += len(line)
            undo_values += sum(map(line.count, MAX_LINE_MARKS))
            if undo_bytes > MAX_UNDO_BYTES or undo_values > MAX_UNDO_VALUES:
                raise RefusedError(TOO_MUCH)
        yield record


def _opened(content: bytes) -> tuple[int, Iterator[Json]]:
    """The file's version, and the lines that follow its header."""
    lines = _lines(content)
    first = next(lines, b"")
    try:
        header = json.loads(first)
    except ValueError:
        header = None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        what = "is not a Charmtray campaign" if first else "is empty"
        raise RefusedError(f"That file {what}: choose one that Charmtray exported.")
    if header["version"] > schema.VERSION:
        raise RefusedError("That campaign is from a newer Charmtray: upgrade this one first.")
    return int(header["version"]), _parsed(lines)
