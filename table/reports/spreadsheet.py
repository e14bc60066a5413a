"""Rolls as CSV that a spreadsheet opens as it is."""

import codecs
import csv
import io
import re
from collections.abc import Iterable
from datetime import tzinfo

from rules.dice import Die
from table.facts import Entry
from table.reports.markdown import caveats
from table.reports.rolls import Rolls, game_title, when

COLUMNS = (
    *("id", "time", "session", "game", "kind", "status", "character", "check", "outcome"),
    *("success", "dice", "as first read", "notes", "text"),
)

# Where the comma is the decimal mark, Excel starts a cell at each semicolon, even within quotes.
# It also takes the full-width forms of these signs.
FORMULA_START = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")
NUMBER_OR_DATE = re.compile(r"[(.$]?\d[\d\s.,:/%()+\-eE]*")


def to_csv(rolls: Rolls, zone: tzinfo | None = None) -> bytes:
    """Oldest first. Without the byte-order mark, Excel would garble accents."""
    lines = [_line(_row(entry, zone)) for entry in rolls]
    return b"".join([codecs.BOM_UTF8, _line(COLUMNS), *reversed(lines)])


def as_text(words: str | None) -> str:
    """An apostrophe goes before whatever a spreadsheet would work out rather than show."""
    line = " ".join((words or "").split())
    return f"'{line}" if NUMBER_OR_DATE.fullmatch(line) else FORMULA_START.sub("'", line)


def _row(entry: Entry, zone: tzinfo | None) -> tuple[object, ...]:
    return (
        entry.id,
        when(entry, "%Y-%m-%d %H:%M:%S", zone),
        entry.session,
        as_text(game_title(entry)),
        entry.kind,
        entry.status,
        as_text(entry.character),
        as_text(entry.title),
        as_text(entry.verdict),
        "" if entry.success is None or not entry.is_contest else int(entry.success),
        _dice(die.die for die in entry.dice),
        _dice(die.as_read for die in entry.dice),
        ", ".join(caveats(entry)),
        as_text(entry.text),
    )


def _dice(dice: Iterable[Die]) -> str:
    # With commas or spaces between them, three numbers can pass for a date.
    # A taught name may start as a formula does.
    return FORMULA_START.sub("'", " | ".join(die.name for die in dice))


def _line(cells: Iterable[object]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().encode()
