"""Brings what earlier releases stored up to this version, one version at a time.

Each step works on plain JSON, so that no later change to the code can alter what it reads.
"""

import copy
import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from sqlite3 import Connection
from typing import NamedTuple

from table.facts import Entry
from table.journal import patch, records, schema
from table.journal.patch import Json
from table.journal.stored import StoredCampaign, UndoStep

MALFORMED = (ValueError, LookupError, TypeError, AttributeError)
"""What a step raises over JSON that no release wrote."""


class Migration(NamedTuple):
    """Each function changes its argument."""

    campaign: Callable[[Json], None]
    entry: Callable[[Json, Json], None]
    """Is also given the sheets of the entry's campaign, already upgraded."""
    tables: str
    """The SQL that changes the tables."""


def _campaign_to_2(campaign: Json) -> None:
    """A check's dice went into its pool, and what it did to the sheets into `posted`."""
    pooled = ("least", "most", "dice", "waiting", "rolls", "ignored", "notices", "banked")
    for check in campaign["checks"].values():
        check["pool"] = {name: check.pop(name) for name in pooled if name in check}
        check["posted"] = {name: check.pop(name) for name in ("applied", "waived")}
    _identify_items(campaign)
    if dispute := campaign["dispute"]:
        renamed = {"blood.reroll": "type_reroll", "blood.match": "match_rerolls"}
        renamed |= {"liars.bank": "bank_cup", "liars.count_lying": "count_lying"}
        command = dispute["command"]
        command["type"] = renamed.get(command["type"], command["type"])


def _identify_items(campaign: Json) -> None:
    """Skills, tricks and assets were known by name. That name is now their id, so whatever
    refers to them stays as it is."""
    checks = campaign["checks"].values()
    holders = [*checks, *(each["form"] for _, _, each in _characters(campaign["sheets"]))]
    if campaign["dispute"]:
        holders.append(campaign["dispute"]["command"])
    for holder in holders:
        for skill in holder.get("skills", ()):
            skill["id"] = skill["name"]
        for field in holder.keys() & {"tricks", "assets"}:
            holder[field] = [{"id": name, "name": name} for name in holder[field]]
    for check in checks:
        rest = check["title"].partition(", ")[2]
        if check["game"] == "underfoot":
            check["aids"] = [rest] if rest else []
        elif check["form"].get("challenge") is not None:
            check["challenge_name"] = rest.removeprefix("dangerous, " * check["form"]["dangerous"])


def _characters(by_game: Json) -> Iterator[tuple[str, int, Json]]:
    """Each with its game and id."""
    for game, sheets in by_game.items():
        for key, character in sheets.get("characters", {}).items():
            yield game, int(key), character


def _entry_to_2(entry: Json, sheets: Json) -> None:
    """What followed an outcome's verdict, and a roll's doubt, were kept only in its sentence.
    Its character was known by name, and now gets the id of the sheet that has that name."""
    for game, key, character in _characters(sheets):
        if (game, character["form"]["name"]) == (entry["game"], entry.get("character")):
            entry["character_id"] = key
    entry["settled"] = not (entry["kind"] == "roll" and entry["text"].endswith(", unsure."))
    if entry.get("verdict"):
        after = entry["text"].rpartition(f": {entry['verdict']}")[2]
        details = after.removeprefix(".").removesuffix(".").strip()
        entry["details"] = [details] if details else []


def _campaign_to_3(campaign: Json) -> None:
    """Waiting throws went from a check to the campaign, a pool's terms into a policy, and what
    was kept as sentences into facts. A check that waited for a word to start joins the queue."""
    campaign["waiting"], campaign["queue"] = [], []
    for check in campaign["checks"].values():
        del check["title"]
        pool = check["pool"]
        named = pool.pop("pointed_out", [])
        for throw in pool.pop("waiting"):
            owner = None if throw.pop("claim", None) else check["id"]
            campaign["waiting"].append(throw | {"owner": owner, "named": named})
            named = []
        per_die = check["game"] == "blood-and-bile"
        check["policy"] = {
            "least": pool.pop("least"),
            "most": pool.pop("most"),
            "rerolls": pool.pop("times", int(per_die)),
            "per_die": per_die,
            "together": pool.pop("together", False),
            "whole_tray": check["game"] == "liars-dice",
        }
        check["moved_on"] = pool.pop("moved_on", False)
        pool.pop("word", None)
        notices = " ".join(pool.pop("notices"))
        pool["refused"] = [
            f"{die['roll_id']}:{die['index']}" for die in pool["dice"] if _is_named(die, notices)
        ]
        held = check.pop("held_outcome", None)
        check["outcome"] = check["outcome"] or held
        if check["outcome"]:
            del check["outcome"]["verdict"]
    for throw in campaign["waiting"]:
        del throw["place"]
    for throw in campaign["corrected_rolls"].values():
        throw["apart"] = throw.pop("place") is not None
        throw.pop("claim", None)
    for holder in (*campaign["waiting"], *campaign["corrected_rolls"].values()):
        _dice_to_3(holder["dice"])
    for check in campaign["checks"].values():
        _dice_to_3(check["pool"]["dice"])
    if campaign["dispute"] and campaign["dispute"].get("displaces"):
        form, campaign["dispute"] = campaign["dispute"]["command"] | {"roll": None}, None
        campaign["last_id"] += 1
        campaign["queue"].append({"id": campaign["last_id"], "form": form})
    campaign["dispute"] = campaign["dispute"] and _dispute_to_3(campaign["dispute"])


