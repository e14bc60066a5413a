"""All of a campaign's records as one file: JSON, an object a line, compressed with gzip."""

import gzip
import io
import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection
from typing import IO, Any

from table.errors import RefusedError
from table.facts import Entry
from table.games import GAMES
from table.gathering.tray_memory import TrayMemory
from table.journal import patch, records, schema
from table.journal.records import CameraThrow, Step
from table.limits import MAX_CAMPAIGN_FILE_BYTES, MAX_NAME_LENGTH, UNDO_STEPS
from table.play.campaign import Campaign
from table.views.table_view import show

FORMAT = "charmtray-campaign"
GZIP_MAGIC = b"\x1f\x8b"
GZIP_LEVEL = 6

MAX_LINE_BYTES = 8 * 2**20
"""The longest line is the state, which the table's other limits keep well below this."""

MAX_UNPACKED_BYTES = 16 * MAX_CAMPAIGN_FILE_BYTES

COPY_MARK = " (imported)"

CURE = "export the campaign again, and import that file unchanged"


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
    yield "tray", loaded[1].model_dump_json()
    key = (campaign,)
    for (step,) in db.execute("SELECT step FROM steps WHERE campaign = ? ORDER BY depth", key):
        yield "step", step
    for entry in records.select_entries(db, "WHERE campaign = ? ORDER BY id", key):
        yield "entry", entry.model_dump_json(exclude={"campaign"})
    names = list(CameraThrow.model_fields)
    for row in db.execute(f"SELECT {', '.join(names)} FROM throws WHERE campaign = ?", key):
        yield "throw", json.dumps(dict(zip(names, row, strict=True)))


def import_campaign(db: Connection, content: bytes) -> int:
    """Adds the file's campaign and returns its id. Raises `RefusedError`, for a rollback."""
    if len(content) > MAX_CAMPAIGN_FILE_BYTES:
        raise RefusedError(
            f"That file is over {MAX_CAMPAIGN_FILE_BYTES // 2**20} MB, "
            "which no campaign is: choose an exported campaign."
        )
    with _refusing_damage():
        return _add(db, map(json.loads, _record_lines(content)))


def check_version(content: bytes) -> None:
    """Raises `RefusedError` unless the file begins as a campaign that this release can read."""
    with _refusing_damage():
        _record_lines(content)


def _record_lines(content: bytes) -> Iterator[bytes]:
    # Some browsers unpack a download.
    file = io.BytesIO(content)
    lines = _lines(gzip.GzipFile(fileobj=file) if content.startswith(GZIP_MAGIC) else file)
    _check_header(lines)
    return lines


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (EOFError, StopIteration):
        raise RefusedError(f"That campaign file is cut short: {CURE}.") from None
    except (
        ValueError,
        LookupError,
        TypeError,
        ArithmeticError,
        RecursionError,
        gzip.BadGzipFile,
        zlib.error,
        sqlite3.IntegrityError,
    ) as error:
        raise RefusedError(f"That campaign file is damaged: {CURE}.") from error


def _lines(file: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
    while line := file.readline(MAX_LINE_BYTES):
        if len(line) == MAX_LINE_BYTES or file.tell() > MAX_UNPACKED_BYTES:
            raise RefusedError("That file holds too much to be a campaign: choose an exported one.")
        if line.strip():
            yield line


def _check_header(lines: Iterator[bytes]) -> None:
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


def _add(db: Connection, lines: Iterator[dict[str, Any]]) -> int:
    state = Campaign.model_validate(next(lines)["state"])
    tray = TrayMemory.model_validate(next(lines)["tray"])
    if any(other.name == state.name for other in records.campaigns(db)):
        state = state.but(name=state.name[: MAX_NAME_LENGTH - len(COPY_MARK)] + COPY_MARK)
    campaign = records.add_campaign(db, state, tray)
    steps: list[Step] = []
    count = 2
    while "end" not in (line := next(lines)):
        count += 1
        if "step" in line and len(steps) < UNDO_STEPS:
            steps.append(Step.model_validate(line["step"]))
            records.push_step(db, campaign, steps[-1])
        elif "entry" in line:
            records.add_entry(db, Entry.model_validate(line["entry"]).but(campaign=campaign))
        else:
            records.add_throws(db, campaign, [CameraThrow.model_validate(line["throw"])])
    if line["end"] != count or next(lines, None) is not None:
        raise ValueError("lines are missing or were added")
    _try_out(state, tray, steps)
    return campaign


def _try_out(state: Campaign, tray: TrayMemory, steps: list[Step]) -> None:
    """A campaign that cannot be shown or undone is refused now, rather than in play."""
    for game in GAMES:
        show(state.but(game=game), tray)
    earlier = state.model_dump(mode="json")
    for step in reversed(steps):
        patch.apply(step.patch, earlier)
        Campaign.model_validate(earlier)
