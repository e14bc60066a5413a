"""Whether a long journal slows the table: 100 rolls against 100,000.

Run from the repository's root: python -m benchmarks.journal
"""

import statistics
import tempfile
import time
import uuid
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from rules.dice import Reading, Roll, Source
from rules.underfoot import Approach
from table.commands import AddSamples, Command, Undo
from table.games.underfoot.forms import Open
from table.journal import records
from table.journal.database import FILE_NAME, Database
from table.table import Table

SIZES = (100, 100_000)
PLAYED = 1000
"""Checks that are really played, which fills undo. The rest are copies of their rows."""
REPEATS = 40
PAGE_ENTRIES = 50
CAMPAIGN = 1
CHECK = Open(character=4, kind=Approach.BIG, skill="Climbing")


def send(table: Table, command: Command) -> None:
    table.submit(command, uuid.uuid4().hex)


def roll() -> Roll:
    dice = tuple(Reading(face, tray_id=uuid.uuid4().hex) for face in "245")
    return Roll(id=uuid.uuid4().hex, source=Source.CAMERA, dice=dice)


def fill(folder: Path, rolls: int) -> None:
    with Table(folder) as table:
        send(table, AddSamples())
        for _ in range(min(rolls, PLAYED)):
            send(table, CHECK)
            table.take_roll(roll())
        lines = table.view().log[1::-1]
    database = Database(folder)
    with database.transaction() as db:
        last = lines[-1].id
        for check in range(2 * PLAYED, PLAYED + rolls):
            for line in lines:
                last += 1
                records.add_entry(db, line.but(id=last, check=check))
            records.add_throws(db, CAMPAIGN, records.camera_throws(roll()))
    database.close()


def measure(folder: Path, times: dict[str, list[float]]) -> None:
    def timed(name: str, work: Callable[[], object]) -> None:
        start = time.perf_counter()
        work()
        times.setdefault(name, []).append(time.perf_counter() - start)

    start = time.perf_counter()
    with Table(folder) as table:
        times.setdefault("start-up", []).append(time.perf_counter() - start)
        send(table, CHECK)
        timed("a roll", lambda: table.take_roll(roll()))
        middle = table.view().log[0].id * 3 // 4
        log = table.history.entries(
            CAMPAIGN, before=middle, kinds=("outcome", "roll"), character="id 4"
        )
        timed("a page of history", lambda: list(islice(log, PAGE_ENTRIES)))
        log.close()
        timed("undo", lambda: send(table, Undo()))
        send(table, Undo())


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(size)) for size in SIZES]
        times: list[dict[str, list[float]]] = [{} for _ in SIZES]
        for folder, size in zip(folders, SIZES, strict=True):
            fill(folder, size)
        for _ in range(REPEATS):
            for folder, found in zip(folders, times, strict=True):
                measure(folder, found)
        print(f"Medians of {REPEATS}, taken in turn, at {SIZES[0]} and {SIZES[1]:,} rolls")
        for name in times[0]:
            short, long = (1000 * statistics.median(found[name]) for found in times)
            print(f"{name:18} {short:6.1f} ms {long:6.1f} ms  {long / short:.2f} times")
        with Table(folders[1]) as table:
            exported = len(table.export_campaign(CAMPAIGN))
        stored = (folders[1] / FILE_NAME).stat().st_size
        print(f"The long journal takes {stored / 1e6:.0f} MB, and {exported / 1e6:.1f} MB exported")


if __name__ == "__main__":
    main()