def _is_named(die: Json, sentences: str) -> bool:
    name = f"{die['color']} {die['face']}".removeprefix("other ")
    return re.search(rf"\b[Tt]he {re.escape(name)}\b", sentences) is not None


def _dice_to_3(dice: Sequence[Json | None]) -> None:
    for die in filter(None, dice):
        die["refused"] = (die.pop("note") or "").startswith("Still counts")
        _dice_to_3([die["earlier"], die.get("later")])


def _dispute_to_3(dispute: Json) -> Json | None:
    """An answer about a waiting throw is dropped, since that throw is asked about again."""
    command = dispute["command"]
    if command["type"] in ("place_roll", "match_rerolls", "count_lying", "point_out"):
        return None
    if command["type"] == "remove_die":
        command |= {"type": "correct_die", "remove": True}
    elif command["type"] == "confirm_symbol":
        command |= {"type": "correct_die", "kind": "misread"}
    elif command["type"] == "apply_roll" and command.pop("joins") is not None:
        command |= {"type": "join_roll", "joins": True}
    return {"command": command}


def _entry_to_3(entry: Json, _sheets: Json) -> None:
    """An entry keeps no rule, so only the two presets that cannot fail are known as such."""
    entry["is_contest"] = entry.get("outcome") not in ("total", "symbols")
    entry["minds_color"] = entry["game"] in ("blood-and-bile", "roll-rules")


_TABLES_TO_2 = "CREATE TABLE deleted_campaigns (id INTEGER PRIMARY KEY)"
_TABLES_TO_3 = "ALTER TABLE throws ADD COLUMN shape TEXT NOT NULL DEFAULT 'd6'"

FROM_VERSION = {
    1: Migration(_campaign_to_2, _entry_to_2, _TABLES_TO_2),
    2: Migration(_campaign_to_3, _entry_to_3, _TABLES_TO_3),
}


def _since(version: int) -> list[Migration]:
    return [FROM_VERSION[each] for each in range(version, schema.VERSION)]


def upgraded_entry(entry: Json, campaign: StoredCampaign, version: int) -> Entry:
    for migration in _since(version):
        migration.entry(entry, campaign.sheets)
    return Entry.model_validate(entry)


def upgraded_campaign(
    campaign: Json, steps: Sequence[Json], version: int
) -> tuple[StoredCampaign, list[UndoStep]]:
    """The campaign and its steps of undo, oldest first.

    A step is a difference between two states, so each state is rebuilt and upgraded, and the
    differences are taken anew.
    """

    def states() -> Iterator[Json]:
        state = copy.deepcopy(campaign)
        yield _upgraded_state(state, version)
        for step in reversed(steps):
            patch.apply(copy.deepcopy(step["patch"]), state)
            yield _upgraded_state(state, version)

    if version != schema.VERSION:
        patches = [patch.difference(later, earlier) for later, earlier in pairwise(states())]
        steps = [step | {"patch": new} for step, new in zip(steps, reversed(patches), strict=True)]
        campaign = _upgraded_state(campaign, version)
    return StoredCampaign.model_validate(campaign), list(map(UndoStep.model_validate, steps))


def _upgraded_state(campaign: Json, version: int) -> Json:
    # Several times as fast as `copy.deepcopy`, which tells with a thousand steps on a Pi.
    state: Json = json.loads(json.dumps(campaign))
    for migration in _since(version):
        migration.campaign(state)
    return state


def upgrade_journal(db: Connection, version: int) -> None:
    """Within the caller's transaction. Raises `DamagedRowError`."""
    for migration in _since(version):
        db.execute(migration.tables)
    try:
        for campaign, state in db.execute("SELECT id, state FROM campaigns").fetchall():
            _upgrade_rows(db, campaign, json.loads(state), version)
    except MALFORMED as error:
        raise records.DamagedRowError from error
    db.execute(f"PRAGMA user_version = {schema.VERSION}")


def _upgrade_rows(db: Connection, campaign: int, state: Json, version: int) -> None:
    query = "SELECT rowid, step FROM steps WHERE campaign = ? ORDER BY depth"
    old = {row: json.loads(step) for row, step in db.execute(query, (campaign,))}
    stored, steps = upgraded_campaign(state, list(old.values()), version)
    records.save_state(db, campaign, stored)
    rows = zip((step.model_dump_json() for step in steps), old, strict=True)
    db.executemany("UPDATE steps SET step = ? WHERE rowid = ?", rows)
    # Along an index that the updates leave alone, so that no row comes twice.
    query = "SELECT rowid, entry FROM entries INDEXED BY entries_by_kind WHERE campaign = ?"
    for row, text in db.execute(query, (campaign,)):
        entry = upgraded_entry(json.loads(text), stored, version)
        values = (entry.model_dump_json(exclude={"status"}), entry.character_key, row)
        db.execute("UPDATE entries SET entry = ?, character = ? WHERE rowid = ?", values)
