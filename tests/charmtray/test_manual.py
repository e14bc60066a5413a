"""Runs the examples in docs/command-line.md."""

import re
import shlex
from pathlib import Path

import pytest

from charmtray.cli import run
from vision.labels import load_labels

ROOT = Path(__file__).parents[2]
BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/command-line.md").read_text(), re.DOTALL)


@pytest.mark.parametrize("block", [text for kind, text in BLOCKS if kind in ("sh", "console")])
def test_a_command_runs_and_prints_what_is_shown(block, tmp_path, monkeypatch, capsys):
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    monkeypatch.chdir(tmp_path)
    command, _, shown = block.partition("\n")
    assert run(shlex.split(command.removeprefix("$ ").removeprefix("scripts/run"))) == 0
    printed = capsys.readouterr().out
    assert printed == shown if shown else printed


def test_the_sample_labels_load(tmp_path):
    (sample,) = [text for kind, text in BLOCKS if kind == "json"]
    (tmp_path / "labels.jsonl").write_text(sample)
    photo, video = load_labels(tmp_path)
    assert (photo.dice[0].face, video.rests[0].faces) == ("charm", ("1", "4"))
