"""Reading and writing the journal's rows, within somebody else's transaction."""

import time
from collections.abc import Iterable, Sequence
from functools import lru_cache
from sqlite3 import Connection
from typing import NamedTuple, TypeVar

from pydantic import ValidationError

from rules.dice import UNREAD, Doubt, Motion, Reading, Roll, Shape, Source
from table.facts import Entry, Status
from table.journal.stored import CameraThrow, StoredCampaign, UndoStep
from table.limits import UNDO_STEPS
from table.model import Model, distinct_name

RECEIPTS_KEPT = 10_000
"""Far more than can pass between a command and its retry."""

RESTORE_GAP = 1_000_000
"""More ids than play gives out between a backup and its restoring."""

Stored = TypeVar("Stored", bound=Model)


class DamagedRowError(Exception):
    """SQLite read it, but it is not what was written."""


class Head(NamedTuple):
    campaign: int
    version: int
    revision: int


def parse(model: type[Stored], text: str | bytes) -> Stored:
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        raise DamagedRowError from error


def head(db: Connection) -> Head:
    row = db.execute("SELECT campaign, version, revision FROM head").fetchone()
    if row is None:
        raise DamagedRowError
    return Head(*row)


def set_head(db: Connection, new: Head, receipt: str | None) -> None:
    db.execute("UPDATE head SET campaign = ?, version = ?, revision = ?", new)
    if receipt is not None:
        db.execute("INSERT INTO receipts VALUES (?, ?)", (new.revision, receipt))
        db.execute("DELETE FROM receipts WHERE revision < ?", (new.revision - RECEIPTS_KEPT,))


def has_receipt(db: Connection, receipt: str) -> bool:
    return db.execute("SELECT 1 FROM receipts WHERE id = ?", (receipt,)).fetchone() is not None


def campaigns(db: Connection) -> dict[int, str]:
    """Their names. The first release let two share one, and there the later is numbered."""
    names: dict[int, str] = {}
    for campaign, name in db.execute("SELECT id, name FROM campaigns ORDER BY id"):
        names[campaign] = distinct_name(name, names.values())
    return names


def _highest_id(db: Connection, *tables: str) -> int:
    return max(int(db.execute(f"SELECT max(id) FROM {each}").fetchone()[0] or 0) for each in tables)


def skip_lost_ids(db: Connection) -> None:
    """Other programs hold the ids of play that a restored journal lacks, so new ones leap ahead.

    Only the clock can tell that the same backup was restored before. The leap is noted as a
    deleted campaign, and holds for the lines of every log too.
    """
    highest = _highest_id(db, "campaigns", "deleted_campaigns", "entries")
    leap = max(highest + RESTORE_GAP, int(time.time() * 1000))
    db.execute("INSERT INTO deleted_campaigns (id) VALUES (?)", (leap,))


def add_campaign(
    db: Connection,
    state: StoredCampaign,
    tray: str,
    steps: Iterable[UndoStep] = (),
    campaign: int | None = None,
) -> int:
    campaign = campaign or _highest_id(db, "campaigns", "deleted_campaigns") + 1
    row = (campaign, state.name, state.model_dump_json())
    db.execute("INSERT INTO campaigns (id, name, state) VALUES (?, ?, ?)", row)
    save_tray(db, campaign, tray)
    for step in steps:
        push_step(db, campaign, step)
    return campaign


def delete_campaign(db: Connection, campaign: int) -> None:
    for table in ("trays", "steps", "entries", "throws"):
        db.execute(f"DELETE FROM {table} WHERE campaign = ?", (campaign,))
    db.execute("DELETE FROM campaigns WHERE id = ?", (campaign,))
    db.execute("INSERT INTO deleted_campaigns (id) VALUES (?)", (campaign,))


def roll_ids(db: Connection, campaign: int) -> set[str]:
    """Every roll that the campaign's log, checks, tray or steps of undo speak of."""
    # A die's id begins with its roll's.
    mentions = " UNION ".join(
        f"SELECT atom FROM {table}, json_tree({column}) WHERE {owner} = :campaign "
        "AND key IN ('picture_id', 'roll_id', 'id') AND type = 'text'"
        for table, column, owner in (
            ("entries", "entry", "campaign"),
            ("steps", "step", "campaign"),
            ("trays", "tray", "campaign"),
            ("campaigns", "state", "campaigns.id"),
        )
    )
    query = f"{mentions} UNION SELECT roll FROM throws WHERE campaign = :campaign"
    return {id.partition(":")[0] for (id,) in db.execute(query, {"campaign": campaign})}


def load_campaign(db: Connection, campaign: int) -> tuple[StoredCampaign, str] | None:
    """The campaign, and the JSON of what it remembers of the tray."""
    query = "SELECT state, tray FROM campaigns JOIN trays ON campaign = id WHERE id = ?"
    row = db.execute(query, (campaign,)).fetchone()
    return (parse(StoredCampaign, row[0]), row[1]) if row else None


