"""Campaigns that each release stored, stopped wherever play waits for somebody.

`seen.json` holds what that release showed of each: as stored, after the tap that it names, and
after each step of undo from there back to the start.
"""

import gzip
import json
import re
import sqlite3
from contextlib import closing

import pytest

from table.journal.schema import VERSION
from table.views.log import outcome_parts
from tests.table.evening import SAVED, Evening
from tests.table.save_waiting import played_on

RELEASES = pytest.mark.parametrize(
    "saved",
    [
        # The one before the present format has the newest migration.
        pytest.param(
            SAVED / f"v{version}-waiting",
            id=str(version),
            marks=() if version == VERSION - 1 else pytest.mark.slow,
        )
        for version in range(1, VERSION + 1)
    ],
)
RENAMED = {"Use for": "For Soot", "Leave out the red": "Leave out the 5"}


def assert_plays_as_it_did(evening, saved, open_campaign):
    def comparable(seen):
        """Of the log, only the stored lines: a later release may write more about the same tap."""
        stored = len(seen[0]["log"])
        # A check that was held back by the question `displaces` now waits in the queue.
        asked = ([kind for kind in step["asked"] if kind != "displaces"] for step in seen)
        steps = [step | {"log": step["log"][-stored:], "asked": next(asked)} for step in seen]
        # A note now names a misread die's color only if that was misread too.
        return json.loads(re.sub(r"Read as (red|green|blue) ", "Read as ", json.dumps(steps)))

    for name, then in json.loads(gzip.decompress((saved / "seen.json.gz").read_bytes())).items():
        open_campaign(name)
        tap = RENAMED.get(then["tap"], "Cancel check" if name == "displaces" else then["tap"])
        assert comparable(played_on(evening, tap)) == comparable(then["seen"]), name


@RELEASES
def test_the_journal_plays_on_and_undoes_as_it_did(tmp_path, saved):
    journal = gzip.decompress((saved / "journal.sqlite3.gz").read_bytes())
    (tmp_path / "journal.sqlite3").write_bytes(journal)
    with Evening(tmp_path) as evening:
        ids = {campaign.name: campaign.id for campaign in evening.view.campaigns}
        assert_plays_as_it_did(
            evening, saved, lambda name: evening.do("open_campaign", campaign=ids[name])
        )


@RELEASES
@pytest.mark.slow
def test_each_export_plays_on_and_undoes_as_it_did(new_evening, saved):
    def bring_in(name):
        new_evening.table.import_campaign((saved / f"{name}.charmtray").read_bytes())

    assert_plays_as_it_did(new_evening, saved, bring_in)


def test_an_upgrade_leaves_the_journal_as_the_first_release_can_open_it(upgraded):
    with closing(sqlite3.connect(upgraded.folder / "journal-version-1.sqlite3")) as kept:
        assert kept.execute("PRAGMA user_version").fetchone() == (1,)


def test_an_outcome_of_the_first_release_keeps_its_verdict_and_details(upgraded):
    outcomes = [
        entry
        for campaign in upgraded.view.campaigns
        for entry in upgraded.table.history.entries(campaign.id, kinds=["outcome"])
    ]
    assert len(outcomes) > 5
    endings = ["".join(outcome_parts(entry)[1:]) for entry in outcomes]
    assert endings == [entry.text.partition(": ")[2] for entry in outcomes]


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
