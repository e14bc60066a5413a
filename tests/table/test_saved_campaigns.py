"""Campaigns that the first release stored, each stopped where it waits for somebody.

`seen.json` holds what that release showed of each: as stored, after the tap that it names, and
after each step of undo from there back to the start.
"""

import gzip
import json
import sqlite3
from contextlib import closing

from table.views import sentences
from tests.table.evening import SAVED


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


def comparable(seen):
    """Of the log, only the stored lines: a later release may write more about the same tap."""
    stored = len(seen[0]["log"])
    return [step | {"log": step["log"][-stored:]} for step in seen]


def expected():
    return json.loads(gzip.decompress((SAVED / "seen.json.gz").read_bytes()))


def test_the_journal_plays_on_and_undoes_as_it_did(upgraded):
    ids = {campaign.name: campaign.id for campaign in upgraded.view.campaigns}
    for name, then in expected().items():
        upgraded.do("open_campaign", campaign=ids[name])
        assert comparable(played_on(upgraded, then["tap"])) == comparable(then["seen"]), name


def test_each_export_plays_on_and_undoes_as_it_did(new_evening):
    for name, then in expected().items():
        new_evening.table.import_campaign((SAVED / f"{name}.charmtray").read_bytes())
        assert comparable(played_on(new_evening, then["tap"])) == comparable(then["seen"]), name


def test_an_upgrade_leaves_the_journal_as_the_first_release_can_open_it(upgraded):
    with closing(sqlite3.connect(upgraded.folder / "journal-version-1.sqlite3")) as kept:
        assert kept.execute("PRAGMA user_version").fetchone() == (1,)


def test_an_outcome_of_the_first_release_is_told_as_it_was(upgraded):
    outcomes = [
        entry
        for campaign in upgraded.view.campaigns
        for entry in upgraded.table.history.entries(campaign.id, kinds=["outcome"])
    ]
    assert len(outcomes) > 5
    assert [sentences.outcome(entry) for entry in outcomes] == [entry.text for entry in outcomes]


def test_the_records_of_a_game_that_is_not_installed_are_kept(evening):
    def renamed(old, new):
        content = gzip.decompress(evening.table.export_campaign(evening.view.campaign.id))
        evening.table.import_campaign(content.replace(old, new))

    evening.blood()
    evening.throw("red:2 blue:3")
    waiting = evening.check
    renamed(b'"blood-and-bile"', b'"lost-game"')
    assert (evening.view.game, evening.check) == ("underfoot", None)
    assert "Mircalla" in evening.view.log[0].text
    evening.do("add_samples")
    evening.restart()
    evening.do("undo")
    renamed(b'"lost-game"', b'"blood-and-bile"')
    assert evening.check == waiting