def save_state(db: Connection, campaign: int, state: StoredCampaign) -> None:
    row = (state.name, state.model_dump_json(), campaign)
    db.execute("UPDATE campaigns SET name = ?, state = ? WHERE id = ?", row)


def save_tray(db: Connection, campaign: int, tray: str) -> None:
    db.execute("INSERT OR REPLACE INTO trays VALUES (?, ?)", (campaign, tray))


def last_step(db: Connection, campaign: int) -> UndoStep | None:
    query = "SELECT step FROM steps WHERE campaign = ? ORDER BY depth DESC LIMIT 1"
    row = db.execute(query, (campaign,)).fetchone()
    return parse(UndoStep, row[0]) if row else None


def _depth(db: Connection, campaign: int) -> int:
    (depth,) = db.execute("SELECT max(depth) FROM steps WHERE campaign = ?", (campaign,)).fetchone()
    return depth or 0


def push_step(db: Connection, campaign: int, step: UndoStep) -> None:
    depth = _depth(db, campaign) + 1
    db.execute("INSERT INTO steps VALUES (?, ?, ?)", (campaign, depth, step.model_dump_json()))
    db.execute(
        "DELETE FROM steps WHERE campaign = ? AND depth <= ?", (campaign, depth - UNDO_STEPS)
    )


def drop_last_step(db: Connection, campaign: int) -> None:
    row = (campaign, _depth(db, campaign))
    db.execute("DELETE FROM steps WHERE campaign = ? AND depth = ?", row)


def last_entry_id(db: Connection, campaign: int) -> int:
    (last,) = db.execute("SELECT max(id) FROM entries WHERE campaign = ?", (campaign,)).fetchone()
    leap = _highest_id(db, "deleted_campaigns")
    return max(last or 0, leap if leap >= RESTORE_GAP else 0)


def add_entry(db: Connection, entry: Entry) -> None:
    columns = (entry.kind, entry.session, entry.character_key, entry.check, entry.status)
    db.execute(
        "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (entry.campaign, entry.id, *columns, entry.model_dump_json(exclude={"status"})),
    )


def select_entries(db: Connection, clauses: str, values: Sequence[object]) -> Iterable[Entry]:
    for text, status in db.execute(f"SELECT entry, status FROM entries {clauses}", values):
        yield _entry(text, status)


def latest_entries(db: Connection, campaign: int, count: int) -> list[Entry]:
    clauses = "WHERE campaign = ? ORDER BY id DESC LIMIT ?"
    return list(select_entries(db, clauses, (campaign, count)))


# Every view shows the latest lines again, and at most a few of them are new.
@lru_cache(maxsize=64)
def _entry(text: str, status: Status) -> Entry:
    return parse(Entry, text).but(status=status)


def standing_outcome(db: Connection, campaign: int, check: int | None) -> int | None:
    row = db.execute(
        "SELECT id FROM entries INDEXED BY entries_by_check WHERE campaign = ? AND check_id = ? "
        "AND kind = 'outcome' AND status = 'standing' ORDER BY id DESC LIMIT 1",
        (campaign, check),
    ).fetchone()
    return int(row[0]) if row else None


def standing_roll(db: Connection, campaign: int, dice: frozenset[str], among: int) -> int | None:
    """The latest plain roll with one of these dice, `among` so many of the latest."""
    clauses = (
        "INDEXED BY entries_by_kind WHERE campaign = ? AND kind = 'roll' AND status = 'standing' "
        "ORDER BY id DESC LIMIT ?"
    )
    recent = select_entries(db, clauses, (campaign, among))
    return next((roll.id for roll in recent if any(die.id in dice for die in roll.dice)), None)


def set_status(db: Connection, campaign: int, entry: int, status: str) -> list[Entry]:
    """Returns the entry as it now is."""
    which = "WHERE campaign = ? AND id = ?"
    db.execute(f"UPDATE entries SET status = ? {which}", (status, campaign, entry))
    return list(select_entries(db, which, (campaign, entry)))


def camera_throws(roll: Roll) -> list[CameraThrow]:
    def is_clean(die: Reading) -> bool:
        guessed = die.face == UNREAD or (Doubt.FACE in die.doubts and die.shape is not Shape.D6)
        return not guessed and not {Doubt.DIE, Doubt.COCKED} & set(die.doubts)

    return [
        CameraThrow(
            roll=roll.id,
            position=position,
            face=die.face,
            color=die.color,
            clean=is_clean(die),
            shape=die.shape,
        )
        for position, die in enumerate(roll.dice)
        if roll.source is Source.CAMERA and die.motion is Motion.THROWN
    ]


def add_throws(db: Connection, campaign: int, throws: Iterable[CameraThrow]) -> int:
    """Gives how many were new."""
    rows = ((campaign, t.roll, t.position, t.face, t.color, t.clean, t.shape) for t in throws)
    query = "INSERT OR IGNORE INTO throws VALUES (?, ?, ?, ?, ?, ?, ?)"
    return db.executemany(query, rows).rowcount
