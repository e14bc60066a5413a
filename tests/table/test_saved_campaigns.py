"""Campaigns that the first release stored, each stopped where it waits for somebody.

`seen.json` holds what that release showed of each: as stored, after the tap that it names, and
after each step of undo from there back to the start.
"""

import gzip
import json
from pathlib import Path

import pytest

from tests.table.evening import Evening

SAVED = Path(__file__).parents[1] / "fixtures" / "journals" / "v1-waiting"


def summary(evening):
    view, check = evening.view, evening.check
    sheets = view.sheets.model_dump()
    return {
        "game": view.game,
        "check": check and [check.character, check.title, check.stage, check.success],
        "dice": check and [[die.label, die.origin, die.role, *die.notes] for die in check.dice],
        "total": view.plain_roll and view.plain_roll.total,
        "asked": evening.asked,
        "characters": [
            [one["name"], one.get("points"), one.get("blood")]
            + [asset["used"] for asset in one.get("assets", ())]
            for one in sheets.get("characters", ())
        ],
        "log": "".join(entry.status[0] for entry in view.log),
    }


def played_on(evening, tap):
    seen = [summary(evening)]
    evening.tap(tap)
    seen.append(summary(evening))
    while evening.view.undo:
        evening.do("undo")
        seen.append(summary(evening))
    return seen


def expected():
    return json.loads(gzip.decompress((SAVED / "seen.json.gz").read_bytes()))


@pytest.fixture
def upgraded(tmp_path):
    journal = gzip.decompress((SAVED / "journal.sqlite3.gz").read_bytes())
    (tmp_path / "journal.sqlite3").write_bytes(journal)
    with Evening(tmp_path) as evening:
        yield evening


def test_the_journal_plays_on_and_undoes_as_it_did(upgraded):
    ids = {campaign.name: campaign.id for campaign in upgraded.view.campaigns}
    for name, then in expected().items():
        upgraded.do("open_campaign", campaign=ids[name])
        assert played_on(upgraded, then["tap"]) == then["seen"], name


def test_each_export_plays_on_and_undoes_as_it_did(new_evening):
    for name, then in expected().items():
        new_evening.table.import_campaign((SAVED / f"{name}.charmtray").read_bytes())
        assert played_on(new_evening, then["tap"]) == then["seen"], name
