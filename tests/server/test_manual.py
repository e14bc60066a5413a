"""What docs/interfaces.md shows and states is true."""

import json
import os
import re
import shutil
import subprocess

import cv2
import pytest

from hardware.demo import DemoDie, DemoTray
from rules.dice import Source
from server import limits, stream
from server.api import PublicState
from station import campaign_file, pictures
from table import limits as table_limits
from tests.manual import examples, text
from tests.rig import CODE, rigged
from vision import photo

PAGE = "docs/interfaces.md"
MB = limits.MEGABYTE


def example(language):
    (block,) = examples(PAGE, language)
    return block


@pytest.fixture
def beside_a_red_four(tmp_path, monkeypatch):
    tray = DemoTray(seed=1)
    tray.throw([DemoDie("4", "red")])
    *_, at_rest = tray.play()
    cv2.imwrite(str(tmp_path / "dice.jpg"), at_rest.image)
    monkeypatch.chdir(tmp_path)


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_curl_example(beside_a_red_four, tmp_path):
    with rigged(tmp_path / "data") as rig:
        settings = {"TRAY": f"http://127.0.0.1:{rig.site.port}", "CODE": CODE, "no_proxy": "*"}
        printed = [
            json.loads(subprocess.check_output(["sh", "-c", line], env=os.environ | settings))
            for line in example("sh").splitlines()
        ]
    read, counted, state, listed = printed
    for roll in (read, counted["roll"], state["roll"], *listed["rolls"]):
        assert [die["face"] for die in roll["dice"]] == ["4"]
    assert len(listed["rolls"]) == 1


def test_the_example_state_has_every_key():
    shown = json.loads(examples(PAGE, "json")[0])
    assert PublicState.model_validate(shown).model_dump(mode="json") == shown


def test_every_source_of_a_roll_is_named():
    (row,) = [line for line in text(PAGE).splitlines() if line.startswith("| `roll.source`")]
    assert set(re.findall(r"`(\w+)`", row)) == set(Source)


@pytest.mark.parametrize(
    "statement",
    [
        f"A photo | {photo.MAX_PHOTO_BYTES // MB} MB and {photo.MAX_PHOTO_MEGAPIXELS} megapixels",
        f"A campaign file | {campaign_file.MAX_FILE_BYTES // MB} MB",
        f"{table_limits.MAX_CAMPAIGN_FILE_BYTES // MB} MB besides the pictures",
        f"request body | {limits.COMMAND_BYTES // 1024} KB",
        f"A name | {table_limits.MAX_NAME_LENGTH} ",
        f"An id | {table_limits.MAX_ID_LENGTH} ",
        f"of a campaign | {table_limits.MAX_SHEETS} ",
        f"Campaigns | {table_limits.MAX_CAMPAIGNS} ",
        f"each stream | {limits.STREAMS} ",
        f"each route | {limits.UPLOADS} ",
        f"Connections | {limits.CONNECTIONS} ",
        f"body | {limits.STALLED_S} seconds",
        f"{limits.WRONG_GUESSES} in {limits.GUESS_WINDOW_S:g} seconds",
        f"rolls | {pictures.CAP_BYTES[pictures.PAGE] // MB} MB",
        f"last {pictures.KEEP_FREE_BYTES // MB} MB",
        f"Every {stream.HEARTBEAT_S:g} seconds",
        f"more than {stream.BACKLOG_STATES} states",
    ],
)
def test_a_stated_limit_is_the_real_one(statement):
    assert statement in text(PAGE)
